module {
  func.func @f(%arg0: memref<2xi32>) {
    affine.for %arg1 = 0 to 4 {
      %0 = affine.load %arg0[%arg1] : memref<2xi32>
    }
    affine.for %arg1 = 0 to 0 {
    }
    return
  }
}

