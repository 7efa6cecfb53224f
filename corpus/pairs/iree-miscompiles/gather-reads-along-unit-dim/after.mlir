#map = affine_map<(d0, d1)[s0] -> (s0, d1)>
#map1 = affine_map<(d0, d1)[s0] -> (d0)>
module {
  func.func @f(%arg0: tensor<5x2xf32>, %arg1: tensor<3x1xi64>) -> tensor<3x2xf32> {
    %0 = ub.poison : f32
    %1 = ub.poison : i64
    %c0 = arith.constant 0 : index
    %2 = tensor.empty() : tensor<3x2xf32>
    %3 = vector.transfer_read %arg1[%c0, %c0], %1 : tensor<3x1xi64>, vector<3xi64>
    %4 = arith.index_cast %3 : vector<3xi64> to vector<3xindex>
    %5 = iree_vector_ext.transfer_gather %arg0[%c0, %c0] [%4 : vector<3xindex>], %0 <indexing_maps = [#map, #map1]> : tensor<5x2xf32>, vector<3x2xf32>
    %6 = vector.transfer_write %5, %2[%c0, %c0] {in_bounds = [true, true]} : vector<3x2xf32>, tensor<3x2xf32>
    return %6 : tensor<3x2xf32>
  }
}
