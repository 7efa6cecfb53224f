module {
  func.func @f(%arg0: memref<2x4xf32>) -> vector<4xf32> {
    %c1 = arith.constant 1 : index
    %cst = arith.constant 0.000000e+00 : f32
    %reinterpret_cast = memref.reinterpret_cast %arg0 to offset: [0], sizes: [8], strides: [1] : memref<2x4xf32> to memref<8xf32, strided<[1]>>
    %0 = vector.transfer_read %reinterpret_cast[%c1], %cst {in_bounds = [true]} : memref<8xf32, strided<[1]>>, vector<4xf32>
    return %0 : vector<4xf32>
  }
}
