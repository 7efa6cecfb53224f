// Each @NAME.VERDICT is compared with @NAME: roundings that meet a step, added flags, poison in
// indices, the bits of a NaN, and cases that are easy to miss.

// With b = -a and a small c, only the first order is exact.
func.func @regrouped_comparison(%a: f32, %b: f32, %c: f32, %d: f32) -> i1 {
  %s = arith.addf %a, %b : f32
  %t = arith.addf %s, %c : f32
  %r = arith.cmpf olt, %t, %d : f32
  return %r : i1
}
func.func @regrouped_comparison.refuted(%a: f32, %b: f32, %c: f32, %d: f32) -> i1 {
  %s = arith.addf %b, %c : f32
  %t = arith.addf %a, %s : f32
  %r = arith.cmpf olt, %t, %d : f32
  return %r : i1
}

// One rounding fewer can change the floor, on inputs that the trials do not meet.
func.func @fused_floor(%a: f32, %b: f32, %c: f32) -> f32 {
  %s = arith.mulf %a, %b : f32
  %t = arith.addf %s, %c : f32
  %r = math.floor %t : f32
  return %r : f32
}
func.func @fused_floor.tested(%a: f32, %b: f32, %c: f32) -> f32 {
  %t = math.fma %a, %b, %c : f32
  %r = math.floor %t : f32
  return %r : f32
}

func.func @fused_comparison(%a: f32, %b: f32, %c: f32, %d: f32) -> i1 {
  %s = arith.mulf %a, %b : f32
  %t = arith.addf %s, %c : f32
  %r = arith.cmpf olt, %t, %d : f32
  return %r : i1
}
func.func @fused_comparison.tested(%a: f32, %b: f32, %c: f32, %d: f32) -> i1 {
  %t = math.fma %a, %b, %c : f32
  %r = arith.cmpf olt, %t, %d : f32
  return %r : i1
}

func.func @regrouped_threshold(%a: tensor<16xf32>, %b: tensor<16xf32>, %c: tensor<16xf32>, %d: tensor<16xf32>) -> tensor<16xf32> {
  %z = arith.constant dense<0.0> : tensor<16xf32>
  %k = arith.constant dense<0.1> : tensor<16xf32>
  %s = arith.addf %a, %b : tensor<16xf32>
  %t = arith.addf %s, %c : tensor<16xf32>
  %e = arith.cmpf olt, %t, %d : tensor<16xf32>
  %r = arith.select %e, %z, %k : tensor<16xi1>, tensor<16xf32>
  return %r : tensor<16xf32>
}
func.func @regrouped_threshold.refuted(%a: tensor<16xf32>, %b: tensor<16xf32>, %c: tensor<16xf32>, %d: tensor<16xf32>) -> tensor<16xf32> {
  %z = arith.constant dense<0.0> : tensor<16xf32>
  %k = arith.constant dense<0.1> : tensor<16xf32>
  %s = arith.addf %b, %c : tensor<16xf32>
  %t = arith.addf %a, %s : tensor<16xf32>
  %e = arith.cmpf olt, %t, %d : tensor<16xf32>
  %r = arith.select %e, %z, %k : tensor<16xi1>, tensor<16xf32>
  return %r : tensor<16xf32>
}

// A lemma about the sum must not hide its rounding from the floor.
func.func @fused_tensor_floor(%a: tensor<16xf32>, %b: tensor<16xf32>, %c: tensor<16xf32>, %d: tensor<16xf32>) -> tensor<16xf32> {
  %s = arith.mulf %a, %b : tensor<16xf32>
  %t = arith.addf %s, %c : tensor<16xf32>
  %r = math.floor %t : tensor<16xf32>
  return %r : tensor<16xf32>
}
func.func @fused_tensor_floor.tested(%a: tensor<16xf32>, %b: tensor<16xf32>, %c: tensor<16xf32>, %d: tensor<16xf32>) -> tensor<16xf32> {
  %t = math.fma %a, %b, %c : tensor<16xf32>
  %r = math.floor %t : tensor<16xf32>
  return %r : tensor<16xf32>
}

