func.func @f(%arg0: i32, %arg3: memref<5x5xi32>, %4: memref<5x5xi32>) {
  affine.for %5 = 0 to 5 {
    affine.for %6 = 0 to 5 {
      affine.store %arg0, %4[%5, %6] : memref<5x5xi32>
    }
  }
  affine.for %7 = 0 to 4 {
    %8 = affine.vector_load %4[0, %7] : memref<5x5xi32>, vector<2xi32>
    affine.vector_store %8, %arg3[0, %7] : memref<5x5xi32>, vector<2xi32>
  }
  return
}
