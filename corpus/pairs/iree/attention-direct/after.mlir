#map = affine_map<(d0, d1, d2) -> ()>
#map1 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map2 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d3)>
#map3 = affine_map<(d0, d1, d2, d3) -> (d0, d2, d3)>
#map4 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
#map5 = affine_map<(d0, d1, d2) -> (d0, d1)>
module {
  func.func @main(%arg0: tensor<2x5x6xf32>, %arg1: tensor<2x8x6xf32>, %arg2: tensor<2x8x3xf32>, %arg3: f32) -> tensor<2x5x3xf32> {
    %0 = tensor.empty() : tensor<2x5x3xf32>
    %cst = arith.constant 1.44269502 : f32
    %1 = arith.mulf %arg3, %cst : f32
    %2 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%1 : f32) outs(%arg0 : tensor<2x5x6xf32>) {
    ^bb0(%in: f32, %out: f32):
      %16 = arith.mulf %out, %in : f32
      linalg.yield %16 : f32
    } -> tensor<2x5x6xf32>
    %3 = tensor.empty() : tensor<2x5x8xf32>
    %cst_0 = arith.constant 0.000000e+00 : f32
    %4 = linalg.fill ins(%cst_0 : f32) outs(%3 : tensor<2x5x8xf32>) -> tensor<2x5x8xf32>
    %5 = linalg.batch_matmul indexing_maps = [#map2, #map3, #map4] ins(%2, %arg1 : tensor<2x5x6xf32>, tensor<2x8x6xf32>) outs(%4 : tensor<2x5x8xf32>) -> tensor<2x5x8xf32>
    %6 = linalg.generic {indexing_maps = [#map1], iterator_types = ["parallel", "parallel", "parallel"]} outs(%5 : tensor<2x5x8xf32>) {
    ^bb0(%out: f32):
      linalg.yield %out : f32
    } -> tensor<2x5x8xf32>
    %7 = tensor.empty() : tensor<2x5xf32>
    %cst_1 = arith.constant -3.40282347E+38 : f32
    %8 = linalg.fill ins(%cst_0 : f32) outs(%0 : tensor<2x5x3xf32>) -> tensor<2x5x3xf32>
    %9 = linalg.fill ins(%cst_1 : f32) outs(%7 : tensor<2x5xf32>) -> tensor<2x5xf32>
    %10 = linalg.fill ins(%cst_0 : f32) outs(%7 : tensor<2x5xf32>) -> tensor<2x5xf32>
    %11 = linalg.generic {indexing_maps = [#map1, #map5], iterator_types = ["parallel", "parallel", "reduction"]} ins(%6 : tensor<2x5x8xf32>) outs(%9 : tensor<2x5xf32>) {
    ^bb0(%in: f32, %out: f32):
      %16 = arith.maximumf %in, %out : f32
      linalg.yield %16 : f32
    } -> tensor<2x5xf32>
    %12 = linalg.generic {indexing_maps = [#map5, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%11 : tensor<2x5xf32>) outs(%6 : tensor<2x5x8xf32>) {
    ^bb0(%in: f32, %out: f32):
      %16 = arith.subf %out, %in : f32
      %17 = math.exp2 %16 : f32
      linalg.yield %17 : f32
    } -> tensor<2x5x8xf32>
    %13 = linalg.generic {indexing_maps = [#map1, #map5], iterator_types = ["parallel", "parallel", "reduction"]} ins(%12 : tensor<2x5x8xf32>) outs(%10 : tensor<2x5xf32>) {
    ^bb0(%in: f32, %out: f32):
      %16 = arith.addf %in, %out : f32
      linalg.yield %16 : f32
    } -> tensor<2x5xf32>
    %14 = linalg.generic {indexing_maps = [#map5, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%13 : tensor<2x5xf32>) outs(%12 : tensor<2x5x8xf32>) {
    ^bb0(%in: f32, %out: f32):
      %16 = arith.divf %out, %in : f32
      linalg.yield %16 : f32
    } -> tensor<2x5x8xf32>
    %15 = linalg.batch_matmul ins(%14, %arg2 : tensor<2x5x8xf32>, tensor<2x8x3xf32>) outs(%8 : tensor<2x5x3xf32>) -> tensor<2x5x3xf32>
    return %15 : tensor<2x5x3xf32>
  }
}
