func.func @main(%a: tensor<1x?xf32>, %b: tensor<?x?xf32>, %c: tensor<1x?xf32>) -> tensor<1x?xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<1x?xf32>, tensor<?x?xf32>)
      outs(%c : tensor<1x?xf32>) -> tensor<1x?xf32>
  return %r : tensor<1x?xf32>
}
