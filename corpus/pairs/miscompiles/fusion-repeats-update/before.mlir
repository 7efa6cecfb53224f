func.func @f(%arg3: memref<4xi32>) {
  affine.for %4 = 0 to 4 {
    %5 = affine.load %arg3[%4] : memref<4xi32>
    %6 = affine.load %arg3[%4] : memref<4xi32>
    %7 = arith.addi %5, %6 : i32
    affine.store %7, %arg3[%4 * -1 + 3] : memref<4xi32>
  }
  affine.for %8 = 0 to 4 {
    %9 = affine.load %arg3[%8] : memref<4xi32>
    affine.store %9, %arg3[%8] : memref<4xi32>
  }
  return
}
