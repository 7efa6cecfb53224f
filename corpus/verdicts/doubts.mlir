// Each @NAME.VERDICT is compared with @NAME: where MLIR's documentation leaves room, and where an
// undefined value is never used.

// The index of a lane that is masked off may be anything.
func.func @masked_digits(%x: tensor<2x3xf32>, %n: index) -> vector<1xf32> {
  %c0 = arith.constant 0 : index
  %c6 = arith.constant 6 : index
  %zero = arith.constant 0.0 : f32
  %inside = arith.cmpi ult, %n, %c6 : index
  %r = scf.if %inside -> f32 {
    %i:2 = affine.delinearize_index %n into (2, 3) : index, index
    %e = tensor.extract %x[%i#0, %i#1] : tensor<2x3xf32>
    scf.yield %e : f32
  } else {
    scf.yield %zero : f32
  }
  %v = vector.broadcast %r : f32 to vector<1xf32>
  return %v : vector<1xf32>
}
func.func @masked_digits.proved(%x: tensor<2x3xf32>, %n: index) -> vector<1xf32> {
  %c6 = arith.constant 6 : index
  %zero = arith.constant 0.0 : f32
  %inside = arith.cmpi ult, %n, %c6 : index
  %mask = vector.broadcast %inside : i1 to vector<1xi1>
  %i:2 = affine.delinearize_index %n into (2, 3) : index, index
  %v = vector.transfer_read %x[%i#0, %i#1], %zero, %mask : tensor<2x3xf32>, vector<1xf32>
  return %v : vector<1xf32>
}
func.func @masked_digits.refuted(%x: tensor<2x3xf32>, %n: index) -> vector<1xf32> {
  %c6 = arith.constant 6 : index
  %zero = arith.constant 0.0 : f32
  %inside = arith.cmpi ule, %n, %c6 : index
  %mask = vector.broadcast %inside : i1 to vector<1xi1>
  %i:2 = affine.delinearize_index %n into (2, 3) : index, index
  %v = vector.transfer_read %x[%i#0, %i#1], %zero, %mask : tensor<2x3xf32>, vector<1xf32>
  return %v : vector<1xf32>
}

func.func @masked_gather(%x: tensor<8xf32>, %rows: tensor<4xindex>, %mask: vector<4xi1>,
                         %other: vector<4xf32>) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %at = vector.transfer_read %rows[%c0], %c0, %mask : tensor<4xindex>, vector<4xindex>
  %v = vector.gather %x[%c0] [%at], %mask, %other
      : tensor<8xf32>, vector<4xindex>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  return %v : vector<4xf32>
}
func.func @masked_gather.proved(%x: tensor<8xf32>, %rows: tensor<4xindex>, %mask: vector<4xi1>,
                                %other: vector<4xf32>) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %any = ub.poison : index
  %at = vector.transfer_read %rows[%c0], %any, %mask : tensor<4xindex>, vector<4xindex>
  %v = vector.gather %x[%c0] [%at], %mask, %other
      : tensor<8xf32>, vector<4xindex>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  return %v : vector<4xf32>
}
func.func @masked_gather.refuted(%x: tensor<8xf32>, %rows: tensor<4xindex>, %mask: vector<4xi1>,
                                 %other: vector<4xf32>) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %any = ub.poison : index
  %all = arith.constant dense<true> : vector<4xi1>
  %at = vector.transfer_read %rows[%c0], %any, %mask : tensor<4xindex>, vector<4xindex>
  %read = vector.gather %x[%c0] [%at], %all, %other
      : tensor<8xf32>, vector<4xindex>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  %v = arith.select %mask, %read, %other : vector<4xi1>, vector<4xf32>
  return %v : vector<4xf32>
}

// A gather stays within the row of its offsets, unless they are the origin.
func.func @gather_in_row(%x: tensor<3x4xf32>, %row: index, %at: vector<1xindex>) -> f32 {
  %c0 = arith.constant 0 : index
  %all = arith.constant dense<true> : vector<1xi1>
  %zeros = arith.constant dense<0.0> : vector<1xf32>
  %v = vector.gather %x[%row, %c0] [%at], %all, %zeros
      : tensor<3x4xf32>, vector<1xindex>, vector<1xi1>, vector<1xf32> into vector<1xf32>
  %r = vector.extract %v[0] : f32 from vector<1xf32>
  return %r : f32
}
func.func @gather_in_row.proved(%x: tensor<3x4xf32>, %row: index, %at: vector<1xindex>) -> f32 {
  %column = vector.extract %at[0] : index from vector<1xindex>
  %r = tensor.extract %x[%row, %column] : tensor<3x4xf32>
  return %r : f32
}
func.func @gather_in_row.refuted(%x: tensor<3x4xf32>, %row: index, %at: vector<1xindex>) -> f32 {
  %column = vector.extract %at[0] : index from vector<1xindex>
  %r = tensor.extract %x[%column, %row] : tensor<3x4xf32>
  return %r : f32
}

