func.func @main(%a: tensor<3x19x13xf32>, %b: tensor<3x13x22xf32>, %c: tensor<3x19x22xf32>) -> tensor<3x19x22xf32> {
  %r = linalg.batch_matmul ins(%a, %b : tensor<3x19x13xf32>, tensor<3x13x22xf32>)
      outs(%c : tensor<3x19x22xf32>) -> tensor<3x19x22xf32>
  return %r : tensor<3x19x22xf32>
}
