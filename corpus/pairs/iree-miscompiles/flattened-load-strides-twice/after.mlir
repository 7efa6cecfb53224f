module {
  func.func @f(%arg0: memref<4x8xf32>) -> f32 {
    %c10 = arith.constant 10 : index
    %reinterpret_cast = memref.reinterpret_cast %arg0 to offset: [0], sizes: [32], strides: [2] : memref<4x8xf32> to memref<32xf32, strided<[2]>>
    %0 = memref.load %reinterpret_cast[%c10] : memref<32xf32, strided<[2]>>
    return %0 : f32
  }
}
