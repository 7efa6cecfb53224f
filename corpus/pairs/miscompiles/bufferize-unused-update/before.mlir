func.func @f(%arg1: i1, %arg3: tensor<4x4xi32>) -> tensor<4x4xi32> {
  %5 = scf.if %arg1 -> (tensor<4x4xi32>) {
    scf.yield %arg3 : tensor<4x4xi32>
  } else {
    %9 = arith.constant 0 : index
    %10 = arith.constant 1 : index
    %11 = arith.constant 2 : index
    %12, %13 = scf.for %16 = %9 to %11 step %10 iter_args(%14 = %arg3, %15 = %arg3) -> (tensor<4x4xi32>, tensor<4x4xi32>) {
      scf.yield %arg3, %arg3 : tensor<4x4xi32>, tensor<4x4xi32>
    }
    %22 = scf.forall (%20) = (0) to (4) step (2) shared_outs(%21 = %12) -> (tensor<4x4xi32>) {
      %23 = tensor.extract_slice %13[0, 0] [2, 4] [1, 1] : tensor<4x4xi32> to tensor<2x4xi32>
      %24 = tensor.extract_slice %21[%20, 0] [2, 4] [1, 1] : tensor<4x4xi32> to tensor<2x4xi32>
      %25 = linalg.sub ins(%24, %23 : tensor<2x4xi32>, tensor<2x4xi32>) outs(%24 : tensor<2x4xi32>) -> tensor<2x4xi32>
    }
    scf.yield %22 : tensor<4x4xi32>
  }
  return %5 : tensor<4x4xi32>
}
