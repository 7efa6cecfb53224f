// gives: -3 | 124 | -1 | 1 | -4 | -3 | 125
func.func @divisions() -> (i8, i8, i8, i8, i8, i8, i8) {
  %a = arith.constant -7 : i8
  %b = arith.constant 2 : i8
  %0 = arith.divsi %a, %b : i8
  %1 = arith.divui %a, %b : i8
  %2 = arith.remsi %a, %b : i8
  %3 = arith.remui %a, %b : i8
  %4 = arith.floordivsi %a, %b : i8
  %5 = arith.ceildivsi %a, %b : i8
  %6 = arith.ceildivui %a, %b : i8
  return %0, %1, %2, %3, %4, %5, %6 : i8, i8, i8, i8, i8, i8, i8
}

// undefined: divided by zero
func.func @division_by_zero_in_a_discarded_element() -> i32 {
  %c0 = arith.constant 0 : index
  %a = arith.constant dense<[1, 0]> : tensor<2xi32>
  %0 = arith.remui %a, %a : tensor<2xi32>
  %1 = tensor.extract %0[%c0] : tensor<2xi32>
  return %1 : i32
}

// undefined: by -1 overflows
func.func @division_overflow() -> i8 {
  %a = arith.constant -128 : i8
  %b = arith.constant 255 : i8
  %0 = arith.divsi %a, %b : i8
  return %0 : i8
}

// gives: 2: ? ?
func.func @poison_dividend() -> tensor<2xi8> {
  %a = ub.poison : tensor<2xi8>
  %b = arith.constant dense<[2, 3]> : tensor<2xi8>
  %0 = arith.divsi %a, %b : tensor<2xi8>
  return %0 : tensor<2xi8>
}

// gives: 4: ? 99 -98 ? | 4: -56 ? -98 ? | 4: 0 101 -102 0 | 4: 0 ? -102 0 | 4: ? -100 ? ? | 4: ? ? ? ?
func.func @overflow_flags() -> (tensor<4xi8>, tensor<4xi8>, tensor<4xi8>, tensor<4xi8>, tensor<4xi8>, tensor<4xi8>) {
  %a = arith.constant dense<[100, 100, -100, -100]> : tensor<4xi8>
  %b = arith.constant dense<[100, -1, 2, -100]> : tensor<4xi8>
  %0 = arith.addi %a, %b overflow<nsw> : tensor<4xi8>
  %1 = arith.addi %a, %b overflow<nuw> : tensor<4xi8>
  %2 = arith.subi %a, %b overflow<nsw> : tensor<4xi8>
  %3 = arith.subi %a, %b overflow<nsw, nuw> : tensor<4xi8>
  %4 = arith.muli %a, %b overflow<nsw> : tensor<4xi8>
  %5 = arith.muli %a, %b overflow<nuw> : tensor<4xi8>
  return %0, %1, %2, %3, %4, %5 : tensor<4xi8>, tensor<4xi8>, tensor<4xi8>, tensor<4xi8>, tensor<4xi8>, tensor<4xi8>
}

// gives: 3: -12 -128 ? | 3: -12 ? ? | 3: ? -128 ? | 3: -3 32 ? | 3: 125 32 ?
func.func @shifts() -> (tensor<3xi8>, tensor<3xi8>, tensor<3xi8>, tensor<3xi8>, tensor<3xi8>) {
  %a = arith.constant dense<[-6, 64, 1]> : tensor<3xi8>
  %b = arith.constant dense<[1, 1, 8]> : tensor<3xi8>
  %0 = arith.shli %a, %b : tensor<3xi8>
  %1 = arith.shli %a, %b overflow<nsw> : tensor<3xi8>
  %2 = arith.shli %a, %b overflow<nuw> : tensor<3xi8>
  %3 = arith.shrsi %a, %b : tensor<3xi8>
  %4 = arith.shrui %a, %b : tensor<3xi8>
  return %0, %1, %2, %3, %4 : tensor<3xi8>, tensor<3xi8>, tensor<3xi8>, tensor<3xi8>, tensor<3xi8>
}

