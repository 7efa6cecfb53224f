module {
  func.func @f(%arg0: memref<6x6xi32>) {
    %collapse_shape = memref.collapse_shape %arg0 [[0, 1]] : memref<6x6xi32> into memref<36xi32>
    affine.parallel (%arg1) = (0) to (4) {
      %0 = affine.load %arg0[0, %arg1] : memref<6x6xi32>
      affine.store %0, %collapse_shape[%arg1 * 2] : memref<36xi32>
    }
    return
  }
}

