#map = affine_map<(d0, d1, d2) -> ()>
#map1 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map2 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
#map3 = affine_map<(d0, d1, d2, d3) -> (d0, d3, d2)>
#map4 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d3)>
#map5 = affine_map<(d0, d1, d2) -> (d0, d1)>
#map6 = affine_map<(d0, d1) -> (d0, d1)>
#map7 = affine_map<(d0, d1, d2, d3) -> (d0, d2, d3)>
module {
  func.func @main(%arg0: tensor<2x5x6xf16>, %arg1: tensor<2x8x6xf16>, %arg2: tensor<2x8x3xf16>, %arg3: f16) -> tensor<2x5x3xf16> {
    %0 = tensor.empty() : tensor<2x5x3xf16>
    %1 = tensor.empty() : tensor<2x5x3xf32>
    %2 = tensor.empty() : tensor<2x5xf32>
    %cst = arith.constant 0.000000e+00 : f32
    %cst_0 = arith.constant -3.40282347E+38 : f32
    %3 = linalg.fill ins(%cst : f32) outs(%1 : tensor<2x5x3xf32>) -> tensor<2x5x3xf32>
    %4 = linalg.fill ins(%cst_0 : f32) outs(%2 : tensor<2x5xf32>) -> tensor<2x5xf32>
    %5 = linalg.fill ins(%cst : f32) outs(%2 : tensor<2x5xf32>) -> tensor<2x5xf32>
    %cst_1 = arith.constant 1.442380e+00 : f16
    %6 = arith.mulf %arg3, %cst_1 : f16
    %7 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%6 : f16) outs(%arg0 : tensor<2x5x6xf16>) {
    ^bb0(%in: f16, %out: f16):
      %22 = arith.mulf %out, %in : f16
      linalg.yield %22 : f16
    } -> tensor<2x5x6xf16>
    %8 = tensor.empty() : tensor<2x5x8xf32>
    %9 = linalg.fill ins(%cst : f32) outs(%8 : tensor<2x5x8xf32>) -> tensor<2x5x8xf32>
    %10 = linalg.generic {indexing_maps = [#map2, #map3, #map4], iterator_types = ["parallel", "parallel", "reduction", "parallel"]} ins(%7, %arg1 : tensor<2x5x6xf16>, tensor<2x8x6xf16>) outs(%9 : tensor<2x5x8xf32>) {
    ^bb0(%in: f16, %in_2: f16, %out: f32):
      %22 = arith.extf %in : f16 to f32
      %23 = arith.extf %in_2 : f16 to f32
      %24 = arith.mulf %22, %23 : f32
      %25 = arith.addf %24, %out : f32
      linalg.yield %25 : f32
    } -> tensor<2x5x8xf32>
    %11 = linalg.generic {indexing_maps = [#map1], iterator_types = ["parallel", "parallel", "parallel"]} outs(%10 : tensor<2x5x8xf32>) {
    ^bb0(%out: f32):
      linalg.yield %out : f32
    } -> tensor<2x5x8xf32>
    %12 = linalg.generic {indexing_maps = [#map1, #map5], iterator_types = ["parallel", "parallel", "reduction"]} ins(%11 : tensor<2x5x8xf32>) outs(%4 : tensor<2x5xf32>) {
    ^bb0(%in: f32, %out: f32):
      %22 = arith.maximumf %in, %out : f32
      linalg.yield %22 : f32
    } -> tensor<2x5xf32>
    %13 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%12 : tensor<2x5xf32>) outs(%4 : tensor<2x5xf32>) {
    ^bb0(%in: f32, %out: f32):
      %22 = arith.subf %out, %in : f32
      %23 = math.exp2 %22 : f32
      linalg.yield %23 : f32
    } -> tensor<2x5xf32>
    %14 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%13 : tensor<2x5xf32>) outs(%5 : tensor<2x5xf32>) {
    ^bb0(%in: f32, %out: f32):
      %22 = arith.mulf %out, %in : f32
      linalg.yield %22 : f32
    } -> tensor<2x5xf32>
    %15 = linalg.generic {indexing_maps = [#map5, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%12 : tensor<2x5xf32>) outs(%11 : tensor<2x5x8xf32>) {
    ^bb0(%in: f32, %out: f32):
      %22 = arith.subf %out, %in : f32
      %23 = math.exp2 %22 : f32
      linalg.yield %23 : f32
    } -> tensor<2x5x8xf32>
    %16 = linalg.generic {indexing_maps = [#map1, #map5], iterator_types = ["parallel", "parallel", "reduction"]} ins(%15 : tensor<2x5x8xf32>) outs(%14 : tensor<2x5xf32>) {
    ^bb0(%in: f32, %out: f32):
      %22 = arith.addf %in, %out : f32
      linalg.yield %22 : f32
    } -> tensor<2x5xf32>
    %17 = tensor.empty() : tensor<2x5x8xf16>
    %18 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%15 : tensor<2x5x8xf32>) outs(%17 : tensor<2x5x8xf16>) {
    ^bb0(%in: f32, %out: f16):
      %22 = arith.truncf %in : f32 to f16
      linalg.yield %22 : f16
    } -> tensor<2x5x8xf16>
    %19 = linalg.generic {indexing_maps = [#map5, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%13 : tensor<2x5xf32>) outs(%3 : tensor<2x5x3xf32>) {
    ^bb0(%in: f32, %out: f32):
      %22 = arith.mulf %out, %in : f32
      linalg.yield %22 : f32
    } -> tensor<2x5x3xf32>
    %20 = linalg.generic {indexing_maps = [#map2, #map7, #map4], iterator_types = ["parallel", "parallel", "reduction", "parallel"]} ins(%18, %arg2 : tensor<2x5x8xf16>, tensor<2x8x3xf16>) outs(%19 : tensor<2x5x3xf32>) {
    ^bb0(%in: f16, %in_2: f16, %out: f32):
      %22 = arith.extf %in : f16 to f32
      %23 = arith.extf %in_2 : f16 to f32
      %24 = arith.mulf %22, %23 : f32
      %25 = arith.addf %24, %out : f32
      linalg.yield %25 : f32
    } -> tensor<2x5x3xf32>
    %21 = linalg.generic {indexing_maps = [#map5, #map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%16, %20 : tensor<2x5xf32>, tensor<2x5x3xf32>) outs(%0 : tensor<2x5x3xf16>) {
    ^bb0(%in: f32, %in_2: f32, %out: f16):
      %cst_3 = arith.constant 1.000000e+00 : f32
      %22 = arith.divf %cst_3, %in : f32
      %23 = arith.mulf %22, %in_2 : f32
      %24 = arith.truncf %23 : f32 to f16
      linalg.yield %24 : f16
    } -> tensor<2x5x3xf16>
    return %21 : tensor<2x5x3xf16>
  }
}
