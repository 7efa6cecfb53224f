// Ops without a model in loops, in branches and on buffers. Each variant is compared with the function that it is named after.

func.func @stepped(%n: index) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c2 {
    "t.use"(%i) : (index) -> ()
  }
  return
}

func.func @stepped.proved(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c4 step %c1 {
    %v = arith.muli %i, %c2 : index
    "t.use"(%v) : (index) -> ()
  }
  return
}

func.func @stepped.unsupported_one_more(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c5 = arith.constant 5 : index
  scf.for %i = %c0 to %c5 step %c1 {
    %v = arith.muli %i, %c2 : index
    "t.use"(%v) : (index) -> ()
  }
  return
}

func.func @stepped.unsupported_backwards(%n: index) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c6 = arith.constant 6 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c2 {
    %v = arith.subi %c6, %i : index
    "t.use"(%v) : (index) -> ()
  }
  return
}

func.func @stepped.proved_unrolled(%n: index) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c6 = arith.constant 6 : index
  "t.use"(%c0) : (index) -> ()
  "t.use"(%c2) : (index) -> ()
  "t.use"(%c4) : (index) -> ()
  "t.use"(%c6) : (index) -> ()
  return
}

func.func @stepped.unsupported_unrolled_in_another_order(%n: index) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c6 = arith.constant 6 : index
  "t.use"(%c0) : (index) -> ()
  "t.use"(%c4) : (index) -> ()
  "t.use"(%c2) : (index) -> ()
  "t.use"(%c6) : (index) -> ()
  return
}

func.func @stepped.unsupported_parallel(%n: index) {
  scf.forall (%i) = (0) to (8) step (2) {
    "t.use"(%i) : (index) -> ()
  }
  return
}

func.func @counted(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c4 step %c1 {
    "t.use"() : () -> ()
  }
  return
}

func.func @counted.unsupported(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    "t.use"() : () -> ()
  }
  return
}

func.func @twice(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    "t.use"(%i) : (index) -> ()
    "t.other"(%i) : (index) -> ()
  }
  return
}

func.func @twice.proved(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %v = arith.maxsi %i, %c0 : index
    "t.use"(%v) : (index) -> ()
    "t.other"(%i) : (index) -> ()
  }
  return
}

func.func @twice.unsupported_split(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    "t.use"(%i) : (index) -> ()
  }
  scf.for %i = %c0 to %n step %c1 {
    "t.other"(%i) : (index) -> ()
  }
  return
}

func.func @twice.unsupported_past_a_million(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c1000000 = arith.constant 1000000 : index
  scf.for %i = %c0 to %n step %c1 {
    %v = arith.minsi %i, %c1000000 : index
    "t.use"(%v) : (index) -> ()
    "t.other"(%i) : (index) -> ()
  }
  return
}

func.func @grid(%n: index) {
  scf.forall (%i, %j) in (3, 5) {
    "t.use"(%i, %j) : (index, index) -> ()
  }
  return
}

func.func @grid.proved(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c15 = arith.constant 15 : index
  scf.for %k = %c0 to %c15 step %c1 {
    %p:2 = affine.delinearize_index %k into (3, 5) : index, index
    "t.use"(%p#0, %p#1) : (index, index) -> ()
  }
  return
}

func.func @grid.unsupported(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c15 = arith.constant 15 : index
  scf.for %k = %c0 to %c15 step %c1 {
    %p:2 = affine.delinearize_index %k into (5, 3) : index, index
    "t.use"(%p#0, %p#1) : (index, index) -> ()
  }
  return
}

func.func @guarded(%n: index) {
  %c4 = arith.constant 4 : index
  %t = arith.cmpi slt, %n, %c4 : index
  scf.if %t {
    "t.use"(%n) : (index) -> ()
  }
  return
}

func.func @guarded.proved(%n: index) {
  %c3 = arith.constant 3 : index
  %t = arith.cmpi sge, %c3, %n : index
  scf.if %t {
    "t.use"(%n) : (index) -> ()
  }
  return
}

func.func @guarded.unsupported_wider(%n: index) {
  %c4 = arith.constant 4 : index
  %t = arith.cmpi sle, %n, %c4 : index
  scf.if %t {
    "t.use"(%n) : (index) -> ()
  }
  return
}

func.func @guarded.unsupported_always(%n: index) {
  "t.use"(%n) : (index) -> ()
  return
}

func.func @summed(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %z = arith.constant 0 : i32
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%s = %z) -> i32 {
    %x = "t.next"() : () -> i32
    %y = arith.addi %s, %x : i32
    scf.yield %y : i32
  }
  return %r : i32
}

func.func @summed.proved(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %z = arith.constant 0 : i32
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%s = %z) -> i32 {
    %x = "t.next"() : () -> i32
    %y = arith.addi %x, %s : i32
    scf.yield %y : i32
  }
  return %r : i32
}

