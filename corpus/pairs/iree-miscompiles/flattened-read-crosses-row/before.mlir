func.func @f(%in: memref<2x4xf32>) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %lanes = vector.transfer_read %in[%c0, %c1], %zero : memref<2x4xf32>, vector<4xf32>
  return %lanes : vector<4xf32>
}
