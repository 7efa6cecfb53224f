func.func @f(%arg3: memref<2xi32>) {
  %6 = memref.subview %arg3[0] [2] [1] : memref<2xi32> to memref<2xi32, strided<[1], offset: 0>>
  affine.for %7 = 0 to 2 {
    affine.for %8 = 0 to 2 {
      %9 = affine.load %arg3[%8] : memref<2xi32>
      %10 = affine.load %arg3[%8] : memref<2xi32>
      %11 = arith.addi %9, %10 : i32
      affine.store %11, %6[%8] : memref<2xi32, strided<[1], offset: 0>>
    }
  }
  return
}
