// A 3 by 3 convolution with padding, from 8 channels to 16.
func.func @main(%image: tensor<1x14x14x8xf32>, %filter: tensor<3x3x8x16xf32>) -> tensor<1x14x14x16xf32> {
  %zero = arith.constant 0.0 : f32
  %padded = tensor.pad %image low[0, 1, 1, 0] high[0, 1, 1, 0] {
  ^bb0(%n: index, %h: index, %w: index, %c: index):
    tensor.yield %zero : f32
  } : tensor<1x14x14x8xf32> to tensor<1x16x16x8xf32>
  %empty = tensor.empty() : tensor<1x14x14x16xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<1x14x14x16xf32>) -> tensor<1x14x14x16xf32>
  %result = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%padded, %filter : tensor<1x16x16x8xf32>, tensor<3x3x8x16xf32>) outs(%zeros : tensor<1x14x14x16xf32>) -> tensor<1x14x14x16xf32>
  return %result : tensor<1x14x14x16xf32>
}
