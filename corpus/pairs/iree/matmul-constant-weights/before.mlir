func.func @main(%a: tensor<5x2xf32>, %unused: tensor<?xi32>) -> tensor<5x3xf32> {
  %b = arith.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : tensor<2x3xf32>
  %c = arith.constant dense<0.0> : tensor<5x3xf32>
  %r = linalg.matmul ins(%a, %b : tensor<5x2xf32>, tensor<2x3xf32>)
      outs(%c : tensor<5x3xf32>) -> tensor<5x3xf32>
  return %r : tensor<5x3xf32>
}
