module {
  func.func @f(%arg0: memref<3xi32>) {
    %0 = affine.load %arg0[0] : memref<3xi32>
    %1 = affine.vector_load %arg0[0] : memref<3xi32>, vector<2xi32>
    affine.vector_store %1, %arg0[1] : memref<3xi32>, vector<2xi32>
    return
  }
}