// The arms meet where the comparison turns.
func.func @fused_leaky_relu(%a: tensor<16xf32>, %b: tensor<16xf32>, %c: tensor<16xf32>, %d: tensor<16xf32>) -> tensor<16xf32> {
  %z = arith.constant dense<0.0> : tensor<16xf32>
  %k = arith.constant dense<0.1> : tensor<16xf32>
  %s = arith.mulf %a, %b : tensor<16xf32>
  %t = arith.addf %s, %c : tensor<16xf32>
  %e = arith.cmpf ogt, %t, %z : tensor<16xf32>
  %l = arith.mulf %t, %k : tensor<16xf32>
  %r = arith.select %e, %t, %l : tensor<16xi1>, tensor<16xf32>
  return %r : tensor<16xf32>
}
func.func @fused_leaky_relu.proved(%a: tensor<16xf32>, %b: tensor<16xf32>, %c: tensor<16xf32>, %d: tensor<16xf32>) -> tensor<16xf32> {
  %z = arith.constant dense<0.0> : tensor<16xf32>
  %k = arith.constant dense<0.1> : tensor<16xf32>
  %t = math.fma %a, %b, %c : tensor<16xf32>
  %e = arith.cmpf ogt, %t, %z : tensor<16xf32>
  %l = arith.mulf %t, %k : tensor<16xf32>
  %r = arith.select %e, %t, %l : tensor<16xi1>, tensor<16xf32>
  return %r : tensor<16xf32>
}

// Each x[i] + y[i] may be small where the sum of x alone overflows.
func.func @split_terms(%x: tensor<16xf32>, %y: tensor<16xf32>, %o: tensor<f32>) -> tensor<f32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>],
                       iterator_types = ["reduction"]}
      ins(%x, %y : tensor<16xf32>, tensor<16xf32>) outs(%o : tensor<f32>) {
  ^bb0(%e0: f32, %e1: f32, %acc: f32):
  %s = arith.addf %e0, %e1 : f32
  %t = arith.addf %acc, %s : f32
  linalg.yield %t : f32
  } -> tensor<f32>
  return %r : tensor<f32>
}
func.func @split_terms.refuted(%x: tensor<16xf32>, %y: tensor<16xf32>, %o: tensor<f32>) -> tensor<f32> {
  %p = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>],
                       iterator_types = ["reduction"]}
      ins(%x, %y : tensor<16xf32>, tensor<16xf32>) outs(%o : tensor<f32>) {
  ^bb0(%e0: f32, %e1: f32, %acc: f32):
  %t = arith.addf %acc, %e0 : f32
  linalg.yield %t : f32
  } -> tensor<f32>
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>],
                       iterator_types = ["reduction"]}
      ins(%x, %y : tensor<16xf32>, tensor<16xf32>) outs(%p : tensor<f32>) {
  ^bb0(%e0: f32, %e1: f32, %acc: f32):
  %t = arith.addf %acc, %e1 : f32
  linalg.yield %t : f32
  } -> tensor<f32>
  return %r : tensor<f32>
}

// Here x[i] and y[i] are terms of their own.
func.func @two_terms_a_step(%x: tensor<16xf32>, %y: tensor<16xf32>, %o: tensor<f32>) -> tensor<f32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>],
                       iterator_types = ["reduction"]}
      ins(%x, %y : tensor<16xf32>, tensor<16xf32>) outs(%o : tensor<f32>) {
  ^bb0(%e0: f32, %e1: f32, %acc: f32):
  %s = arith.addf %acc, %e0 : f32
  %t = arith.addf %s, %e1 : f32
  linalg.yield %t : f32
  } -> tensor<f32>
  return %r : tensor<f32>
}
func.func @two_terms_a_step.proved(%x: tensor<16xf32>, %y: tensor<16xf32>, %o: tensor<f32>) -> tensor<f32> {
  %p = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>],
                       iterator_types = ["reduction"]}
      ins(%x, %y : tensor<16xf32>, tensor<16xf32>) outs(%o : tensor<f32>) {
  ^bb0(%e0: f32, %e1: f32, %acc: f32):
  %t = arith.addf %acc, %e0 : f32
  linalg.yield %t : f32
  } -> tensor<f32>
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>],
                       iterator_types = ["reduction"]}
      ins(%x, %y : tensor<16xf32>, tensor<16xf32>) outs(%p : tensor<f32>) {
  ^bb0(%e0: f32, %e1: f32, %acc: f32):
  %t = arith.addf %acc, %e1 : f32
  linalg.yield %t : f32
  } -> tensor<f32>
  return %r : tensor<f32>
}

// A flag that `before` lacks allows results that it does not have.
func.func @adds_afn(%x: f32) -> f32 {
  %r = math.exp %x : f32
  return %r : f32
}
func.func @adds_afn.tested(%x: f32) -> f32 {
  %r = math.exp %x fastmath<afn> : f32
  return %r : f32
}

