module {
  func.func @f(%arg0: tensor<1x8x8x2xf32>, %arg1: tensor<3x3x2x2xf32>, %arg2: tensor<1x6x6x2xf32>) -> tensor<1x6x6x2xf32> {
    %cst = arith.constant 0.000000e+00 : f32
    %0 = tensor.empty() : tensor<8x8x2x2xf32>
    %1 = iree_linalg_ext.winograd.filter_transform output_tile_size(6) kernel_size(3) kernel_dimensions([0, 1]) ins(%arg1 : tensor<3x3x2x2xf32>) outs(%0 : tensor<8x8x2x2xf32>) -> tensor<8x8x2x2xf32>
    %collapsed = tensor.collapse_shape %1 [[0, 1], [2], [3]] : tensor<8x8x2x2xf32> into tensor<64x2x2xf32>
    %2 = tensor.empty() : tensor<8x8x1x1x1x2xf32>
    %3 = iree_linalg_ext.winograd.input_transform output_tile_size(6) kernel_size(3) image_dimensions([1, 2]) ins(%arg0 : tensor<1x8x8x2xf32>) outs(%2 : tensor<8x8x1x1x1x2xf32>) -> tensor<8x8x1x1x1x2xf32>
    %collapsed_0 = tensor.collapse_shape %3 [[0, 1], [2, 3, 4], [5]] : tensor<8x8x1x1x1x2xf32> into tensor<64x1x2xf32>
    %4 = tensor.empty() : tensor<64x1x2xf32>
    %5 = linalg.fill ins(%cst : f32) outs(%4 : tensor<64x1x2xf32>) -> tensor<64x1x2xf32>
    %6 = linalg.batch_matmul ins(%collapsed_0, %collapsed : tensor<64x1x2xf32>, tensor<64x2x2xf32>) outs(%5 : tensor<64x1x2xf32>) -> tensor<64x1x2xf32>
    %expanded = tensor.expand_shape %6 [[0, 1], [2, 3, 4], [5]] output_shape [8, 8, 1, 1, 1, 2] : tensor<64x1x2xf32> into tensor<8x8x1x1x1x2xf32>
    %7 = tensor.empty() : tensor<1x6x6x2xf32>
    %8 = iree_linalg_ext.winograd.output_transform output_tile_size(6) kernel_size(3) image_dimensions([1, 2]) ins(%expanded : tensor<8x8x1x1x1x2xf32>) outs(%7 : tensor<1x6x6x2xf32>) -> tensor<1x6x6x2xf32>
    return %8 : tensor<1x6x6x2xf32>
  }
}
