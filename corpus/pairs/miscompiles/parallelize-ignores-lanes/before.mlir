func.func @f(%arg3: memref<5x5xi32>) {
  affine.for %6 = 0 to 4 {
    %7 = affine.vector_load %arg3[0, %6] : memref<5x5xi32>, vector<2xi32>
    affine.vector_store %7, %arg3[0, %6] : memref<5x5xi32>, vector<2xi32>
  }
  return
}
