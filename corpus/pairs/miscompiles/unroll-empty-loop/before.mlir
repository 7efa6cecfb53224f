func.func @f(%arg2: index, %arg3: memref<2xi32>) {
  affine.for %8 = 0 to 4 {
    affine.for %9 = 0 to 4 {
      affine.for %10 = %arg2 to 3 {
        %12 = affine.load %arg3[(%10 * 3) mod 2] : memref<2xi32>
        affine.store %12, %arg3[%10] : memref<2xi32>
      }
    }
  }
  return
}