// gives: 2: 4 ? | 2: 2 ? | 2: ? -1 | 2: -56 ?
func.func @exact_flags() -> (tensor<2xi16>, tensor<2xi16>, tensor<2xi8>, tensor<2xi8>) {
  %a = arith.constant dense<[8, 9]> : tensor<2xi16>
  %b = arith.constant dense<2> : tensor<2xi16>
  %c = arith.constant dense<[200, -1]> : tensor<2xi16>
  %0 = arith.divsi %a, %b exact : tensor<2xi16>
  %1 = arith.shrui %a, %b exact : tensor<2xi16>
  %2 = arith.trunci %c overflow<nsw> : tensor<2xi16> to tensor<2xi8>
  %3 = arith.trunci %c overflow<nuw> : tensor<2xi16> to tensor<2xi8>
  return %0, %1, %2, %3 : tensor<2xi16>, tensor<2xi16>, tensor<2xi8>, tensor<2xi8>
}

// gives: 44 | 1 | 32 | -22 | 78
func.func @extended() -> (i8, i1, i8, i8, i8) {
  %a = arith.constant 200 : i8
  %b = arith.constant 100 : i8
  %sum, %carry = arith.addui_extended %a, %b : i8, i1
  %s:2 = arith.mulsi_extended %a, %b : i8
  %u:2 = arith.mului_extended %a, %b : i8
  return %sum, %carry, %s#0, %s#1, %u#1 : i8, i1, i8, i8, i8
}

// gives: 4: -128 127 ? 0 | 4: ? 127 -128 0
func.func @floats_to_integers() -> (tensor<4xi8>, tensor<4xi8>) {
  %a = arith.constant dense<[-128.5, 127.75, 128.0, -0.5]> : tensor<4xf32>
  %0 = arith.fptosi %a : tensor<4xf32> to tensor<4xi8>
  %1 = arith.fptoui %a : tensor<4xf32> to tensor<4xi8>
  return %0, %1 : tensor<4xi8>, tensor<4xi8>
}

// gives: -2 | 254 | -2 | 254 | -2 | 254 | 256 | 256 | 1065353216
func.func @conversions() -> (i32, i32, f32, f32, index, index, bf16, f64, i32) {
  %a = arith.constant -2 : i8
  %x = arith.constant 257.0 : f32
  %one = arith.constant 0x3F800000 : f32
  %0 = arith.extsi %a : i8 to i32
  %1 = arith.extui %a : i8 to i32
  %2 = arith.sitofp %a : i8 to f32
  %3 = arith.uitofp %a : i8 to f32
  %4 = arith.index_cast %a : i8 to index
  %5 = arith.index_castui %a : i8 to index
  %6 = arith.truncf %x to_nearest_even : f32 to bf16
  %7 = arith.extf %6 fastmath<contract> : bf16 to f64
  %8 = arith.bitcast %one : f32 to i32
  return %0, %1, %2, %3, %4, %5, %6, %7, %8 : i32, i32, f32, f32, index, index, bf16, f64, i32
}

// gives: 30: 0 1 0 1 0 1 1 0 0 1 1 0 0 0 1 0 1 1 0 0 1 0 1 1 1 0 0 1 1 0
func.func @integer_predicates() -> tensor<30xi1> {
  %a = arith.constant dense<[-1, 1, 1]> : tensor<3xi8>
  %b = arith.constant dense<[1, 1, -1]> : tensor<3xi8>
  %0 = arith.cmpi eq, %a, %b : tensor<3xi8>
  %1 = arith.cmpi ne, %a, %b : tensor<3xi8>
  %2 = arith.cmpi slt, %a, %b : tensor<3xi8>
  %3 = arith.cmpi sle, %a, %b : tensor<3xi8>
  %4 = arith.cmpi sgt, %a, %b : tensor<3xi8>
  %5 = arith.cmpi "sge", %a, %b : tensor<3xi8>
  %6 = arith.cmpi ult, %a, %b : tensor<3xi8>
  %7 = arith.cmpi ule, %a, %b : tensor<3xi8>
  %8 = arith.cmpi ugt, %a, %b : tensor<3xi8>
  %9 = arith.cmpi uge, %a, %b : tensor<3xi8>
  %r = tensor.concat dim(0) %0, %1, %2, %3, %4, %5, %6, %7, %8, %9 : (tensor<3xi1>, tensor<3xi1>, tensor<3xi1>, tensor<3xi1>, tensor<3xi1>, tensor<3xi1>, tensor<3xi1>, tensor<3xi1>, tensor<3xi1>, tensor<3xi1>) -> tensor<30xi1>
  return %r : tensor<30xi1>
}

