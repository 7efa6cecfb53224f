module {
  func.func @f(%arg0: vector<2x3xindex>) -> vector<2x3xindex> {
    %cst = arith.constant dense<5> : vector<2x3xindex>
    %cst_0 = arith.constant dense<6> : vector<2x3xindex>
    %cst_1 = arith.constant dense<0> : vector<2x3xindex>
    %0 = arith.floordivsi %arg0, %cst_0 : vector<2x3xindex>
    %1 = arith.remsi %arg0, %cst_0 : vector<2x3xindex>
    %2 = arith.cmpi slt, %1, %cst_1 : vector<2x3xindex>
    %3 = arith.addi %1, %cst_0 overflow<nsw> : vector<2x3xindex>
    %4 = arith.select %2, %3, %1 : vector<2x3xi1>, vector<2x3xindex>
    %5 = arith.muli %4, %cst overflow<nsw> : vector<2x3xindex>
    %6 = arith.addi %5, %0 overflow<nsw> : vector<2x3xindex>
    return %6 : vector<2x3xindex>
  }
}