func.func @adds_nsz(%x: f32, %y: f32) -> f32 {
  %r = arith.mulf %x, %y : f32
  return %r : f32
}
func.func @adds_nsz.tested(%x: f32, %y: f32) -> f32 {
  %r = arith.mulf %x, %y fastmath<nsz> : f32
  return %r : f32
}

// An index that is poison stays so when it cancels, or when its bounds settle a comparison.
func.func @poison_cancels(%x: index, %y: index) -> index {
  return %y : index
}
func.func @poison_cancels.refuted(%x: index, %y: index) -> index {
  %a = arith.shli %x, %y : index
  %b = arith.addi %a, %y : index
  %r = arith.subi %b, %a : index
  return %r : index
}

func.func @poison_in_bounds(%x: i8, %y: i8) -> i1 {
  %r = arith.constant true
  return %r : i1
}
func.func @poison_in_bounds.refuted(%x: i8, %y: i8) -> i1 {
  %a = arith.addi %x, %y overflow<nsw> : i8
  %i = arith.index_cast %a : i8 to index
  %k = arith.constant 1000 : index
  %r = arith.cmpi slt, %i, %k : index
  return %r : i1
}

func.func @poison_address(%m: memref<4xi32>, %x: index, %y: index) -> index {
  return %x : index
}
func.func @poison_address.refuted(%m: memref<4xi32>, %x: index, %y: index) -> index {
  %p = arith.addi %x, %y overflow<nsw> : index
  %k = arith.constant 3 : index
  %o = arith.andi %p, %k : index
  %d = memref.load %m[%o] : memref<4xi32>
  return %x : index
}

func.func @poison_frees(%x: index, %y: index) -> index {
  %k = arith.constant 64 : index
  %e = arith.cmpi ult, %y, %k : index
  %a = arith.shli %x, %y : index
  %r = arith.subi %a, %a : index
  return %r : index
}
func.func @poison_frees.proved(%x: index, %y: index) -> index {
  %k = arith.constant 64 : index
  %e = arith.cmpi ult, %y, %k : index
  %z = arith.constant 0 : index
  %r = arith.select %e, %z, %x : index
  return %r : index
}

// A float keeps the bits of a NaN.
func.func @bits_through_float(%a: i32) -> i32 {
  return %a : i32
}
func.func @bits_through_float.proved(%a: i32) -> i32 {
  %f = arith.bitcast %a : i32 to f32
  %r = arith.bitcast %f : f32 to i32
  return %r : i32
}

func.func @bits_through_tensor(%a: tensor<4x16xi32>) -> tensor<64xi32> {
  %r = tensor.collapse_shape %a [[0, 1]] : tensor<4x16xi32> into tensor<64xi32>
  return %r : tensor<64xi32>
}
func.func @bits_through_tensor.proved(%a: tensor<4x16xi32>) -> tensor<64xi32> {
  %f = arith.bitcast %a : tensor<4x16xi32> to tensor<4x16xf32>
  %g = tensor.collapse_shape %f [[0, 1]] : tensor<4x16xf32> into tensor<64xf32>
  %r = arith.bitcast %g : tensor<64xf32> to tensor<64xi32>
  return %r : tensor<64xi32>
}

func.func @bits_through_abs(%a: i32) -> i32 {
  %k = arith.constant 2147483647 : i32
  %r = arith.andi %a, %k : i32
  return %r : i32
}
func.func @bits_through_abs.tested(%a: i32) -> i32 {
  %f = arith.bitcast %a : i32 to f32
  %s = math.absf %f : f32
  %r = arith.bitcast %s : f32 to i32
  return %r : i32
}

// A law of real numbers in a case that no trial meets by chance.
func.func @absorbs_late(%x: tensor<?xf32>) -> tensor<?xf32> {
  return %x : tensor<?xf32>
}
func.func @absorbs_late.refuted(%x: tensor<?xf32>) -> tensor<?xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
                       iterator_types = ["parallel"]}
      ins(%x : tensor<?xf32>) outs(%x : tensor<?xf32>) {
  ^bb0(%e0: f32, %acc: f32):
  %i = linalg.index 0 : index
  %k = arith.constant 100000 : index
  %c = arith.cmpi ugt, %i, %k : index
  %h = arith.constant 1.0e20 : f32
  %s = arith.addf %e0, %h : f32
  %t = arith.subf %s, %h : f32
  %u = arith.select %c, %t, %e0 : f32
  linalg.yield %u : f32
  } -> tensor<?xf32>
  return %r : tensor<?xf32>
}

