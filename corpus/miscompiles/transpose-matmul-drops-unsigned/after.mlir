#map = affine_map<(d0, d1, d2) -> (d2, d0)>
#map1 = affine_map<(d0, d1, d2) -> (d2, d1)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d1)>
module {
  func.func @f(%arg0: tensor<2x2xi8>, %arg1: tensor<2x2xi8>, %arg2: tensor<2x2xi32>) -> tensor<2x2xi32> {
    %0 = tensor.empty() : tensor<2x2xi8>
    %transposed = linalg.transpose ins(%arg0 : tensor<2x2xi8>) outs(%0 : tensor<2x2xi8>) permutation = [1, 0] 
    %1 = linalg.matmul indexing_maps = [#map, #map1, #map2] ins(%transposed, %arg1 : tensor<2x2xi8>, tensor<2x2xi8>) outs(%arg2 : tensor<2x2xi32>) -> tensor<2x2xi32>
    return %1 : tensor<2x2xi32>
  }
}

