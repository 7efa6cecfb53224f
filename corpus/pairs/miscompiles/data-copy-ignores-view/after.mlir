module {
  func.func @f(%arg0: memref<6xi32>) {
    %c0 = arith.constant 0 : index
    %c3 = arith.constant 3 : index
    %c0_0 = arith.constant 0 : index
    %c4 = arith.constant 4 : index
    %c0_1 = arith.constant 0 : index
    %c0_2 = arith.constant 0 : index
    %expand_shape = memref.expand_shape %arg0 [[0, 1]] output_shape [2, 3] : memref<6xi32> into memref<2x3xi32>
    %alloc = memref.alloc() : memref<4xi32>
    affine.for %arg1 = 0 to 4 {
      %0 = affine.load %arg0[%arg1] : memref<6xi32>
      affine.store %0, %alloc[%arg1] : memref<4xi32>
    }
    %alloc_3 = memref.alloc() : memref<1x3xi32>
    affine.for %arg1 = 0 to 4 {
      %0 = affine.load %alloc[%arg1] : memref<4xi32>
      affine.store %0, %alloc_3[0, (%arg1 * 2) mod 3] : memref<1x3xi32>
    }
    affine.for %arg1 = 0 to 3 {
      %0 = affine.load %alloc_3[0, %arg1] : memref<1x3xi32>
      affine.store %0, %expand_shape[0, %arg1] : memref<2x3xi32>
    }
    memref.dealloc %alloc_3 : memref<1x3xi32>
    memref.dealloc %alloc : memref<4xi32>
    return
  }
}

