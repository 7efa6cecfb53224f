func.func @main(%a: tensor<50x23xi8>, %b: tensor<23x3xi8>, %c: tensor<50x3xi32>) -> tensor<50x3xi32> {
  %r = linalg.matmul ins(%a, %b : tensor<50x23xi8>, tensor<23x3xi8>)
      outs(%c : tensor<50x3xi32>) -> tensor<50x3xi32>
  return %r : tensor<50x3xi32>
}
