func.func @main(%a: tensor<37x21xbf16>, %b: tensor<21x45xbf16>, %c: tensor<37x45xf32>) -> tensor<37x45xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<37x21xbf16>, tensor<21x45xbf16>)
      outs(%c : tensor<37x45xf32>) -> tensor<37x45xf32>
  return %r : tensor<37x45xf32>
}
