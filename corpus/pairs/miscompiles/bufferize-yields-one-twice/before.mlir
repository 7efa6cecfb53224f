func.func @f(%arg0: i32, %arg3: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %2 = arith.constant 0 : index
  %3 = arith.constant 1 : index
  %4 = arith.constant 2 : index
  %5, %6 = scf.for %9 = %2 to %4 step %3 iter_args(%7 = %arg3, %8 = %arg3) -> (tensor<2x2xi32>, tensor<2x2xi32>) {
    %10 = tensor.splat %arg0 : tensor<2x2xi32>
    scf.yield %10, %10 : tensor<2x2xi32>, tensor<2x2xi32>
  }
  %14 = linalg.matmul ins(%6, %6 : tensor<2x2xi32>, tensor<2x2xi32>) outs(%5 : tensor<2x2xi32>) -> tensor<2x2xi32>
  return %14 : tensor<2x2xi32>
}
