// Each @NAME.VERDICT is compared with @NAME. The verdicts follow from docs/verdicts.md.

func.func @sum(%x: tensor<?xf32>, %init: tensor<f32>) -> tensor<f32> {
  %r = linalg.reduce { arith.addf } ins(%x : tensor<?xf32>) outs(%init : tensor<f32>) dimensions = [0]
  return %r : tensor<f32>
}
func.func @sum.proved.padded(%x: tensor<?xf32>, %init: tensor<f32>) -> tensor<f32> {
  %v = arith.constant 0.0 : f32
  %p = tensor.pad %x low[2] high[3] {
  ^bb0(%i: index):
    tensor.yield %v : f32
  } : tensor<?xf32> to tensor<?xf32>
  %r = linalg.reduce { arith.addf } ins(%p : tensor<?xf32>) outs(%init : tensor<f32>) dimensions = [0]
  return %r : tensor<f32>
}
func.func @sum.refuted.padded(%x: tensor<?xf32>, %init: tensor<f32>) -> tensor<f32> {
  %v = arith.constant 1.0 : f32
  %p = tensor.pad %x low[2] high[3] {
  ^bb0(%i: index):
    tensor.yield %v : f32
  } : tensor<?xf32> to tensor<?xf32>
  %r = linalg.reduce { arith.addf } ins(%p : tensor<?xf32>) outs(%init : tensor<f32>) dimensions = [0]
  return %r : tensor<f32>
}
func.func @sum.proved.reversed(%x: tensor<?xf32>, %init: tensor<f32>) -> tensor<f32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %last = arith.subi %n, %c1 : index
  %p = tensor.generate %n {
  ^bb0(%i: index):
    %j = arith.subi %last, %i : index
    %e = tensor.extract %x[%j] : tensor<?xf32>
    tensor.yield %e : f32
  } : tensor<?xf32>
  %r = linalg.reduce { arith.addf } ins(%p : tensor<?xf32>) outs(%init : tensor<f32>) dimensions = [0]
  return %r : tensor<f32>
}
func.func @sum.refuted.twice(%x: tensor<?xf32>, %init: tensor<f32>) -> tensor<f32> {
  %p = tensor.concat dim(0) %x, %x : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  %r = linalg.reduce { arith.addf } ins(%p : tensor<?xf32>) outs(%init : tensor<f32>) dimensions = [0]
  return %r : tensor<f32>
}
func.func @sum.proved.unused_read(%x: tensor<?xf32>, %init: tensor<f32>) -> tensor<f32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %first = tensor.extract %x[%c0] : tensor<?xf32>
  %r = linalg.reduce { arith.addf } ins(%x : tensor<?xf32>) outs(%init : tensor<f32>) dimensions = [0]
  return %r : tensor<f32>
}
func.func @sum.refuted.when_long(%x: tensor<?xf32>, %init: tensor<f32>) -> tensor<f32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %limit = arith.constant 100000 : index
  %m = arith.minsi %n, %limit : index
  %p = tensor.extract_slice %x[0] [%m] [1] : tensor<?xf32> to tensor<?xf32>
  %r = linalg.reduce { arith.addf } ins(%p : tensor<?xf32>) outs(%init : tensor<f32>) dimensions = [0]
  return %r : tensor<f32>
}

