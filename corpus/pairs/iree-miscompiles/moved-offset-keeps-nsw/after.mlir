#map = affine_map<()[s0, s1] -> (s0 + s1)>
module {
  func.func @f(%arg0: index, %arg1: index) -> i1 {
    %c4 = arith.constant 4 : index
    %c-9223372036854775805 = arith.constant -9223372036854775805 : index
    %0 = affine.apply #map()[%arg0, %arg1]
    %1 = arith.addi %0, %c4 overflow<nsw> : index
    %2 = arith.cmpi slt, %1, %c-9223372036854775805 : index
    return %2 : i1
  }
}
