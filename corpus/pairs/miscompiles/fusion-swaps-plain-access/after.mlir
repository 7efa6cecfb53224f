#map = affine_map<(d0) -> (d0)>
module {
  func.func @f(%arg0: memref<9xi32>) {
    affine.for %arg1 = 0 to 4 {
    }
    affine.for %arg1 = 0 to 4 {
      affine.for %arg2 = 0 to 4 {
        %0 = affine.apply #map(%arg1)
        %1 = memref.load %arg0[%0] : memref<9xi32>
        %2 = affine.load %arg0[%arg1 + 1] : memref<9xi32>
        %3 = arith.addi %1, %2 : i32
        affine.store %3, %arg0[%arg1 + 1] : memref<9xi32>
      }
    }
    return
  }
}

