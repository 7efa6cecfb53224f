module {
  func.func @f(%arg0: tensor<?x?xi32>, %arg1: tensor<?x?xi32>) -> tensor<?x?xi32> {
    %0 = linalg.copy ins(%arg0 : tensor<?x?xi32>) outs(%arg1 : tensor<?x?xi32>) -> tensor<?x?xi32>
    return %0 : tensor<?x?xi32>
  }
}
