#map = affine_map<(d0, d1, d2) -> (d0, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d1, d2)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d1)>
module {
  func.func @f(%arg0: tensor<2x3xf32>, %arg1: tensor<2x3xf32>) -> tensor<4x2xf32> {
    %cst = arith.constant dense<0.000000e+00> : tensor<4x3xf32>
    %cst_0 = arith.constant 0.000000e+00 : f32
    %0 = tensor.empty() : tensor<4x2xf32>
    %1 = linalg.fill ins(%cst_0 : f32) outs(%0 : tensor<4x2xf32>) -> tensor<4x2xf32>
    %2 = tensor.empty() : tensor<2x2xf32>
    %3 = linalg.fill ins(%cst_0 : f32) outs(%2 : tensor<2x2xf32>) -> tensor<2x2xf32>
    %4 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg0, %arg1 : tensor<2x3xf32>, tensor<2x3xf32>) outs(%3 : tensor<2x2xf32>) {
    ^bb0(%in: f32, %in_2: f32, %out: f32):
      %5 = arith.mulf %in, %in_2 : f32
      %6 = arith.addf %out, %5 : f32
      linalg.yield %6 : f32
    } -> tensor<2x2xf32>
    %cst_1 = arith.constant dense<0.000000e+00> : tensor<4x2xf32>
    %inserted_slice = tensor.insert_slice %4 into %cst_1[0, 0] [2, 2] [2, 1] : tensor<2x2xf32> into tensor<4x2xf32>
    return %inserted_slice : tensor<4x2xf32>
  }
}
