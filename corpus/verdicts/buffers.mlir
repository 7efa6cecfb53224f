// Buffers: what a function leaves in memory, its faults, and tensors against memrefs.

func.func @copy(%a: memref<4xi32>, %b: memref<4xi32>) {
  memref.copy %a, %b : memref<4xi32> to memref<4xi32>
  return
}

func.func @copy.proved_in_parallel(%a: memref<4xi32>, %b: memref<4xi32>) {
  affine.parallel (%i) = (0) to (4) {
    %x = affine.load %a[%i] : memref<4xi32>
    affine.store %x, %b[%i] : memref<4xi32>
  }
  return
}

func.func @copy.proved_through_a_buffer(%a: memref<4xi32>, %b: memref<4xi32>) {
  %t = memref.alloc() : memref<4xi32>
  memref.copy %a, %t : memref<4xi32> to memref<4xi32>
  memref.copy %t, %b : memref<4xi32> to memref<4xi32>
  memref.dealloc %t : memref<4xi32>
  return
}

func.func @copy.refuted_after_free(%a: memref<4xi32>, %b: memref<4xi32>) {
  %t = memref.alloc() : memref<4xi32>
  memref.copy %a, %t : memref<4xi32> to memref<4xi32>
  memref.dealloc %t : memref<4xi32>
  memref.copy %t, %b : memref<4xi32> to memref<4xi32>
  return
}

func.func @copy.refuted_freed_twice(%a: memref<4xi32>, %b: memref<4xi32>) {
  memref.copy %a, %b : memref<4xi32> to memref<4xi32>
  %t = memref.alloc() : memref<4xi32>
  memref.dealloc %t : memref<4xi32>
  memref.dealloc %t : memref<4xi32>
  return
}

func.func @copy.refuted_from_new_memory(%a: memref<4xi32>, %b: memref<4xi32>) {
  %t = memref.alloca() : memref<4xi32>
  memref.copy %t, %b : memref<4xi32> to memref<4xi32>
  return
}

func.func @copy.refuted_writes_its_source(%a: memref<4xi32>, %b: memref<4xi32>) {
  memref.copy %a, %b : memref<4xi32> to memref<4xi32>
  %z = arith.constant 0 : i32
  affine.store %z, %a[3] : memref<4xi32>
  return
}

func.func @copy.refuted_unused_load_out_of_bounds(%a: memref<4xi32>, %b: memref<4xi32>) {
  memref.copy %a, %b : memref<4xi32> to memref<4xi32>
  %i = arith.constant 4 : index
  %x = memref.load %a[%i] : memref<4xi32>
  return
}

func.func @copy.refuted_race_on_scratch(%a: memref<4xi32>, %b: memref<4xi32>) {
  %t = memref.alloca() : memref<i32>
  affine.parallel (%i) = (0) to (4) {
    %x = affine.load %a[%i] : memref<4xi32>
    affine.store %x, %t[] : memref<i32>
    %y = affine.load %t[] : memref<i32>
    affine.store %y, %b[%i] : memref<4xi32>
  }
  return
}

func.func @copy.proved_private_scratch(%a: memref<4xi32>, %b: memref<4xi32>) {
  affine.parallel (%i) = (0) to (4) {
    %t = memref.alloca() : memref<i32>
    %x = affine.load %a[%i] : memref<4xi32>
    affine.store %x, %t[] : memref<i32>
    %y = affine.load %t[] : memref<i32>
    affine.store %y, %b[%i] : memref<4xi32>
  }
  return
}

func.func @double(%a: tensor<4xi32>) -> tensor<4xi32> {
  %0 = arith.addi %a, %a : tensor<4xi32>
  return %0 : tensor<4xi32>
}

func.func @double.proved_in_a_new_buffer(%a: memref<4xi32>) -> memref<4xi32> {
  %t = memref.alloc() : memref<4xi32>
  linalg.add ins(%a, %a : memref<4xi32>, memref<4xi32>) outs(%t : memref<4xi32>)
  return %t : memref<4xi32>
}

