func.func @f(%arg3: memref<6xi32>) {
  %6 = memref.expand_shape %arg3 [[0, 1]] output_shape [2, 3] : memref<6xi32> into memref<2x3xi32>
  affine.for %7 = 0 to 4 {
    %8 = affine.load %arg3[%7] : memref<6xi32>
    affine.store %8, %6[0, (%7 * 2) mod 3] : memref<2x3xi32>
  }
  return
}
