#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0) -> (d0 + 2)>
module {
  func.func @f(%arg0: memref<6xi32>) {
    affine.for %arg1 = 0 to 4 step 2 {
      affine.for %arg2 = 0 to 4 step 2 {
        affine.for %arg3 = 0 to 4 step 2 {
          affine.for %arg4 = #map(%arg1) to #map1(%arg1) {
            affine.for %arg5 = #map(%arg2) to #map1(%arg2) {
              affine.for %arg6 = #map(%arg3) to #map1(%arg3) {
                %0 = affine.load %arg0[%arg4 + 1] : memref<6xi32>
                affine.store %0, %arg0[%arg6] : memref<6xi32>
                %1 = affine.load %arg0[(%arg6 * 3) mod 6] : memref<6xi32>
                affine.store %1, %arg0[%arg6 + 1] : memref<6xi32>
              }
            }
          }
        }
      }
    }
    return
  }
}

