func.func @f(%arg3: tensor<2x2xi32>, %4: vector<2xi32>) -> (tensor<2x2xi32>, tensor<2x2xi32>) {
  %2 = arith.constant 0 : index
  %5 = arith.constant 0 : index
  %6 = vector.transfer_write %4, %arg3[%5, %2] {in_bounds = [true]} : vector<2xi32>, tensor<2x2xi32>
  return %arg3, %6 : tensor<2x2xi32>, tensor<2x2xi32>
}