func.func @largest(%x: tensor<?xf32>, %init: tensor<f32>) -> tensor<f32> {
  %r = linalg.reduce { arith.maximumf } ins(%x : tensor<?xf32>) outs(%init : tensor<f32>) dimensions = [0]
  return %r : tensor<f32>
}
func.func @largest.proved.padded(%x: tensor<?xf32>, %init: tensor<f32>) -> tensor<f32> {
  %v = arith.constant 0xFF800000 : f32
  %p = tensor.pad %x low[2] high[3] {
  ^bb0(%i: index):
    tensor.yield %v : f32
  } : tensor<?xf32> to tensor<?xf32>
  %r = linalg.reduce { arith.maximumf } ins(%p : tensor<?xf32>) outs(%init : tensor<f32>) dimensions = [0]
  return %r : tensor<f32>
}
func.func @largest.refuted.padded(%x: tensor<?xf32>, %init: tensor<f32>) -> tensor<f32> {
  %v = arith.constant 0.0 : f32
  %p = tensor.pad %x low[2] high[3] {
  ^bb0(%i: index):
    tensor.yield %v : f32
  } : tensor<?xf32> to tensor<?xf32>
  %r = linalg.reduce { arith.maximumf } ins(%p : tensor<?xf32>) outs(%init : tensor<f32>) dimensions = [0]
  return %r : tensor<f32>
}
func.func @largest.proved.twice(%x: tensor<?xf32>, %init: tensor<f32>) -> tensor<f32> {
  %p = tensor.concat dim(0) %x, %x : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  %r = linalg.reduce { arith.maximumf } ins(%p : tensor<?xf32>) outs(%init : tensor<f32>) dimensions = [0]
  return %r : tensor<f32>
}
func.func @largest.refuted.unless_finite(%x: tensor<?xf32>, %init: tensor<f32>) -> tensor<f32> {
  %r = linalg.reduce { arith.maxnumf } ins(%x : tensor<?xf32>) outs(%init : tensor<f32>) dimensions = [0]
  return %r : tensor<f32>
}

func.func @whole(%x: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %r = tensor.extract_slice %x[0] [%n] [1] : tensor<?xf32> to tensor<?xf32>
  return %r : tensor<?xf32>
}
func.func @whole.refuted.shape(%x: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %limit = arith.constant 777 : index
  %m = arith.minsi %n, %limit : index
  %r = tensor.extract_slice %x[0] [%m] [1] : tensor<?xf32> to tensor<?xf32>
  return %r : tensor<?xf32>
}
func.func @whole.refuted.undefined(%x: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %r = tensor.empty(%n) : tensor<?xf32>
  return %r : tensor<?xf32>
}

func.func @accumulator(%a: tensor<8x64xf16>, %b: tensor<64x8xf16>) -> tensor<8x8xf32> {
  %z = arith.constant 0.0 : f32
  %c = tensor.splat %z : tensor<8x8xf32>
  %r = linalg.matmul ins(%a, %b : tensor<8x64xf16>, tensor<64x8xf16>) outs(%c : tensor<8x8xf32>) -> tensor<8x8xf32>
  return %r : tensor<8x8xf32>
}
func.func @accumulator.refuted(%a: tensor<8x64xf16>, %b: tensor<64x8xf16>) -> tensor<8x8xf32> {
  %z = arith.constant 0.0 : f16
  %c = tensor.splat %z : tensor<8x8xf16>
  %h = linalg.matmul ins(%a, %b : tensor<8x64xf16>, tensor<64x8xf16>) outs(%c : tensor<8x8xf16>) -> tensor<8x8xf16>
  %r = arith.extf %h : tensor<8x8xf16> to tensor<8x8xf32>
  return %r : tensor<8x8xf32>
}

func.func @square(%a: tensor<5x5xi32>, %c: tensor<5x5xi32>) -> tensor<5x5xi32> {
  %r = linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>]
      ins(%a, %a : tensor<5x5xi32>, tensor<5x5xi32>) outs(%c : tensor<5x5xi32>) -> tensor<5x5xi32>
  return %r : tensor<5x5xi32>
}
func.func @square.proved(%a: tensor<5x5xi32>, %c: tensor<5x5xi32>) -> tensor<5x5xi32> {
  %t = linalg.transpose ins(%a : tensor<5x5xi32>) outs(%c : tensor<5x5xi32>) permutation = [1, 0]
  %r = linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>]
      ins(%a, %t : tensor<5x5xi32>, tensor<5x5xi32>) outs(%c : tensor<5x5xi32>) -> tensor<5x5xi32>
  return %r : tensor<5x5xi32>
}
func.func @square.refuted(%a: tensor<5x5xi32>, %c: tensor<5x5xi32>) -> tensor<5x5xi32> {
  %r = linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>]
      ins(%a, %a : tensor<5x5xi32>, tensor<5x5xi32>) outs(%c : tensor<5x5xi32>) -> tensor<5x5xi32>
  return %r : tensor<5x5xi32>
}

