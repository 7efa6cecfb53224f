func.func @f(%flat: vector<2x3xindex>) -> vector<2x3xindex> {
  %at:2 = affine.delinearize_index %flat into (5, 6) : vector<2x3xindex>, vector<2x3xindex>
  %turned = affine.linearize_index [%at#1, %at#0] by (6, 5) : vector<2x3xindex>
  return %turned : vector<2x3xindex>
}
