#map = affine_map<(d0, d1) -> ()>
#map1 = affine_map<(d0, d1) -> (d0, d1)>
#map2 = affine_map<(d0, d1, d2) -> (d1, d2)>
#map3 = affine_map<(d0, d1, d2) -> (d0, d2)>
#map4 = affine_map<(d0, d1, d2) -> (d1, d0)>
#map5 = affine_map<(d0, d1) -> (d1, d0)>
#map6 = affine_map<(d0, d1) -> (d1)>
#map7 = affine_map<(d0) -> (d0)>
#map8 = affine_map<(d0, d1) -> (d0)>
module {
  func.func @f(%arg0: tensor<4x2xf32>, %arg1: tensor<4x2xf32>, %arg2: tensor<4x3xf32>) -> tensor<4x3xf32> {
    %cst = arith.constant 1.000000e+00 : f32
    %cst_0 = arith.constant dense<0.000000e+00> : tensor<4x3xf32>
    %cst_1 = arith.constant dense<0.000000e+00> : tensor<4xf32>
    %cst_2 = arith.constant 1.44269502 : f32
    %0 = arith.mulf %cst, %cst_2 : f32
    %1 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel"]} ins(%0 : f32) outs(%arg0 : tensor<4x2xf32>) {
    ^bb0(%in: f32, %out: f32):
      %13 = arith.mulf %out, %in : f32
      linalg.yield %13 : f32
    } -> tensor<4x2xf32>
    %2 = tensor.empty() : tensor<4x4xf32>
    %cst_3 = arith.constant 0.000000e+00 : f32
    %3 = linalg.fill ins(%cst_3 : f32) outs(%2 : tensor<4x4xf32>) -> tensor<4x4xf32>
    %4 = linalg.generic {indexing_maps = [#map2, #map3, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%1, %arg1 : tensor<4x2xf32>, tensor<4x2xf32>) outs(%3 : tensor<4x4xf32>) {
    ^bb0(%in: f32, %in_4: f32, %out: f32):
      %13 = arith.mulf %in, %in_4 : f32
      %14 = arith.addf %13, %out : f32
      linalg.yield %14 : f32
    } -> tensor<4x4xf32>
    %5 = linalg.generic {indexing_maps = [#map1], iterator_types = ["parallel", "parallel"]} outs(%4 : tensor<4x4xf32>) {
    ^bb0(%out: f32):
      %13 = linalg.index 1 : index
      %14 = linalg.index 0 : index
      %15 = arith.cmpi ule, %14, %13 : index
      %cst_4 = arith.constant -1.000000e+04 : f32
      %16 = arith.select %15, %out, %cst_4 : f32
      linalg.yield %16 : f32
    } -> tensor<4x4xf32>
    %6 = linalg.generic {indexing_maps = [#map5, #map6], iterator_types = ["reduction", "parallel"]} ins(%5 : tensor<4x4xf32>) outs(%cst_1 : tensor<4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %13 = arith.maximumf %in, %out : f32
      linalg.yield %13 : f32
    } -> tensor<4xf32>
    %7 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel"]} ins(%6 : tensor<4xf32>) outs(%cst_1 : tensor<4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %13 = arith.subf %out, %in : f32
      %14 = math.exp2 %13 : f32
      linalg.yield %14 : f32
    } -> tensor<4xf32>
    %8 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel"]} ins(%7 : tensor<4xf32>) outs(%cst_1 : tensor<4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %13 = arith.mulf %out, %in : f32
      linalg.yield %13 : f32
    } -> tensor<4xf32>
    %9 = linalg.generic {indexing_maps = [#map6, #map5], iterator_types = ["parallel", "parallel"]} ins(%6 : tensor<4xf32>) outs(%5 : tensor<4x4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %13 = arith.subf %out, %in : f32
      %14 = math.exp2 %13 : f32
      linalg.yield %14 : f32
    } -> tensor<4x4xf32>
    %10 = linalg.generic {indexing_maps = [#map5, #map6], iterator_types = ["reduction", "parallel"]} ins(%9 : tensor<4x4xf32>) outs(%8 : tensor<4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %13 = arith.addf %in, %out : f32
      linalg.yield %13 : f32
    } -> tensor<4xf32>
    %11 = linalg.generic {indexing_maps = [#map8, #map1], iterator_types = ["parallel", "parallel"]} ins(%7 : tensor<4xf32>) outs(%cst_0 : tensor<4x3xf32>) {
    ^bb0(%in: f32, %out: f32):
      %13 = arith.mulf %out, %in : f32
      linalg.yield %13 : f32
    } -> tensor<4x3xf32>
    %12 = linalg.generic {indexing_maps = [#map4, #map3, #map2], iterator_types = ["reduction", "parallel", "parallel"]} ins(%9, %arg2 : tensor<4x4xf32>, tensor<4x3xf32>) outs(%11 : tensor<4x3xf32>) {
    ^bb0(%in: f32, %in_4: f32, %out: f32):
      %13 = arith.mulf %in, %in_4 : f32
      %14 = arith.addf %13, %out : f32
      linalg.yield %14 : f32
    } -> tensor<4x3xf32>
    return %12 : tensor<4x3xf32>
  }
}
