func.func @main(%a: tensor<3x19x13xi8>, %b: tensor<3x13x22xi8>, %c: tensor<3x19x22xi32>) -> tensor<3x19x22xi32> {
  %r = linalg.batch_matmul ins(%a, %b : tensor<3x19x13xi8>, tensor<3x13x22xi8>)
      outs(%c : tensor<3x19x22xi32>) -> tensor<3x19x22xi32>
  return %r : tensor<3x19x22xi32>
}