func.func @summed.unsupported_as_if_constant(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %z = arith.constant 0 : i32
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%s = %z) -> i32 {
    %x = "t.next"() : () -> i32
    %j = arith.addi %i, %c1 : index
    %k = arith.index_cast %j : index to i32
    %y = arith.muli %x, %k : i32
    scf.yield %y : i32
  }
  return %r : i32
}

func.func @given(%m: memref<8xi32>, %x: i32) -> i32 {
  %c1 = arith.constant 1 : index
  memref.store %x, %m[%c1] : memref<8xi32>
  "t.take"(%m) : (memref<8xi32>) -> ()
  %r = memref.load %m[%c1] : memref<8xi32>
  return %r : i32
}

func.func @given.proved(%m: memref<8xi32>, %x: i32) -> i32 {
  %c1 = arith.constant 1 : index
  memref.store %x, %m[%c1] : memref<8xi32>
  memref.store %x, %m[%c1] : memref<8xi32>
  "t.take"(%m) : (memref<8xi32>) -> ()
  %r = memref.load %m[%c1] : memref<8xi32>
  return %r : i32
}

func.func @given.unsupported_forwarded(%m: memref<8xi32>, %x: i32) -> i32 {
  %c1 = arith.constant 1 : index
  memref.store %x, %m[%c1] : memref<8xi32>
  "t.take"(%m) : (memref<8xi32>) -> ()
  return %x : i32
}

func.func @given.unsupported_stored_late(%m: memref<8xi32>, %x: i32) -> i32 {
  %c1 = arith.constant 1 : index
  "t.take"(%m) : (memref<8xi32>) -> ()
  memref.store %x, %m[%c1] : memref<8xi32>
  %r = memref.load %m[%c1] : memref<8xi32>
  return %r : i32
}

func.func @kept(%m: memref<8xi32>, %x: i32) -> i32 {
  %c1 = arith.constant 1 : index
  "t.take"(%m) : (memref<8xi32>) -> ()
  %w = "t.wait"() : () -> i1
  %r = memref.load %m[%c1] : memref<8xi32>
  return %r : i32
}

func.func @kept.proved(%m: memref<8xi32>, %x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  "t.take"(%m) : (memref<8xi32>) -> ()
  %w = "t.wait"() : () -> i1
  %dead = memref.load %m[%c0] : memref<8xi32>
  %r = memref.load %m[%c1] : memref<8xi32>
  return %r : i32
}

func.func @kept.unsupported_loaded_early(%m: memref<8xi32>, %x: i32) -> i32 {
  %c1 = arith.constant 1 : index
  "t.take"(%m) : (memref<8xi32>) -> ()
  %r = memref.load %m[%c1] : memref<8xi32>
  %w = "t.wait"() : () -> i1
  return %r : i32
}

func.func @fenced(%m: memref<8xi32>, %x: i32) -> i32 {
  %c1 = arith.constant 1 : index
  memref.store %x, %m[%c1] : memref<8xi32>
  "t.fence"() : () -> ()
  %r = memref.load %m[%c1] : memref<8xi32>
  return %r : i32
}

func.func @fenced.proved(%m: memref<8xi32>, %x: i32) -> i32 {
  %c1 = arith.constant 1 : index
  memref.store %x, %m[%c1] : memref<8xi32>
  memref.store %x, %m[%c1] : memref<8xi32>
  "t.fence"() : () -> ()
  %r = memref.load %m[%c1] : memref<8xi32>
  return %r : i32
}