func.func @double.proved_in_place(%a: memref<4xi32>) -> memref<4xi32> {
  linalg.add ins(%a, %a : memref<4xi32>, memref<4xi32>) outs(%a : memref<4xi32>)
  return %a : memref<4xi32>
}

func.func @double.proved_out_parameter(%a: memref<4xi32>, %out: memref<4xi32>) {
  linalg.add ins(%a, %a : memref<4xi32>, memref<4xi32>) outs(%out : memref<4xi32>)
  return
}

func.func @double.refuted_out_parameter_is_not_written(%a: memref<4xi32>, %out: memref<4xi32>) {
  linalg.add ins(%a, %a : memref<4xi32>, memref<4xi32>) outs(%a : memref<4xi32>)
  return
}

func.func @double.refuted_returns_the_stack(%a: memref<4xi32>) -> memref<4xi32> {
  %t = memref.alloca() : memref<4xi32>
  linalg.add ins(%a, %a : memref<4xi32>, memref<4xi32>) outs(%t : memref<4xi32>)
  return %t : memref<4xi32>
}

func.func @read_only(%a: tensor<4xi32> {bufferization.writable = false}) -> tensor<4xi32> {
  %0 = arith.addi %a, %a : tensor<4xi32>
  return %0 : tensor<4xi32>
}

func.func @read_only.refuted_in_place(%a: memref<4xi32>) -> memref<4xi32> {
  linalg.add ins(%a, %a : memref<4xi32>, memref<4xi32>) outs(%a : memref<4xi32>)
  return %a : memref<4xi32>
}

func.func @choose(%c: i1, %x: i32, %y: i32) -> i32 {
  %0 = arith.select %c, %x, %y : i32
  return %0 : i32
}

func.func @choose.proved_as_branches(%c: i1, %x: i32, %y: i32) -> i32 {
  cf.cond_br %c, ^end(%x : i32), ^end(%y : i32)
^end(%r: i32):
  return %r : i32
}

func.func @choose.refuted_crossed(%c: i1, %x: i32, %y: i32) -> i32 {
  cf.cond_br %c, ^end(%y : i32), ^end(%x : i32)
^end(%r: i32):
  return %r : i32
}

