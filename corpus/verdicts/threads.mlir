// Code for single GPU threads: distribution, races, barriers, lanes and layouts.

#eight = #iree_codegen.translation_info<pipeline = #iree_codegen.no_pipeline workgroup_size = [4, 2, 1] subgroup_size = 4>
#row = #iree_codegen.translation_info<pipeline = #iree_codegen.no_pipeline workgroup_size = [8, 1, 1] subgroup_size = 4>
#half = #iree_codegen.translation_info<pipeline = #iree_codegen.no_pipeline workgroup_size = [4, 1, 1] subgroup_size = 4>
!shared = memref<8xi32, #gpu.address_space<workgroup>>

func.func @spread(%a: memref<16xi32>, %b: memref<16xi32>) attributes {translation_info = #eight} {
  scf.forall (%i) in (14) {
    %v = memref.load %a[%i] : memref<16xi32>
    memref.store %v, %b[%i] : memref<16xi32>
  } {mapping = [#gpu.thread<linear_dim_0>]}
  return
}

func.func @spread.proved(%a: memref<16xi32>, %b: memref<16xi32>) attributes {translation_info = #eight} {
  %c8 = arith.constant 8 : index
  %c14 = arith.constant 14 : index
  %x = gpu.thread_id x upper_bound 4
  %y = gpu.thread_id y
  %t = affine.linearize_index disjoint [%y, %x] by (2, 4) : index
  scf.for %i = %t to %c14 step %c8 {
    %v = memref.load %a[%i] : memref<16xi32>
    memref.store %v, %b[%i] : memref<16xi32>
  }
  return
}

func.func @spread.refuted_stride(%a: memref<16xi32>, %b: memref<16xi32>) attributes {translation_info = #eight} {
  %c9 = arith.constant 9 : index
  %c14 = arith.constant 14 : index
  %x = gpu.thread_id x upper_bound 4
  %y = gpu.thread_id y
  %t = affine.linearize_index disjoint [%y, %x] by (2, 4) : index
  scf.for %i = %t to %c14 step %c9 {
    %v = memref.load %a[%i] : memref<16xi32>
    memref.store %v, %b[%i] : memref<16xi32>
  }
  return
}

func.func @spread.refuted_too_few_threads(%a: memref<16xi32>, %b: memref<16xi32>) attributes {translation_info = #half} {
  %c8 = arith.constant 8 : index
  %c14 = arith.constant 14 : index
  %x = gpu.thread_id x upper_bound 4
  %y = gpu.thread_id y
  %t = affine.linearize_index disjoint [%y, %x] by (2, 4) : index
  scf.for %i = %t to %c14 step %c8 {
    %v = memref.load %a[%i] : memref<16xi32>
    memref.store %v, %b[%i] : memref<16xi32>
  }
  return
}

func.func @spread.refuted_bound(%a: memref<16xi32>, %b: memref<16xi32>) attributes {translation_info = #eight} {
  %c8 = arith.constant 8 : index
  %c14 = arith.constant 14 : index
  %x = gpu.thread_id x upper_bound 3
  %y = gpu.thread_id y
  %t = affine.linearize_index disjoint [%y, %x] by (2, 4) : index
  scf.for %i = %t to %c14 step %c8 {
    %v = memref.load %a[%i] : memref<16xi32>
    memref.store %v, %b[%i] : memref<16xi32>
  }
  return
}

func.func @spread.refuted_writes_back_a_neighbour(%a: memref<16xi32>, %b: memref<16xi32>) attributes {translation_info = #eight} {
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %c14 = arith.constant 14 : index
  %x = gpu.thread_id x upper_bound 4
  %y = gpu.thread_id y
  %t = affine.linearize_index disjoint [%y, %x] by (2, 4) : index
  scf.for %i = %t to %c14 step %c8 {
    %v = memref.load %a[%i] : memref<16xi32>
    memref.store %v, %b[%i] : memref<16xi32>
  }
  %next = arith.addi %t, %c1 : index
  %old = memref.load %b[%next] : memref<16xi32>
  memref.store %old, %b[%next] : memref<16xi32>
  return
}

func.func @spread.proved_alike_in_both_subgroups(%a: memref<16xi32>, %b: memref<16xi32>) attributes {translation_info = #eight} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c12 = arith.constant 12 : index
  %lane = gpu.lane_id
  scf.for %i = %c0 to %c3 step %c1 {
    %at = affine.linearize_index [%i, %lane] by (3, 4) : index
    %v = memref.load %a[%at] : memref<16xi32>
    memref.store %v, %b[%at] : memref<16xi32>
  }
  %rest = vector.load %a[%c12] : memref<16xi32>, vector<2xi32>
  vector.store %rest, %b[%c12] : memref<16xi32>, vector<2xi32>
  return
}

func.func @last(%a: memref<8xi32>) attributes {translation_info = #row} {
  %c0 = arith.constant 0 : index
  %k7 = arith.constant 7 : i32
  memref.store %k7, %a[%c0] : memref<8xi32>
  return
}

func.func @last.proved(%a: memref<8xi32>) attributes {translation_info = #row} {
  %c0 = arith.constant 0 : index
  %c7 = arith.constant 7 : index
  %t = gpu.thread_id x
  %v = arith.index_cast %t : index to i32
  %is_last = arith.cmpi eq, %t, %c7 : index
  scf.if %is_last {
    memref.store %v, %a[%c0] : memref<8xi32>
  }
  return
}

func.func @last.refuted_without_its_guard(%a: memref<8xi32>) attributes {translation_info = #row} {
  %c0 = arith.constant 0 : index
  %t = gpu.thread_id x
  %v = arith.index_cast %t : index to i32
  memref.store %v, %a[%c0] : memref<8xi32>
  return
}

func.func @last.unsupported_barrier_for_one_thread(%a: memref<8xi32>) attributes {translation_info = #row} {
  %c0 = arith.constant 0 : index
  %c7 = arith.constant 7 : index
  %t = gpu.thread_id x
  %v = arith.index_cast %t : index to i32
  %is_last = arith.cmpi eq, %t, %c7 : index
  scf.if %is_last {
    memref.store %v, %a[%c0] : memref<8xi32>
    gpu.barrier
  }
  return
}

func.func @last.unsupported_added_by_all(%a: memref<8xi32>) attributes {translation_info = #row} {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %k6 = arith.constant 6 : i32
  %t = gpu.thread_id x
  memref.store %k6, %a[%c0] : memref<8xi32>
  %v = memref.load %a[%c0] : memref<8xi32>
  %w = arith.addi %v, %k1 : i32
  memref.store %w, %a[%c0] : memref<8xi32>
  return
}

// Sums the mirrored rows of %a.
func.func @mirror(%a: memref<3x8xi32>, %b: memref<8xi32>) attributes {translation_info = #row} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c7 = arith.constant 7 : index
  %k0 = arith.constant 0 : i32
  scf.forall (%t) in (8) {
    %other = arith.subi %c7, %t : index
    %sum = scf.for %i = %c0 to %c3 step %c1 iter_args(%acc = %k0) -> i32 {
      %v = memref.load %a[%i, %other] : memref<3x8xi32>
      %next = arith.addi %acc, %v : i32
      scf.yield %next : i32
    }
    memref.store %sum, %b[%t] : memref<8xi32>
  } {mapping = [#gpu.thread<x>]}
  return
}

func.func @mirror.proved(%a: memref<3x8xi32>, %b: memref<8xi32>) attributes {translation_info = #row} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c7 = arith.constant 7 : index
  %k0 = arith.constant 0 : i32
  %t = gpu.thread_id x
  %other = arith.subi %c7, %t : index
  %s = memref.alloc() : !shared
  %sum = scf.for %i = %c0 to %c3 step %c1 iter_args(%acc = %k0) -> i32 {
    %v = memref.load %a[%i, %t] : memref<3x8xi32>
    memref.store %v, %s[%t] : !shared
    gpu.barrier
    %w = memref.load %s[%other] : !shared
    gpu.barrier memfence [#gpu.address_space<workgroup>]
    %next = arith.addi %acc, %w : i32
    scf.yield %next : i32
  }
  memref.store %sum, %b[%t] : memref<8xi32>
  return
}

func.func @mirror.refuted_reads_early(%a: memref<3x8xi32>, %b: memref<8xi32>) attributes {translation_info = #row} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c7 = arith.constant 7 : index
  %k0 = arith.constant 0 : i32
  %t = gpu.thread_id x
  %other = arith.subi %c7, %t : index
  %s = memref.alloc() : !shared
  %sum = scf.for %i = %c0 to %c3 step %c1 iter_args(%acc = %k0) -> i32 {
    %v = memref.load %a[%i, %t] : memref<3x8xi32>
    memref.store %v, %s[%t] : !shared
    %w = memref.load %s[%other] : !shared
    gpu.barrier memfence [#gpu.address_space<workgroup>]
    %next = arith.addi %acc, %w : i32
    scf.yield %next : i32
  }
  memref.store %sum, %b[%t] : memref<8xi32>
  return
}

func.func @mirror.refuted_next_trip_overwrites(%a: memref<3x8xi32>, %b: memref<8xi32>) attributes {translation_info = #row} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c7 = arith.constant 7 : index
  %k0 = arith.constant 0 : i32
  %t = gpu.thread_id x
  %other = arith.subi %c7, %t : index
  %s = memref.alloc() : !shared
  %sum = scf.for %i = %c0 to %c3 step %c1 iter_args(%acc = %k0) -> i32 {
    %v = memref.load %a[%i, %t] : memref<3x8xi32>
    memref.store %v, %s[%t] : !shared
    gpu.barrier
    %w = memref.load %s[%other] : !shared
    %next = arith.addi %acc, %w : i32
    scf.yield %next : i32
  }
  memref.store %sum, %b[%t] : memref<8xi32>
  return
}

func.func @mirror.unsupported_fences_other_memory(%a: memref<3x8xi32>, %b: memref<8xi32>) attributes {translation_info = #row} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c7 = arith.constant 7 : index
  %k0 = arith.constant 0 : i32
  %t = gpu.thread_id x
  %other = arith.subi %c7, %t : index
  %s = memref.alloc() : !shared
  %sum = scf.for %i = %c0 to %c3 step %c1 iter_args(%acc = %k0) -> i32 {
    %v = memref.load %a[%i, %t] : memref<3x8xi32>
    memref.store %v, %s[%t] : !shared
    gpu.barrier
    %w = memref.load %s[%other] : !shared
    gpu.barrier memfence [#gpu.address_space<global>]
    %next = arith.addi %acc, %w : i32
    scf.yield %next : i32
  }
  memref.store %sum, %b[%t] : memref<8xi32>
  return
}

func.func @mirror.refuted_memory_of_its_own(%a: memref<3x8xi32>, %b: memref<8xi32>) attributes {translation_info = #row} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c7 = arith.constant 7 : index
  %k0 = arith.constant 0 : i32
  %t = gpu.thread_id x
  %other = arith.subi %c7, %t : index
  %s = memref.alloc() : memref<8xi32>
  %sum = scf.for %i = %c0 to %c3 step %c1 iter_args(%acc = %k0) -> i32 {
    %v = memref.load %a[%i, %t] : memref<3x8xi32>
    memref.store %v, %s[%t] : memref<8xi32>
    gpu.barrier
    %w = memref.load %s[%other] : memref<8xi32>
    gpu.barrier memfence [#gpu.address_space<workgroup>]
    %next = arith.addi %acc, %w : i32
    scf.yield %next : i32
  }
  memref.store %sum, %b[%t] : memref<8xi32>
  return
}

// Not yet distributed: the barrier changes no value, but will be needed.
func.func @staged(%a: memref<8xi32>, %b: memref<8xi32>) attributes {translation_info = #row} {
  %s = memref.alloc() : !shared
  memref.copy %a, %s : memref<8xi32> to !shared
  gpu.barrier
  memref.copy %s, %b : !shared to memref<8xi32>
  return
}

func.func @staged.proved_with_one_more(%a: memref<8xi32>, %b: memref<8xi32>) attributes {translation_info = #row} {
  %s = memref.alloc() : !shared
  memref.copy %a, %s : memref<8xi32> to !shared
  gpu.barrier
  gpu.barrier
  memref.copy %s, %b : !shared to memref<8xi32>
  return
}

func.func @staged.unsupported_moved(%a: memref<8xi32>, %b: memref<8xi32>) attributes {translation_info = #row} {
  %s = memref.alloc() : !shared
  memref.copy %a, %s : memref<8xi32> to !shared
  memref.copy %s, %b : !shared to memref<8xi32>
  gpu.barrier
  return
}

func.func @part(%a: memref<8xi32>, %b: memref<8xi32>) attributes {translation_info = #row} {
  %t = gpu.thread_id x
  %v = memref.load %a[%t] : memref<8xi32>
  memref.store %v, %b[%t] : memref<8xi32>
  gpu.barrier
  return
}

func.func @part.unsupported_open_to_its_caller(%a: memref<8xi32>, %b: memref<8xi32>) attributes {translation_info = #row} {
  %t = gpu.thread_id x
  %v = memref.load %a[%t] : memref<8xi32>
  memref.store %v, %b[%t] : memref<8xi32>
  return
}

func.func @part.refuted_smaller_workgroup(%a: memref<8xi32>, %b: memref<8xi32>) attributes {translation_info = #half} {
  %t = gpu.thread_id x
  %v = memref.load %a[%t] : memref<8xi32>
  memref.store %v, %b[%t] : memref<8xi32>
  gpu.barrier
  return
}

func.func @place() -> index {
  %c64 = arith.constant 64 : index
  %t = gpu.thread_id x upper_bound 64
  %r = arith.remui %t, %c64 : index
  return %r : index
}

func.func @place.proved() -> index {
  %t = gpu.thread_id x
  return %t : index
}

func.func @place.unsupported_tighter_bound() -> index {
  %t = gpu.thread_id x upper_bound 32
  return %t : index
}

func.func @place.unsupported_other_dimension() -> index {
  %t = gpu.thread_id y
  return %t : index
}

func.func @place.unsupported_size_from_nowhere() -> index attributes {translation_info = #row} {
  %t = gpu.thread_id x
  return %t : index
}

func.func @total(%x: i32) -> i32 attributes {translation_info = #row} {
  %r = gpu.subgroup_reduce add %x : (i32) -> i32
  return %r : i32
}

func.func @total.proved(%x: i32) -> i32 attributes {translation_info = #row} {
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %k4 = arith.constant 4 : i32
  %p, %p_valid = gpu.shuffle xor %x, %k1, %k4 : i32
  %pair = arith.addi %x, %p : i32
  %q, %q_valid = gpu.shuffle xor %pair, %k2, %k4 : i32
  %r = arith.addi %pair, %q : i32
  return %r : i32
}

func.func @total.refuted_one_bit_twice(%x: i32) -> i32 attributes {translation_info = #row} {
  %k1 = arith.constant 1 : i32
  %k4 = arith.constant 4 : i32
  %p, %p_valid = gpu.shuffle xor %x, %k1, %k4 : i32
  %pair = arith.addi %x, %p : i32
  %q, %q_valid = gpu.shuffle xor %pair, %k1, %k4 : i32
  %r = arith.addi %pair, %q : i32
  return %r : i32
}

func.func @total.refuted_narrow(%x: i32) -> i32 attributes {translation_info = #row} {
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %k4 = arith.constant 4 : i32
  %p, %p_valid = gpu.shuffle xor %x, %k1, %k4 : i32
  %pair = arith.addi %x, %p : i32
  %q, %q_valid = gpu.shuffle xor %pair, %k2, %k2 : i32
  %r = arith.addi %pair, %q : i32
  return %r : i32
}

func.func @total.refuted_as_if_uniform(%x: i32) -> i32 attributes {translation_info = #row} {
  %k4 = arith.constant 4 : i32
  %r = arith.muli %x, %k4 : i32
  return %r : i32
}

func.func @prefix(%x: i32) -> i32 attributes {translation_info = #row} {
  %r, %all = iree_gpu.subgroup_scan inclusive (%x) cluster(size = 2, stride = 2) {
  ^bb0(%l: i32, %m: i32):
    %sum = arith.addi %l, %m : i32
    iree_gpu.yield %sum : i32
  } : i32
  return %r : i32
}

func.func @prefix.proved(%x: i32) -> i32 attributes {translation_info = #row} {
  %k2 = arith.constant 2 : i32
  %k4 = arith.constant 4 : i32
  %below, %valid = gpu.shuffle up %x, %k2, %k4 : i32
  %sum = arith.addi %below, %x : i32
  %r = arith.select %valid, %sum, %x : i32
  return %r : i32
}

func.func @prefix.refuted_down(%x: i32) -> i32 attributes {translation_info = #row} {
  %k2 = arith.constant 2 : i32
  %k4 = arith.constant 4 : i32
  %below, %valid = gpu.shuffle down %x, %k2, %k4 : i32
  %sum = arith.addi %below, %x : i32
  %r = arith.select %valid, %sum, %x : i32
  return %r : i32
}

func.func @first(%x: i32) -> i32 attributes {translation_info = #row} {
  %r = gpu.subgroup_broadcast %x, first_active_lane : i32
  return %r : i32
}

func.func @first.proved(%x: i32) -> i32 attributes {translation_info = #row} {
  %k0 = arith.constant 0 : i32
  %k4 = arith.constant 4 : i32
  %r, %valid = gpu.shuffle idx %x, %k0, %k4 : i32
  return %r : i32
}

func.func @first.refuted_lane(%x: i32) -> i32 attributes {translation_info = #row} {
  %k1 = arith.constant 1 : i32
  %k4 = arith.constant 4 : i32
  %r, %valid = gpu.shuffle idx %x, %k1, %k4 : i32
  return %r : i32
}

// Rows go to subgroups. Lanes 0 and 1 hold two columns each, and so do lanes 2 and 3.
#nested = #iree_vector_ext.nested_layout<subgroup_tile = [2, 1], batch_tile = [1, 1], outer_tile = [1, 1], thread_tile = [1, 2], element_tile = [1, 2], subgroup_strides = [1, 0], thread_strides = [0, 1]>

func.func @rows(%v: vector<2x4xi32>, %acc: vector<2xi32>) -> vector<2xi32> attributes {translation_info = #row} {
  %laid = iree_vector_ext.to_layout %v to layout(#nested) : vector<2x4xi32>
  %r = vector.multi_reduction <add>, %laid, %acc [1] : vector<2x4xi32> to vector<2xi32>
  return %r : vector<2xi32>
}

func.func @rows.proved(%v: vector<2x4xi32>, %acc: vector<2xi32>) -> vector<2xi32> attributes {translation_info = #row} {
  %k0 = arith.constant 0 : i32
  %own = iree_vector_ext.to_simt %v : vector<2x4xi32> -> vector<1x1x1x1x1x2xi32>
  %part = vector.multi_reduction <add>, %own, %k0 [0, 1, 2, 3, 4, 5] : vector<1x1x1x1x1x2xi32> to i32
  %row = gpu.subgroup_reduce add %part cluster(size = 2) : (i32) -> i32
  %wide = vector.broadcast %row : i32 to vector<1x1x1xi32>
  %start = iree_vector_ext.to_simt %acc : vector<2xi32> -> vector<1x1x1xi32>
  %sum = arith.addi %wide, %start : vector<1x1x1xi32>
  %r = iree_vector_ext.to_simd %sum : vector<1x1x1xi32> -> vector<2xi32>
  return %r : vector<2xi32>
}

func.func @rows.unsupported_sums_copies(%v: vector<2x4xi32>, %acc: vector<2xi32>) -> vector<2xi32> attributes {translation_info = #row} {
  %k0 = arith.constant 0 : i32
  %own = iree_vector_ext.to_simt %v : vector<2x4xi32> -> vector<1x1x1x1x1x2xi32>
  %part = vector.multi_reduction <add>, %own, %k0 [0, 1, 2, 3, 4, 5] : vector<1x1x1x1x1x2xi32> to i32
  %row = gpu.subgroup_reduce add %part cluster(size = 2, stride = 2) : (i32) -> i32
  %wide = vector.broadcast %row : i32 to vector<1x1x1xi32>
  %start = iree_vector_ext.to_simt %acc : vector<2xi32> -> vector<1x1x1xi32>
  %sum = arith.addi %wide, %start : vector<1x1x1xi32>
  %r = iree_vector_ext.to_simd %sum : vector<1x1x1xi32> -> vector<2xi32>
  return %r : vector<2xi32>
}

func.func @rows.unsupported_right_in_one_lane(%v: vector<2x4xi32>, %acc: vector<2xi32>) -> vector<2xi32> attributes {translation_info = #row} {
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %k4 = arith.constant 4 : i32
  %own = iree_vector_ext.to_simt %v : vector<2x4xi32> -> vector<1x1x1x1x1x2xi32>
  %part = vector.multi_reduction <add>, %own, %k0 [0, 1, 2, 3, 4, 5] : vector<1x1x1x1x1x2xi32> to i32
  %next, %valid = gpu.shuffle idx %part, %k1, %k4 : i32
  %row = arith.addi %part, %next : i32
  %wide = vector.broadcast %row : i32 to vector<1x1x1xi32>
  %start = iree_vector_ext.to_simt %acc : vector<2xi32> -> vector<1x1x1xi32>
  %sum = arith.addi %wide, %start : vector<1x1x1xi32>
  %r = iree_vector_ext.to_simd %sum : vector<1x1x1xi32> -> vector<2xi32>
  return %r : vector<2xi32>
}

func.func @reverse(%a: tensor<4xi32>) -> tensor<4xi32> attributes {translation_info = #half} {
  %c3 = arith.constant 3 : index
  %r = scf.forall (%t) in (4) shared_outs(%out = %a) -> tensor<4xi32> {
    %other = arith.subi %c3, %t : index
    %v = tensor.extract_slice %a[%other] [1] [1] : tensor<4xi32> to tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %v into %out[%t] [1] [1] : tensor<1xi32> into tensor<4xi32>
    }
  } {mapping = [#gpu.thread<x>]}
  return %r : tensor<4xi32>
}

func.func @reverse.proved(%a: tensor<4xi32>) -> tensor<4xi32> attributes {translation_info = #half} {
  %c3 = arith.constant 3 : index
  %s = bufferization.alloc_tensor() {memory_space = #gpu.address_space<workgroup>} : tensor<4xi32>
  %r = scf.forall (%t) in (4) shared_outs(%out = %a) -> tensor<4xi32> {
    %all = iree_gpu.barrier_region ins(%s : tensor<4xi32>) {
    ^bb0(%new: tensor<4xi32>):
      %own = tensor.extract_slice %a[%t] [1] [1] : tensor<4xi32> to tensor<1xi32>
      %filled = tensor.insert_slice %own into %new[%t] [1] [1] : tensor<1xi32> into tensor<4xi32>
      iree_gpu.yield %filled : tensor<4xi32>
    } : tensor<4xi32>
    %other = arith.subi %c3, %t : index
    %v = tensor.extract_slice %all[%other] [1] [1] : tensor<4xi32> to tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %v into %out[%t] [1] [1] : tensor<1xi32> into tensor<4xi32>
    }
  } {mapping = [#gpu.thread<x>]}
  return %r : tensor<4xi32>
}

func.func @reverse.refuted_other_element(%a: tensor<4xi32>) -> tensor<4xi32> attributes {translation_info = #half} {
  %c3 = arith.constant 3 : index
  %s = bufferization.alloc_tensor() {memory_space = #gpu.address_space<workgroup>} : tensor<4xi32>
  %r = scf.forall (%t) in (4) shared_outs(%out = %a) -> tensor<4xi32> {
    %all = iree_gpu.barrier_region ins(%s : tensor<4xi32>) {
    ^bb0(%new: tensor<4xi32>):
      %own = tensor.extract_slice %a[0] [1] [1] : tensor<4xi32> to tensor<1xi32>
      %filled = tensor.insert_slice %own into %new[%t] [1] [1] : tensor<1xi32> into tensor<4xi32>
      iree_gpu.yield %filled : tensor<4xi32>
    } : tensor<4xi32>
    %other = arith.subi %c3, %t : index
    %v = tensor.extract_slice %all[%other] [1] [1] : tensor<4xi32> to tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %v into %out[%t] [1] [1] : tensor<1xi32> into tensor<4xi32>
    }
  } {mapping = [#gpu.thread<x>]}
  return %r : tensor<4xi32>
}

func.func @reverse.unsupported_private_memory(%a: tensor<4xi32>) -> tensor<4xi32> attributes {translation_info = #half} {
  %c3 = arith.constant 3 : index
  %s = bufferization.alloc_tensor() {memory_space = #gpu.address_space<private>} : tensor<4xi32>
  %r = scf.forall (%t) in (4) shared_outs(%out = %a) -> tensor<4xi32> {
    %all = iree_gpu.barrier_region ins(%s : tensor<4xi32>) {
    ^bb0(%new: tensor<4xi32>):
      %own = tensor.extract_slice %a[%t] [1] [1] : tensor<4xi32> to tensor<1xi32>
      %filled = tensor.insert_slice %own into %new[%t] [1] [1] : tensor<1xi32> into tensor<4xi32>
      iree_gpu.yield %filled : tensor<4xi32>
    } : tensor<4xi32>
    %other = arith.subi %c3, %t : index
    %v = tensor.extract_slice %all[%other] [1] [1] : tensor<4xi32> to tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %v into %out[%t] [1] [1] : tensor<1xi32> into tensor<4xi32>
    }
  } {mapping = [#gpu.thread<x>]}
  return %r : tensor<4xi32>
}

func.func @reverse.unsupported_all_fill_one_element(%a: tensor<4xi32>) -> tensor<4xi32> attributes {translation_info = #half} {
  %c3 = arith.constant 3 : index
  %s = bufferization.alloc_tensor() {memory_space = #gpu.address_space<workgroup>} : tensor<4xi32>
  %r = scf.forall (%t) in (4) shared_outs(%out = %a) -> tensor<4xi32> {
    %all = iree_gpu.barrier_region ins(%s : tensor<4xi32>) {
    ^bb0(%new: tensor<4xi32>):
      %own = tensor.extract_slice %a[%t] [1] [1] : tensor<4xi32> to tensor<1xi32>
      %filled = tensor.insert_slice %own into %new[0] [1] [1] : tensor<1xi32> into tensor<4xi32>
      iree_gpu.yield %filled : tensor<4xi32>
    } : tensor<4xi32>
    %other = arith.subi %c3, %t : index
    %v = tensor.extract_slice %all[%other] [1] [1] : tensor<4xi32> to tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %v into %out[%t] [1] [1] : tensor<1xi32> into tensor<4xi32>
    }
  } {mapping = [#gpu.thread<x>]}
  return %r : tensor<4xi32>
}

!raw = memref<2x4xf32, #amdgpu.address_space<fat_raw_buffer>>
!lds = memref<4x4xf32, #gpu.address_space<workgroup>>

func.func @padded(%from: !raw, %to: !lds) attributes {translation_info = #half} {
  scf.forall (%lane) in (4) {
    iree_gpu.coalesced_gather_dma %from into %to lane(%lane) in_bounds [false, true] : !raw, !lds, index
  } {mapping = [#iree_gpu.lane_id<0>]}
  return
}

func.func @padded.proved(%from: !raw, %to: !lds) attributes {translation_info = #half} {
  %c0 = arith.constant 0 : index
  scf.forall (%lane) in (4) {
    amdgpu.gather_to_lds %from[%lane, %c0], %to[%c0, %c0] : vector<4xf32>, !raw, !lds
  } {mapping = [#iree_gpu.lane_id<0>]}
  return
}

func.func @padded.unsupported_across_the_end(%from: !raw, %to: !lds) attributes {translation_info = #half} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.forall (%lane) in (4) {
    amdgpu.gather_to_lds %from[%lane, %c1], %to[%c0, %c0] : vector<4xf32>, !raw, !lds
  } {mapping = [#iree_gpu.lane_id<0>]}
  return
}

func.func @padded.unsupported_no_descriptor(%from: memref<2x4xf32>, %to: !lds) attributes {translation_info = #half} {
  %c0 = arith.constant 0 : index
  scf.forall (%lane) in (4) {
    amdgpu.gather_to_lds %from[%lane, %c0], %to[%c0, %c0] : vector<4xf32>, memref<2x4xf32>, !lds
  } {mapping = [#iree_gpu.lane_id<0>]}
  return
}

func.func @boxed(%from: !raw, %to: !lds) attributes {translation_info = #row} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  iree_gpu.async_dma %from[%c0, %c0] to %to[%c1, %c0], vector<2x4xf32> : !raw, !lds
  gpu.barrier
  return
}

func.func @boxed.proved(%from: !raw, %to: !lds) attributes {translation_info = #row} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %lane = gpu.lane_id
  %subgroup = gpu.subgroup_id : index
  %row = arith.addi %subgroup, %c1 : index
  amdgpu.gather_to_lds %from[%subgroup, %lane], %to[%row, %c0] : f32, !raw, !lds
  gpu.barrier
  return
}

func.func @boxed.unsupported_lane_added_twice(%from: !raw, %to: !lds) attributes {translation_info = #row} {
  %c1 = arith.constant 1 : index
  %lane = gpu.lane_id
  %subgroup = gpu.subgroup_id : index
  %row = arith.addi %subgroup, %c1 : index
  amdgpu.gather_to_lds %from[%subgroup, %lane], %to[%row, %lane] : f32, !raw, !lds
  gpu.barrier
  return
}

func.func @boxed.unsupported_not_awaited(%from: !raw, %to: !lds) attributes {translation_info = #row} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %lane = gpu.lane_id
  %subgroup = gpu.subgroup_id : index
  %row = arith.addi %subgroup, %c1 : index
  amdgpu.gather_to_lds %from[%subgroup, %lane], %to[%row, %c0] : f32, !raw, !lds
  return
}

func.func @narrow(%x: i16) -> i16 attributes {translation_info = #row} {
  %r = gpu.subgroup_reduce add %x cluster(size = 2) : (i16) -> i16
  return %r : i16
}

func.func @narrow.proved(%x: i16) -> i16 attributes {translation_info = #row} {
  %k1 = arith.constant 1 : i32
  %k4 = arith.constant 4 : i32
  %word = arith.extui %x : i16 to i32
  %p, %valid = gpu.shuffle xor %word, %k1, %k4 : i32
  %back = arith.trunci %p : i32 to i16
  %r = arith.addi %x, %back : i16
  return %r : i16
}

func.func @narrow.refuted_promise(%x: i16) -> i16 attributes {translation_info = #row} {
  %k1 = arith.constant 1 : i32
  %k4 = arith.constant 4 : i32
  %word = arith.extui %x : i16 to i32
  %p, %valid = gpu.shuffle xor %word, %k1, %k4 : i32
  %back = arith.trunci %p overflow<nsw> : i32 to i16
  %r = arith.addi %x, %back : i16
  return %r : i16
}

func.func @intrinsic(%a: memref<8xi32>, %b: memref<8xi32>) attributes {translation_info = #row} {
  %c7 = arith.constant 7 : index
  %t = gpu.thread_id x
  %other = arith.subi %c7, %t : index
  %s = memref.alloc() : !shared
  %v = memref.load %a[%t] : memref<8xi32>
  %w = "vendor.intrinsic"(%v) : (i32) -> i32
  memref.store %w, %s[%t] : !shared
  gpu.barrier
  %r = memref.load %s[%other] : !shared
  memref.store %r, %b[%t] : memref<8xi32>
  return
}

func.func @intrinsic.proved(%a: memref<8xi32>, %b: memref<8xi32>) attributes {translation_info = #row} {
  %c7 = arith.constant 7 : index
  %t = gpu.thread_id x
  %other = arith.subi %c7, %t : index
  %s = memref.alloc() : !shared
  %v = memref.load %a[%t] : memref<8xi32>
  %w = "vendor.intrinsic"(%v) : (i32) -> i32
  memref.store %w, %s[%other] : !shared
  gpu.barrier
  %r = memref.load %s[%t] : !shared
  memref.store %r, %b[%t] : memref<8xi32>
  return
}

func.func @intrinsic.unsupported_as_if_uniform(%a: memref<8xi32>, %b: memref<8xi32>) attributes {translation_info = #row} {
  %c7 = arith.constant 7 : index
  %t = gpu.thread_id x
  %other = arith.subi %c7, %t : index
  %s = memref.alloc() : !shared
  %v = memref.load %a[%t] : memref<8xi32>
  %w = "vendor.intrinsic"(%v) : (i32) -> i32
  memref.store %w, %s[%t] : !shared
  gpu.barrier
  %r = memref.load %s[%other] : !shared
  memref.store %w, %b[%t] : memref<8xi32>
  return
}

func.func @intrinsic.unsupported_other_operand(%a: memref<8xi32>, %b: memref<8xi32>) attributes {translation_info = #row} {
  %c7 = arith.constant 7 : index
  %t = gpu.thread_id x
  %other = arith.subi %c7, %t : index
  %s = memref.alloc() : !shared
  %v = memref.load %a[%other] : memref<8xi32>
  %w = "vendor.intrinsic"(%v) : (i32) -> i32
  memref.store %w, %s[%t] : !shared
  gpu.barrier
  %r = memref.load %s[%other] : !shared
  memref.store %r, %b[%t] : memref<8xi32>
  return
}

func.func @intrinsic.unsupported_without_barrier(%a: memref<8xi32>, %b: memref<8xi32>) attributes {translation_info = #row} {
  %c7 = arith.constant 7 : index
  %t = gpu.thread_id x
  %other = arith.subi %c7, %t : index
  %s = memref.alloc() : !shared
  %v = memref.load %a[%t] : memref<8xi32>
  %w = "vendor.intrinsic"(%v) : (i32) -> i32
  memref.store %w, %s[%t] : !shared
  %r = memref.load %s[%other] : !shared
  memref.store %r, %b[%t] : memref<8xi32>
  return
}

// Thread 7 of `before` needs the last element, so any thread may load it.
func.func @reach(%a: memref<?xi32>) -> i32 attributes {translation_info = #row} {
  %t = gpu.thread_id x
  %v = memref.load %a[%t] : memref<?xi32>
  return %v : i32
}

func.func @reach.proved(%a: memref<?xi32>) -> i32 attributes {translation_info = #row} {
  %c7 = arith.constant 7 : index
  %last = memref.load %a[%c7] : memref<?xi32>
  %t = gpu.thread_id x
  %v = memref.load %a[%t] : memref<?xi32>
  return %v : i32
}

func.func @reach.refuted_past_all_threads(%a: memref<?xi32>) -> i32 attributes {translation_info = #row} {
  %c8 = arith.constant 8 : index
  %last = memref.load %a[%c8] : memref<?xi32>
  %t = gpu.thread_id x
  %v = memref.load %a[%t] : memref<?xi32>
  return %v : i32
}

func.func @raw_id(%a: memref<8xi32>) {
  %c0 = arith.constant 0 : index
  %n = "rocdl.workitem.id.x"() : () -> i32
  %t = arith.index_cast %n : i32 to index
  %s = memref.alloc() : memref<1xi32>
  memref.store %n, %s[%c0] : memref<1xi32>
  %v = memref.load %s[%c0] : memref<1xi32>
  memref.store %v, %a[%t] : memref<8xi32>
  return
}

func.func @raw_id.unsupported_shared(%a: memref<8xi32>) {
  %c0 = arith.constant 0 : index
  %n = "rocdl.workitem.id.x"() : () -> i32
  %t = arith.index_cast %n : i32 to index
  %s = memref.alloc() : memref<1xi32, #gpu.address_space<workgroup>>
  memref.store %n, %s[%c0] : memref<1xi32, #gpu.address_space<workgroup>>
  %v = memref.load %s[%c0] : memref<1xi32, #gpu.address_space<workgroup>>
  memref.store %v, %a[%t] : memref<8xi32>
  return
}

func.func @hidden(%x: i32) attributes {translation_info = #row} {
  "t.work"(%x) : (i32) -> ()
  return
}

func.func @hidden.proved(%x: i32) attributes {translation_info = #row} {
  %y = arith.ori %x, %x : i32
  "t.work"(%y) : (i32) -> ()
  return
}

func.func @hidden.unsupported_fewer_threads(%x: i32) attributes {translation_info = #half} {
  "t.work"(%x) : (i32) -> ()
  return
}

func.func @waits() -> index {
  %t = gpu.thread_id x
  gpu.barrier
  return %t : index
}

func.func @waits.proved() -> index {
  %c0 = arith.constant 0 : index
  %t = gpu.thread_id x
  gpu.barrier
  %u = arith.maxsi %t, %c0 : index
  return %u : index
}

func.func @waits.unsupported_in_some_threads() -> index {
  %c4 = arith.constant 4 : index
  %t = gpu.thread_id x
  gpu.barrier
  %some = arith.cmpi ult, %t, %c4 : index
  scf.if %some {
    gpu.barrier
  }
  return %t : index
}

func.func @on_values(%a: tensor<8xi32>) -> tensor<8xi32> {
  %b = iree_gpu.value_barrier %a : tensor<8xi32>
  %r = iree_gpu.value_barrier %b : tensor<8xi32>
  return %r : tensor<8xi32>
}

func.func @on_values.proved(%a: tensor<8xi32>) -> tensor<8xi32> {
  %r = iree_gpu.value_barrier %a : tensor<8xi32>
  return %r : tensor<8xi32>
}

func.func @on_values.unsupported_with_none(%a: tensor<8xi32>) -> tensor<8xi32> {
  return %a : tensor<8xi32>
}

func.func @own_alloca(%a: memref<8xi32>) attributes {translation_info = #row} {
  %c0 = arith.constant 0 : index
  scf.forall (%i) in (8) {
    %p = memref.alloca() : memref<1xi32>
    %n = arith.index_cast %i : index to i32
    memref.store %n, %p[%c0] : memref<1xi32>
    %v = memref.load %p[%c0] : memref<1xi32>
    memref.store %v, %a[%i] : memref<8xi32>
  } {mapping = [#gpu.thread<x>]}
  return
}

func.func @own_alloca.unsupported_hoisted(%a: memref<8xi32>) attributes {translation_info = #row} {
  %c0 = arith.constant 0 : index
  %p = memref.alloca() : memref<1xi32>
  scf.forall (%i) in (8) {
    %n = arith.index_cast %i : index to i32
    memref.store %n, %p[%c0] : memref<1xi32>
    %v = memref.load %p[%c0] : memref<1xi32>
    memref.store %v, %a[%i] : memref<8xi32>
  } {mapping = [#gpu.thread<x>]}
  return
}

func.func @own_alloca.refuted_hoisted_to_the_workgroup(%a: memref<8xi32>) attributes {translation_info = #row} {
  %c0 = arith.constant 0 : index
  %p = memref.alloca() : memref<1xi32, #gpu.address_space<workgroup>>
  scf.forall (%i) in (8) {
    %n = arith.index_cast %i : index to i32
    memref.store %n, %p[%c0] : memref<1xi32, #gpu.address_space<workgroup>>
    %v = memref.load %p[%c0] : memref<1xi32, #gpu.address_space<workgroup>>
    memref.store %v, %a[%i] : memref<8xi32>
  } {mapping = [#gpu.thread<x>]}
  return
}

func.func @after_workgroups() attributes {translation_info = #row} {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c7 = arith.constant 7 : index
  %k1 = arith.constant 1 : i32
  %a = hal.interface.binding.subspan layout(#hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer>]>) binding(0) : memref<3x8xi32>
  %t = gpu.thread_id x
  scf.forall (%w) in (2) {
    gpu.barrier
    memref.store %k1, %a[%w, %t] : memref<3x8xi32>
    gpu.barrier
  } {mapping = [#iree_codegen.workgroup_mapping<x>]}
  %u = arith.subi %c7, %t : index
  %v = memref.load %a[%c1, %u] : memref<3x8xi32>
  memref.store %v, %a[%c2, %t] : memref<3x8xi32>
  return
}

func.func @after_workgroups.proved() attributes {translation_info = #row} {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c7 = arith.constant 7 : index
  %k1 = arith.constant 1 : i32
  %a = hal.interface.binding.subspan layout(#hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer>]>) binding(0) : memref<3x8xi32>
  %t = gpu.thread_id x
  scf.forall (%w) in (2) {
    memref.store %k1, %a[%w, %t] : memref<3x8xi32>
    gpu.barrier
  } {mapping = [#iree_codegen.workgroup_mapping<x>]}
  %u = arith.subi %c7, %t : index
  %v = memref.load %a[%c1, %u] : memref<3x8xi32>
  memref.store %v, %a[%c2, %t] : memref<3x8xi32>
  return
}

func.func @after_workgroups.refuted() attributes {translation_info = #row} {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c7 = arith.constant 7 : index
  %k1 = arith.constant 1 : i32
  %a = hal.interface.binding.subspan layout(#hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer>]>) binding(0) : memref<3x8xi32>
  %t = gpu.thread_id x
  scf.forall (%w) in (2) {
    gpu.barrier
    memref.store %k1, %a[%w, %t] : memref<3x8xi32>
  } {mapping = [#iree_codegen.workgroup_mapping<x>]}
  %u = arith.subi %c7, %t : index
  %v = memref.load %a[%c1, %u] : memref<3x8xi32>
  memref.store %v, %a[%c2, %t] : memref<3x8xi32>
  return
}

// Two threads store each element, and agree on it.
func.func @mapped(%v: vector<2xi32>, %a: memref<8xi32>) attributes {translation_info = #row} {
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %t = gpu.thread_id x
  %half = arith.remui %t, %c4 : index
  %start = arith.muli %half, %c2 : index
  vector.store %v, %a[%start] : memref<8xi32>, vector<2xi32>
  return
}

func.func @mapped.proved(%v: vector<2xi32>, %a: memref<8xi32>) attributes {translation_info = #row} {
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %t = gpu.thread_id x
  %half = arith.remui %t, %c4 : index
  %start = arith.muli %half, %c2 : index
  %true = arith.constant true
  iree_linalg_ext.map_store %v into %a {
    ^bb0(%i: index):
    %at = arith.addi %start, %i : index
    iree_linalg_ext.yield %at, %true : index, i1
  } : vector<2xi32> into memref<8xi32>
  return
}

func.func @mapped.refuted(%v: vector<2xi32>, %a: memref<8xi32>) attributes {translation_info = #row} {
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %t = gpu.thread_id x
  %half = arith.remui %t, %c4 : index
  %start = arith.muli %half, %c2 : index
  %n = arith.index_cast %t : index to i32
  %w = vector.broadcast %n : i32 to vector<2xi32>
  %true = arith.constant true
  iree_linalg_ext.map_store %w into %a {
    ^bb0(%i: index):
    %at = arith.addi %start, %i : index
    iree_linalg_ext.yield %at, %true : index, i1
  } : vector<2xi32> into memref<8xi32>
  return
}

func.func @of_vectors(%from: memref<2x4xvector<2xi32>>, %to: !lds) attributes {translation_info = #half} {
  return
}

func.func @of_vectors.unsupported(%from: memref<2x4xvector<2xi32>>, %to: !lds) attributes {translation_info = #half} {
  %c0 = arith.constant 0 : index
  scf.forall (%lane) in (4) {
    amdgpu.gather_to_lds %from[%lane, %c0], %to[%c0, %c0] : vector<4xvector<2xi32>>, memref<2x4xvector<2xi32>>, !lds
  } {mapping = [#iree_gpu.lane_id<0>]}
  return
}

// A tile that all lanes of a subgroup update alike is on its way to a matrix instruction.
!tile = memref<2x4xi32, strided<[4, 1], offset: ?>>
func.func @by_subgroups(%a: memref<4x4xi32>) attributes {translation_info = #row} {
  linalg.add ins(%a, %a : memref<4x4xi32>, memref<4x4xi32>) outs(%a : memref<4x4xi32>)
  return
}

func.func @by_subgroups.unsupported(%a: memref<4x4xi32>) attributes {translation_info = #row} {
  %t = gpu.thread_id x
  %row = affine.apply affine_map<(t) -> ((t floordiv 4) * 2)>(%t)
  %part = memref.subview %a[%row, 0] [2, 4] [1, 1] : memref<4x4xi32> to !tile
  linalg.add ins(%part, %part : !tile, !tile) outs(%part : !tile)
  return
}

func.func @by_subgroups.refuted.overlap(%a: memref<4x4xi32>) attributes {translation_info = #row} {
  %t = gpu.thread_id x
  %row = affine.apply affine_map<(t) -> (t floordiv 4)>(%t)
  %part = memref.subview %a[%row, 0] [2, 4] [1, 1] : memref<4x4xi32> to !tile
  linalg.add ins(%part, %part : !tile, !tile) outs(%part : !tile)
  return
}

func.func @by_subgroups.refuted.lanes(%a: memref<4x4xi32>) attributes {translation_info = #row} {
  %t = gpu.thread_id x
  %row = affine.apply affine_map<(t) -> ((t mod 2) * 2)>(%t)
  %part = memref.subview %a[%row, 0] [2, 4] [1, 1] : memref<4x4xi32> to !tile
  linalg.add ins(%part, %part : !tile, !tile) outs(%part : !tile)
  return
}

// A subgroup whose size is not stated may have 64 lanes.
#unstated = #iree_codegen.translation_info<pipeline = #iree_codegen.no_pipeline workgroup_size = [128, 1, 1]>
!cell = memref<1xi32, strided<[1], offset: ?>>
func.func @by_waves(%a: memref<2xi32>) attributes {translation_info = #unstated} {
  linalg.add ins(%a, %a : memref<2xi32>, memref<2xi32>) outs(%a : memref<2xi32>)
  return
}

func.func @by_waves.unsupported(%a: memref<2xi32>) attributes {translation_info = #unstated} {
  %t = gpu.thread_id x
  %wave = affine.apply affine_map<(t) -> (t floordiv 64)>(%t)
  %part = memref.subview %a[%wave] [1] [1] : memref<2xi32> to !cell
  linalg.add ins(%part, %part : !cell, !cell) outs(%part : !cell)
  return
}

// Reading past a raw buffer does no harm, so that alone refutes nothing.
func.func @guarded_row(%a: !raw, %row: index, %is_there: i1) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %zeros = arith.constant dense<0.0> : vector<4xf32>
  %mask = vector.broadcast %is_there : i1 to vector<4xi1>
  %r = vector.maskedload %a[%row, %c0], %mask, %zeros : !raw, vector<4xi1>, vector<4xf32> into vector<4xf32>
  return %r : vector<4xf32>
}

func.func @guarded_row.tested(%a: !raw, %row: index, %is_there: i1) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %zeros = arith.constant dense<0.0> : vector<4xf32>
  %v = vector.transfer_read %a[%row, %c0], %zero {in_bounds = [true]} : !raw, vector<4xf32>
  %r = arith.select %is_there, %v, %zeros : vector<4xf32>
  return %r : vector<4xf32>
}

func.func @guarded_row.refuted(%a: !raw, %row: index, %is_there: i1) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %v = vector.transfer_read %a[%row, %c0], %zero {in_bounds = [true]} : !raw, vector<4xf32>
  return %v : vector<4xf32>
}

func.func @one_store(%a: !raw, %row: index, %v: f32) {
  %c0 = arith.constant 0 : index
  memref.store %v, %a[%row, %c0] : !raw
  return
}

func.func @one_store.unsupported_always_past(%a: !raw, %row: index, %v: f32) {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  memref.store %v, %a[%row, %c0] : !raw
  %past = arith.addi %row, %c64 : index
  memref.store %v, %a[%past, %c0] : !raw
  return
}
