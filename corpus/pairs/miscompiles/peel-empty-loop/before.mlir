func.func @f(%arg2: index, %arg3: memref<2xi32>) {
  %13 = arith.constant 3 : index
  %14 = arith.constant 3 : index
  scf.for %10 = %arg2 to %13 step %14 {
    %17 = memref.load %arg3[%10] : memref<2xi32>
    memref.store %17, %arg3[%10] : memref<2xi32>
  }
  return
}
