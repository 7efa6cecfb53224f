func.func @f(%arg3: memref<6xi32>) {
  affine.for %8 = 0 to 4 {
    affine.for %9 = 0 to 4 {
      affine.for %10 = 0 to 4 {
        %11 = affine.load %arg3[%8 + 1] : memref<6xi32>
        affine.store %11, %arg3[%10] : memref<6xi32>
        %12 = affine.load %arg3[(%10 * 3) mod 6] : memref<6xi32>
        affine.store %12, %arg3[%10 + 1] : memref<6xi32>
      }
    }
  }
  return
}
