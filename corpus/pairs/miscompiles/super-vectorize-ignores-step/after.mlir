#map = affine_map<(d0) -> (d0 + 1)>
module {
  func.func @f(%arg0: memref<5xi32>) {
    affine.for %arg1 = 0 to 4 step 12 {
      %0 = affine.apply #map(%arg1)
      %1 = ub.poison : i32
      %2 = vector.transfer_read %arg0[%0], %1 : memref<5xi32>, vector<4xi32>
      vector.transfer_write %2, %arg0[%arg1] : vector<4xi32>, memref<5xi32>
    }
    return
  }
}