// --fold-memref-alias-ops lets lanes run on into the next row, but no lane may leave the buffer.
func.func @across_rows(%m: memref<4x6xi32>, %v: vector<2xi32>) -> vector<2xi32> {
  %i = arith.constant 5 : index
  %f = memref.collapse_shape %m [[0, 1]] : memref<4x6xi32> into memref<24xi32>
  %old = vector.load %f[%i] : memref<24xi32>, vector<2xi32>
  vector.store %v, %f[%i] : memref<24xi32>, vector<2xi32>
  return %old : vector<2xi32>
}
func.func @across_rows.proved(%m: memref<4x6xi32>, %v: vector<2xi32>) -> vector<2xi32> {
  %i = arith.constant 5 : index
  %at:2 = affine.delinearize_index %i into (4, 6) : index, index
  %old = vector.load %m[%at#0, %at#1] : memref<4x6xi32>, vector<2xi32>
  vector.store %v, %m[%at#0, %at#1] : memref<4x6xi32>, vector<2xi32>
  return %old : vector<2xi32>
}
func.func @across_rows.refuted_past_the_end(%m: memref<4x6xi32>, %v: vector<2xi32>) -> vector<2xi32> {
  %i = arith.constant 5 : index
  %last = arith.constant 3 : index
  %at:2 = affine.delinearize_index %i into (4, 6) : index, index
  %old = vector.load %m[%at#0, %at#1] : memref<4x6xi32>, vector<2xi32>
  vector.store %v, %m[%last, %at#1] : memref<4x6xi32>, vector<2xi32>
  return %old : vector<2xi32>
}

// A nest with no closed form is its own copy, in whichever order operands commute.
func.func @sweeps(%x: i32, %n: index, %a: memref<64xi32>, %b: memref<64xi32>) {
  affine.for %i = 0 to 40 {
    %p = affine.load %a[%i] : memref<64xi32>
    %s = arith.addi %x, %p : i32
    affine.store %s, %b[%i + 1] : memref<64xi32>
    affine.for %j = 0 to %n {
      %q = affine.load %a[%j + 2] : memref<64xi32>
      %r = affine.load %a[%j] : memref<64xi32>
      %t = arith.muli %q, %r : i32
      affine.store %t, %a[%j] : memref<64xi32>
    }
  }
  return
}
func.func @sweeps.proved(%x: i32, %n: index, %a: memref<64xi32>, %b: memref<64xi32>) {
  affine.for %i = 0 to 40 {
    %p = affine.load %a[%i] : memref<64xi32>
    %s = arith.addi %x, %p : i32
    affine.store %s, %b[%i + 1] : memref<64xi32>
    affine.for %j = 0 to %n {
      %q = affine.load %a[%j + 2] : memref<64xi32>
      %r = affine.load %a[%j] : memref<64xi32>
      %t = arith.muli %r, %q : i32
      affine.store %t, %a[%j] : memref<64xi32>
    }
  }
  return
}
func.func @sweeps.refuted(%x: i32, %n: index, %a: memref<64xi32>, %b: memref<64xi32>) {
  affine.for %i = 0 to 40 {
    %p = affine.load %a[%i] : memref<64xi32>
    %s = arith.addi %x, %p : i32
    affine.store %s, %b[%i + 1] : memref<64xi32>
    affine.for %j = 0 to %n {
      %q = affine.load %a[%j + 1] : memref<64xi32>
      %r = affine.load %a[%j] : memref<64xi32>
      %t = arith.muli %q, %r : i32
      affine.store %t, %a[%j] : memref<64xi32>
    }
  }
  return
}

// A loop may carry a buffer that its body has reshaped and shaped back.
func.func @reshaped_in_a_loop(%m: tensor<4x4xi32>, %x: i32) -> tensor<4x4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  %r = scf.for %i = %c0 to %c6 step %c1 iter_args(%p = %m) -> tensor<4x4xi32> {
    %f = tensor.collapse_shape %p [[0, 1]] : tensor<4x4xi32> into tensor<16xi32>
    %w = tensor.insert %x into %f[%i] : tensor<16xi32>
    %e = tensor.expand_shape %w [[0, 1]] output_shape [4, 4] : tensor<16xi32> into tensor<4x4xi32>
    scf.yield %e : tensor<4x4xi32>
  }
  return %r : tensor<4x4xi32>
}
func.func @reshaped_in_a_loop.tested(%m: memref<4x4xi32>, %x: i32) -> memref<4x4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  %r = scf.for %i = %c0 to %c6 step %c1 iter_args(%p = %m) -> memref<4x4xi32> {
    %f = memref.collapse_shape %p [[0, 1]] : memref<4x4xi32> into memref<16xi32>
    memref.store %x, %f[%i] : memref<16xi32>
    %e = memref.expand_shape %f [[0, 1]] output_shape [4, 4] : memref<16xi32> into memref<4x4xi32>
    scf.yield %e : memref<4x4xi32>
  }
  return %r : memref<4x4xi32>
}
func.func @reshaped_in_a_loop.refuted(%m: memref<4x4xi32>, %x: i32) -> memref<4x4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  %r = scf.for %i = %c0 to %c6 step %c1 iter_args(%p = %m) -> memref<4x4xi32> {
    %f = memref.collapse_shape %p [[0, 1]] : memref<4x4xi32> into memref<16xi32>
    memref.store %x, %f[%c1] : memref<16xi32>
    %e = memref.expand_shape %f [[0, 1]] output_shape [4, 4] : memref<16xi32> into memref<4x4xi32>
    scf.yield %e : memref<4x4xi32>
  }
  return %r : memref<4x4xi32>
}

// Bufferizing a tiled scatter leaves a copy of the whole buffer onto itself in each iteration.
func.func @idle(%m: memref<4xi32>, %x: i32) {
  linalg.fill ins(%x : i32) outs(%m : memref<4xi32>)
  return
}
func.func @idle.proved(%m: memref<4xi32>, %x: i32) {
  scf.forall (%i) in (4) {
    memref.store %x, %m[%i] : memref<4xi32>
    %all = memref.subview %m[0] [4] [1] : memref<4xi32> to memref<4xi32, strided<[1]>>
    linalg.copy ins(%m : memref<4xi32>) outs(%all : memref<4xi32, strided<[1]>>)
    memref.copy %all, %m : memref<4xi32, strided<[1]>> to memref<4xi32>
  }
  return
}
func.func @idle.refuted(%m: memref<4xi32>, %x: i32) {
  scf.forall (%i) in (4) {
    memref.store %x, %m[%i] : memref<4xi32>
    %low = memref.subview %m[0] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1]>>
    %high = memref.subview %m[2] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1], offset: 2>>
    linalg.copy ins(%low : memref<2xi32, strided<[1]>>) outs(%high : memref<2xi32, strided<[1], offset: 2>>)
  }
  return
}

