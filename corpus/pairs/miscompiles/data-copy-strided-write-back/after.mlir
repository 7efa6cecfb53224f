module {
  func.func @f(%arg0: memref<3xi32>, %arg1: memref<3x3xi32>) {
    %c0 = arith.constant 0 : index
    %c3 = arith.constant 3 : index
    %c0_0 = arith.constant 0 : index
    %c3_1 = arith.constant 3 : index
    %c0_2 = arith.constant 0 : index
    %c0_3 = arith.constant 0 : index
    %alloc = memref.alloc() : memref<1x3xi32>
    affine.for %arg2 = 0 to 3 {
      %0 = affine.load %arg1[0, %arg2] : memref<3x3xi32>
      affine.store %0, %alloc[0, %arg2] : memref<1x3xi32>
    }
    %alloc_4 = memref.alloc() : memref<3xi32>
    affine.for %arg2 = 0 to 4 step 2 {
      %0 = affine.load %alloc[0, %arg2] : memref<1x3xi32>
      affine.store %0, %alloc_4[%arg2] : memref<3xi32>
    }
    affine.for %arg2 = 0 to 3 {
      %0 = affine.load %alloc_4[%arg2] : memref<3xi32>
      affine.store %0, %arg0[%arg2] : memref<3xi32>
    }
    memref.dealloc %alloc_4 : memref<3xi32>
    memref.dealloc %alloc : memref<1x3xi32>
    return
  }
}

