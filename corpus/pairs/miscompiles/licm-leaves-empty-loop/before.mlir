func.func @f(%arg3: memref<2xi32>) {
  affine.for %7 = 0 to 0 {
    affine.for %8 = 0 to 4 {
      %9 = affine.load %arg3[%8] : memref<2xi32>
    }
  }
  return
}
