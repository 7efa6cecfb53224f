func.func private @counting(%n: index) -> tensor<?xi32> {
  %0 = tensor.generate %n {
  ^bb0(%i: index):
    %v = arith.index_cast %i : index to i32
    tensor.yield %v : i32
  } : tensor<?xi32>
  return %0 : tensor<?xi32>
}

// gives: 2x2: 7 8 8 7 | 3: 7 7 7 | 2x2: 7 8 7 7 | 8 | 3 | 2
func.func @elements() -> (tensor<2x2xi32>, tensor<?xi32>, tensor<2x2xi32>, i32, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %a = arith.constant 7 : i32
  %b = arith.constant 8 : i32
  %0 = tensor.from_elements %a, %b, %b, %a : tensor<2x2xi32>
  %1 = tensor.splat %a[%c3] : tensor<?xi32>
  %2 = tensor.insert %a into %0[%c1, %c0] : tensor<2x2xi32>
  %3 = tensor.extract %2[%c0, %c1] : tensor<2x2xi32>
  %4 = tensor.dim %1, %c0 : tensor<?xi32>
  %5 = tensor.rank %0 : tensor<2x2xi32>
  return %0, %1, %2, %3, %4, %5 : tensor<2x2xi32>, tensor<?xi32>, tensor<2x2xi32>, i32, index, index
}

// undefined: index 3 is outside a dimension of size 3
func.func @extract_past_the_end() -> i32 {
  %c3 = arith.constant 3 : index
  %t = call @counting(%c3) : (index) -> tensor<?xi32>
  %0 = tensor.extract %t[%c3] : tensor<?xi32>
  return %0 : i32
}

// undefined: the size -1 is negative
func.func @negative_size() -> tensor<?xi32> {
  %n = arith.constant -1 : index
  %0 = tensor.empty(%n) : tensor<?xi32>
  return %0 : tensor<?xi32>
}

// undefined: a size is 3 where the result's type says 4
func.func @wrong_cast() -> tensor<4xi32> {
  %c3 = arith.constant 3 : index
  %t = call @counting(%c3) : (index) -> tensor<?xi32>
  %0 = tensor.cast %t : tensor<?xi32> to tensor<4xi32>
  return %0 : tensor<4xi32>
}

// gives: 2x4: 0 -1 -2 -3 5 6 -2 -3
func.func @pad() -> tensor<2x?xi32> {
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0 : i32
  %t = arith.constant dense<[[5, 6]]> : tensor<1x2xi32>
  %0 = tensor.pad %t nofold low[1, 0] high[0, %c2] {
  ^bb0(%i: index, %j: index):
    %v = arith.index_cast %j : index to i32
    %n = arith.subi %zero, %v : i32
    tensor.yield %n : i32
  } : tensor<1x2xi32> to tensor<2x?xi32>
  return %0 : tensor<2x?xi32>
}

// gives: 2x3: 0 1 2 3 4 5 | 6: 1 2 3 4 5 6 | 2x3: 1 2 3 4 5 6 | 9 | 1x1: 9
func.func @reshapes() -> (tensor<?x3xi32>, tensor<6xi32>, tensor<?x3xi32>, tensor<i32>, tensor<1x1xi32>) {
  %c2 = arith.constant 2 : index
  %c6 = arith.constant 6 : index
  %t = call @counting(%c6) : (index) -> tensor<?xi32>
  %m = arith.constant dense<[[1, 2], [3, 4], [5, 6]]> : tensor<3x2xi32>
  %shape = arith.constant dense<[2, 3]> : tensor<2xi64>
  %unit = arith.constant dense<9> : tensor<1xi32>
  %0 = tensor.expand_shape %t [[0, 1]] output_shape [%c2, 3] : tensor<?xi32> into tensor<?x3xi32>
  %1 = tensor.collapse_shape %m [[0, 1]] : tensor<3x2xi32> into tensor<6xi32>
  %2 = tensor.reshape %m(%shape) : (tensor<3x2xi32>, tensor<2xi64>) -> tensor<?x3xi32>
  %3 = tensor.collapse_shape %unit [] : tensor<1xi32> into tensor<i32>
  %4 = tensor.expand_shape %3 [] output_shape [1, 1] : tensor<i32> into tensor<1x1xi32>
  return %0, %1, %2, %3, %4 : tensor<?x3xi32>, tensor<6xi32>, tensor<?x3xi32>, tensor<i32>, tensor<1x1xi32>
}

