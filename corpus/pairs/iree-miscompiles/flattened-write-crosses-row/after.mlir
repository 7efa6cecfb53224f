module {
  func.func @f(%arg0: memref<2x4xf32>, %arg1: vector<4xf32>) {
    %c1 = arith.constant 1 : index
    %reinterpret_cast = memref.reinterpret_cast %arg0 to offset: [0], sizes: [8], strides: [1] : memref<2x4xf32> to memref<8xf32, strided<[1]>>
    vector.transfer_write %arg1, %reinterpret_cast[%c1] {in_bounds = [true]} : vector<4xf32>, memref<8xf32, strided<[1]>>
    return
  }
}
