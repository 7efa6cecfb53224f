#map = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2)>
#map1 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d3, d2)>
#map2 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d3, d4)>
#map3 = affine_map<(d0, d1, d2, d3, d4) -> ()>
#map4 = affine_map<(d0, d1, d2, d3, d4) -> (d3, d0, d1, d4)>
#map5 = affine_map<(d0, d1, d2, d3, d4) -> (d3, d0, d1)>
#map6 = affine_map<(d0, d1, d2) -> (d0, d1)>
#map7 = affine_map<(d0, d1, d2) -> (d2, d0, d1)>
#map8 = affine_map<(d0, d1, d2, d3) -> (d2, d0, d1)>
#map9 = affine_map<(d0, d1, d2, d3) -> (d2, d0, d1, d3)>
#map10 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
module {
  func.func @main(%arg0: tensor<2x5x6xf32>, %arg1: tensor<2x8x6xf32>, %arg2: tensor<2x8x3xf32>, %arg3: f32) -> tensor<2x5x3xf32> {
    %cst = arith.constant 1.000000e+00 : f32
    %c4 = arith.constant 4 : index
    %c8 = arith.constant 8 : index
    %c0 = arith.constant 0 : index
    %cst_0 = arith.constant -3.40282347E+38 : f32
    %cst_1 = arith.constant 0.000000e+00 : f32
    %0 = tensor.empty() : tensor<2x5x3xf32>
    %1 = tensor.empty() : tensor<2x5xf32>
    %2 = linalg.fill ins(%cst_1 : f32) outs(%0 : tensor<2x5x3xf32>) -> tensor<2x5x3xf32>
    %3 = linalg.fill ins(%cst_0 : f32) outs(%1 : tensor<2x5xf32>) -> tensor<2x5xf32>
    %4 = linalg.fill ins(%cst_1 : f32) outs(%1 : tensor<2x5xf32>) -> tensor<2x5xf32>
    %5 = tensor.empty() : tensor<4x2x5x3xf32>
    %6 = tensor.empty() : tensor<4x2x5xf32>
    %7 = linalg.fill ins(%cst_1 : f32) outs(%5 : tensor<4x2x5x3xf32>) -> tensor<4x2x5x3xf32>
    %8 = linalg.fill ins(%cst_0 : f32) outs(%6 : tensor<4x2x5xf32>) -> tensor<4x2x5xf32>
    %9 = linalg.fill ins(%cst_1 : f32) outs(%6 : tensor<4x2x5xf32>) -> tensor<4x2x5xf32>
    %10:3 = scf.for %arg4 = %c0 to %c8 step %c4 iter_args(%arg5 = %7, %arg6 = %8, %arg7 = %9) -> (tensor<4x2x5x3xf32>, tensor<4x2x5xf32>, tensor<4x2x5xf32>) {
      %extracted_slice = tensor.extract_slice %arg1[0, %arg4, 0] [2, 4, 6] [1, 1, 1] : tensor<2x8x6xf32> to tensor<2x4x6xf32>
      %extracted_slice_4 = tensor.extract_slice %arg2[0, %arg4, 0] [2, 4, 3] [1, 1, 1] : tensor<2x8x3xf32> to tensor<2x4x3xf32>
      %15:3 = iree_linalg_ext.online_attention <indexing_maps = [#map, #map1, #map2, #map3, #map4, #map5, #map5]> ins(%arg0, %extracted_slice, %extracted_slice_4, %arg3 : tensor<2x5x6xf32>, tensor<2x4x6xf32>, tensor<2x4x3xf32>, f32) outs(%arg5, %arg6, %arg7 : tensor<4x2x5x3xf32>, tensor<4x2x5xf32>, tensor<4x2x5xf32>) {
      ^bb0(%arg8: f32):
        iree_linalg_ext.yield %arg8 : f32
      } -> tensor<4x2x5x3xf32>, tensor<4x2x5xf32>, tensor<4x2x5xf32>
      scf.yield %15#0, %15#1, %15#2 : tensor<4x2x5x3xf32>, tensor<4x2x5xf32>, tensor<4x2x5xf32>
    }
    %reduced = linalg.reduce ins(%10#1 : tensor<4x2x5xf32>) outs(%3 : tensor<2x5xf32>) dimensions = [0] 
      (%in: f32, %init: f32) {
        %15 = arith.maximumf %in, %init : f32
        linalg.yield %15 : f32
      }
    %11 = linalg.generic {indexing_maps = [#map6, #map7], iterator_types = ["parallel", "parallel", "parallel"]} ins(%reduced : tensor<2x5xf32>) outs(%10#1 : tensor<4x2x5xf32>) {
    ^bb0(%in: f32, %out: f32):
      %15 = arith.subf %out, %in : f32
      %16 = math.exp2 %15 : f32
      linalg.yield %16 : f32
    } -> tensor<4x2x5xf32>
    %12 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel"]} ins(%11 : tensor<4x2x5xf32>) outs(%10#2 : tensor<4x2x5xf32>) {
    ^bb0(%in: f32, %out: f32):
      %15 = arith.mulf %out, %in : f32
      linalg.yield %15 : f32
    } -> tensor<4x2x5xf32>
    %reduced_2 = linalg.reduce ins(%12 : tensor<4x2x5xf32>) outs(%4 : tensor<2x5xf32>) dimensions = [0] 
      (%in: f32, %init: f32) {
        %15 = arith.addf %in, %init : f32
        linalg.yield %15 : f32
      }
    %13 = linalg.generic {indexing_maps = [#map8, #map9], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%11 : tensor<4x2x5xf32>) outs(%10#0 : tensor<4x2x5x3xf32>) {
    ^bb0(%in: f32, %out: f32):
      %15 = arith.mulf %out, %in : f32
      linalg.yield %15 : f32
    } -> tensor<4x2x5x3xf32>
    %reduced_3 = linalg.reduce ins(%13 : tensor<4x2x5x3xf32>) outs(%2 : tensor<2x5x3xf32>) dimensions = [0] 
      (%in: f32, %init: f32) {
        %15 = arith.addf %in, %init : f32
        linalg.yield %15 : f32
      }
    %14 = linalg.generic {indexing_maps = [#map6, #map10, #map10], iterator_types = ["parallel", "parallel", "parallel"]} ins(%reduced_2, %reduced_3 : tensor<2x5xf32>, tensor<2x5x3xf32>) outs(%0 : tensor<2x5x3xf32>) {
    ^bb0(%in: f32, %in_4: f32, %out: f32):
      %15 = arith.divf %cst, %in : f32
      %16 = arith.mulf %15, %in_4 : f32
      linalg.yield %16 : f32
    } -> tensor<2x5x3xf32>
    return %14 : tensor<2x5x3xf32>
  }
}
