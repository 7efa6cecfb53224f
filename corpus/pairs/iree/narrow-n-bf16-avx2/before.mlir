func.func @main(%a: tensor<50x23xbf16>, %b: tensor<23x3xbf16>, %c: tensor<50x3xf32>) -> tensor<50x3xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<50x23xbf16>, tensor<23x3xbf16>)
      outs(%c : tensor<50x3xf32>) -> tensor<50x3xf32>
  return %r : tensor<50x3xf32>
}
