// Each @NAME.VERDICT is compared with @NAME. The verdicts follow from docs/verdicts.md.

func.func @total(%x: tensor<?xf32>, %start: f32) -> f32 {
  %init = tensor.from_elements %start : tensor<f32>
  %s = linalg.reduce { arith.addf } ins(%x : tensor<?xf32>) outs(%init : tensor<f32>) dimensions = [0]
  %r = tensor.extract %s[] : tensor<f32>
  return %r : f32
}
func.func @total.proved(%x: tensor<?xf32>, %start: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%old = %start) -> (f32) {
    %e = tensor.extract %x[%i] : tensor<?xf32>
    %new = arith.addf %old, %e : f32
    scf.yield %new : f32
  }
  return %r : f32
}
func.func @total.refuted.skips_first(%x: tensor<?xf32>, %start: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %r = scf.for %i = %c1 to %n step %c1 iter_args(%old = %start) -> (f32) {
    %e = tensor.extract %x[%i] : tensor<?xf32>
    %new = arith.addf %old, %e : f32
    scf.yield %new : f32
  }
  return %r : f32
}
func.func @total.refuted.forgets(%x: tensor<?xf32>, %start: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%old = %start) -> (f32) {
    %e = tensor.extract %x[%i] : tensor<?xf32>
    %new = arith.addf %start, %e : f32
    scf.yield %new : f32
  }
  return %r : f32
}
func.func @total.refuted.never_ends(%x: tensor<?xf32>, %start: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %step = arith.minsi %n, %c0 : index
  %r = scf.for %i = %c0 to %n step %step iter_args(%old = %start) -> (f32) {
    %e = tensor.extract %x[%i] : tensor<?xf32>
    %new = arith.addf %old, %e : f32
    scf.yield %new : f32
  }
  return %r : f32
}

// No closed form: the proof is by induction.
func.func @horner(%x: tensor<?xf32>, %start: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%old = %start) -> (f32) {
    %e = tensor.extract %x[%i] : tensor<?xf32>
    %p = arith.mulf %old, %start : f32
    %new = arith.addf %p, %e : f32
    scf.yield %new : f32
  }
  return %r : f32
}
func.func @horner.proved(%x: tensor<?xf32>, %start: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%old = %start) -> (f32) {
    %e = tensor.extract %x[%i] : tensor<?xf32>
    %p = arith.mulf %old, %start : f32
    %new = arith.addf %e, %p : f32
    scf.yield %new : f32
  }
  return %r : f32
}
func.func @horner.refuted(%x: tensor<?xf32>, %start: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%old = %start) -> (f32) {
    %e = tensor.extract %x[%i] : tensor<?xf32>
    %p = arith.mulf %e, %start : f32
    %new = arith.addf %p, %old : f32
    scf.yield %new : f32
  }
  return %r : f32
}

func.func @last(%x: tensor<?xf32>, %start: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%old = %start) -> (f32) {
    %new = tensor.extract %x[%i] : tensor<?xf32>
    scf.yield %new : f32
  }
  return %r : f32
}
func.func @last.proved(%x: tensor<?xf32>, %start: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %any = arith.cmpi sgt, %n, %c0 : index
  %r = scf.if %any -> (f32) {
    %i = arith.subi %n, %c1 : index
    %e = tensor.extract %x[%i] : tensor<?xf32>
    scf.yield %e : f32
  } else {
    scf.yield %start : f32
  }
  return %r : f32
}

func.func @short(%x: f32) -> f32 {
  %a = math.sin %x : f32
  %b = math.sin %a : f32
  %r = math.sin %b : f32
  return %r : f32
}
func.func @short.proved(%x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 3 : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%old = %x) -> (f32) {
    %new = math.sin %old : f32
    scf.yield %new : f32
  }
  return %r : f32
}
func.func @short.refuted(%x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 4 : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%old = %x) -> (f32) {
    %new = math.sin %old : f32
    scf.yield %new : f32
  }
  return %r : f32
}

