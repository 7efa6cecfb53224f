// What MLIR 19 accepts and MLIR 22 does not.

// gives: 3x2: 1 2 3 9 9 9 | 1: 1
func.func @extra_tiles() -> (tensor<3x2xi32>, tensor<1xi32>) {
  %nine = arith.constant 9 : i32
  %v = arith.constant dense<[1, 2, 3]> : tensor<3xi32>
  %e = tensor.empty() : tensor<3x2xi32>
  %f = tensor.empty() : tensor<1xi32>
  %0 = tensor.pack %v padding_value(%nine : i32) inner_dims_pos = [0] inner_tiles = [2] into %e : tensor<3xi32> -> tensor<3x2xi32>
  %1 = tensor.unpack %0 inner_dims_pos = [0] inner_tiles = [2] into %f : tensor<3x2xi32> -> tensor<1xi32>
  return %0, %1 : tensor<3x2xi32>, tensor<1xi32>
}

// gives: 2x2: 1 2 ? ?
func.func @extra_tile_without_padding() -> tensor<2x2xi32> {
  %v = arith.constant dense<[1, 2]> : tensor<2xi32>
  %e = tensor.empty() : tensor<2x2xi32>
  %0 = tensor.pack %v inner_dims_pos = [0] inner_tiles = [2] into %e : tensor<2xi32> -> tensor<2x2xi32>
  return %0 : tensor<2x2xi32>
}

// undefined: a slice from 1 to 2 is outside a dimension of size 2
func.func @static_slice_past_the_end() -> tensor<2xi32> {
  %v = arith.constant dense<[1, 2]> : tensor<2xi32>
  %0 = tensor.extract_slice %v[1] [2] [1] : tensor<2xi32> to tensor<2xi32>
  return %0 : tensor<2xi32>
}

!pair = tensor<2xf32>
// gives: 2: -3 -3 | 2: 255 254 | 2: -1 -2 | 2: 2 4
func.func @pointwise() -> (!pair, !pair, !pair, !pair) {
  %n = arith.constant -3 : i8
  %a = arith.constant dense<[1.0, 2.0]> : !pair
  %three = arith.constant 3.0 : f32
  %v = arith.constant dense<[-4, -5]> : tensor<2xi8>
  %0 = linalg.fill ins(%n : i8) outs(%a : !pair) -> !pair
  %1 = linalg.elemwise_binary {cast = #linalg.type_fn<cast_unsigned>} ins(%v, %three : tensor<2xi8>, f32) outs(%a : !pair) -> !pair
  %2 = linalg.elemwise_unary {fun = #linalg.unary_fn<negf>} ins(%a : !pair) outs(%a : !pair) -> !pair
  %3 = linalg.map ins(%a : !pair) outs(%a : !pair) (%x: f32) {
    %s = arith.addf %x, %x : f32
    linalg.yield %s : f32
  }
  return %0, %1, %2, %3 : !pair, !pair, !pair, !pair
}

!square = tensor<2x2xi32>
// gives: 2x2: 26 30 38 44 | 2x2: 17 23 39 53
func.func @transposed_matmuls() -> (!square, !square) {
  %a = arith.constant dense<[[1, 2], [3, 4]]> : !square
  %b = arith.constant dense<[[5, 6], [7, 8]]> : !square
  %c = arith.constant dense<0> : !square
  %0 = linalg.matmul_transpose_a ins(%a, %b : !square, !square) outs(%c : !square) -> !square
  %1 = linalg.matmul_transpose_b ins(%a, %b : !square, !square) outs(%c : !square) -> !square
  return %0, %1 : !square, !square
}
