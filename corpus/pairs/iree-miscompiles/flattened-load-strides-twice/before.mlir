func.func @f(%in: memref<4x8xf32>) -> f32 {
  %c1 = arith.constant 1 : index
  %even = memref.subview %in[0, 0] [4, 4] [1, 2] : memref<4x8xf32> to memref<4x4xf32, strided<[8, 2]>>
  %x = memref.load %even[%c1, %c1] : memref<4x4xf32, strided<[8, 2]>>
  return %x : f32
}
