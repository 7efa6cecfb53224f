#map = affine_map<(d0) -> (0)>
#map1 = affine_map<(d0) -> (d0)>
module {
  func.func @f(%arg0: i32, %arg1: memref<5x5xi32>, %arg2: memref<5x5xi32>) {
    %alloc = memref.alloc() : memref<1x1xi32>
    %c0 = arith.constant 0 : index
    affine.for %arg3 = 0 to 5 {
      affine.for %arg4 = 0 to 5 {
        affine.store %arg0, %arg2[%arg3, %arg4] : memref<5x5xi32>
      }
    }
    affine.for %arg3 = 0 to 4 {
      affine.store %arg0, %alloc[0, 0] : memref<1x1xi32>
      %0 = affine.apply #map(%arg3)
      %1 = affine.apply #map1(%arg3)
      %2 = affine.vector_load %alloc[0, 0] : memref<1x1xi32>, vector<2xi32>
      affine.vector_store %2, %arg1[0, %arg3] : memref<5x5xi32>, vector<2xi32>
    }
    return
  }
}

