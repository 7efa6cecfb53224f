// Each loop appends its induction values to a number, as decimal digits.
func.func private @append(%number: index, %digit: index) -> index {
  %0 = affine.apply affine_map<(n, d) -> (n * 10 + d)>(%number, %digit)
  return %0 : index
}

func.func private @digits(%lower: index, %upper: index, %step: index) -> index {
  %c0 = arith.constant 0 : index
  %0 = scf.for %i = %lower to %upper step %step iter_args(%n = %c0) -> index {
    %1 = func.call @append(%n, %i) : (index, index) -> index
    scf.yield %1 : index
  }
  return %0 : index
}

// gives: 147 | 14 | 0
func.func @for() -> (index, index, index) {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c7 = arith.constant 7 : index
  %c8 = arith.constant 8 : index
  %0 = call @digits(%c1, %c8, %c3) : (index, index, index) -> index
  %1 = call @digits(%c1, %c7, %c3) : (index, index, index) -> index
  %2 = call @digits(%c8, %c1, %c3) : (index, index, index) -> index
  return %0, %1, %2 : index, index, index
}

// undefined: step is 0
func.func @never_ends() -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %0 = call @digits(%c0, %c1, %c0) : (index, index, index) -> index
  return %0 : index
}

// gives: 0 | 3
func.func @signed_and_unsigned() -> (i8, i8) {
  %c0 = arith.constant 0 : i8
  %c1 = arith.constant 1 : i8
  %lower = arith.constant 126 : i8
  %upper = arith.constant 129 : i8
  %0 = scf.for %i = %lower to %upper step %c1 iter_args(%n = %c0) -> (i8) : i8 {
    %next = arith.addi %n, %c1 : i8
    scf.yield %next : i8
  }
  %1 = scf.for unsigned %i = %lower to %upper step %c1 iter_args(%n = %c0) -> (i8) : i8 {
    %next = arith.addi %n, %c1 : i8
    scf.yield %next : i8
  }
  return %0, %1 : i8, i8
}

// gives: 1234 | 35
func.func @affine_for() -> (index, index) {
  %c0 = arith.constant 0 : index
  %c5 = arith.constant 5 : index
  %0 = affine.for %i = 1 to %c5 iter_args(%n = %c0) -> (index) {
    %next = func.call @append(%n, %i) : (index, index) -> index
    affine.yield %next : index
  }
  %1 = affine.for %i = max affine_map<()[s] -> (1, s - 2)>()[%c5]
      to min affine_map<(d) -> (d + 2, 9)>(%c5) step 2 iter_args(%n = %c0) -> (index) {
    %next = func.call @append(%n, %i) : (index, index) -> index
    affine.yield %next : index
  }
  return %0, %1 : index, index
}

// gives: 3: 1 2 3 | 4
func.func @only_the_taken_arm_runs() -> (tensor<?xi32>, i32) {
  %no = arith.constant false
  %c0 = arith.constant 0 : i32
  %c4 = arith.constant 4 : i32
  %0:2 = scf.if %no -> (tensor<?xi32>, i32) {
    %t = arith.constant dense<9> : tensor<1xi32>
    %u = tensor.cast %t : tensor<1xi32> to tensor<?xi32>
    %q = arith.divsi %c4, %c0 : i32
    scf.yield %u, %q : tensor<?xi32>, i32
  } else {
    %t = arith.constant dense<[1, 2, 3]> : tensor<3xi32>
    %u = tensor.cast %t : tensor<3xi32> to tensor<?xi32>
    %q = scf.execute_region -> i32 {
      scf.yield %c4 : i32
    }
    scf.yield %u, %q : tensor<?xi32>, i32
  }
  return %0#0, %0#1 : tensor<?xi32>, i32
}

// undefined: zero
func.func @an_arm_without_results_runs() -> i32 {
  %yes = arith.constant true
  %c0 = arith.constant 0 : i32
  scf.if %yes {
    %q = arith.divsi %c0, %c0 : i32
  }
  return %c0 : i32
}

