#map = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2)>
#map1 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d3, d2)>
#map2 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d3, d4)>
#map3 = affine_map<(d0, d1, d2, d3, d4) -> ()>
#map4 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d3)>
#map5 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d4)>
#map6 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1)>
#map7 = affine_map<(d0, d1, d2) -> (d0, d1)>
#map8 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
module {
  func.func @main(%arg0: tensor<2x5x6xf16>, %arg1: tensor<2x8x6xf16>, %arg2: tensor<2x8x3xf16>, %arg3: f16, %arg4: tensor<2x5x8xf16>) -> tensor<2x5x3xf16> {
    %0 = tensor.empty() : tensor<2x5x3xf16>
    %1 = tensor.empty() : tensor<2x5x3xf32>
    %2 = tensor.empty() : tensor<2x5xf32>
    %cst = arith.constant 0.000000e+00 : f32
    %cst_0 = arith.constant -3.40282347E+38 : f32
    %3 = linalg.fill ins(%cst : f32) outs(%1 : tensor<2x5x3xf32>) -> tensor<2x5x3xf32>
    %4 = linalg.fill ins(%cst_0 : f32) outs(%2 : tensor<2x5xf32>) -> tensor<2x5xf32>
    %5 = linalg.fill ins(%cst : f32) outs(%2 : tensor<2x5xf32>) -> tensor<2x5xf32>
    %6:3 = iree_linalg_ext.online_attention <indexing_maps = [#map, #map1, #map2, #map3, #map4, #map5, #map6, #map6]> ins(%arg0, %arg1, %arg2, %arg3, %arg4 : tensor<2x5x6xf16>, tensor<2x8x6xf16>, tensor<2x8x3xf16>, f16, tensor<2x5x8xf16>) outs(%3, %4, %5 : tensor<2x5x3xf32>, tensor<2x5xf32>, tensor<2x5xf32>) {
    ^bb0(%arg5: f32):
      iree_linalg_ext.yield %arg5 : f32
    } -> tensor<2x5x3xf32>, tensor<2x5xf32>, tensor<2x5xf32>
    %7 = linalg.generic {indexing_maps = [#map7, #map8, #map8], iterator_types = ["parallel", "parallel", "parallel"]} ins(%6#2, %6#0 : tensor<2x5xf32>, tensor<2x5x3xf32>) outs(%0 : tensor<2x5x3xf16>) {
    ^bb0(%in: f32, %in_1: f32, %out: f16):
      %cst_2 = arith.constant 1.000000e+00 : f32
      %8 = arith.divf %cst_2, %in : f32
      %9 = arith.mulf %8, %in_1 : f32
      %10 = arith.truncf %9 : f32 to f16
      linalg.yield %10 : f16
    } -> tensor<2x5x3xf16>
    return %7 : tensor<2x5x3xf16>
  }
}
