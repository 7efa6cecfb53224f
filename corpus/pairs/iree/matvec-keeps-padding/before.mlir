func.func @main(%a: tensor<?x?xf32>, %b: tensor<?xf32>, %c: tensor<?xf32>) -> tensor<f32> {
  %r = linalg.matvec ins(%a, %b : tensor<?x?xf32>, tensor<?xf32>)
      outs(%c : tensor<?xf32>) -> tensor<?xf32>
  %floor = arith.constant dense<-100.0> : tensor<f32>
  %largest = linalg.reduce { arith.maximumf } ins(%r : tensor<?xf32>)
      outs(%floor : tensor<f32>) dimensions = [0]
  return %largest : tensor<f32>
}
