func.func @main(%a: tensor<?x?xbf16>, %b: tensor<?xbf16>, %c: tensor<?xf32>) -> tensor<?xf32> {
  %r = linalg.matvec ins(%a, %b : tensor<?x?xbf16>, tensor<?xbf16>)
      outs(%c : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}
