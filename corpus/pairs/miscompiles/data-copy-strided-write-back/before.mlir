func.func @f(%arg3: memref<3xi32>, %arg4: memref<3x3xi32>) {
  affine.for %4 = 0 to 4 step 2 {
    %5 = affine.load %arg4[0, %4] : memref<3x3xi32>
    affine.store %5, %arg3[%4] : memref<3xi32>
  }
  return
}
