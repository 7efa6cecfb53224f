func.func @main(%a: tensor<3x19x13xbf16>, %b: tensor<3x13x22xbf16>, %c: tensor<3x19x22xf32>) -> tensor<3x19x22xf32> {
  %r = linalg.batch_matmul ins(%a, %b : tensor<3x19x13xbf16>, tensor<3x13x22xbf16>)
      outs(%c : tensor<3x19x22xf32>) -> tensor<3x19x22xf32>
  return %r : tensor<3x19x22xf32>
}