// Iteration i doubles `size` elements from `i * read_pitch`, and writes them from `i * pitch`.
func.func private @double(%pitch: index, %size: index, %stride: index, %read_pitch: index)
    -> tensor<7xi32> {
  %t = arith.constant dense<[1, 2, 3, 4, 5, 6, 7]> : tensor<7xi32>
  %0 = scf.forall (%i) in (2) shared_outs(%o = %t) -> tensor<7xi32> {
    %to = arith.muli %i, %pitch : index
    %from = arith.muli %i, %read_pitch : index
    %a = tensor.extract_slice %o[%from] [%size] [%stride] : tensor<7xi32> to tensor<?xi32>
    %b = arith.addi %a, %a : tensor<?xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %b into %o[%to] [%size] [%stride]
          : tensor<?xi32> into tensor<7xi32>
    }
  }
  return %0 : tensor<7xi32>
}

// gives: 7: 2 4 3 8 10 6 7 | 7: 2 4 6 8 10 12 7 | 7: 2 10 3 4 5 6 7
func.func @tiles_and_combs() -> (tensor<7xi32>, tensor<7xi32>, tensor<7xi32>) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %0 = call @double(%c3, %c2, %c1, %c3) : (index, index, index, index) -> tensor<7xi32>
  %1 = call @double(%c1, %c3, %c2, %c1) : (index, index, index, index) -> tensor<7xi32>
  %2 = call @double(%c1, %c1, %c1, %c4) : (index, index, index, index) -> tensor<7xi32>
  return %0, %1, %2 : tensor<7xi32>, tensor<7xi32>, tensor<7xi32>
}

// undefined: two iterations write the same element
func.func @overlapping_tiles() -> tensor<7xi32> {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %0 = call @double(%c2, %c3, %c1, %c2) : (index, index, index, index) -> tensor<7xi32>
  return %0 : tensor<7xi32>
}

// undefined: two iterations write the same element
func.func @overlapping_combs() -> tensor<7xi32> {
  %c2 = arith.constant 2 : index
  %0 = call @double(%c2, %c2, %c2, %c2) : (index, index, index, index) -> tensor<7xi32>
  return %0 : tensor<7xi32>
}

// undefined: one iteration reads an element that another writes
func.func @reads_its_neighbour() -> tensor<7xi32> {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %0 = call @double(%c2, %c2, %c1, %c1) : (index, index, index, index) -> tensor<7xi32>
  return %0 : tensor<7xi32>
}

// undefined: two iterations write the same element
func.func @one_loop_does_not_move_the_slice() -> tensor<2xindex> {
  %t = tensor.empty() : tensor<2xindex>
  %0 = scf.forall (%i, %k) in (2, 2) shared_outs(%o = %t) -> (tensor<2xindex>) {
    %a = tensor.from_elements %k : tensor<1xindex>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %a into %o[%i] [1] [1] : tensor<1xindex> into tensor<2xindex>
    }
  }
  return %0 : tensor<2xindex>
}

