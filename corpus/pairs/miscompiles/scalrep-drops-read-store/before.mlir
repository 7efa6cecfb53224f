func.func @f(%arg3: memref<3xi32>) {
  %6 = affine.load %arg3[0] : memref<3xi32>
  affine.store %6, %arg3[1] : memref<3xi32>
  %7 = affine.vector_load %arg3[0] : memref<3xi32>, vector<2xi32>
  affine.vector_store %7, %arg3[1] : memref<3xi32>, vector<2xi32>
  return
}
