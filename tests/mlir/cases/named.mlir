#mk = affine_map<(m, n, k) -> (m, k)>
#nk = affine_map<(m, n, k) -> (n, k)>
#mn = affine_map<(m, n, k) -> (m, n)>
#nm = affine_map<(m, n, k) -> (n, m)>
!bytes = tensor<2x2xi8>
!words = tensor<2x2xi32>

// gives: 2x2: 109 110 143 150 | 2x2: 1389 1646 143 150 | 2x2: 107 109 139 153 | 2x2: 107 139 109 153
func.func @matmuls() -> (!words, !words, !words, !words) {
  %a = arith.constant dense<[[-1, 2], [3, 4]]> : !bytes
  %b = arith.constant dense<[[5, 6], [7, 8]]> : !bytes
  %c = arith.constant dense<100> : !words
  %0 = linalg.matmul ins(%a, %b : !bytes, !bytes) outs(%c : !words) -> !words
  %1 = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%a, %b : !bytes, !bytes) outs(%c : !words) -> !words
  %2 = linalg.matmul indexing_maps = [#mk, #nk, #mn] ins(%a, %b : !bytes, !bytes) outs(%c : !words) -> !words
  %3 = linalg.contract indexing_maps = [#mk, #nk, #nm] ins(%a, %b : !bytes, !bytes) outs(%c : !words) -> !words
  return %0, %1, %2, %3 : !words, !words, !words, !words
}

// gives: 2: 9 10 | 1 | 2x2: 2 2 24 30
func.func @other_products() -> (tensor<2xi32>, tensor<i1>, !words) {
  %v = arith.constant dense<[-1, 2]> : tensor<2xi8>
  %a = arith.constant dense<[[-1, 2], [3, 4]]> : !bytes
  %b = arith.constant dense<[[5, 6], [7, 8]]> : !bytes
  %c = arith.constant dense<0> : tensor<2xi32>
  %0 = linalg.vecmat {cast = #linalg.type_fn<cast_unsigned>} ins(%v, %b : tensor<2xi8>, !bytes) outs(%c : tensor<2xi32>) -> tensor<2xi32>
  %t = arith.constant dense<true> : tensor<2xi1>
  %f = arith.constant dense<false> : tensor<i1>
  %1 = linalg.dot ins(%t, %t : tensor<2xi1>, tensor<2xi1>) outs(%f : tensor<i1>) -> tensor<i1>
  %za = arith.constant 0 : i32
  %zb = arith.constant 1 : i32
  %m = arith.constant dense<[[-6, -7], [-12, -13]]> : !words
  %2 = linalg.quantized_matmul ins(%a, %b, %za, %zb : !bytes, !bytes, i32, i32) outs(%m : !words) -> !words
  return %0, %1, %2 : tensor<2xi32>, tensor<i1>, !words
}

// gives: 1x2x1: 41 63 | 1x2x1: 4 6 | 1x2x1: 1 3
func.func @windows() -> (tensor<1x2x1xf32>, tensor<1x2x1xf32>, tensor<1x2x1xi32>) {
  %x = arith.constant dense<[[[1], [2], [3], [4], [5], [6]]]> : tensor<1x6x1xi8>
  %w = arith.constant dense<[[[1.0]], [[10.0]]]> : tensor<2x1x1xf16>
  %zero = arith.constant dense<0.0> : tensor<1x2x1xf32>
  %top = arith.constant dense<-1> : tensor<1x2x1xi32>
  %window = tensor.empty() : tensor<2xf32>
  %0 = linalg.conv_1d_nwc_wcf {strides = dense<2> : tensor<1xi64>, dilations = dense<3> : vector<1xi64>}
      ins(%x, %w : tensor<1x6x1xi8>, tensor<2x1x1xf16>) outs(%zero : tensor<1x2x1xf32>) -> tensor<1x2x1xf32>
  %1 = linalg.pooling_nwc_max {strides = dense<2> : tensor<1xi64>, dilations = dense<3> : tensor<1xi64>}
      ins(%x, %window : tensor<1x6x1xi8>, tensor<2xf32>) outs(%zero : tensor<1x2x1xf32>) -> tensor<1x2x1xf32>
  %2 = linalg.pooling_nwc_min_unsigned {strides = dense<2> : tensor<1xi64>}
      ins(%x, %window : tensor<1x6x1xi8>, tensor<2xf32>) outs(%top : tensor<1x2x1xi32>) -> tensor<1x2x1xi32>
  return %0, %1, %2 : tensor<1x2x1xf32>, tensor<1x2x1xf32>, tensor<1x2x1xi32>
}

// gives: 3x1x2: 1 4 2 5 3 6 | 2x2: 7 7 8 8 | 2: 2 -2 | 2: 5 5
func.func @movement() -> (tensor<3x1x2xi32>, !words, tensor<2xi32>, tensor<2xi32>) {
  %m = arith.constant dense<[[[1, 2, 3], [4, 5, 6]]]> : tensor<1x2x3xi32>
  %v = arith.constant dense<[7, 8]> : tensor<2xi32>
  %r = arith.constant dense<[2.5, -2.5]> : tensor<2xf32>
  %five = arith.constant 5 : i32
  %e = tensor.empty() : tensor<3x1x2xi32>
  %f = tensor.empty() : !words
  %0 = linalg.transpose ins(%m : tensor<1x2x3xi32>) outs(%e : tensor<3x1x2xi32>) permutation = [2, 0, 1]
  %1 = linalg.broadcast ins(%v : tensor<2xi32>) outs(%f : !words) dimensions = [1]
  %2 = linalg.copy ins(%r : tensor<2xf32>) outs(%v : tensor<2xi32>) -> tensor<2xi32>
  %3 = linalg.fill ins(%five : i32) outs(%v : tensor<2xi32>) -> tensor<2xi32>
  return %0, %1, %2, %3 : tensor<3x1x2xi32>, !words, tensor<2xi32>, tensor<2xi32>
}

!pair = tensor<2xf32>
// gives: 2: 0.5 -0.25 | 2: 4 16 | 2: 2 3 | 2: 1 -7 | 2: 1 -7 | 2: 3 -1 | 2: 1 -4
func.func @pointwise() -> (!pair, !pair, !pair, !pair, !pair, !pair, !pair) {
  %a = arith.constant dense<[2.0, -4.0]> : !pair
  %b = arith.constant dense<[1.0, 3.0]> : !pair
  %c = arith.constant dense<[true, false]> : tensor<2xi1>
  %e = tensor.empty() : !pair
  %0 = linalg.reciprocal ins(%a : !pair) outs(%e : !pair) -> !pair
  %1 = linalg.square ins(%a : !pair) outs(%e : !pair) -> !pair
  %2 = linalg.max ins(%a, %b : !pair, !pair) outs(%e : !pair) -> !pair
  %3 = linalg.elementwise kind=#linalg.elementwise_kind<sub> ins(%a, %b : !pair, !pair) outs(%e : !pair) -> !pair
  %4 = linalg.map { arith.subf {fastmath = #arith.fastmath<contract>} } ins(%a, %b : !pair, !pair) outs(%e : !pair)
  %5 = linalg.map ins(%a, %b : !pair, !pair) outs(%e : !pair) (%x: f32, %y: f32, %init: f32) {
    %s = arith.addf %y, %x : f32
    linalg.yield %s : f32
  }
  %6 = linalg.select ins(%c, %b, %a : tensor<2xi1>, !pair, !pair) outs(%e : !pair) -> !pair
  return %0, %1, %2, %3, %4, %5, %6 : !pair, !pair, !pair, !pair, !pair, !pair, !pair
}

// gives: 2: 97 93 | 2: 300 800
func.func @reductions() -> (tensor<2xi32>, tensor<2xi32>) {
  %m = arith.constant dense<[[1, 2], [3, 4]]> : !words
  %init = arith.constant dense<100> : tensor<2xi32>
  %0 = linalg.reduce { arith.subi } ins(%m : !words) outs(%init : tensor<2xi32>) dimensions = [1]
  %1 = linalg.reduce ins(%m : !words) outs(%init : tensor<2xi32>) dimensions = [0] (%x: i32, %acc: i32) {
    %p = arith.muli %x, %acc : i32
    linalg.yield %p : i32
  }
  return %0, %1 : tensor<2xi32>, tensor<2xi32>
}

// undefined: sizes that must agree are 2 and 3
func.func @sizes_that_disagree() -> !pair {
  %c3 = arith.constant 3 : index
  %a = tensor.empty(%c3) : tensor<?xf32>
  %e = tensor.empty() : !pair
  %0 = linalg.copy ins(%a : tensor<?xf32>) outs(%e : !pair) -> !pair
  return %0 : !pair
}

// MLIR's verifier lets this pass.
// undefined: sizes that must agree are 0 and 2
func.func @a_static_size_of_zero() -> tensor<0xf32> {
  %a = tensor.empty() : !pair
  %e = tensor.empty() : tensor<0xf32>
  %0 = linalg.copy ins(%a : !pair) outs(%e : tensor<0xf32>) -> tensor<0xf32>
  return %0 : tensor<0xf32>
}