// undefined: a size of 7 is expanded to sizes whose product is 6
func.func @expansion_that_does_not_divide() -> tensor<?x3xi32> {
  %c2 = arith.constant 2 : index
  %c7 = arith.constant 7 : index
  %t = call @counting(%c7) : (index) -> tensor<?xi32>
  %0 = tensor.expand_shape %t [[0, 1]] output_shape [%c2, 3] : tensor<?xi32> into tensor<?x3xi32>
  return %0 : tensor<?x3xi32>
}

// gives: 3: 1 3 5 | 3: 5 3 1 | 2: 4 6 | 7: 0 4 2 3 6 5 6 | 3x2: 1 4 3 4 5 6 | 0:
func.func @slices() -> (tensor<3xi32>, tensor<3xi32>, tensor<2xi32>, tensor<?xi32>, tensor<3x2xi32>, tensor<?xi32>) {
  %c0 = arith.constant 0 : index
  %c7 = arith.constant 7 : index
  %back = arith.constant -2 : index
  %t = call @counting(%c7) : (index) -> tensor<?xi32>
  %m = arith.constant dense<[[1, 2], [3, 4], [5, 6]]> : tensor<3x2xi32>
  %0 = tensor.extract_slice %t[1] [3] [2] : tensor<?xi32> to tensor<3xi32>
  %1 = tensor.extract_slice %t[5] [3] [%back] : tensor<?xi32> to tensor<3xi32>
  %2 = tensor.extract_slice %m[1, 1] [2, 1] [1, 1] : tensor<3x2xi32> to tensor<2xi32>
  %3 = tensor.insert_slice %2 into %t[1] [2] [3] : tensor<2xi32> into tensor<?xi32>
  %s = tensor.extract_slice %2[0] [1] [1] : tensor<2xi32> to tensor<i32>
  %4 = tensor.insert_slice %s into %m[0, 1] [1, 1] [1, 1] : tensor<i32> into tensor<3x2xi32>
  %5 = tensor.extract_slice %t[100] [%c0] [1] : tensor<?xi32> to tensor<?xi32>
  return %0, %1, %2, %3, %4, %5 : tensor<3xi32>, tensor<3xi32>, tensor<2xi32>, tensor<?xi32>, tensor<3x2xi32>, tensor<?xi32>
}

// undefined: a slice from 1 to 7 is outside a dimension of size 7
func.func @slice_past_the_end() -> tensor<4xi32> {
  %c7 = arith.constant 7 : index
  %t = call @counting(%c7) : (index) -> tensor<?xi32>
  %0 = tensor.extract_slice %t[1] [4] [2] : tensor<?xi32> to tensor<4xi32>
  return %0 : tensor<4xi32>
}

// undefined: sizes that must agree are 2 and 3
func.func @insertion_of_another_size() -> tensor<?xi32> {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %t = call @counting(%c3) : (index) -> tensor<?xi32>
  %0 = tensor.insert_slice %t into %t[0] [%c2] [1] : tensor<?xi32> into tensor<?xi32>
  return %0 : tensor<?xi32>
}

