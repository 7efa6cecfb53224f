#map = affine_map<()[s0] -> (s0 + ((-s0 + 3) floordiv 2) * 2)>
#map1 = affine_map<(d0) -> (d0 + 1)>
module {
  func.func @f(%arg0: index, %arg1: memref<2xi32>) {
    affine.for %arg2 = 0 to 4 {
      affine.for %arg3 = 0 to 4 {
        affine.for %arg4 = %arg0 to #map()[%arg0] step 2 {
          %0 = affine.load %arg1[(%arg4 * 3) mod 2] : memref<2xi32>
          affine.store %0, %arg1[%arg4] : memref<2xi32>
          %1 = affine.apply #map1(%arg4)
          %2 = affine.load %arg1[(%1 * 3) mod 2] : memref<2xi32>
          affine.store %2, %arg1[%1] : memref<2xi32>
        }
        affine.for %arg4 = #map()[%arg0] to 3 {
          %0 = affine.load %arg1[(%arg4 * 3) mod 2] : memref<2xi32>
          affine.store %0, %arg1[%arg4] : memref<2xi32>
        }
      }
    }
    return
  }
}

