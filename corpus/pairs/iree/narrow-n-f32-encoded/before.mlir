func.func @main(%a: tensor<50x23xf32>, %b: tensor<23x3xf32>, %c: tensor<50x3xf32>) -> tensor<50x3xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<50x23xf32>, tensor<23x3xf32>)
      outs(%c : tensor<50x3xf32>) -> tensor<50x3xf32>
  return %r : tensor<50x3xf32>
}