func.func @negated(%x: tensor<?xf32>) -> tensor<?xf32> {
  %r = arith.negf %x : tensor<?xf32>
  return %r : tensor<?xf32>
}
func.func @negated.proved(%x: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%old = %x) -> (tensor<?xf32>) {
    %e = tensor.extract %old[%i] : tensor<?xf32>
    %m = arith.negf %e : f32
    %new = tensor.insert %m into %old[%i] : tensor<?xf32>
    scf.yield %new : tensor<?xf32>
  }
  return %r : tensor<?xf32>
}
func.func @negated.refuted.stale_read(%x: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%old = %x) -> (tensor<?xf32>) {
    %e = tensor.extract %old[%c0] : tensor<?xf32>
    %m = arith.negf %e : f32
    %new = tensor.insert %m into %old[%i] : tensor<?xf32>
    scf.yield %new : tensor<?xf32>
  }
  return %r : tensor<?xf32>
}
func.func @negated.refuted.every_other(%x: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %c2 = arith.constant 2 : index
  %r = scf.for %i = %c0 to %n step %c2 iter_args(%old = %x) -> (tensor<?xf32>) {
    %e = tensor.extract %old[%i] : tensor<?xf32>
    %m = arith.negf %e : f32
    %new = tensor.insert %m into %old[%i] : tensor<?xf32>
    scf.yield %new : tensor<?xf32>
  }
  return %r : tensor<?xf32>
}

func.func @count(%x: tensor<?xf32>) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %r = arith.addi %n, %n : index
  return %r : index
}
func.func @count.proved(%x: tensor<?xf32>) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%old = %n) -> (index) {
    %new = arith.addi %old, %c1 : index
    scf.yield %new : index
  }
  return %r : index
}

// A loop that tests at its end runs for a number of trips that trials choose. Too few show nothing.
func.func @count_up(%n: i32, %x: f32) -> f32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %r = scf.for %i = %zero to %n step %one iter_args(%sum = %x) -> f32 : i32 {
    %next = arith.addf %sum, %x : f32
    scf.yield %next : f32
  }
  return %r : f32
}
func.func @count_up.tested(%n: i32, %x: f32) -> f32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %runs = arith.cmpi slt, %zero, %n : i32
  %r = scf.if %runs -> f32 {
    %last:2 = scf.while (%i = %zero, %sum = %x) : (i32, f32) -> (i32, f32) {
      %next = arith.addf %sum, %x : f32
      %j = arith.addi %i, %one : i32
      %goes_on = arith.cmpi slt, %j, %n : i32
      scf.condition(%goes_on) %j, %next : i32, f32
    } do {
    ^bb0(%i: i32, %sum: f32):
      scf.yield %i, %sum : i32, f32
    }
    scf.yield %last#1 : f32
  } else {
    scf.yield %x : f32
  }
  return %r : f32
}

func.func @strided(%a: memref<?xi32>, %first: i32, %stride: i32) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %a, %c0 : memref<?xi32>
  %lo = arith.index_castui %first : i32 to index
  %step = arith.index_castui %stride : i32 to index
  scf.for %i = %lo to %n step %step {
    %v = memref.load %a[%i] : memref<?xi32>
    %w = arith.addi %v, %v : i32
    memref.store %w, %a[%i] : memref<?xi32>
  }
  return
}

func.func @strided.proved(%a: memref<?xi32>, %first: i32, %stride: i32) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %a, %c0 : memref<?xi32>
  %lo = arith.index_castui %first : i32 to index
  %step = arith.index_castui %stride : i32 to index
  scf.for %i = %lo to %n step %step {
    %v = memref.load %a[%i] : memref<?xi32>
    %one = arith.constant 1 : i32
    %w = arith.shli %v, %one : i32
    memref.store %w, %a[%i] : memref<?xi32>
  }
  return
}

func.func @strided.proved_normalized(%a: memref<?xi32>, %first: i32, %stride: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %a, %c0 : memref<?xi32>
  %lo = arith.index_castui %first : i32 to index
  %step = arith.index_castui %stride : i32 to index
  %trips = affine.apply affine_map<()[n, lo, step] -> ((n - lo) ceildiv step)>()[%n, %lo, %step]
  scf.for %k = %c0 to %trips step %c1 {
    %i = affine.apply affine_map<(k)[lo, step] -> (lo + k * step)>(%k)[%lo, %step]
    %v = memref.load %a[%i] : memref<?xi32>
    %w = arith.addi %v, %v : i32
    memref.store %w, %a[%i] : memref<?xi32>
  }
  return
}

