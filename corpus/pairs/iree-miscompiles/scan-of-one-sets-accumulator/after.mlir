module {
  func.func @f(%arg0: tensor<2x1xi32>, %arg1: tensor<2xi32>) -> tensor<2xi32> {
    %0 = ub.poison : i32
    %c0 = arith.constant 0 : index
    %1 = vector.transfer_read %arg0[%c0, %c0], %0 {in_bounds = [true, true]} : tensor<2x1xi32>, vector<2x1xi32>
    %2 = vector.transfer_read %arg1[%c0], %0 {in_bounds = [true]} : tensor<2xi32>, vector<2xi32>
    %result, %accumulated_value = vector.scan <add>, %1, %2 reduction_dim = 1, inclusive = true : vector<2x1xi32>, vector<2xi32>
    %3 = vector.transfer_write %accumulated_value, %arg1[%c0] {in_bounds = [true]} : vector<2xi32>, tensor<2xi32>
    return %3 : tensor<2xi32>
  }
}
