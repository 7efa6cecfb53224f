func.func @main(%a: tensor<37x21xf32>, %b: tensor<21x45xf32>, %c: tensor<37x45xf32>) -> tensor<37x45xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<37x21xf32>, tensor<21x45xf32>)
      outs(%c : tensor<37x45xf32>) -> tensor<37x45xf32>
  return %r : tensor<37x45xf32>
}
