#map = affine_map<(d0) -> (d0)>
module {
  func.func @f(%arg0: memref<3xi32>) {
    %c3 = arith.constant 3 : index
    %c0 = arith.constant 0 : index
    %c3_0 = arith.constant 3 : index
    %c0_1 = arith.constant 0 : index
    %c0_2 = arith.constant 0 : index
    %alloc = memref.alloc() : memref<3xi32>
    affine.for %arg1 = 0 to 3 {
      %0 = affine.load %arg0[%arg1] : memref<3xi32>
      affine.store %0, %alloc[%arg1] : memref<3xi32>
    }
    affine.for %arg1 = 0 to 3 {
      %0 = affine.load %arg0[%arg1] : memref<3xi32>
      affine.store %0, %arg0[%arg1] : memref<3xi32>
      %1 = affine.apply #map(%arg1)
      %2 = affine.load %arg0[0] : memref<3xi32>
      memref.store %2, %arg0[%1] : memref<3xi32>
    }
    affine.for %arg1 = 0 to 3 {
      %0 = affine.load %alloc[%arg1] : memref<3xi32>
      affine.store %0, %arg0[%arg1] : memref<3xi32>
    }
    memref.dealloc %alloc : memref<3xi32>
    return
  }
}