func.func @absorbs_rarely(%a: f32, %n: i32) -> f32 {
  %k = arith.constant 7 : i32
  %k2 = arith.constant 864192 : i32
  %m = arith.muli %n, %k : i32
  %e = arith.cmpi eq, %m, %k2 : i32
  return %a : f32
}
func.func @absorbs_rarely.refuted(%a: f32, %n: i32) -> f32 {
  %k = arith.constant 7 : i32
  %k2 = arith.constant 864192 : i32
  %m = arith.muli %n, %k : i32
  %e = arith.cmpi eq, %m, %k2 : i32
  %h = arith.constant 1.0e20 : f32
  %s = arith.addf %a, %h : f32
  %t = arith.subf %s, %h : f32
  %r = arith.select %e, %t, %a : f32
  return %r : f32
}

func.func @poison_beside_poison(%x: index, %y: index, %w: index) -> index {
  %p = arith.addi %x, %w overflow<nsw> : index
  return %p : index
}
func.func @poison_beside_poison.refuted(%x: index, %y: index, %w: index) -> index {
  %p = arith.addi %x, %w overflow<nsw> : index
  %a = arith.shli %x, %y : index
  %b = arith.addi %a, %p : index
  %r = arith.subi %b, %a : index
  return %r : index
}

// A flag on one kind of op frees no other.
func.func @afn_of_another_op(%x: f32, %y: f32) -> f32 {
  %u = arith.addf %y, %y fastmath<fast> : f32
  %r = math.exp %x : f32
  return %r : f32
}
func.func @afn_of_another_op.tested(%x: f32, %y: f32) -> f32 {
  %r = math.exp %x fastmath<afn> : f32
  return %r : f32
}

// e is 2.5 in this format.
func.func @folded_f8() -> f8E5M2 {
  %k = arith.constant 1.0 : f8E5M2
  %e = math.exp %k : f8E5M2
  return %e : f8E5M2
}
func.func @folded_f8.undecided() -> f8E5M2 {
  %k = arith.constant 2.0 : f8E5M2
  return %k : f8E5M2
}

// They differ for a stride of 0, where what the copy leaves is not modelled.
func.func @stride_of_zero(%m: memref<16xi32>, %x: memref<4xi32>, %s: index) -> index {
  %v = memref.reinterpret_cast %m to offset: [0], sizes: [4], strides: [%s] : memref<16xi32> to memref<4xi32, strided<[?]>>
  memref.copy %x, %v : memref<4xi32> to memref<4xi32, strided<[?]>>
  return %s : index
}
func.func @stride_of_zero.tested(%m: memref<16xi32>, %x: memref<4xi32>, %s: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %v = memref.reinterpret_cast %m to offset: [0], sizes: [4], strides: [%s] : memref<16xi32> to memref<4xi32, strided<[?]>>
  memref.copy %x, %v : memref<4xi32> to memref<4xi32, strided<[?]>>
  %r = arith.maxsi %s, %c1 : index
  %e = arith.cmpi eq, %s, %c0 : index
  %q = arith.select %e, %r, %s : index
  return %q : index
}

// The unscaled sum overflows where each term is 2^111.
func.func @long_mean(%x: tensor<262144xf32>) -> f32 {
  %c = arith.constant 0.000244140625 : f32
  %z = arith.constant dense<0.0> : tensor<f32>
  %r = linalg.reduce ins(%x : tensor<262144xf32>) outs(%z : tensor<f32>) dimensions = [0] (%a: f32, %o: f32) {
    %p = arith.mulf %a, %c : f32
    %s = arith.addf %o, %p : f32
    linalg.yield %s : f32
  }
  %v = tensor.extract %r[] : tensor<f32>
  return %v : f32
}
func.func @long_mean.refuted.scaled_last(%x: tensor<262144xf32>) -> f32 {
  %c = arith.constant 0.000244140625 : f32
  %z = arith.constant dense<0.0> : tensor<f32>
  %r = linalg.reduce ins(%x : tensor<262144xf32>) outs(%z : tensor<f32>) dimensions = [0] (%a: f32, %o: f32) {
    %s = arith.addf %o, %a : f32
    linalg.yield %s : f32
  }
  %v = tensor.extract %r[] : tensor<f32>
  %w = arith.mulf %v, %c : f32
  return %w : f32
}

