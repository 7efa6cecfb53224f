module {
  func.func @f(%arg0: memref<5x5xi32>) {
    affine.parallel (%arg1) = (0) to (4) {
      %0 = affine.vector_load %arg0[0, %arg1] : memref<5x5xi32>, vector<2xi32>
      affine.vector_store %0, %arg0[0, %arg1] : memref<5x5xi32>, vector<2xi32>
    }
    return
  }
}