func.func @fenced.unsupported_forwarded(%m: memref<8xi32>, %x: i32) -> i32 {
  %c1 = arith.constant 1 : index
  memref.store %x, %m[%c1] : memref<8xi32>
  "t.fence"() : () -> ()
  return %x : i32
}

func.func @tiled(%m: memref<8xi32>, %x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c4 step %c1 {
    %o = arith.muli %i, %c2 : index
    %v = memref.subview %m[%o] [2] [1] : memref<8xi32> to memref<2xi32, strided<[1], offset: ?>>
    "t.take"(%v) : (memref<2xi32, strided<[1], offset: ?>>) -> ()
  }
  %r = memref.load %m[%c1] : memref<8xi32>
  return %r : i32
}

func.func @tiled.proved(%m: memref<8xi32>, %x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c4 step %c1 {
    %o = arith.addi %i, %i : index
    %v = memref.subview %m[%o] [2] [1] : memref<8xi32> to memref<2xi32, strided<[1], offset: ?>>
    "t.take"(%v) : (memref<2xi32, strided<[1], offset: ?>>) -> ()
  }
  %r = memref.load %m[%c1] : memref<8xi32>
  return %r : i32
}

func.func @tiled.unsupported(%m: memref<8xi32>, %x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c4 step %c1 {
    %v = memref.subview %m[%i] [2] [1] : memref<8xi32> to memref<2xi32, strided<[1], offset: ?>>
    "t.take"(%v) : (memref<2xi32, strided<[1], offset: ?>>) -> ()
  }
  %r = memref.load %m[%c1] : memref<8xi32>
  return %r : i32
}

func.func @given_later(%m: memref<8xi32>, %x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c4 step %c1 {
    memref.store %x, %m[%c1] : memref<8xi32>
    %w = "t.wait"() : () -> i1
    "t.take"(%m) : (memref<8xi32>) -> ()
  }
  %r = memref.load %m[%c1] : memref<8xi32>
  return %r : i32
}

func.func @given_later.unsupported(%m: memref<8xi32>, %x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c4 step %c1 {
    %w = "t.wait"() : () -> i1
    memref.store %x, %m[%c1] : memref<8xi32>
    "t.take"(%m) : (memref<8xi32>) -> ()
  }
  %r = memref.load %m[%c1] : memref<8xi32>
  return %r : i32
}

func.func @made_in_branch(%x: i32, %c: i1) -> i32 {
  %c0 = arith.constant 0 : index
  %r = scf.if %c -> memref<4xi32> {
    %a = memref.alloc() : memref<4xi32>
    "t.keep"(%a) : (memref<4xi32>) -> ()
    scf.yield %a : memref<4xi32>
  } else {
    %a = memref.alloc() : memref<4xi32>
    "t.keep"(%a) : (memref<4xi32>) -> ()
    scf.yield %a : memref<4xi32>
  }
  memref.store %x, %r[%c0] : memref<4xi32>
  %o = "t.other"() : () -> i32
  %v = memref.load %r[%c0] : memref<4xi32>
  return %v : i32
}

func.func @made_in_branch.proved(%x: i32, %c: i1) -> i32 {
  %c0 = arith.constant 0 : index
  %r = scf.if %c -> memref<4xi32> {
    %a = memref.alloc() : memref<4xi32>
    "t.keep"(%a) : (memref<4xi32>) -> ()
    scf.yield %a : memref<4xi32>
  } else {
    %a = memref.alloc() : memref<4xi32>
    "t.keep"(%a) : (memref<4xi32>) -> ()
    scf.yield %a : memref<4xi32>
  }
  memref.store %x, %r[%c0] : memref<4xi32>
  %o = "t.other"() : () -> i32
  %v = memref.load %r[%c0] : memref<4xi32>
  %w = arith.ori %v, %v : i32
  return %w : i32
}