func.func private @write_twice(%distance: index) -> tensor<5xindex> {
  %t = tensor.empty() : tensor<5xindex>
  %0 = scf.forall (%i) = (1) to (4) step (2) shared_outs(%o = %t) -> (tensor<5xindex>) {
    %a = tensor.from_elements %i : tensor<1xindex>
    %j = arith.addi %i, %distance : index
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %a into %o[%i] [1] [1] : tensor<1xindex> into tensor<5xindex>
      tensor.parallel_insert_slice %a into %o[%j] [1] [1] : tensor<1xindex> into tensor<5xindex>
    }
  } {mapping = [#gpu.thread<x>]}
  return %0 : tensor<5xindex>
}

// gives: 5: ? 1 1 3 3
func.func @two_insertions() -> tensor<5xindex> {
  %c1 = arith.constant 1 : index
  %0 = call @write_twice(%c1) : (index) -> tensor<5xindex>
  return %0 : tensor<5xindex>
}

// undefined: two insertions write the same element
func.func @two_insertions_that_meet() -> tensor<5xindex> {
  %c0 = arith.constant 0 : index
  %0 = call @write_twice(%c0) : (index) -> tensor<5xindex>
  return %0 : tensor<5xindex>
}

// gives: 2: 6 8
func.func @threads_of_mlir16() -> tensor<2xi32> {
  %c2 = arith.constant 2 : index
  %t = arith.constant dense<[3, 4]> : tensor<2xi32>
  %0 = "scf.foreach_thread"(%c2, %t) ({
  ^bb0(%i: index, %o: tensor<2xi32>):
    %x = tensor.extract %o[%i] : tensor<2xi32>
    %y = arith.addi %x, %x : i32
    %a = tensor.from_elements %y : tensor<i32>
    scf.foreach_thread.perform_concurrently {
      tensor.parallel_insert_slice %a into %o[%i] [1] [1] : tensor<i32> into tensor<2xi32>
    }
  }) {operand_segment_sizes = array<i32: 1, 1>} : (index, tensor<2xi32>) -> tensor<2xi32>
  return %0 : tensor<2xi32>
}

// gives: 3 | 3 | 2 | -1 | 4 | 47 | 10 | ?
func.func @linearize() -> (index, index, index, index, index, index, index, index) {
  %c3 = arith.constant 3 : index
  %x = arith.constant 47 : index
  %y = arith.constant -1 : index
  %0:3 = affine.delinearize_index %x into (9, 4, %c3) : index, index, index
  %1:2 = affine.delinearize_index %y into (5) : index, index
  %2 = affine.linearize_index disjoint [%0#0, %0#1, %0#2] by (4, %c3) : index
  %3 = "affine.linearize_index"(%c3, %1#1) <{disjoint = false, static_basis = array<i64: 9, 2>}>
      : (index, index) -> index
  %4 = affine.linearize_index disjoint [%c3, %1#1] by (9, 2) : index
  return %0#0, %0#1, %0#2, %1#0, %1#1, %2, %3, %4
      : index, index, index, index, index, index, index, index
}

// undefined: a basis element is 0
func.func @empty_basis() -> index {
  %c0 = arith.constant 0 : index
  %0:2 = "affine.delinearize_index"(%c0, %c0, %c0) : (index, index, index) -> (index, index)
  return %0#0 : index
}

// undefined: index 8 is past the 8 that its basis covers
func.func @past_the_outer_bound() -> index {
  %c8 = arith.constant 8 : index
  %0:2 = affine.delinearize_index %c8 into (2, 4) : index, index
  return %0#0 : index
}

// gives: 5 | ? | 9 | -3
func.func @disjoint_outer_bound() -> (index, index, index, index) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %minus = arith.constant -1 : index
  %0 = affine.linearize_index disjoint [%c1, %c1] by (2, 4) : index
  %1 = affine.linearize_index disjoint [%c2, %c1] by (2, 4) : index
  %2 = affine.linearize_index [%c2, %c1] by (2, 4) : index
  %3 = affine.linearize_index disjoint [%minus, %c1] by (2, 4) : index
  return %0, %1, %2, %3 : index, index, index, index
}

func.func private @increment_from(%distance: index) -> tensor<3xi32> {
  %t = arith.constant dense<[10, 20, 30]> : tensor<3xi32>
  %one = arith.constant 1 : i32
  %0 = scf.forall (%i) = (1) to (3) step (1) shared_outs(%out = %t) -> (tensor<3xi32>) {
    %from = arith.subi %i, %distance : index
    %old = tensor.extract %out[%from] : tensor<3xi32>
    %new = arith.addi %old, %one : i32
    %part = tensor.from_elements %new : tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %out[%i] [1] [1] : tensor<1xi32> into tensor<3xi32>
    }
  }
  return %0 : tensor<3xi32>
}

// gives: 3: 10 21 31
func.func @extracts_its_own_element() -> tensor<3xi32> {
  %c0 = arith.constant 0 : index
  %0 = call @increment_from(%c0) : (index) -> tensor<3xi32>
  return %0 : tensor<3xi32>
}

// undefined: one iteration reads an element that another writes
func.func @extracts_its_neighbour() -> tensor<3xi32> {
  %c1 = arith.constant 1 : index
  %0 = call @increment_from(%c1) : (index) -> tensor<3xi32>
  return %0 : tensor<3xi32>
}
