#map = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
#map1 = affine_map<(d0, d1, d2, d3) -> (d0, d3, d2)>
#map2 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d3)>
#map3 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map4 = affine_map<(d0, d1, d2) -> ()>
#map5 = affine_map<(d0, d1, d2) -> (d0, d1)>
#map6 = affine_map<(d0, d1) -> (d0, d1)>
#map7 = affine_map<(d0, d1, d2, d3) -> (d0, d2, d3)>
module {
  func.func @main(%arg0: tensor<2x5x6xf8E4M3FN>, %arg1: tensor<2x8x6xf8E4M3FN>, %arg2: tensor<2x8x3xf8E4M3FN>, %arg3: f32) -> tensor<2x5x3xf8E4M3FN> {
    %0 = tensor.empty() : tensor<2x5x3xf8E4M3FN>
    %1 = tensor.empty() : tensor<2x5x3xf32>
    %2 = tensor.empty() : tensor<2x5xf32>
    %cst = arith.constant 0.000000e+00 : f32
    %cst_0 = arith.constant -3.40282347E+38 : f32
    %3 = linalg.fill ins(%cst : f32) outs(%1 : tensor<2x5x3xf32>) -> tensor<2x5x3xf32>
    %4 = linalg.fill ins(%cst_0 : f32) outs(%2 : tensor<2x5xf32>) -> tensor<2x5xf32>
    %5 = linalg.fill ins(%cst : f32) outs(%2 : tensor<2x5xf32>) -> tensor<2x5xf32>
    %cst_1 = arith.constant 1.44269502 : f32
    %6 = arith.mulf %arg3, %cst_1 : f32
    %7 = tensor.empty() : tensor<2x5x8xf32>
    %8 = linalg.fill ins(%cst : f32) outs(%7 : tensor<2x5x8xf32>) -> tensor<2x5x8xf32>
    %9 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "parallel", "reduction", "parallel"]} ins(%arg0, %arg1 : tensor<2x5x6xf8E4M3FN>, tensor<2x8x6xf8E4M3FN>) outs(%8 : tensor<2x5x8xf32>) {
    ^bb0(%in: f8E4M3FN, %in_3: f8E4M3FN, %out: f32):
      %23 = arith.extf %in : f8E4M3FN to f32
      %24 = arith.extf %in_3 : f8E4M3FN to f32
      %25 = arith.mulf %23, %24 : f32
      %26 = arith.addf %25, %out : f32
      linalg.yield %26 : f32
    } -> tensor<2x5x8xf32>
    %10 = linalg.generic {indexing_maps = [#map3], iterator_types = ["parallel", "parallel", "parallel"]} outs(%9 : tensor<2x5x8xf32>) {
    ^bb0(%out: f32):
      linalg.yield %out : f32
    } -> tensor<2x5x8xf32>
    %11 = linalg.generic {indexing_maps = [#map4, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%6 : f32) outs(%10 : tensor<2x5x8xf32>) {
    ^bb0(%in: f32, %out: f32):
      %23 = arith.mulf %out, %in : f32
      linalg.yield %23 : f32
    } -> tensor<2x5x8xf32>
    %cst_2 = arith.constant 0.00223214296 : f32
    %12 = linalg.generic {indexing_maps = [#map4, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%cst_2 : f32) outs(%11 : tensor<2x5x8xf32>) {
    ^bb0(%in: f32, %out: f32):
      %23 = arith.addf %out, %in : f32
      linalg.yield %23 : f32
    } -> tensor<2x5x8xf32>
    %13 = linalg.generic {indexing_maps = [#map3, #map5], iterator_types = ["parallel", "parallel", "reduction"]} ins(%12 : tensor<2x5x8xf32>) outs(%4 : tensor<2x5xf32>) {
    ^bb0(%in: f32, %out: f32):
      %23 = arith.maximumf %in, %out : f32
      linalg.yield %23 : f32
    } -> tensor<2x5xf32>
    %14 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%13 : tensor<2x5xf32>) outs(%4 : tensor<2x5xf32>) {
    ^bb0(%in: f32, %out: f32):
      %23 = arith.subf %out, %in : f32
      %24 = math.exp2 %23 : f32
      linalg.yield %24 : f32
    } -> tensor<2x5xf32>
    %15 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%14 : tensor<2x5xf32>) outs(%5 : tensor<2x5xf32>) {
    ^bb0(%in: f32, %out: f32):
      %23 = arith.mulf %out, %in : f32
      linalg.yield %23 : f32
    } -> tensor<2x5xf32>
    %16 = linalg.generic {indexing_maps = [#map5, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%13 : tensor<2x5xf32>) outs(%12 : tensor<2x5x8xf32>) {
    ^bb0(%in: f32, %out: f32):
      %23 = arith.subf %out, %in : f32
      %24 = math.exp2 %23 : f32
      linalg.yield %24 : f32
    } -> tensor<2x5x8xf32>
    %17 = linalg.generic {indexing_maps = [#map3, #map5], iterator_types = ["parallel", "parallel", "reduction"]} ins(%16 : tensor<2x5x8xf32>) outs(%15 : tensor<2x5xf32>) {
    ^bb0(%in: f32, %out: f32):
      %23 = arith.addf %in, %out : f32
      linalg.yield %23 : f32
    } -> tensor<2x5xf32>
    %18 = tensor.empty() : tensor<2x5x8xf8E4M3FN>
    %19 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%16 : tensor<2x5x8xf32>) outs(%18 : tensor<2x5x8xf8E4M3FN>) {
    ^bb0(%in: f32, %out: f8E4M3FN):
      %cst_3 = arith.constant 4.480000e+02 : f32
      %23 = arith.minimumf %cst_3, %in : f32
      %24 = arith.truncf %23 : f32 to f8E4M3FN
      linalg.yield %24 : f8E4M3FN
    } -> tensor<2x5x8xf8E4M3FN>
    %20 = linalg.generic {indexing_maps = [#map5, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%14 : tensor<2x5xf32>) outs(%3 : tensor<2x5x3xf32>) {
    ^bb0(%in: f32, %out: f32):
      %23 = arith.mulf %out, %in : f32
      linalg.yield %23 : f32
    } -> tensor<2x5x3xf32>
    %21 = linalg.generic {indexing_maps = [#map, #map7, #map2], iterator_types = ["parallel", "parallel", "reduction", "parallel"]} ins(%19, %arg2 : tensor<2x5x8xf8E4M3FN>, tensor<2x8x3xf8E4M3FN>) outs(%20 : tensor<2x5x3xf32>) {
    ^bb0(%in: f8E4M3FN, %in_3: f8E4M3FN, %out: f32):
      %23 = arith.extf %in : f8E4M3FN to f32
      %24 = arith.extf %in_3 : f8E4M3FN to f32
      %25 = arith.mulf %23, %24 : f32
      %26 = arith.addf %25, %out : f32
      linalg.yield %26 : f32
    } -> tensor<2x5x3xf32>
    %22 = linalg.generic {indexing_maps = [#map5, #map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%17, %21 : tensor<2x5xf32>, tensor<2x5x3xf32>) outs(%0 : tensor<2x5x3xf8E4M3FN>) {
    ^bb0(%in: f32, %in_3: f32, %out: f8E4M3FN):
      %cst_4 = arith.constant 1.000000e+00 : f32
      %23 = arith.divf %cst_4, %in : f32
      %24 = arith.mulf %23, %in_3 : f32
      %25 = arith.truncf %24 : f32 to f8E4M3FN
      linalg.yield %25 : f8E4M3FN
    } -> tensor<2x5x3xf8E4M3FN>
    return %22 : tensor<2x5x3xf8E4M3FN>
  }
}
