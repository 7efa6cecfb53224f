#map = affine_map<(d0) -> (-d0 + 3)>
module {
  func.func @f(%arg0: memref<4xi32>) {
    affine.for %arg1 = 0 to 4 {
      %0 = affine.load %arg0[%arg1] : memref<4xi32>
      %1 = affine.load %arg0[%arg1] : memref<4xi32>
      %2 = arith.addi %0, %1 : i32
      affine.store %2, %arg0[-%arg1 + 3] : memref<4xi32>
    }
    affine.for %arg1 = 0 to 4 {
      %0 = affine.apply #map(%arg1)
      %1 = affine.load %arg0[%0] : memref<4xi32>
      %2 = affine.load %arg0[%0] : memref<4xi32>
      %3 = arith.addi %1, %2 : i32
      affine.store %3, %arg0[-%0 + 3] : memref<4xi32>
      %4 = affine.load %arg0[%arg1] : memref<4xi32>
      affine.store %4, %arg0[%arg1] : memref<4xi32>
    }
    return
  }
}

