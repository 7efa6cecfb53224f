#map = affine_map<()[s0, s1, s2] -> (s1 - (s1 - s0) mod s2)>
module {
  func.func @f(%arg0: index, %arg1: memref<2xi32>) {
    %c3 = arith.constant 3 : index
    %0 = affine.apply #map()[%arg0, %c3, %c3]
    scf.for %arg2 = %arg0 to %0 step %c3 {
      %1 = memref.load %arg1[%arg2] : memref<2xi32>
      memref.store %1, %arg1[%arg2] : memref<2xi32>
    }
    scf.for %arg2 = %0 to %c3 step %c3 {
      %1 = memref.load %arg1[%arg2] : memref<2xi32>
      memref.store %1, %arg1[%arg2] : memref<2xi32>
    }
    return
  }
}