// What `before` requires of every lane holds of each.
func.func @second_lane(%x: tensor<3x4xf32>, %row: index, %at: vector<2xindex>, %mask: vector<2xi1>) -> f32 {
  %c0 = arith.constant 0 : index
  %zeros = arith.constant dense<0.0> : vector<2xf32>
  %v = vector.gather %x[%row, %c0] [%at], %mask, %zeros
      : tensor<3x4xf32>, vector<2xindex>, vector<2xi1>, vector<2xf32> into vector<2xf32>
  %r = vector.extract %v[1] : f32 from vector<2xf32>
  return %r : f32
}
func.func @second_lane.proved(%x: tensor<3x4xf32>, %row: index, %at: vector<2xindex>, %mask: vector<2xi1>) -> f32 {
  %zero = arith.constant 0.0 : f32
  %column = vector.extract %at[1] : index from vector<2xindex>
  %is_set = vector.extract %mask[1] : i1 from vector<2xi1>
  %r = scf.if %is_set -> f32 {
    %e = tensor.extract %x[%row, %column] : tensor<3x4xf32>
    scf.yield %e : f32
  } else {
    scf.yield %zero : f32
  }
  return %r : f32
}
func.func @second_lane.refuted(%x: tensor<3x4xf32>, %row: index, %at: vector<2xindex>, %mask: vector<2xi1>) -> f32 {
  %zero = arith.constant 0.0 : f32
  %column = vector.extract %at[1] : index from vector<2xindex>
  %is_set = vector.extract %mask[0] : i1 from vector<2xi1>
  %r = scf.if %is_set -> f32 {
    %e = tensor.extract %x[%row, %column] : tensor<3x4xf32>
    scf.yield %e : f32
  } else {
    scf.yield %zero : f32
  }
  return %r : f32
}

// In `after` it may run on into the next row.
func.func @next_row(%x: tensor<3x4xf32>) -> vector<1xf32> {
  %c2 = arith.constant 2 : index
  %e = tensor.extract %x[%c2, %c2] : tensor<3x4xf32>
  %v = vector.broadcast %e : f32 to vector<1xf32>
  return %v : vector<1xf32>
}
func.func @next_row.proved(%x: tensor<3x4xf32>) -> vector<1xf32> {
  %c1 = arith.constant 1 : index
  %at = arith.constant dense<5> : vector<1xindex>
  %all = arith.constant dense<true> : vector<1xi1>
  %zeros = arith.constant dense<0.0> : vector<1xf32>
  %v = vector.gather %x[%c1, %c1] [%at], %all, %zeros
      : tensor<3x4xf32>, vector<1xindex>, vector<1xi1>, vector<1xf32> into vector<1xf32>
  return %v : vector<1xf32>
}
func.func @next_row.refuted(%x: tensor<3x4xf32>) -> vector<1xf32> {
  %c1 = arith.constant 1 : index
  %at = arith.constant dense<7> : vector<1xindex>
  %all = arith.constant dense<true> : vector<1xi1>
  %zeros = arith.constant dense<0.0> : vector<1xf32>
  %v = vector.gather %x[%c1, %c1] [%at], %all, %zeros
      : tensor<3x4xf32>, vector<1xindex>, vector<1xi1>, vector<1xf32> into vector<1xf32>
  return %v : vector<1xf32>
}

// LLVM computes a narrow fma in f32, which rounds twice. Leaving the product in f32 for the next
// op skips a rounding.
func.func @narrow_fma(%a: bf16, %b: bf16, %c: bf16) -> f32 {
  %s = math.fma %a, %b, %c : bf16
  %r = arith.extf %s : bf16 to f32
  return %r : f32
}
func.func @narrow_fma.tested(%a: bf16, %b: bf16, %c: bf16) -> f32 {
  %x = arith.extf %a : bf16 to f32
  %y = arith.extf %b : bf16 to f32
  %z = arith.extf %c : bf16 to f32
  %wide = math.fma %x, %y, %z : f32
  %s = arith.truncf %wide : f32 to bf16
  %r = arith.extf %s : bf16 to f32
  return %r : f32
}
func.func @narrow_fma.refuted(%a: bf16, %b: bf16, %c: bf16) -> f32 {
  %x = arith.extf %a : bf16 to f32
  %y = arith.extf %b : bf16 to f32
  %z = arith.extf %c : bf16 to f32
  %r = math.fma %x, %y, %z : f32
  return %r : f32
}

