func.func @f(%x: tensor<1x8x8x2xf32>, %w: tensor<3x3x2x2xf32>, %bias: tensor<1x6x6x2xf32>) -> tensor<1x6x6x2xf32> {
  %r = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%x, %w : tensor<1x8x8x2xf32>, tensor<3x3x2x2xf32>) outs(%bias : tensor<1x6x6x2xf32>) -> tensor<1x6x6x2xf32>
  return %r : tensor<1x6x6x2xf32>
}
