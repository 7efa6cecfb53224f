func.func @main(%a: tensor<?x?xi8>, %b: tensor<?x3xi8>, %c: tensor<?x3xi32>) -> tensor<?x3xi32> {
  %r = linalg.matmul ins(%a, %b : tensor<?x?xi8>, tensor<?x3xi8>)
      outs(%c : tensor<?x3xi32>) -> tensor<?x3xi32>
  return %r : tensor<?x3xi32>
}
