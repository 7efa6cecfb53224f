func.func @main(%a: tensor<41x27xf32>, %b: tensor<27xf32>, %c: tensor<41xf32>) -> tensor<41xf32> {
  %r = linalg.matvec ins(%a, %b : tensor<41x27xf32>, tensor<27xf32>)
      outs(%c : tensor<41xf32>) -> tensor<41xf32>
  return %r : tensor<41xf32>
}
