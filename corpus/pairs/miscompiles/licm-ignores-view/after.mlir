module {
  func.func @f(%arg0: memref<2xi32>) {
    %subview = memref.subview %arg0[0] [2] [1] : memref<2xi32> to memref<2xi32, strided<[1]>>
    affine.for %arg1 = 0 to 2 {
      %0 = affine.load %arg0[%arg1] : memref<2xi32>
      %1 = affine.load %arg0[%arg1] : memref<2xi32>
      %2 = arith.addi %0, %1 : i32
      affine.store %2, %subview[%arg1] : memref<2xi32, strided<[1]>>
    }
    affine.for %arg1 = 0 to 2 {
    }
    return
  }
}