// Two terms of 40000 overflow unless they are scaled first, however loosely a long sum is bounded.
func.func @long_half_sum(%x: tensor<8192xf16>) -> f16 {
  %c = arith.constant 0.75 : f16
  %z = arith.constant dense<0.0> : tensor<f16>
  %r = linalg.reduce ins(%x : tensor<8192xf16>) outs(%z : tensor<f16>) dimensions = [0] (%a: f16, %o: f16) {
    %p = arith.mulf %a, %c : f16
    %s = arith.addf %o, %p : f16
    linalg.yield %s : f16
  }
  %v = tensor.extract %r[] : tensor<f16>
  return %v : f16
}
func.func @long_half_sum.refuted.scaled_last(%x: tensor<8192xf16>) -> f16 {
  %c = arith.constant 0.75 : f16
  %z = arith.constant dense<0.0> : tensor<f16>
  %r = linalg.reduce ins(%x : tensor<8192xf16>) outs(%z : tensor<f16>) dimensions = [0] (%a: f16, %o: f16) {
    %s = arith.addf %o, %a : f16
    linalg.yield %s : f16
  }
  %v = tensor.extract %r[] : tensor<f16>
  %w = arith.mulf %v, %c : f16
  return %w : f16
}

// The length of a function does not hide a rounding from the floor that follows it.
func.func private @four_sines(%0: tensor<16xf32>) -> tensor<16xf32> {
  %1 = math.sin %0 : tensor<16xf32>
  %2 = math.sin %1 : tensor<16xf32>
  %3 = math.sin %2 : tensor<16xf32>
  %4 = math.sin %3 : tensor<16xf32>
  return %4 : tensor<16xf32>
}
func.func private @sixteen_sines(%0: tensor<16xf32>) -> tensor<16xf32> {
  %1 = call @four_sines(%0) : (tensor<16xf32>) -> tensor<16xf32>
  %2 = call @four_sines(%1) : (tensor<16xf32>) -> tensor<16xf32>
  %3 = call @four_sines(%2) : (tensor<16xf32>) -> tensor<16xf32>
  %4 = call @four_sines(%3) : (tensor<16xf32>) -> tensor<16xf32>
  return %4 : tensor<16xf32>
}
func.func @long_fused_floor(%a: tensor<16xf32>, %b: tensor<16xf32>, %c: tensor<16xf32>) -> (tensor<16xf32>, tensor<16xf32>) {
  %s = arith.mulf %a, %b : tensor<16xf32>
  %t = arith.addf %s, %c : tensor<16xf32>
  %r = math.floor %t : tensor<16xf32>
  %u = call @sixteen_sines(%a) : (tensor<16xf32>) -> tensor<16xf32>
  %v = call @sixteen_sines(%u) : (tensor<16xf32>) -> tensor<16xf32>
  return %r, %v : tensor<16xf32>, tensor<16xf32>
}
func.func @long_fused_floor.tested(%a: tensor<16xf32>, %b: tensor<16xf32>, %c: tensor<16xf32>) -> (tensor<16xf32>, tensor<16xf32>) {
  %t = math.fma %a, %b, %c : tensor<16xf32>
  %r = math.floor %t : tensor<16xf32>
  %u = call @sixteen_sines(%a) : (tensor<16xf32>) -> tensor<16xf32>
  %v = call @sixteen_sines(%u) : (tensor<16xf32>) -> tensor<16xf32>
  return %r, %v : tensor<16xf32>, tensor<16xf32>
}

// maxnumf drops a NaN, and maximumf passes it on.
func.func @kinds_of_maximum(%a: f32, %b: f32) -> f32 {
  %r = arith.maxnumf %a, %b : f32
  return %r : f32
}
func.func @kinds_of_maximum.refuted(%a: f32, %b: f32) -> f32 {
  %r = arith.maximumf %a, %b : f32
  return %r : f32
}

// With x the largest number and m the lowest, only the second grouping overflows.
func.func @cancels_first(%x: tensor<4xf32>, %y: tensor<4xf32>, %z: tensor<4xf32>, %m: tensor<4xf32>) -> tensor<4xf32> {
  %b = arith.addf %y, %m : tensor<4xf32>
  %c = arith.mulf %z, %m : tensor<4xf32>
  %s = arith.addf %x, %b : tensor<4xf32>
  %r = arith.addf %s, %c : tensor<4xf32>
  return %r : tensor<4xf32>
}
func.func @cancels_first.refuted(%x: tensor<4xf32>, %y: tensor<4xf32>, %z: tensor<4xf32>, %m: tensor<4xf32>) -> tensor<4xf32> {
  %b = arith.addf %y, %m : tensor<4xf32>
  %c = arith.mulf %z, %m : tensor<4xf32>
  %s = arith.addf %b, %c : tensor<4xf32>
  %r = arith.addf %x, %s : tensor<4xf32>
  return %r : tensor<4xf32>
}