func.func @weights(%x: tensor<3xf32>, %init: tensor<f32>) -> tensor<f32> {
  %w = arith.constant dense<[1.5, 2.0, 3.0]> : tensor<3xf32>
  %r = linalg.dot ins(%x, %w : tensor<3xf32>, tensor<3xf32>) outs(%init : tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}
func.func @weights.proved(%x: tensor<3xf32>, %init: tensor<f32>) -> tensor<f32> {
  %all = arith.constant dense<[9.0, 1.5, 2.0, 3.0]> : tensor<4xf32>
  %w = tensor.extract_slice %all[1] [3] [1] : tensor<4xf32> to tensor<3xf32>
  %r = linalg.dot ins(%x, %w : tensor<3xf32>, tensor<3xf32>) outs(%init : tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}
func.func @weights.refuted(%x: tensor<3xf32>, %init: tensor<f32>) -> tensor<f32> {
  %all = arith.constant dense<[1.5, 2.0, 3.0, 9.0]> : tensor<4xf32>
  %w = tensor.extract_slice %all[1] [3] [1] : tensor<4xf32> to tensor<3xf32>
  %r = linalg.dot ins(%x, %w : tensor<3xf32>, tensor<3xf32>) outs(%init : tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}

func.func @divide(%x: tensor<?x?xi32>, %y: tensor<?x?xi32>) -> tensor<?x?xi32> {
  %r = linalg.div ins(%x, %y : tensor<?x?xi32>, tensor<?x?xi32>) outs(%x : tensor<?x?xi32>) -> tensor<?x?xi32>
  return %r : tensor<?x?xi32>
}
func.func @divide.proved(%x: tensor<?x?xi32>, %y: tensor<?x?xi32>) -> tensor<?x?xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = tensor.dim %x, %c0 : tensor<?x?xi32>
  %n = tensor.dim %x, %c1 : tensor<?x?xi32>
  %ext = tensor.empty(%n, %m) : tensor<?x?xi32>
  %xt = linalg.transpose ins(%x : tensor<?x?xi32>) outs(%ext : tensor<?x?xi32>) permutation = [1, 0]
  %eyt = tensor.empty(%n, %m) : tensor<?x?xi32>
  %yt = linalg.transpose ins(%y : tensor<?x?xi32>) outs(%eyt : tensor<?x?xi32>) permutation = [1, 0]
  %q = linalg.div ins(%xt, %yt : tensor<?x?xi32>, tensor<?x?xi32>) outs(%xt : tensor<?x?xi32>) -> tensor<?x?xi32>
  %er = tensor.empty(%m, %n) : tensor<?x?xi32>
  %r = linalg.transpose ins(%q : tensor<?x?xi32>) outs(%er : tensor<?x?xi32>) permutation = [1, 0]
  return %r : tensor<?x?xi32>
}

func.func @always_zero(%x: tensor<2xi32>) -> tensor<2xi32> {
  %d = arith.constant dense<[3, 0]> : tensor<2xi32>
  %r = arith.divsi %x, %d : tensor<2xi32>
  return %r : tensor<2xi32>
}
func.func @always_zero.invalid(%x: tensor<2xi32>) -> tensor<2xi32> {
  %r = arith.addi %x, %x : tensor<2xi32>
  return %r : tensor<2xi32>
}

func.func @power(%x: i32, %init: tensor<i32>) -> tensor<i32> {
  %all = tensor.splat %x : tensor<6xi32>
  %r = linalg.reduce { arith.muli } ins(%all : tensor<6xi32>) outs(%init : tensor<i32>) dimensions = [0]
  return %r : tensor<i32>
}
func.func @power.proved(%x: i32, %init: tensor<i32>) -> tensor<i32> {
  %all = tensor.splat %x : tensor<2x3xi32>
  %r = linalg.reduce { arith.muli } ins(%all : tensor<2x3xi32>) outs(%init : tensor<i32>) dimensions = [0, 1]
  return %r : tensor<i32>
}
func.func @power.refuted(%x: i32, %init: tensor<i32>) -> tensor<i32> {
  %all = tensor.splat %x : tensor<2x4xi32>
  %r = linalg.reduce { arith.muli } ins(%all : tensor<2x4xi32>) outs(%init : tensor<i32>) dimensions = [0, 1]
  return %r : tensor<i32>
}

func.func @fixed_size(%a: tensor<?x?xf32>) -> tensor<?x5xf32> {
  %r = tensor.cast %a : tensor<?x?xf32> to tensor<?x5xf32>
  return %r : tensor<?x5xf32>
}
func.func @fixed_size.proved.same(%a: tensor<?x?xf32>) -> tensor<?x5xf32> {
  %r = tensor.cast %a : tensor<?x?xf32> to tensor<?x5xf32>
  return %r : tensor<?x5xf32>
}

// rsqrt gives 0.577350259 and 0.377964467. Computed as 1 / sqrt, the second is one ulp more.
func.func @folded_rsqrt(%x: tensor<2xf32>) -> tensor<2xf32> {
  %c = arith.constant dense<[3.0, 7.0]> : tensor<2xf32>
  %s = math.rsqrt %c : tensor<2xf32>
  %r = arith.mulf %x, %s : tensor<2xf32>
  return %r : tensor<2xf32>
}
func.func @folded_rsqrt.proved.one_ulp(%x: tensor<2xf32>) -> tensor<2xf32> {
  %s = arith.constant dense<[0.577350259, 0.377964497]> : tensor<2xf32>
  %r = arith.mulf %x, %s : tensor<2xf32>
  return %r : tensor<2xf32>
}
func.func @folded_rsqrt.refuted.five_digits(%x: tensor<2xf32>) -> tensor<2xf32> {
  %s = arith.constant dense<[0.577350259, 0.37797]> : tensor<2xf32>
  %r = arith.mulf %x, %s : tensor<2xf32>
  return %r : tensor<2xf32>
}

// Each element indexes the table, so it lies in 0 to 99.
func.func @table_ids(%x: tensor<?x4xi8>, %t: tensor<100xf32>) -> (tensor<?x4xi32>, tensor<?x4xf32>) {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %x, %c0 : tensor<?x4xi8>
  %found = tensor.generate %n {
  ^bb0(%i: index, %j: index):
    %id = tensor.extract %x[%i, %j] : tensor<?x4xi8>
    %at = arith.index_cast %id : i8 to index
    %v = tensor.extract %t[%at] : tensor<100xf32>
    tensor.yield %v : f32
  } : tensor<?x4xf32>
  %wide = arith.extsi %x : tensor<?x4xi8> to tensor<?x4xi32>
  return %wide, %found : tensor<?x4xi32>, tensor<?x4xf32>
}
func.func @table_ids.proved.unsigned(%x: tensor<?x4xi8>, %t: tensor<100xf32>) -> (tensor<?x4xi32>, tensor<?x4xf32>) {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %x, %c0 : tensor<?x4xi8>
  %found = tensor.generate %n {
  ^bb0(%i: index, %j: index):
    %id = tensor.extract %x[%i, %j] : tensor<?x4xi8>
    %at = arith.index_cast %id : i8 to index
    %v = tensor.extract %t[%at] : tensor<100xf32>
    tensor.yield %v : f32
  } : tensor<?x4xf32>
  %cap = arith.constant 99 : i8
  %caps = tensor.splat %cap[%n] : tensor<?x4xi8>
  %low = arith.minsi %x, %caps : tensor<?x4xi8>
  %wide = arith.extui %low : tensor<?x4xi8> to tensor<?x4xi32>
  return %wide, %found : tensor<?x4xi32>, tensor<?x4xf32>
}
func.func @table_ids.refuted.capped_too_low(%x: tensor<?x4xi8>, %t: tensor<100xf32>) -> (tensor<?x4xi32>, tensor<?x4xf32>) {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %x, %c0 : tensor<?x4xi8>
  %found = tensor.generate %n {
  ^bb0(%i: index, %j: index):
    %id = tensor.extract %x[%i, %j] : tensor<?x4xi8>
    %at = arith.index_cast %id : i8 to index
    %v = tensor.extract %t[%at] : tensor<100xf32>
    tensor.yield %v : f32
  } : tensor<?x4xf32>
  %cap = arith.constant 98 : i8
  %caps = tensor.splat %cap[%n] : tensor<?x4xi8>
  %low = arith.minsi %x, %caps : tensor<?x4xi8>
  %wide = arith.extui %low : tensor<?x4xi8> to tensor<?x4xi32>
  return %wide, %found : tensor<?x4xi32>, tensor<?x4xf32>
}

// The initial value is one of the factors, so it may meet an infinity before or after it underflows.
func.func @product(%x: tensor<4xf32>, %init: tensor<f32>) -> tensor<f32> {
  %r = linalg.reduce { arith.mulf } ins(%x : tensor<4xf32>) outs(%init : tensor<f32>) dimensions = [0]
  return %r : tensor<f32>
}
func.func @product.tested.negated(%x: tensor<4xf32>, %init: tensor<f32>) -> tensor<f32> {
  %n = arith.negf %x : tensor<4xf32>
  %r = linalg.reduce { arith.mulf } ins(%n : tensor<4xf32>) outs(%init : tensor<f32>) dimensions = [0]
  return %r : tensor<f32>
}

func.func @scaled_nibbles(%x: tensor<4xf4E2M1FN>, %s: tensor<4xf8E8M0FNU>) -> tensor<4xf32> {
  %a = arith.extf %x : tensor<4xf4E2M1FN> to tensor<4xf32>
  %b = arith.extf %s : tensor<4xf8E8M0FNU> to tensor<4xf32>
  %r = arith.mulf %a, %b : tensor<4xf32>
  return %r : tensor<4xf32>
}
func.func @scaled_nibbles.proved.swapped(%x: tensor<4xf4E2M1FN>, %s: tensor<4xf8E8M0FNU>) -> tensor<4xf32> {
  %a = arith.extf %x : tensor<4xf4E2M1FN> to tensor<4xf32>
  %b = arith.extf %s : tensor<4xf8E8M0FNU> to tensor<4xf32>
  %r = arith.mulf %b, %a : tensor<4xf32>
  return %r : tensor<4xf32>
}
func.func @scaled_nibbles.refuted.divided(%x: tensor<4xf4E2M1FN>, %s: tensor<4xf8E8M0FNU>) -> tensor<4xf32> {
  %a = arith.extf %x : tensor<4xf4E2M1FN> to tensor<4xf32>
  %b = arith.extf %s : tensor<4xf8E8M0FNU> to tensor<4xf32>
  %r = arith.divf %a, %b : tensor<4xf32>
  return %r : tensor<4xf32>
}

func.func @narrow_sum(%a: tensor<4x40xf16>, %x: tensor<40xf16>, %y: tensor<4xf16>) -> tensor<4xf16> {
  %r = linalg.matvec ins(%a, %x : tensor<4x40xf16>, tensor<40xf16>) outs(%y : tensor<4xf16>) -> tensor<4xf16>
  return %r : tensor<4xf16>
}

func.func @narrow_sum.proved(%a: tensor<4x40xf16>, %x: tensor<40xf16>, %y: tensor<4xf16>) -> tensor<4xf16> {
  %wy = arith.extf %y : tensor<4xf16> to tensor<4xf32>
  %s = linalg.matvec ins(%a, %x : tensor<4x40xf16>, tensor<40xf16>) outs(%wy : tensor<4xf32>) -> tensor<4xf32>
  %r = arith.truncf %s : tensor<4xf32> to tensor<4xf16>
  return %r : tensor<4xf16>
}

func.func @narrow_sum.refuted_drops_init(%a: tensor<4x40xf16>, %x: tensor<40xf16>, %y: tensor<4xf16>) -> tensor<4xf16> {
  %z = arith.constant dense<0.0> : tensor<4xf32>
  %s = linalg.matvec ins(%a, %x : tensor<4x40xf16>, tensor<40xf16>) outs(%z : tensor<4xf32>) -> tensor<4xf32>
  %r = arith.truncf %s : tensor<4xf32> to tensor<4xf16>
  return %r : tensor<4xf16>
}
