func.func @f(%a: index, %b: index) -> i1 {
  %c4 = arith.constant 4 : index
  %low = arith.constant -9223372036854775805 : index
  %moved = arith.addi %a, %c4 overflow<nsw> : index
  %sum = affine.apply affine_map<(x, y) -> (x + y)>(%moved, %b)
  %r = arith.cmpi slt, %sum, %low : index
  return %r : i1
}