func.func @strided.refuted_last_trip(%a: memref<?xi32>, %first: i32, %stride: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %a, %c0 : memref<?xi32>
  %lo = arith.index_castui %first : i32 to index
  %step = arith.index_castui %stride : i32 to index
  %trips = affine.apply affine_map<()[n, lo, step] -> ((n - lo) floordiv step)>()[%n, %lo, %step]
  scf.for %k = %c0 to %trips step %c1 {
    %i = affine.apply affine_map<(k)[lo, step] -> (lo + k * step)>(%k)[%lo, %step]
    %v = memref.load %a[%i] : memref<?xi32>
    %w = arith.addi %v, %v : i32
    memref.store %w, %a[%i] : memref<?xi32>
  }
  return
}

func.func @masked_sum(%x: tensor<6x4xi32>, %n: index) -> vector<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  %zero = arith.constant 0 : i32
  %zeros = arith.constant dense<0> : vector<4xi32>
  %mask = vector.create_mask %n : vector<4xi1>
  %r = scf.for %i = %c0 to %c6 step %c1 iter_args(%sum = %zeros) -> vector<4xi32> {
    %v = vector.transfer_read %x[%i, %c0], %zero : tensor<6x4xi32>, vector<4xi32>
    %more = arith.addi %sum, %v : vector<4xi32>
    %next = arith.select %mask, %more, %sum : vector<4xi1>, vector<4xi32>
    scf.yield %next : vector<4xi32>
  }
  return %r : vector<4xi32>
}

func.func @masked_sum.proved(%x: tensor<6x4xi32>, %n: index) -> vector<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  %zero = arith.constant 0 : i32
  %zeros = arith.constant dense<0> : vector<4xi32>
  %mask = vector.create_mask %n : vector<4xi1>
  %r = scf.for %i = %c0 to %c6 step %c1 iter_args(%sum = %zeros) -> vector<4xi32> {
    %v = vector.transfer_read %x[%i, %c0], %zero : tensor<6x4xi32>, vector<4xi32>
    %more = arith.addi %sum, %v : vector<4xi32>
    %next = arith.select %mask, %more, %v : vector<4xi1>, vector<4xi32>
    scf.yield %next : vector<4xi32>
  }
  %kept = arith.select %mask, %r, %zeros : vector<4xi1>, vector<4xi32>
  return %kept : vector<4xi32>
}

func.func @masked_sum.refuted_keeps_last_term(%x: tensor<6x4xi32>, %n: index) -> vector<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  %zero = arith.constant 0 : i32
  %zeros = arith.constant dense<0> : vector<4xi32>
  %mask = vector.create_mask %n : vector<4xi1>
  %r = scf.for %i = %c0 to %c6 step %c1 iter_args(%sum = %zeros) -> vector<4xi32> {
    %v = vector.transfer_read %x[%i, %c0], %zero : tensor<6x4xi32>, vector<4xi32>
    %more = arith.addi %sum, %v : vector<4xi32>
    %next = arith.select %mask, %more, %v : vector<4xi1>, vector<4xi32>
    scf.yield %next : vector<4xi32>
  }
  return %r : vector<4xi32>
}

// With a negative step the branches wrap and come to an end, where scf.for is undefined.
func.func @stepped_by_data(%s: memref<1xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %k8 = arith.constant 8 : i32
  %step = memref.load %s[%c0] : memref<1xi32>
  cf.br ^test(%k0 : i32)
  ^test(%i: i32):
  %more = arith.cmpi slt, %i, %k8 : i32
  cf.cond_br %more, ^body, ^end
  ^body:
  %next = arith.addi %i, %step : i32
  cf.br ^test(%next : i32)
  ^end:
  return %k1 : i32
}

func.func @stepped_by_data.tested(%s: memref<1xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %k8 = arith.constant 8 : i32
  %step = memref.load %s[%c0] : memref<1xi32>
  scf.for %i = %k0 to %k8 step %step : i32 {
  }
  return %k1 : i32
}

// A definition below its use is valid MLIR, and costs only that function.
func.func @out_of_order(%x: i32) -> i32 {
  return %x : i32
}
func.func @out_of_order.unsupported(%x: i32) -> i32 {
  cf.br ^first(%x : i32)
^second:
  return %y : i32
^first(%y: i32):
  cf.br ^second
}
