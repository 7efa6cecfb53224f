func.func @main(%a: tensor<41x27xi8>, %b: tensor<27xi8>, %c: tensor<41xi32>) -> tensor<41xi32> {
  %r = linalg.matvec ins(%a, %b : tensor<41x27xi8>, tensor<27xi8>)
      outs(%c : tensor<41xi32>) -> tensor<41xi32>
  return %r : tensor<41xi32>
}
