#map = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2)>
#map1 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d3, d2)>
#map2 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d3, d4)>
#map3 = affine_map<(d0, d1, d2, d3, d4) -> ()>
#map4 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d4)>
#map5 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1)>
#map6 = affine_map<(d0, d1, d2) -> (d0, d1)>
#map7 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
module {
  func.func @main(%arg0: tensor<2x5x6xf32>, %arg1: tensor<2x8x6xf32>, %arg2: tensor<2x8x3xf32>, %arg3: f32) -> tensor<2x5x3xf32> {
    %cst = arith.constant 1.000000e+00 : f32
    %c2 = arith.constant 2 : index
    %c8 = arith.constant 8 : index
    %c0 = arith.constant 0 : index
    %cst_0 = arith.constant -3.40282347E+38 : f32
    %cst_1 = arith.constant 0.000000e+00 : f32
    %0 = tensor.empty() : tensor<2x5x3xf32>
    %1 = tensor.empty() : tensor<2x5xf32>
    %2 = linalg.fill ins(%cst_1 : f32) outs(%0 : tensor<2x5x3xf32>) -> tensor<2x5x3xf32>
    %3 = linalg.fill ins(%cst_0 : f32) outs(%1 : tensor<2x5xf32>) -> tensor<2x5xf32>
    %4 = linalg.fill ins(%cst_1 : f32) outs(%1 : tensor<2x5xf32>) -> tensor<2x5xf32>
    %5:3 = scf.for %arg4 = %c0 to %c8 step %c2 iter_args(%arg5 = %2, %arg6 = %3, %arg7 = %4) -> (tensor<2x5x3xf32>, tensor<2x5xf32>, tensor<2x5xf32>) {
      %extracted_slice = tensor.extract_slice %arg1[0, %arg4, 0] [2, 2, 6] [1, 1, 1] : tensor<2x8x6xf32> to tensor<2x2x6xf32>
      %extracted_slice_2 = tensor.extract_slice %arg2[0, %arg4, 0] [2, 2, 3] [1, 1, 1] : tensor<2x8x3xf32> to tensor<2x2x3xf32>
      %7:3 = iree_linalg_ext.online_attention <indexing_maps = [#map, #map1, #map2, #map3, #map4, #map5, #map5]> ins(%arg0, %extracted_slice, %extracted_slice_2, %arg3 : tensor<2x5x6xf32>, tensor<2x2x6xf32>, tensor<2x2x3xf32>, f32) outs(%arg5, %arg6, %arg7 : tensor<2x5x3xf32>, tensor<2x5xf32>, tensor<2x5xf32>) {
      ^bb0(%arg8: f32):
        iree_linalg_ext.yield %arg8 : f32
      } -> tensor<2x5x3xf32>, tensor<2x5xf32>, tensor<2x5xf32>
      scf.yield %7#0, %7#1, %7#2 : tensor<2x5x3xf32>, tensor<2x5xf32>, tensor<2x5xf32>
    }
    %6 = linalg.generic {indexing_maps = [#map6, #map7, #map7], iterator_types = ["parallel", "parallel", "parallel"]} ins(%5#2, %5#0 : tensor<2x5xf32>, tensor<2x5x3xf32>) outs(%0 : tensor<2x5x3xf32>) {
    ^bb0(%in: f32, %in_2: f32, %out: f32):
      %7 = arith.divf %cst, %in : f32
      %8 = arith.mulf %7, %in_2 : f32
      linalg.yield %8 : f32
    } -> tensor<2x5x3xf32>
    return %6 : tensor<2x5x3xf32>
  }
}