func.func @made_in_branch.unsupported_forwarded(%x: i32, %c: i1) -> i32 {
  %c0 = arith.constant 0 : index
  %r = scf.if %c -> memref<4xi32> {
    %a = memref.alloc() : memref<4xi32>
    "t.keep"(%a) : (memref<4xi32>) -> ()
    scf.yield %a : memref<4xi32>
  } else {
    %a = memref.alloc() : memref<4xi32>
    "t.keep"(%a) : (memref<4xi32>) -> ()
    scf.yield %a : memref<4xi32>
  }
  memref.store %x, %r[%c0] : memref<4xi32>
  %o = "t.other"() : () -> i32
  %v = memref.load %r[%c0] : memref<4xi32>
  return %x : i32
}

func.func @made_in_loop(%x: i32, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = memref.alloc() : memref<4xi32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%b = %first) -> memref<4xi32> {
    %a = memref.alloc() : memref<4xi32>
    "t.keep"(%a) : (memref<4xi32>) -> ()
    scf.yield %a : memref<4xi32>
  }
  memref.store %x, %r[%c0] : memref<4xi32>
  %o = "t.other"() : () -> i32
  %v = memref.load %r[%c0] : memref<4xi32>
  return %v : i32
}

func.func @made_in_loop.unsupported_forwarded(%x: i32, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = memref.alloc() : memref<4xi32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%b = %first) -> memref<4xi32> {
    %a = memref.alloc() : memref<4xi32>
    "t.keep"(%a) : (memref<4xi32>) -> ()
    scf.yield %a : memref<4xi32>
  }
  memref.store %x, %r[%c0] : memref<4xi32>
  %o = "t.other"() : () -> i32
  %v = memref.load %r[%c0] : memref<4xi32>
  return %x : i32
}

func.func @scratch(%a: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  scf.forall (%i) in (4) {
    %t = memref.alloca() {alignment = 16} : memref<1xi32>
    "t.fill"(%t, %i) : (memref<1xi32>, index) -> ()
    %v = memref.load %t[%c0] : memref<1xi32>
    memref.store %v, %a[%i] : memref<4xi32>
  }
  return
}

func.func @scratch.proved_better_aligned(%a: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  scf.forall (%i) in (4) {
    %t = memref.alloca() {alignment = 64} : memref<1xi32>
    "t.fill"(%t, %i) : (memref<1xi32>, index) -> ()
    %v = memref.load %t[%c0] : memref<1xi32>
    memref.store %v, %a[%i] : memref<4xi32>
  }
  return
}

func.func @scratch.unsupported_less_aligned(%a: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  scf.forall (%i) in (4) {
    %t = memref.alloca() {alignment = 4} : memref<1xi32>
    "t.fill"(%t, %i) : (memref<1xi32>, index) -> ()
    %v = memref.load %t[%c0] : memref<1xi32>
    memref.store %v, %a[%i] : memref<4xi32>
  }
  return
}

func.func @scratch.proved_shared_in_turn(%a: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %t = memref.alloca() {alignment = 16} : memref<1xi32>
  scf.for %i = %c0 to %c4 step %c1 {
    "t.fill"(%t, %i) : (memref<1xi32>, index) -> ()
    %v = memref.load %t[%c0] : memref<1xi32>
    memref.store %v, %a[%i] : memref<4xi32>
  }
  return
}

func.func @scratch.unsupported_shared_at_once(%a: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %t = memref.alloca() {alignment = 16} : memref<1xi32>
  scf.forall (%i) in (4) {
    "t.fill"(%t, %i) : (memref<1xi32>, index) -> ()
    %v = memref.load %t[%c0] : memref<1xi32>
    memref.store %v, %a[%i] : memref<4xi32>
  }
  return
}

func.func @jumps(%x: i32) -> i32 {
  "t.jump"()[^next] : () -> ()
  ^next:
  return %x : i32
}

func.func @jumps.unsupported(%x: i32) -> i32 {
  %k0 = arith.constant 0 : i32
  "t.jump"()[^next] : () -> ()
  ^next:
  return %k0 : i32
}

func.func @waiting() {
  scf.forall (%i) in (4) {
    "t.put"(%i) : (index) -> ()
    "rocdl.barrier"() : () -> ()
    "t.get"(%i) : (index) -> ()
  }
  return
}

func.func @waiting.unsupported_in_turn() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c4 step %c1 {
    "t.put"(%i) : (index) -> ()
    "rocdl.barrier"() : () -> ()
    "t.get"(%i) : (index) -> ()
  }
  return
}