// gives: 2x3: 1 3 4 2 5 6
func.func @concat() -> tensor<2x3xi32> {
  %a = arith.constant dense<[[1], [2]]> : tensor<2x1xi32>
  %b = arith.constant dense<[[3, 4], [5, 6]]> : tensor<2x2xi32>
  %0 = tensor.concat dim(1) %a, %b : (tensor<2x1xi32>, tensor<2x2xi32>) -> tensor<2x3xi32>
  return %0 : tensor<2x3xi32>
}

// gives: 2x1x2x2: 1 4 2 5 3 6 0 0 | 2x3: 1 2 3 4 5 6
func.func @pack_and_unpack() -> (tensor<2x1x2x2xi32>, tensor<2x3xi32>) {
  %zero = arith.constant 0 : i32
  %m = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %e = tensor.empty() : tensor<2x1x2x2xi32>
  %f = tensor.empty() : tensor<2x3xi32>
  %0 = linalg.pack %m padding_value(%zero : i32) outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [2, 2] into %e : tensor<2x3xi32> -> tensor<2x1x2x2xi32>
  %1 = linalg.unpack %0 outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [2, 2] into %f : tensor<2x1x2x2xi32> -> tensor<2x3xi32>
  return %0, %1 : tensor<2x1x2x2xi32>, tensor<2x3xi32>
}

// A permutation that is not its own inverse.
// gives: 3x1x2: 1 4 2 5 3 6
func.func @pack_as_a_transpose() -> tensor<3x1x2xi32> {
  %m = arith.constant dense<[[[1, 2, 3], [4, 5, 6]]]> : tensor<1x2x3xi32>
  %e = tensor.empty() : tensor<3x1x2xi32>
  %0 = linalg.pack %m outer_dims_perm = [2, 0, 1] inner_dims_pos = [] inner_tiles = [] into %e : tensor<1x2x3xi32> -> tensor<3x1x2xi32>
  return %0 : tensor<3x1x2xi32>
}

func.func private @pack_counting(%n: index, %tile: index, %count: index) -> tensor<?x?xi32> {
  %t = call @counting(%n) : (index) -> tensor<?xi32>
  %e = tensor.empty(%count, %tile) : tensor<?x?xi32>
  %0 = linalg.pack %t inner_dims_pos = [0] inner_tiles = [%tile] into %e : tensor<?xi32> -> tensor<?x?xi32>
  return %0 : tensor<?x?xi32>
}

// gives: 2x3: 0 1 2 3 4 5
func.func @run_time_tile() -> tensor<?x?xi32> {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c6 = arith.constant 6 : index
  %0 = call @pack_counting(%c6, %c3, %c2) : (index, index, index) -> tensor<?x?xi32>
  return %0 : tensor<?x?xi32>
}

// undefined: tiles of 3 do not divide 5
func.func @partial_tile_without_padding() -> tensor<?x?xi32> {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c5 = arith.constant 5 : index
  %0 = call @pack_counting(%c5, %c3, %c2) : (index, index, index) -> tensor<?x?xi32>
  return %0 : tensor<?x?xi32>
}

// undefined: a size of 3 takes 1 tiles of 3, not 2
func.func @extra_tile() -> tensor<?x?xi32> {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %0 = call @pack_counting(%c3, %c3, %c2) : (index, index, index) -> tensor<?x?xi32>
  return %0 : tensor<?x?xi32>
}

// undefined: the tile size 0 is not positive
func.func @empty_tile() -> tensor<?x?xi32> {
  %c0 = arith.constant 0 : index
  %0 = call @pack_counting(%c0, %c0, %c0) : (index, index, index) -> tensor<?x?xi32>
  return %0 : tensor<?x?xi32>
}

// MLIR's verifier lets this pass.
// undefined: a size is 3 where the result's type says 2
func.func @output_shape_against_the_type() -> tensor<2x3xi32> {
  %e = tensor.empty() : tensor<6xi32>
  %0 = tensor.expand_shape %e [[0, 1]] output_shape [3, 2] : tensor<6xi32> into tensor<2x3xi32>
  return %0 : tensor<2x3xi32>
}
