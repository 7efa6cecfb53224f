func.func @f(%in: memref<6xf32>, %out: memref<2x2xf32>) {
  %zero = arith.constant 0.0 : f32
  %all = iree_codegen.load_from_buffer %in : memref<6xf32> -> tensor<6xf32>
  %part = tensor.extract_slice %all[1] [3] [1] : tensor<6xf32> to tensor<3xf32>
  %padded = tensor.pad %part low[0] high[1] {
  ^bb0(%i: index):
    tensor.yield %zero : f32
  } : tensor<3xf32> to tensor<4xf32>
  %square = tensor.expand_shape %padded [[0, 1]] output_shape [2, 2] : tensor<4xf32> into tensor<2x2xf32>
  %empty = tensor.empty() : tensor<2x2xf32>
  %turned = linalg.transpose ins(%square : tensor<2x2xf32>) outs(%empty : tensor<2x2xf32>) permutation = [1, 0]
  iree_codegen.store_to_buffer %turned, %out : tensor<2x2xf32> into memref<2x2xf32>
  return
}
