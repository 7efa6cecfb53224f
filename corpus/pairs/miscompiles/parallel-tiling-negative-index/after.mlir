module {
  func.func @f(%arg0: i32, %arg1: memref<4x4xi32>) {
    %c0 = arith.constant 0 : index
    %c4 = arith.constant 4 : index
    %c1 = arith.constant 1 : index
    scf.parallel (%arg2) = (%c0) to (%c4) step (%c1) {
      %c-2 = arith.constant -2 : index
      %c2 = arith.constant 2 : index
      %c1_0 = arith.constant 1 : index
      %c0_1 = arith.constant 0 : index
      %c3 = arith.constant 3 : index
      %0 = arith.muli %c1_0, %c3 : index
      scf.parallel (%arg3) = (%c-2) to (%c2) step (%0) {
        scf.parallel (%arg4) = (%c0_1) to (%0) step (%c1_0) {
          %1 = arith.addi %arg4, %arg3 : index
          %true = arith.constant true
          %2 = arith.muli %arg4, %c1_0 : index
          %3 = arith.addi %2, %arg3 : index
          %4 = arith.cmpi ult, %3, %c2 : index
          %5 = arith.andi %true, %4 : i1
          scf.if %5 {
            %c2_2 = arith.constant 2 : index
            %6 = arith.addi %1, %c2_2 : index
            memref.store %arg0, %arg1[%arg2, %6] : memref<4x4xi32>
          }
          scf.reduce 
        }
        scf.reduce 
      }
      scf.reduce 
    }
    return
  }
}

