func.func @f(%arg3: memref<3xi32>) {
  affine.for %4 = 0 to 3 {
    %5 = affine.load %arg3[%4] : memref<3xi32>
    affine.store %5, %arg3[%4] : memref<3xi32>
    %6 = affine.apply affine_map<(d0) -> (d0)>(%4)
    %7 = affine.load %arg3[(%4 * 3) mod 3] : memref<3xi32>
    memref.store %7, %arg3[%6] : memref<3xi32>
  }
  return
}