func.func @scratch_nibble(%x: i4) -> i4 {
  %c1 = arith.constant 1 : index
  %a = memref.alloca() : memref<2xi4>
  memref.store %x, %a[%c1] : memref<2xi4>
  %r = memref.load %a[%c1] : memref<2xi4>
  return %r : i4
}

func.func @scratch_nibble.undecided(%x: i4) -> i4 {
  %c0 = arith.constant 0 : index
  %a = memref.alloca() : memref<1xi8>
  %four = arith.constant 4 : i8
  %keep = arith.constant 15 : i8
  %wide = arith.extui %x : i4 to i8
  %high = arith.shli %wide, %four : i8
  %old = memref.atomic_rmw andi %keep, %a[%c0] : (i8, memref<1xi8>) -> i8
  %cleared = memref.atomic_rmw ori %high, %a[%c0] : (i8, memref<1xi8>) -> i8
  %byte = memref.load %a[%c0] : memref<1xi8>
  %moved = arith.shrui %byte, %four : i8
  %r = arith.trunci %moved : i8 to i4
  return %r : i4
}

func.func @scratch_nibble.refuted_never_cleared(%x: i4) -> i4 {
  %c0 = arith.constant 0 : index
  %a = memref.alloca() : memref<1xi8>
  %four = arith.constant 4 : i8
  %keep = arith.constant -1 : i8
  %wide = arith.extui %x : i4 to i8
  %high = arith.shli %wide, %four : i8
  %old = memref.atomic_rmw andi %keep, %a[%c0] : (i8, memref<1xi8>) -> i8
  %cleared = memref.atomic_rmw ori %high, %a[%c0] : (i8, memref<1xi8>) -> i8
  %byte = memref.load %a[%c0] : memref<1xi8>
  %moved = arith.shrui %byte, %four : i8
  %r = arith.trunci %moved : i8 to i4
  return %r : i4
}

func.func @column(%m: memref<4x1xi32>, %x: i32) {
  %c0 = arith.constant 0 : index
  scf.forall (%i) in (4) {
    memref.store %x, %m[%i, %c0] : memref<4x1xi32>
  }
  return
}

func.func @column.proved_with_idle_copy(%m: memref<4x1xi32>, %x: i32) {
  %c0 = arith.constant 0 : index
  scf.forall (%i) in (4) {
    memref.store %x, %m[%i, %c0] : memref<4x1xi32>
    %all = memref.subview %m[0, 0] [4, 1] [1, 1] : memref<4x1xi32> to memref<4x1xi32, strided<[1, 1]>>
    memref.copy %m, %all : memref<4x1xi32> to memref<4x1xi32, strided<[1, 1]>>
  }
  return
}
