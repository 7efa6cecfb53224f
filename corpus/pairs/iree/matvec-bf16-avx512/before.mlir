func.func @main(%a: tensor<41x27xbf16>, %b: tensor<27xbf16>, %c: tensor<41xf32>) -> tensor<41xf32> {
  %r = linalg.matvec ins(%a, %b : tensor<41x27xbf16>, tensor<27xbf16>)
      outs(%c : tensor<41xf32>) -> tensor<41xf32>
  return %r : tensor<41xf32>
}
