func.func @f(%4: memref<9xi32>) {
  affine.for %5 = 0 to 4 {
  }
  affine.for %7 = 0 to 4 {
    affine.for %8 = 0 to 4 {
      %9 = affine.apply affine_map<(d0) -> (d0)>(%8)
      %10 = memref.load %4[%9] : memref<9xi32>
      %11 = affine.load %4[%8 + 1] : memref<9xi32>
      %12 = arith.addi %10, %11 : i32
      affine.store %12, %4[%8 + 1] : memref<9xi32>
    }
  }
  return
}
