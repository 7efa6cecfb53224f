func.func @f(%arg3: memref<6x6xi32>) {
  %4 = memref.collapse_shape %arg3 [[0, 1]] : memref<6x6xi32> into memref<36xi32>
  affine.for %7 = 0 to 4 {
    %8 = affine.load %arg3[0, %7] : memref<6x6xi32>
    affine.store %8, %4[%7 * 2] : memref<36xi32>
  }
  return
}
