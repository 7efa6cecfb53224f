// Wrapping, poison, and the promises that `after` may not add.

func.func @successor(%x: index) -> i1 {
  %c1 = arith.constant 1 : index
  %0 = arith.addi %x, %c1 : index
  %r = arith.cmpi sgt, %0, %x : index
  return %r : i1
}

func.func @successor.refuted_always_greater(%x: index) -> i1 {
  %r = arith.constant true
  return %r : i1
}

func.func @successor.proved_unless_greatest(%x: index) -> i1 {
  %most = arith.constant 9223372036854775807 : index
  %r = arith.cmpi ne, %x, %most : index
  return %r : i1
}

func.func @size(%t: tensor<?xf32>) -> i1 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %t, %c0 : tensor<?xf32>
  %0 = arith.addi %n, %c1 : index
  %r = arith.cmpi sgt, %0, %n : index
  return %r : i1
}

func.func @size.proved_never_wraps(%t: tensor<?xf32>) -> i1 {
  %r = arith.constant true
  return %r : i1
}

func.func @sum(%x: i32, %y: i32) -> i32 {
  %r = arith.addi %x, %y : i32
  return %r : i32
}

func.func @sum.refuted_adds_nsw(%x: i32, %y: i32) -> i32 {
  %r = arith.addi %x, %y overflow<nsw> : i32
  return %r : i32
}

func.func @sum.refuted_adds_nuw(%x: i32, %y: i32) -> i32 {
  %r = arith.addi %x, %y overflow<nuw> : i32
  return %r : i32
}

func.func @promised(%x: i32, %y: i32) -> i32 {
  %r = arith.addi %x, %y overflow<nsw> : i32
  return %r : i32
}

func.func @promised.proved_drops_nsw(%x: i32, %y: i32) -> i32 {
  %r = arith.addi %x, %y : i32
  return %r : i32
}

func.func @widen(%x: i32, %y: i32) -> i64 {
  %r = arith.extui %x : i32 to i64
  return %r : i64
}

func.func @widen.refuted_adds_nneg(%x: i32, %y: i32) -> i64 {
  %r = arith.extui %x nneg : i32 to i64
  return %r : i64
}

func.func @zero(%x: i32, %y: i32) -> i32 {
  %r = arith.constant 0 : i32
  return %r : i32
}

func.func @zero.refuted_times_poison(%x: i32, %y: i32) -> i32 {
  %z = arith.constant 0 : i32
  %p = ub.poison : i32
  %r = arith.muli %p, %z : i32
  return %r : i32
}

func.func @zero.proved_times_new_memory(%x: i32, %y: i32) -> i32 {
  %z = arith.constant 0 : i32
  %e = tensor.empty() : tensor<i32>
  %u = tensor.extract %e[] : tensor<i32>
  %r = arith.muli %u, %z : i32
  return %r : i32
}

func.func @zero.proved_unused_extract(%x: i32, %y: i32) -> i32 {
  %i = arith.index_cast %x : i32 to index
  %t = tensor.from_elements %y : tensor<1xi32>
  %u = tensor.extract %t[%i] : tensor<1xi32>
  %r = arith.constant 0 : i32
  return %r : i32
}

func.func @zero.refuted_unused_division(%x: i32, %y: i32) -> i32 {
  %u = arith.divsi %x, %y : i32
  %r = arith.constant 0 : i32
  return %r : i32
}

func.func @product(%x: f32, %y: f32) -> f32 {
  %r = arith.mulf %x, %y : f32
  return %r : f32
}

func.func @product.refuted_adds_nnan(%x: f32, %y: f32) -> f32 {
  %r = arith.mulf %x, %y fastmath<nnan> : f32
  return %r : f32
}

func.func @fast(%x: f32, %y: f32) -> f32 {
  %r = arith.mulf %x, %y fastmath<nnan,ninf> : f32
  return %r : f32
}

func.func @fast.proved_drops_its_flags(%x: f32, %y: f32) -> f32 {
  %r = arith.mulf %x, %y : f32
  return %r : f32
}
