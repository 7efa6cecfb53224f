!grid = tensor<2x3xi32>
#all = affine_map<(i, j) -> (i, j)>

// The loop labelled parallel is the one reduced.
// gives: 3: 17 17 17
func.func @maps_over_labels() -> tensor<3xi32> {
  %m = arith.constant dense<[[1, 3, 2], [6, 4, 5]]> : !grid
  %init = arith.constant dense<10> : tensor<3xi32>
  %0 = linalg.generic {indexing_maps = [#all, affine_map<(i, j) -> (j)>], iterator_types = ["parallel", "reduction"]}
      ins(%m : !grid) outs(%init : tensor<3xi32>) {
  ^bb0(%x: i32, %acc: i32):
    %r = arith.addi %acc, %x : i32
    linalg.yield %r : i32
  } -> tensor<3xi32>
  return %0 : tensor<3xi32>
}

// gives: 2: 22 40
func.func @chain_of_additions() -> tensor<2xi32> {
  %m = arith.constant dense<[[1, 3, 2], [6, 4, 5]]> : !grid
  %init = arith.constant dense<10> : tensor<2xi32>
  %0 = linalg.generic {indexing_maps = [#all, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]}
      ins(%m : !grid) outs(%init : tensor<2xi32>) {
  ^bb0(%x: i32, %acc: i32):
    %s = arith.addi %x, %acc : i32
    %r = arith.addi %s, %x : i32
    linalg.yield %r : i32
  } -> tensor<2xi32>
  return %0 : tensor<2xi32>
}

// gives: 2: 4 6
func.func @select_as_maximum() -> tensor<2xi32> {
  %m = arith.constant dense<[[1, 3, 2], [6, 4, 5]]> : !grid
  %init = arith.constant dense<4> : tensor<2xi32>
  %0 = linalg.generic {indexing_maps = [#all, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]}
      ins(%m : !grid) outs(%init : tensor<2xi32>) {
  ^bb0(%x: i32, %acc: i32):
    %c = arith.cmpi sgt, %x, %acc : i32
    %r = arith.select %c, %x, %acc : i32
    linalg.yield %r : i32
  } -> tensor<2xi32>
  return %0 : tensor<2xi32>
}

// gives: 2: 1 4
func.func @select_as_unsigned_minimum() -> tensor<2xi32> {
  %m = arith.constant dense<[[1, 3, 2], [6, 4, 5]]> : !grid
  %init = arith.constant dense<-1> : tensor<2xi32>
  %0 = linalg.generic {indexing_maps = [#all, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]}
      ins(%m : !grid) outs(%init : tensor<2xi32>) {
  ^bb0(%x: i32, %acc: i32):
    %c = arith.cmpi ule, %acc, %x : i32
    %r = arith.select %c, %acc, %x : i32
    linalg.yield %r : i32
  } -> tensor<2xi32>
  return %0 : tensor<2xi32>
}

// gives: 2: -10 -3
func.func @subtracting_the_accumulator() -> tensor<2xi32> {
  %m = arith.constant dense<[[1, 3, 2], [6, 4, 5]]> : !grid
  %init = arith.constant dense<10> : tensor<2xi32>
  %0 = linalg.generic {indexing_maps = [#all, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]}
      ins(%m : !grid) outs(%init : tensor<2xi32>) {
  ^bb0(%x: i32, %acc: i32):
    %r = arith.subi %x, %acc : i32
    linalg.yield %r : i32
  } -> tensor<2xi32>
  return %0 : tensor<2xi32>
}

// gives: 2: 92 117
func.func @order_dependent() -> tensor<2xi32> {
  %m = arith.constant dense<[[1, 3, 2], [6, 4, 5]]> : !grid
  %init = arith.constant dense<10> : tensor<2xi32>
  %0 = linalg.generic {indexing_maps = [#all, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]}
      ins(%m : !grid) outs(%init : tensor<2xi32>) {
  ^bb0(%x: i32, %acc: i32):
    %s = arith.addi %acc, %acc : i32
    %r = arith.addi %s, %x : i32
    linalg.yield %r : i32
  } -> tensor<2xi32>
  return %0 : tensor<2xi32>
}

// gives: 1: 133
func.func @order_dependent_over_two_loops() -> tensor<1xi32> {
  %m = arith.constant dense<[[1, 3, 2], [6, 4, 5]]> : !grid
  %init = arith.constant dense<0> : tensor<1xi32>
  %0 = linalg.generic {indexing_maps = [#all, affine_map<(i, j) -> (0)>], iterator_types = ["parallel", "reduction"]}
      ins(%m : !grid) outs(%init : tensor<1xi32>) {
  ^bb0(%x: i32, %acc: i32):
    %s = arith.addi %acc, %acc : i32
    %r = arith.addi %s, %x : i32
    linalg.yield %r : i32
  } -> tensor<1xi32>
  return %0 : tensor<1xi32>
}

// gives: 2: 2 5
func.func @last_writer() -> tensor<2xi32> {
  %m = arith.constant dense<[[1, 3, 2], [6, 4, 5]]> : !grid
  %init = arith.constant dense<10> : tensor<2xi32>
  %0 = linalg.generic {indexing_maps = [#all, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]}
      ins(%m : !grid) outs(%init : tensor<2xi32>) {
  ^bb0(%x: i32, %acc: i32):
    linalg.yield %x : i32
  } -> tensor<2xi32>
  return %0 : tensor<2xi32>
}

// gives: 2: 10 10
func.func @keeps_the_init() -> tensor<2xi32> {
  %m = arith.constant dense<[[1, 3, 2], [6, 4, 5]]> : !grid
  %init = arith.constant dense<10> : tensor<2xi32>
  %0 = linalg.generic {indexing_maps = [#all, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]}
      ins(%m : !grid) outs(%init : tensor<2xi32>) {
  ^bb0(%x: i32, %acc: i32):
    linalg.yield %acc : i32
  } -> tensor<2xi32>
  return %0 : tensor<2xi32>
}

// gives: 9: 10 1 3 2 10 6 4 5 10
func.func @mixed_radix_with_gaps() -> tensor<9xi32> {
  %m = arith.constant dense<[[1, 3, 2], [6, 4, 5]]> : !grid
  %init = arith.constant dense<10> : tensor<9xi32>
  %0 = linalg.generic {indexing_maps = [#all, affine_map<(i, j) -> (i * 4 + j + 1)>], iterator_types = ["parallel", "reduction"]}
      ins(%m : !grid) outs(%init : tensor<9xi32>) {
  ^bb0(%x: i32, %acc: i32):
    linalg.yield %x : i32
  } -> tensor<9xi32>
  return %0 : tensor<9xi32>
}

// gives: 2x3: 2 3 1 5 4 6
func.func @reversed() -> tensor<2x3xi32> {
  %m = arith.constant dense<[[1, 3, 2], [6, 4, 5]]> : !grid
  %init = arith.constant dense<10> : tensor<2x3xi32>
  %0 = linalg.generic {indexing_maps = [#all, affine_map<(i, j) -> (i, 2 - j)>], iterator_types = ["parallel", "reduction"]}
      ins(%m : !grid) outs(%init : tensor<2x3xi32>) {
  ^bb0(%x: i32, %acc: i32):
    linalg.yield %x : i32
  } -> tensor<2x3xi32>
  return %0 : tensor<2x3xi32>
}

// gives: 2x2: 16 10 10 25
func.func @diagonal() -> tensor<2x2xi32> {
  %m = arith.constant dense<[[1, 3, 2], [6, 4, 5]]> : !grid
  %init = arith.constant dense<10> : tensor<2x2xi32>
  %0 = linalg.generic {indexing_maps = [#all, affine_map<(i, j) -> (i, i)>], iterator_types = ["parallel", "reduction"]}
      ins(%m : !grid) outs(%init : tensor<2x2xi32>) {
  ^bb0(%x: i32, %acc: i32):
    %r = arith.addi %acc, %x : i32
    linalg.yield %r : i32
  } -> tensor<2x2xi32>
  return %0 : tensor<2x2xi32>
}

// gives: 4: 11 19 16 15
func.func @overlapping_sums() -> tensor<4xi32> {
  %m = arith.constant dense<[[1, 3, 2], [6, 4, 5]]> : !grid
  %init = arith.constant dense<10> : tensor<4xi32>
  %0 = linalg.generic {indexing_maps = [#all, affine_map<(i, j) -> (i + j)>], iterator_types = ["parallel", "reduction"]}
      ins(%m : !grid) outs(%init : tensor<4xi32>) {
  ^bb0(%x: i32, %acc: i32):
    %r = arith.addi %acc, %x : i32
    linalg.yield %r : i32
  } -> tensor<4xi32>
  return %0 : tensor<4xi32>
}

// gives: 4: 1 6 4 5
func.func @overlapping_writes() -> tensor<4xi32> {
  %m = arith.constant dense<[[1, 3, 2], [6, 4, 5]]> : !grid
  %init = arith.constant dense<10> : tensor<4xi32>
  %0 = linalg.generic {indexing_maps = [#all, affine_map<(i, j) -> (i + j)>], iterator_types = ["parallel", "reduction"]}
      ins(%m : !grid) outs(%init : tensor<4xi32>) {
  ^bb0(%x: i32, %acc: i32):
    linalg.yield %x : i32
  } -> tensor<4xi32>
  return %0 : tensor<4xi32>
}

// gives: 2x2: 14 12 20 15
func.func @divided_index() -> tensor<2x2xi32> {
  %m = arith.constant dense<[[1, 3, 2], [6, 4, 5]]> : !grid
  %init = arith.constant dense<10> : tensor<2x2xi32>
  %0 = linalg.generic {indexing_maps = [#all, affine_map<(i, j) -> (i, j floordiv 2)>], iterator_types = ["parallel", "reduction"]}
      ins(%m : !grid) outs(%init : tensor<2x2xi32>) {
  ^bb0(%x: i32, %acc: i32):
    %r = arith.addi %acc, %x : i32
    linalg.yield %r : i32
  } -> tensor<2x2xi32>
  return %0 : tensor<2x2xi32>
}

// gives: 2x2: 2 3 5 4
func.func @wrapped_index() -> tensor<2x2xi32> {
  %m = arith.constant dense<[[1, 3, 2], [6, 4, 5]]> : !grid
  %init = arith.constant dense<10> : tensor<2x2xi32>
  %0 = linalg.generic {indexing_maps = [#all, affine_map<(i, j) -> (i, j mod 2)>], iterator_types = ["parallel", "reduction"]}
      ins(%m : !grid) outs(%init : tensor<2x2xi32>) {
  ^bb0(%x: i32, %acc: i32):
    linalg.yield %x : i32
  } -> tensor<2x2xi32>
  return %0 : tensor<2x2xi32>
}

// The accumulator is zero only after the first step.
// undefined: divided by zero
func.func @division_by_a_partial_result() -> tensor<2xi32> {
  %m = arith.constant dense<[[1, 3, 2], [6, 4, 5]]> : !grid
  %init = arith.constant dense<1> : tensor<2xi32>
  %0 = linalg.generic {indexing_maps = [#all, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]}
      ins(%m : !grid) outs(%init : tensor<2xi32>) {
  ^bb0(%x: i32, %acc: i32):
    %q = arith.divsi %x, %acc : i32
    %r = arith.subi %acc, %x : i32
    linalg.yield %r : i32
  } -> tensor<2xi32>
  return %0 : tensor<2xi32>
}

// gives: 2: 2147483647 ?
func.func @overflow_of_a_partial_result() -> tensor<2xi32> {
  %m = arith.constant dense<[[1, 3, 2], [6, 4, 5]]> : !grid
  %init = arith.constant dense<2147483641> : tensor<2xi32>
  %0 = linalg.generic {indexing_maps = [#all, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]}
      ins(%m : !grid) outs(%init : tensor<2xi32>) {
  ^bb0(%x: i32, %acc: i32):
    %r = arith.addi %acc, %x overflow<nsw> : i32
    linalg.yield %r : i32
  } -> tensor<2xi32>
  return %0 : tensor<2xi32>
}

// gives: 2: 3 6 | 2: 1 0
func.func @argmax() -> (tensor<2xi32>, tensor<2xindex>) {
  %m = arith.constant dense<[[1, 3, 3], [6, 4, 5]]> : !grid
  %low = arith.constant dense<0> : tensor<2xi32>
  %none = arith.constant dense<-1> : tensor<2xindex>
  %0:2 = linalg.generic {indexing_maps = [#all, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]}
      ins(%m : !grid) outs(%low, %none : tensor<2xi32>, tensor<2xindex>) attrs = {note = "argmax"} {
  ^bb0(%x: i32, %best: i32, %at: index):
    %j = linalg.index 1 : index
    %c = arith.cmpi sgt, %x, %best : i32
    %v = arith.select %c, %x, %best : i32
    %p = arith.select %c, %j, %at : index
    linalg.yield %v, %p : i32, index
  } -> (tensor<2xi32>, tensor<2xindex>)
  return %0#0, %0#1 : tensor<2xi32>, tensor<2xindex>
}

// One result sees the other's partial sums.
// gives: 2x3: 1 4 6 6 10 15 | 2: 6 15
func.func @running_sum() -> (!grid, tensor<2xi32>) {
  %m = arith.constant dense<[[1, 3, 2], [6, 4, 5]]> : !grid
  %e = tensor.empty() : !grid
  %zero = arith.constant dense<0> : tensor<2xi32>
  %0:2 = linalg.generic {indexing_maps = [#all, #all, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]}
      ins(%m : !grid) outs(%e, %zero : !grid, tensor<2xi32>) {
  ^bb0(%x: i32, %unused: i32, %acc: i32):
    %r = arith.addi %acc, %x : i32
    linalg.yield %r, %r : i32, i32
  } -> (!grid, tensor<2xi32>)
  return %0#0, %0#1 : !grid, tensor<2xi32>
}

#dot = {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> ()>], iterator_types = ["reduction"]}
// gives: 14
func.func @fused_multiply_add() -> tensor<f32> {
  %v = arith.constant dense<[2.0, 3.0]> : tensor<2xf32>
  %one = arith.constant dense<1.0> : tensor<f32>
  %0 = linalg.generic #dot ins(%v : tensor<2xf32>) outs(%one : tensor<f32>) {
  ^bb0(%x: f32, %acc: f32):
    %r = math.fma %x, %x, %acc : f32
    linalg.yield %r : f32
  } -> tensor<f32>
  return %0 : tensor<f32>
}

func.func private @shifted_copy(%n: index) -> tensor<?xi32> {
  %v = arith.constant dense<[1, 2, 3]> : tensor<3xi32>
  %e = tensor.empty(%n) : tensor<?xi32>
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i + 4)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%v : tensor<3xi32>) outs(%e : tensor<?xi32>) {
  ^bb0(%x: i32, %unused: i32):
    linalg.yield %x : i32
  } -> tensor<?xi32>
  return %0 : tensor<?xi32>
}

// gives: 0:
func.func @empty_space_reads_nothing() -> tensor<?xi32> {
  %n = arith.constant 0 : index
  %0 = call @shifted_copy(%n) : (index) -> tensor<?xi32>
  return %0 : tensor<?xi32>
}

// undefined: from index 4 to 5 of a dimension of size 3
func.func @map_past_the_end() -> tensor<?xi32> {
  %n = arith.constant 2 : index
  %0 = call @shifted_copy(%n) : (index) -> tensor<?xi32>
  return %0 : tensor<?xi32>
}

// The first and the last index are in bounds.
// undefined: reaches index 2 of a dimension of size 2
func.func @map_past_the_end_in_the_middle() -> tensor<4xi32> {
  %v = arith.constant dense<[1, 2]> : tensor<2xi32>
  %e = tensor.empty() : tensor<4xi32>
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i mod 3)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%v : tensor<2xi32>) outs(%e : tensor<4xi32>) {
  ^bb0(%x: i32, %unused: i32):
    linalg.yield %x : i32
  } -> tensor<4xi32>
  return %0 : tensor<4xi32>
}
