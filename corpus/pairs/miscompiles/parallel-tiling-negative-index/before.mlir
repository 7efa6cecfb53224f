func.func @f(%arg0: i32, %arg3: memref<4x4xi32>) {
  %18 = arith.constant 0 : index
  %19 = arith.constant 4 : index
  %20 = arith.constant 1 : index
  scf.parallel (%17) = (%18) to (%19) step (%20) {
    %22 = arith.constant -2 : index
    %23 = arith.constant 2 : index
    %24 = arith.constant 1 : index
    scf.parallel (%21) = (%22) to (%23) step (%24) {
      %25 = arith.constant 2 : index
      %26 = arith.addi %21, %25 : index
      memref.store %arg0, %arg3[%17, %26] : memref<4x4xi32>
    }
  }
  return
}