!flags = tensor<4xi1>
// Less, equal, greater, unordered.
// gives: 4: 0 0 0 0 | 4: 0 1 0 0 | 4: 0 0 1 0 | 4: 0 1 1 0 | 4: 1 0 0 0 | 4: 1 1 0 0 | 4: 1 0 1 0 | 4: 1 1 1 0
func.func @ordered_predicates() -> (!flags, !flags, !flags, !flags, !flags, !flags, !flags, !flags) {
  %a = arith.constant dense<[0.0, 1.0, 2.0, 0x7FC00000]> : tensor<4xf32>
  %b = arith.constant dense<1.0> : tensor<4xf32>
  %0 = arith.cmpf false, %a, %b : tensor<4xf32>
  %1 = arith.cmpf oeq, %a, %b : tensor<4xf32>
  %2 = arith.cmpf ogt, %a, %b : tensor<4xf32>
  %3 = arith.cmpf oge, %a, %b : tensor<4xf32>
  %4 = arith.cmpf olt, %a, %b : tensor<4xf32>
  %5 = arith.cmpf ole, %a, %b : tensor<4xf32>
  %6 = arith.cmpf one, %a, %b : tensor<4xf32>
  %7 = arith.cmpf ord, %a, %b : tensor<4xf32>
  return %0, %1, %2, %3, %4, %5, %6, %7 : !flags, !flags, !flags, !flags, !flags, !flags, !flags, !flags
}

// gives: 4: 0 1 0 1 | 4: 0 0 1 1 | 4: 0 1 1 1 | 4: 1 0 0 1 | 4: 1 1 0 1 | 4: 1 0 1 1 | 4: 0 0 0 1 | 4: 1 1 1 1
func.func @unordered_predicates() -> (!flags, !flags, !flags, !flags, !flags, !flags, !flags, !flags) {
  %a = arith.constant dense<[0.0, 1.0, 2.0, 0x7FC00000]> : tensor<4xf32>
  %b = arith.constant dense<1.0> : tensor<4xf32>
  %0 = arith.cmpf ueq, %a, %b : tensor<4xf32>
  %1 = arith.cmpf ugt, %a, %b : tensor<4xf32>
  %2 = arith.cmpf uge, %a, %b : tensor<4xf32>
  %3 = arith.cmpf ult, %a, %b : tensor<4xf32>
  %4 = arith.cmpf ule, %a, %b : tensor<4xf32>
  %5 = arith.cmpf une, %a, %b : tensor<4xf32>
  %6 = arith.cmpf uno, %a, %b : tensor<4xf32>
  %7 = arith.cmpf true, %a, %b : tensor<4xf32>
  return %0, %1, %2, %3, %4, %5, %6, %7 : !flags, !flags, !flags, !flags, !flags, !flags, !flags, !flags
}

// gives: 2: 1 ? | 1: 9
func.func @selects() -> (tensor<2xi32>, tensor<?xi32>) {
  %false = arith.constant false
  %c = arith.constant dense<[true, false]> : tensor<2xi1>
  %a = arith.constant dense<[1, 2]> : tensor<2xi32>
  %b = arith.constant dense<9> : tensor<1xi32>
  %e = tensor.empty() : tensor<2xi32>
  %0 = arith.select %c, %a, %e : tensor<2xi1>, tensor<2xi32>
  %x = tensor.cast %a : tensor<2xi32> to tensor<?xi32>
  %y = tensor.cast %b : tensor<1xi32> to tensor<?xi32>
  %1 = arith.select %false, %x, %y : tensor<?xi32>
  return %0, %1 : tensor<2xi32>, tensor<?xi32>
}

