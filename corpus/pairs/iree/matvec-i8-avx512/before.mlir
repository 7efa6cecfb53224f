func.func @main(%a: tensor<?x?xi8>, %b: tensor<?xi8>, %c: tensor<?xi32>) -> tensor<?xi32> {
  %r = linalg.matvec ins(%a, %b : tensor<?x?xi8>, tensor<?xi8>)
      outs(%c : tensor<?xi32>) -> tensor<?xi32>
  return %r : tensor<?xi32>
}
