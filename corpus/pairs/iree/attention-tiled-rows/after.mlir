#map = affine_map<(d0) -> (d0 * 2)>
#map1 = affine_map<(d0) -> (d0 * -2 + 5, 2)>
#map2 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2)>
#map3 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d3, d2)>
#map4 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d3, d4)>
#map5 = affine_map<(d0, d1, d2, d3, d4) -> ()>
#map6 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d4)>
#map7 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1)>
#map8 = affine_map<(d0, d1, d2) -> (d0, d1)>
#map9 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
module {
  func.func @main(%arg0: tensor<2x5x6xf32>, %arg1: tensor<2x8x6xf32>, %arg2: tensor<2x8x3xf32>, %arg3: f32) -> tensor<2x5x3xf32> {
    %cst = arith.constant 1.000000e+00 : f32
    %cst_0 = arith.constant -3.40282347E+38 : f32
    %cst_1 = arith.constant 0.000000e+00 : f32
    %0 = tensor.empty() : tensor<2x5x3xf32>
    %1 = tensor.empty() : tensor<2x5xf32>
    %2 = linalg.fill ins(%cst_1 : f32) outs(%0 : tensor<2x5x3xf32>) -> tensor<2x5x3xf32>
    %3 = linalg.fill ins(%cst_0 : f32) outs(%1 : tensor<2x5xf32>) -> tensor<2x5xf32>
    %4 = linalg.fill ins(%cst_1 : f32) outs(%1 : tensor<2x5xf32>) -> tensor<2x5xf32>
    %5:2 = scf.forall (%arg4, %arg5) in (2, 3) shared_outs(%arg6 = %2, %arg7 = %4) -> (tensor<2x5x3xf32>, tensor<2x5xf32>) {
      %7 = affine.apply #map(%arg5)
      %8 = affine.min #map1(%arg5)
      %extracted_slice = tensor.extract_slice %arg0[%arg4, %7, 0] [1, %8, 6] [1, 1, 1] : tensor<2x5x6xf32> to tensor<1x?x6xf32>
      %extracted_slice_2 = tensor.extract_slice %arg1[%arg4, 0, 0] [1, 8, 6] [1, 1, 1] : tensor<2x8x6xf32> to tensor<1x8x6xf32>
      %extracted_slice_3 = tensor.extract_slice %arg2[%arg4, 0, 0] [1, 8, 3] [1, 1, 1] : tensor<2x8x3xf32> to tensor<1x8x3xf32>
      %extracted_slice_4 = tensor.extract_slice %arg6[%arg4, %7, 0] [1, %8, 3] [1, 1, 1] : tensor<2x5x3xf32> to tensor<1x?x3xf32>
      %extracted_slice_5 = tensor.extract_slice %3[%arg4, %7] [1, %8] [1, 1] : tensor<2x5xf32> to tensor<1x?xf32>
      %extracted_slice_6 = tensor.extract_slice %arg7[%arg4, %7] [1, %8] [1, 1] : tensor<2x5xf32> to tensor<1x?xf32>
      %9:3 = iree_linalg_ext.online_attention <indexing_maps = [#map2, #map3, #map4, #map5, #map6, #map7, #map7]> ins(%extracted_slice, %extracted_slice_2, %extracted_slice_3, %arg3 : tensor<1x?x6xf32>, tensor<1x8x6xf32>, tensor<1x8x3xf32>, f32) outs(%extracted_slice_4, %extracted_slice_5, %extracted_slice_6 : tensor<1x?x3xf32>, tensor<1x?xf32>, tensor<1x?xf32>) {
      ^bb0(%arg8: f32):
        iree_linalg_ext.yield %arg8 : f32
      } -> tensor<1x?x3xf32>, tensor<1x?xf32>, tensor<1x?xf32>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %9#0 into %arg6[%arg4, %7, 0] [1, %8, 3] [1, 1, 1] : tensor<1x?x3xf32> into tensor<2x5x3xf32>
        tensor.parallel_insert_slice %9#2 into %arg7[%arg4, %7] [1, %8] [1, 1] : tensor<1x?xf32> into tensor<2x5xf32>
      }
    }
    %6 = linalg.generic {indexing_maps = [#map8, #map9, #map9], iterator_types = ["parallel", "parallel", "parallel"]} ins(%5#1, %5#0 : tensor<2x5xf32>, tensor<2x5x3xf32>) outs(%0 : tensor<2x5x3xf32>) {
    ^bb0(%in: f32, %in_2: f32, %out: f32):
      %7 = arith.divf %cst, %in : f32
      %8 = arith.mulf %7, %in_2 : f32
      linalg.yield %8 : f32
    } -> tensor<2x5x3xf32>
    return %6 : tensor<2x5x3xf32>
  }
}