// gives: -8 | 2 | 2.25 | 3: 0 1 0 | 3: 1 0 0 | 3: 0 0 1
func.func @math() -> (f32, f32, f32, tensor<3xi1>, tensor<3xi1>, tensor<3xi1>) {
  %a = arith.constant -2.0 : f32
  %b = arith.constant 15.e-1 : f32
  %n = arith.constant 3 : i32
  %x = arith.constant dense<[1.0, 0xFC00, 0x7E00]> : tensor<3xf16>
  %0 = math.fpowi %a, %n : f32, i32
  %1 = math.absf %a : f32
  %z = arith.subf %a, %a : f32
  %2 = math.fma %b, %b, %z : f32
  %3 = math.isinf %x : tensor<3xf16>
  %4 = math.isfinite %x : tensor<3xf16>
  %5 = math.isnan %x : tensor<3xf16>
  return %0, %1, %2, %3, %4, %5 : f32, f32, f32, tensor<3xi1>, tensor<3xi1>, tensor<3xi1>
}

// gives: -4 | -1 | 1 | -7 | 1 | -4 | 2
func.func @indices() -> (index, index, i1, i32, index, index, index) {
  %a = index.constant -7
  %b = index.constant 2
  %true = index.bool.constant true
  cf.assert %true, "holds"
  %0 = index.floordivs %a, %b
  %1 = index.rems %a, %b
  %2 = index.cmp slt(%a, %b)
  %3 = index.casts %a : index to i32
  %4 = affine.apply affine_map<(d0)[s0] -> (d0 mod s0)>(%a)[%b]
  %5 = affine.min affine_map<(d0) -> (d0 ceildiv 2, d0 floordiv 2, 0)>(%a)
  %6 = affine.max affine_map<()[s0, s1] -> (s0 * 3, s1)>()[%a, %b]
  return %0, %1, %2, %3, %4, %5, %6 : index, index, i1, i32, index, index, index
}

// undefined: divides by -7
func.func @affine_divisor() -> index {
  %a = arith.constant -7 : index
  %0 = affine.apply affine_map<(d0)[s0] -> (d0 floordiv s0)>(%a)[%a]
  return %0 : index
}

// undefined: assertion fails
func.func @assertion() -> i1 {
  %false = arith.constant false
  cf.assert %false, "fails"
  return %false : i1
}

// gives: 2: 1 -2 | 10: 1 0 1 0 0 0 0 0 0 1 | 3: 258 258 258 | 2x0: | 2: 1 -2 | 2: 7 -1
func.func @dense_constants() -> (tensor<2xf32>, tensor<10xi1>, tensor<3xi16>, tensor<2x0xf32>, tensor<2xbf16>, tensor<2xi32>) {
  %0 = arith.constant dense<"0x0000803F000000C0"> : tensor<2xf32>
  %1 = arith.constant dense<"0x0502"> : tensor<10xi1>
  %2 = arith.constant dense<"0x0201"> : tensor<3xi16>
  %3 = arith.constant dense<> : tensor<2x0xf32>
  %4 = arith.constant dense<[0x3F80, -2.0E+00]> : tensor<2xbf16>
  %5 = arith.constant dense_resource<weights> : tensor<2xi32>
  return %0, %1, %2, %3, %4, %5 : tensor<2xf32>, tensor<10xi1>, tensor<3xi16>, tensor<2x0xf32>, tensor<2xbf16>, tensor<2xi32>
}

func.func private @twice(%x: i32) -> (i32, i32) {
  %0 = arith.addi %x, %x : i32
  return %0, %x : i32, i32
}

// gives: 6 | 12 | 3
func.func @calls() -> (i32, i32, i32) {
  %a = arith.constant 3 : i32
  %0:2 = call @twice(%a) : (i32) -> (i32, i32)
  %1:2 = func.call @twice(%0#0) : (i32) -> (i32, i32)
  return %0#0, %1#0, %0#1 : i32, i32, i32
}

{-#
  dialect_resources: {
    builtin: {
      weights: "0x0400000007000000FFFFFFFF"
    }
  }
#-}
