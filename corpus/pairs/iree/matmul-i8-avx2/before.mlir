func.func @main(%a: tensor<37x21xi8>, %b: tensor<21x45xi8>, %c: tensor<37x45xi32>) -> tensor<37x45xi32> {
  %r = linalg.matmul ins(%a, %b : tensor<37x21xi8>, tensor<21x45xi8>)
      outs(%c : tensor<37x45xi32>) -> tensor<37x45xi32>
  return %r : tensor<37x45xi32>
}