// A buffer on the stack may be returned, though not read afterwards.
func.func @dangling(%n: index) -> (memref<?xf32>, index) {
  %c0 = arith.constant 0 : index
  %m = memref.alloca(%n) : memref<?xf32>
  %size = memref.dim %m, %c0 : memref<?xf32>
  return %m, %size : memref<?xf32>, index
}
func.func @dangling.proved(%n: index) -> (memref<?xf32>, index) {
  %m = memref.alloca(%n) : memref<?xf32>
  return %m, %n : memref<?xf32>, index
}
func.func @dangling.refuted(%n: index) -> (memref<?xf32>, index) {
  %c0 = arith.constant 0 : index
  %m = memref.alloca(%n) : memref<?xf32>
  return %m, %c0 : memref<?xf32>, index
}

func.func @moved_to_stack(%n: index) -> (memref<4xf32>, index) {
  %m = memref.alloc() : memref<4xf32>
  return %m, %n : memref<4xf32>, index
}
func.func @moved_to_stack.refuted(%n: index) -> (memref<4xf32>, index) {
  %m = memref.alloca() : memref<4xf32>
  return %m, %n : memref<4xf32>, index
}

// A flat view runs on from one row into the next, whatever the strides are.
!rows = memref<?x?xf32, strided<[?, ?], offset: ?>>
!row = memref<?xf32, strided<[?], offset: ?>>
func.func @flattened(%m: !rows, %i: index, %j: index) -> f32 {
  %r = memref.load %m[%i, %j] : !rows
  return %r : f32
}
func.func @flattened.tested(%m: !rows, %i: index, %j: index) -> f32 {
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %m
      : !rows -> memref<f32>, index, index, index, index, index
  %at = affine.apply affine_map<()[i, j, s, t] -> (i * s + j * t)>()[%i, %j, %strides#0, %strides#1]
  %count = affine.max affine_map<()[m, n, s, t] -> (m * s, n * t)>()[%sizes#0, %sizes#1, %strides#0, %strides#1]
  %c1 = arith.constant 1 : index
  %flat = memref.reinterpret_cast %m to offset: [%offset], sizes: [%count], strides: [%c1] : !rows to !row
  %r = memref.load %flat[%at] : !row
  return %r : f32
}
func.func @flattened.refuted(%m: !rows, %i: index, %j: index) -> f32 {
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %m
      : !rows -> memref<f32>, index, index, index, index, index
  %at = affine.apply affine_map<()[i, j, s, t] -> (i * s + j * t)>()[%i, %j, %strides#0, %strides#1]
  %count = affine.max affine_map<()[m, n, s, t] -> (m * s, n * t)>()[%sizes#0, %sizes#1, %strides#0, %strides#1]
  %flat = memref.reinterpret_cast %m to offset: [%offset], sizes: [%count], strides: [%strides#1] : !rows to !row
  %r = memref.load %flat[%at] : !row
  return %r : f32
}

// After a cast to the identity layout, a load still takes a dynamic stride from the descriptor. A
// reshape relies on the type.
func.func @corner(%m: memref<4x4xf32>, %n: index) -> f32 {
  %c1 = arith.constant 1 : index
  %part = memref.subview %m[0, 0] [2, %n] [1, 1] : memref<4x4xf32> to memref<2x?xf32, strided<[4, 1]>>
  %r = memref.load %part[%c1, %c1] : memref<2x?xf32, strided<[4, 1]>>
  return %r : f32
}
func.func @corner.proved(%m: memref<4x4xf32>, %n: index) -> f32 {
  %c1 = arith.constant 1 : index
  %part = memref.subview %m[0, 0] [2, %n] [1, 1] : memref<4x4xf32> to memref<2x?xf32, strided<[4, 1]>>
  %dense = memref.cast %part : memref<2x?xf32, strided<[4, 1]>> to memref<2x?xf32>
  %row = memref.subview %dense[1, 0] [1, 2] [1, 1] : memref<2x?xf32> to memref<2xf32, strided<[1], offset: ?>>
  %r = memref.load %row[%c1] : memref<2xf32, strided<[1], offset: ?>>
  return %r : f32
}
func.func @corner.refuted(%m: memref<4x4xf32>, %n: index) -> f32 {
  %c1 = arith.constant 1 : index
  %part = memref.subview %m[0, 0] [2, %n] [1, 1] : memref<4x4xf32> to memref<2x?xf32, strided<[4, 1]>>
  %dense = memref.cast %part : memref<2x?xf32, strided<[4, 1]>> to memref<2x?xf32>
  %flat = memref.collapse_shape %dense [[0, 1]] : memref<2x?xf32> into memref<?xf32>
  %at = arith.addi %n, %c1 : index
  %r = memref.load %flat[%at] : memref<?xf32>
  return %r : f32
}
