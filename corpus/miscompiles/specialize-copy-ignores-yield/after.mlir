module {
  func.func @f(%arg0: tensor<2xf32>, %arg1: tensor<2xf32>, %arg2: f32) -> tensor<2xf32> {
    %0 = linalg.copy ins(%arg0 : tensor<2xf32>) outs(%arg1 : tensor<2xf32>) -> tensor<2xf32>
    return %0 : tensor<2xf32>
  }
}

