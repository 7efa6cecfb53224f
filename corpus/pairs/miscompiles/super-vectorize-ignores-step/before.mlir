func.func @f(%arg3: memref<5xi32>) {
  affine.for %6 = 0 to 4 step 3 {
    %7 = affine.load %arg3[%6 + 1] : memref<5xi32>
    affine.store %7, %arg3[%6] : memref<5xi32>
  }
  return
}
