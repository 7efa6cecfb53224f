func.func @f(%arg2: index) -> index {
  %4 = arith.constant 0 : index
  %5 = arith.constant 1 : index
  %6 = scf.while (%7 = %4) : (index) -> index {
    %9 = arith.cmpi slt, %7, %arg2 : index
    scf.condition(%9) %7 : index
    } do {
    ^bb0(%8: index):
    %11 = arith.addi %8, %5 : index
    scf.yield %11 : index
  }
  return %6 : index
}
