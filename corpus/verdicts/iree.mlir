// Each @NAME.VERDICT is compared with @NAME. The verdicts follow from docs/iree.md.

// A claim about a table of constants is checked for each of them.
func.func @table() -> tensor<3xf32> {
  %c = arith.constant dense<[39.0, 0.0, 127.0]> : tensor<3xf32>
  return %c : tensor<3xf32>
}
func.func @table.proved() -> tensor<3xf32> {
  %c = arith.constant dense<[39.0, 0.0, 127.0]> : tensor<3xf32>
  %r = util.numeric.optional_narrow %c : tensor<3xf32> as ui7
  return %r : tensor<3xf32>
}
func.func @table.refuted.signed() -> tensor<3xf32> {
  %c = arith.constant dense<[39.0, 0.0, 127.0]> : tensor<3xf32>
  %r = util.numeric.optional_narrow %c : tensor<3xf32> as si7
  return %r : tensor<3xf32>
}
func.func @table.refuted.bound() -> tensor<3xf32> {
  %c = arith.constant dense<[39.0, 0.0, 127.0]> : tensor<3xf32>
  %r = util.numeric.optional_narrow %c : tensor<3xf32> as ui7 {min_value = 1 : ui7, max_value = 127 : ui7}
  return %r : tensor<3xf32>
}

func.func @scaled(%x: tensor<?xf4E2M1FN>, %scale: tensor<?xf8E8M0FNU>) -> tensor<?xf32> {
  %r = arith.scaling_extf %x, %scale : tensor<?xf4E2M1FN>, tensor<?xf8E8M0FNU> to tensor<?xf32>
  return %r : tensor<?xf32>
}
func.func @scaled.proved(%x: tensor<?xf4E2M1FN>, %scale: tensor<?xf8E8M0FNU>) -> tensor<?xf32> {
  %a = arith.extf %x : tensor<?xf4E2M1FN> to tensor<?xf32>
  %b = arith.extf %scale : tensor<?xf8E8M0FNU> to tensor<?xf32>
  %r = arith.mulf %a, %b : tensor<?xf32>
  return %r : tensor<?xf32>
}
func.func @scaled.refuted.divides(%x: tensor<?xf4E2M1FN>, %scale: tensor<?xf8E8M0FNU>) -> tensor<?xf32> {
  %a = arith.extf %x : tensor<?xf4E2M1FN> to tensor<?xf32>
  %b = arith.extf %scale : tensor<?xf8E8M0FNU> to tensor<?xf32>
  %r = arith.divf %a, %b : tensor<?xf32>
  return %r : tensor<?xf32>
}

func.func @bytes(%x: tensor<8xf6E3M2FN>) -> tensor<8xf6E3M2FN> {
  return %x : tensor<8xf6E3M2FN>
}
func.func @bytes.proved(%x: tensor<8xf6E3M2FN>) -> tensor<8xf6E3M2FN> {
  %bytes = flow.tensor.bitcast %x : tensor<8xf6E3M2FN> -> tensor<6xi8>
  %r = flow.tensor.bitcast %bytes : tensor<6xi8> -> tensor<8xf6E3M2FN>
  return %r : tensor<8xf6E3M2FN>
}
func.func @bytes.refuted.doubles(%x: tensor<8xf6E3M2FN>) -> tensor<8xf6E3M2FN> {
  %bytes = flow.tensor.bitcast %x : tensor<8xf6E3M2FN> -> tensor<6xi8>
  %twice = arith.addi %bytes, %bytes : tensor<6xi8>
  %r = flow.tensor.bitcast %twice : tensor<6xi8> -> tensor<8xf6E3M2FN>
  return %r : tensor<8xf6E3M2FN>
}

// What has no body here gives equal results for equal operands, and nothing else is known of it.
func.func private @elsewhere(tensor<4xi32>) -> tensor<4xi32>
func.func private @another(tensor<4xi32>) -> tensor<4xi32>
func.func @call(%x: tensor<4xi32>, %y: tensor<4xi32>) -> tensor<4xi32> {
  %s = arith.addi %x, %y : tensor<4xi32>
  %r = call @elsewhere(%s) : (tensor<4xi32>) -> tensor<4xi32>
  return %r : tensor<4xi32>
}
func.func @call.proved(%x: tensor<4xi32>, %y: tensor<4xi32>) -> tensor<4xi32> {
  %s = arith.addi %y, %x : tensor<4xi32>
  %r = call @elsewhere(%s) : (tensor<4xi32>) -> tensor<4xi32>
  return %r : tensor<4xi32>
}
func.func @call.unsupported.operand(%x: tensor<4xi32>, %y: tensor<4xi32>) -> tensor<4xi32> {
  %s = arith.addi %x, %x : tensor<4xi32>
  %r = call @elsewhere(%s) : (tensor<4xi32>) -> tensor<4xi32>
  return %r : tensor<4xi32>
}
func.func @call.unsupported.callee(%x: tensor<4xi32>, %y: tensor<4xi32>) -> tensor<4xi32> {
  %s = arith.addi %x, %y : tensor<4xi32>
  %r = call @another(%s) : (tensor<4xi32>) -> tensor<4xi32>
  return %r : tensor<4xi32>
}
func.func @call.unsupported.twice(%x: tensor<4xi32>, %y: tensor<4xi32>) -> tensor<4xi32> {
  %s = arith.addi %x, %y : tensor<4xi32>
  %first = call @elsewhere(%s) : (tensor<4xi32>) -> tensor<4xi32>
  %r = call @elsewhere(%s) : (tensor<4xi32>) -> tensor<4xi32>
  return %r : tensor<4xi32>
}

func.func @dispatch(%x: tensor<4xi32>, %y: tensor<4xi32>) -> tensor<4xi32> {
  %s = arith.addi %x, %y : tensor<4xi32>
  %r = flow.dispatch @code::@entry(%s) : (tensor<4xi32>) -> tensor<4xi32>
  return %r : tensor<4xi32>
}
func.func @dispatch.proved.twice(%x: tensor<4xi32>, %y: tensor<4xi32>) -> tensor<4xi32> {
  %s = arith.addi %x, %y : tensor<4xi32>
  %first = flow.dispatch @code::@entry(%s) : (tensor<4xi32>) -> tensor<4xi32>
  flow.tensor.trace "first" = [%first : tensor<4xi32>]
  %r = flow.dispatch @code::@entry(%s) : (tensor<4xi32>) -> tensor<4xi32>
  return %r : tensor<4xi32>
}
func.func @dispatch.unsupported.entry(%x: tensor<4xi32>, %y: tensor<4xi32>) -> tensor<4xi32> {
  %s = arith.addi %x, %y : tensor<4xi32>
  %r = flow.dispatch @code::@other(%s) : (tensor<4xi32>) -> tensor<4xi32>
  return %r : tensor<4xi32>
}
func.func @dispatch.unsupported.workload(%x: tensor<4xi32>, %y: tensor<4xi32>) -> tensor<4xi32> {
  %s = arith.addi %x, %y : tensor<4xi32>
  %n = arith.constant 2 : index
  %r = flow.dispatch @code::@entry[%n](%s) : (tensor<4xi32>) -> tensor<4xi32>
  return %r : tensor<4xi32>
}

// A number becomes the same float from any integer type that holds it.
func.func @numbered(%i: index) -> f32 {
  %all = tensor.generate {
  ^bb0(%j: index):
    %n = arith.index_cast %j : index to i32
    %x = arith.uitofp %n : i32 to f32
    tensor.yield %x : f32
  } : tensor<300xf32>
  %r = tensor.extract %all[%i] : tensor<300xf32>
  return %r : f32
}
func.func @numbered.proved(%i: index) -> f32 {
  %n = arith.index_cast %i : index to i16
  %r = arith.uitofp %n : i16 to f32
  return %r : f32
}
func.func @numbered.refuted.too_narrow(%i: index) -> f32 {
  %n = arith.index_cast %i : index to i8
  %r = arith.uitofp %n : i8 to f32
  return %r : f32
}

// An empty slice that does not fit is no input, and negative padding may only shrink an empty one.
func.func @framed(%x: tensor<?x?xf32>) -> tensor<4x4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = tensor.dim %x, %c0 : tensor<?x?xf32>
  %n = tensor.dim %x, %c1 : tensor<?x?xf32>
  %ones = arith.constant dense<1.0> : tensor<4x4xf32>
  %r = tensor.insert_slice %x into %ones[1, 0] [%m, %n] [1, 1] : tensor<?x?xf32> into tensor<4x4xf32>
  return %r : tensor<4x4xf32>
}
func.func @framed.proved(%x: tensor<?x?xf32>) -> tensor<4x4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = tensor.dim %x, %c0 : tensor<?x?xf32>
  %n = tensor.dim %x, %c1 : tensor<?x?xf32>
  %below = affine.apply affine_map<(m) -> (3 - m)>(%m)
  %right = affine.apply affine_map<(n) -> (4 - n)>(%n)
  %one = arith.constant 1.0 : f32
  %r = tensor.pad %x low[1, 0] high[%below, %right] {
  ^bb0(%i: index, %j: index):
    tensor.yield %one : f32
  } : tensor<?x?xf32> to tensor<4x4xf32>
  return %r : tensor<4x4xf32>
}

func.func @ones(%x: tensor<4xf32>) -> tensor<1xf32> {
  %r = arith.constant dense<1.0> : tensor<1xf32>
  return %r : tensor<1xf32>
}
func.func @ones.proved(%x: tensor<4xf32>) -> tensor<1xf32> {
  %low = arith.constant 3 : index
  %high = arith.constant -2 : index
  %one = arith.constant 1.0 : f32
  %part = tensor.extract_slice %x[0] [0] [1] : tensor<4xf32> to tensor<0xf32>
  %r = tensor.pad %part low[%low] high[%high] {
  ^bb0(%i: index):
    tensor.yield %one : f32
  } : tensor<0xf32> to tensor<1xf32>
  return %r : tensor<1xf32>
}
func.func @ones.refuted.cuts_off(%x: tensor<4xf32>) -> tensor<1xf32> {
  %low = arith.constant 3 : index
  %high = arith.constant -3 : index
  %one = arith.constant 1.0 : f32
  %part = tensor.extract_slice %x[0] [1] [1] : tensor<4xf32> to tensor<1xf32>
  %r = tensor.pad %part low[%low] high[%high] {
  ^bb0(%i: index):
    tensor.yield %one : f32
  } : tensor<1xf32> to tensor<1xf32>
  return %r : tensor<1xf32>
}

// Each tensor of a signature may come to be followed by its dynamic sizes.
func.func @sized(%x: tensor<?x?xi32>) -> tensor<?x?xi32> {
  return %x : tensor<?x?xi32>
}
func.func @sized.proved(%x: tensor<?x?xi32>, %m: index, %n: index) -> (tensor<?x?xi32>, index, index) {
  return %x, %m, %n : tensor<?x?xi32>, index, index
}
func.func @sized.refuted.swapped(%x: tensor<?x?xi32>, %m: index, %n: index) -> (tensor<?x?xi32>, index, index) {
  return %x, %n, %m : tensor<?x?xi32>, index, index
}

// With no result, what the barriers keep can give a proof, but no refutation.
func.func @kept(%x: i32, %y: i32) {
  %s = arith.addi %x, %y : i32
  %kept = util.optimization_barrier %s : i32
  return
}
func.func @kept.proved(%x: i32, %y: i32) {
  %s = arith.addi %y, %x : i32
  %kept = util.optimization_barrier %s : i32
  return
}
func.func @kept.unsupported(%x: i32, %y: i32) {
  %s = arith.subi %x, %y : i32
  %kept = util.optimization_barrier %s : i32
  return
}

// A parameter is a run of bytes.
func.func @weights() -> tensor<2x3xf32> {
  %w = flow.tensor.constant #flow.parameter.named<"model"::"w"> : tensor<2x3xf32>
  return %w : tensor<2x3xf32>
}
func.func @weights.proved() -> tensor<2x3xf32> {
  %w = flow.tensor.constant #flow.parameter.named<"model"::"w"> : tensor<6xf32>
  %r = flow.tensor.reshape %w : tensor<6xf32> -> tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}
func.func @weights.refuted.transposed() -> tensor<2x3xf32> {
  %w = flow.tensor.constant #flow.parameter.named<"model"::"w"> : tensor<3x2xf32>
  %e = tensor.empty() : tensor<2x3xf32>
  %r = linalg.transpose ins(%w : tensor<3x2xf32>) outs(%e : tensor<2x3xf32>) permutation = [1, 0]
  return %r : tensor<2x3xf32>
}

// A global is constant only while no function can store to it, by its name or by a pointer.
util.global private mutable @kept = 3 : i32
util.global private mutable @pointed_at = 3 : i32
util.global private mutable @handed_out = 3 : i32
util.global private mutable @named_by_unknown_op = 3 : i32
func.func @three() -> i32 {
  %c = arith.constant 3 : i32
  return %c : i32
}
func.func @three.proved() -> i32 {
  %p = util.global.address @kept : !util.ptr<i32>
  %r = util.global.load.indirect %p : !util.ptr<i32> -> i32
  return %r : i32
}
func.func @three.refuted.stored() -> i32 {
  %r = util.global.load @pointed_at : i32
  return %r : i32
}
func.func @three.refuted.escaped() -> i32 {
  %r = util.global.load @handed_out : i32
  return %r : i32
}
func.func @three.refuted.unknown() -> i32 {
  %r = util.global.load @named_by_unknown_op : i32
  return %r : i32
}
func.func @hand_out() -> !util.ptr<i32> {
  %p = util.global.address @handed_out : !util.ptr<i32>
  "other.set"() {global = @named_by_unknown_op} : () -> ()
  return %p : !util.ptr<i32>
}
// A store may go if the program never stores another value.
util.global private mutable @steady = 3 : i32
util.global private mutable @switched = 3 : i32
func.func @store_again() {
  %c = arith.constant 3 : i32
  util.global.store %c, @steady : i32
  return
}
func.func @store_again.unsupported() {
  return
}
func.func @switch_off() {
  %c = arith.constant 3 : i32
  util.global.store %c, @switched : i32
  return
}
func.func @switch_off.refuted() {
  return
}
func.func @switch_on() {
  %c = arith.constant 4 : i32
  util.global.store %c, @switched : i32
  return
}
func.func @store(%x: i32) {
  util.global.store %x, @pointed_at : i32
  return
}
func.func @store.proved(%x: i32) {
  %p = util.global.address @pointed_at : !util.ptr<i32>
  util.global.store.indirect %x, %p : i32 -> !util.ptr<i32>
  return
}
func.func @store.refuted(%x: i32) {
  %p = util.global.address @pointed_at : !util.ptr<i32>
  %y = arith.addi %x, %x : i32
  util.global.store.indirect %y, %p : i32 -> !util.ptr<i32>
  return
}

func.func @lanes(%flat: vector<3xindex>) -> vector<3xindex> {
  %at:2 = affine.delinearize_index %flat into (6) : vector<3xindex>, vector<3xindex>
  return %at#0 : vector<3xindex>
}
func.func @lanes.proved(%flat: vector<3xindex>) -> vector<3xindex> {
  %six = arith.constant dense<6> : vector<3xindex>
  %row = arith.floordivsi %flat, %six : vector<3xindex>
  return %row : vector<3xindex>
}
func.func @lanes.refuted.towards_zero(%flat: vector<3xindex>) -> vector<3xindex> {
  %six = arith.constant dense<6> : vector<3xindex>
  %row = arith.divsi %flat, %six : vector<3xindex>
  return %row : vector<3xindex>
}

// The form of IREE 3.11, against the present one. There are 3 by 4 windows.
func.func @strided_im2col(%x: tensor<2x7x6x2xf32>) -> tensor<2x2x3x5xf32> {
  %e = tensor.empty() : tensor<2x2x3x5xf32>
  %r = iree_linalg_ext.im2col strides = [2, 1] dilations = [1, 2] kernel_size = [3, 2]
      m_offset = [1, 1] * [4, 1] k_offset = [6] * [1]
      batch_pos = [0] m_pos = [1, 2] k_pos = [3] input_k_perm = [2, 0, 1] output_perm = [0, 1, 2, 3]
      ins(%x : tensor<2x7x6x2xf32>) outs(%e : tensor<2x2x3x5xf32>) -> tensor<2x2x3x5xf32>
  return %r : tensor<2x2x3x5xf32>
}
func.func @strided_im2col.proved(%x: tensor<2x7x6x2xf32>) -> tensor<2x2x3x5xf32> {
  %e = tensor.empty() : tensor<2x2x3x5xf32>
  %r = iree_linalg_ext.im2col strides = [2, 1] dilations = [1, 2] kernel_size = [3, 2]
      offsets = [0, 1, 1, 6] output_sizes = [[2], [3], [4], [2, 3, 2]]
      batch_pos = [0] m_pos = [1, 2] k_pos = [3] input_k_perm = [2, 0, 1] output_perm = [0, 1, 2, 3]
      ins(%x : tensor<2x7x6x2xf32>) outs(%e : tensor<2x2x3x5xf32>) -> tensor<2x2x3x5xf32>
  return %r : tensor<2x2x3x5xf32>
}
func.func @strided_im2col.refuted(%x: tensor<2x7x6x2xf32>) -> tensor<2x2x3x5xf32> {
  %e = tensor.empty() : tensor<2x2x3x5xf32>
  %r = iree_linalg_ext.im2col strides = [2, 1] dilations = [1, 2] kernel_size = [3, 2]
      m_offset = [1, 1] * [3, 1] k_offset = [6] * [1]
      batch_pos = [0] m_pos = [1, 2] k_pos = [3] input_k_perm = [2, 0, 1] output_perm = [0, 1, 2, 3]
      ins(%x : tensor<2x7x6x2xf32>) outs(%e : tensor<2x2x3x5xf32>) -> tensor<2x2x3x5xf32>
  return %r : tensor<2x2x3x5xf32>
}

func.func @spread(%x: tensor<8xi32>, %y: tensor<16xi32>) -> tensor<16xi32> {
  %c0 = arith.constant 0 : index
  %r = iree_linalg_ext.map_store %x into %y {
    ^bb0(%k: index):
    %true = arith.constant true
    %to = affine.apply affine_map<(k, i) -> (2 * k)>(%k, %c0)
    iree_linalg_ext.yield %to, %true : index, i1
  } : tensor<8xi32> into tensor<16xi32> -> tensor<16xi32>
  return %r : tensor<16xi32>
}

func.func @spread.proved(%x: tensor<8xi32>, %y: tensor<16xi32>) -> tensor<16xi32> {
  %r = scf.forall (%i) = (0) to (8) step (4) shared_outs(%out = %y) -> tensor<16xi32> {
    %part = tensor.extract_slice %x[%i] [4] [1] : tensor<8xi32> to tensor<4xi32>
    %s = iree_linalg_ext.map_store %part into %out {
      ^bb0(%k: index):
      %true = arith.constant true
      %to = affine.apply affine_map<(k, i) -> (2 * (k + i))>(%k, %i)
      iree_linalg_ext.yield %to, %true : index, i1
    } : tensor<4xi32> into tensor<16xi32> -> tensor<16xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %s into %out[0] [16] [1] : tensor<16xi32> into tensor<16xi32>
    }
  }
  return %r : tensor<16xi32>
}

func.func @spread.unsupported_misplaced(%x: tensor<8xi32>, %y: tensor<16xi32>) -> tensor<16xi32> {
  %r = scf.forall (%i) = (0) to (8) step (4) shared_outs(%out = %y) -> tensor<16xi32> {
    %part = tensor.extract_slice %x[%i] [4] [1] : tensor<8xi32> to tensor<4xi32>
    %s = iree_linalg_ext.map_store %part into %out {
      ^bb0(%k: index):
      %true = arith.constant true
      %to = affine.apply affine_map<(k, i) -> (2 * k + i)>(%k, %i)
      iree_linalg_ext.yield %to, %true : index, i1
    } : tensor<4xi32> into tensor<16xi32> -> tensor<16xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %s into %out[0] [16] [1] : tensor<16xi32> into tensor<16xi32>
    }
  }
  return %r : tensor<16xi32>
}

func.func @folded(%x: tensor<8xi32>, %y: tensor<16xi32>) -> tensor<16xi32> {
  %c0 = arith.constant 0 : index
  %r = iree_linalg_ext.map_store %x into %y {
    ^bb0(%k: index):
    %true = arith.constant true
    %to = affine.apply affine_map<(k, i) -> (k mod 4)>(%k, %c0)
    iree_linalg_ext.yield %to, %true : index, i1
  } : tensor<8xi32> into tensor<16xi32> -> tensor<16xi32>
  return %r : tensor<16xi32>
}

func.func @folded.unsupported_racing(%x: tensor<8xi32>, %y: tensor<16xi32>) -> tensor<16xi32> {
  %r = scf.forall (%i) = (0) to (8) step (4) shared_outs(%out = %y) -> tensor<16xi32> {
    %part = tensor.extract_slice %x[%i] [4] [1] : tensor<8xi32> to tensor<4xi32>
    %s = iree_linalg_ext.map_store %part into %out {
      ^bb0(%k: index):
      %true = arith.constant true
      %to = affine.apply affine_map<(k, i) -> ((k + i) mod 4)>(%k, %i)
      iree_linalg_ext.yield %to, %true : index, i1
    } : tensor<4xi32> into tensor<16xi32> -> tensor<16xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %s into %out[0] [16] [1] : tensor<16xi32> into tensor<16xi32>
    }
  }
  return %r : tensor<16xi32>
}

func.func @stored_twice(%x: memref<8xi32>, %y: memref<16xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  scf.for %i = %c0 to %c2 step %c1 {
    iree_linalg_ext.map_store %x into %y {
      ^bb0(%k: index):
      %true = arith.constant true
      %to = affine.apply affine_map<(k, i) -> (k + i)>(%k, %i)
      iree_linalg_ext.yield %to, %true : index, i1
    } : memref<8xi32> into memref<16xi32>
  }
  return
}

func.func @stored_twice.refuted_in_parallel(%x: memref<8xi32>, %y: memref<16xi32>) {
  scf.forall (%i) in (2) {
    iree_linalg_ext.map_store %x into %y {
      ^bb0(%k: index):
      %true = arith.constant true
      %to = affine.apply affine_map<(k, i) -> (k + i)>(%k, %i)
      iree_linalg_ext.yield %to, %true : index, i1
    } : memref<8xi32> into memref<16xi32>
  }
  return
}

func.func @interleaved(%x: memref<8xi32>, %y: memref<16xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  scf.for %i = %c0 to %c2 step %c1 {
    iree_linalg_ext.map_store %x into %y {
      ^bb0(%k: index):
      %true = arith.constant true
      %to = affine.apply affine_map<(k, i) -> (2 * k + i)>(%k, %i)
      iree_linalg_ext.yield %to, %true : index, i1
    } : memref<8xi32> into memref<16xi32>
  }
  return
}

func.func @interleaved.proved(%x: memref<8xi32>, %y: memref<16xi32>) {
  scf.forall (%i) in (2) {
    iree_linalg_ext.map_store %x into %y {
      ^bb0(%k: index):
      %true = arith.constant true
      %to = affine.apply affine_map<(k, i) -> (2 * k + i)>(%k, %i)
      iree_linalg_ext.yield %to, %true : index, i1
    } : memref<8xi32> into memref<16xi32>
  }
  return
}

func.func @scanned_twice(%x: memref<8xi32>, %y: memref<8xi32>, %last: memref<i32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  scf.for %i = %c0 to %c2 step %c1 {
    iree_linalg_ext.scan dimension(0) inclusive(true) ins(%x : memref<8xi32>) outs(%y, %last : memref<8xi32>, memref<i32>) {
      ^bb0(%a: i32, %b: i32):
      %sum = arith.addi %a, %b : i32
      iree_linalg_ext.yield %sum : i32
    }
  }
  return
}

func.func @scanned_twice.refuted_in_parallel(%x: memref<8xi32>, %y: memref<8xi32>, %last: memref<i32>) {
  scf.forall (%i) in (2) {
    iree_linalg_ext.scan dimension(0) inclusive(true) ins(%x : memref<8xi32>) outs(%y, %last : memref<8xi32>, memref<i32>) {
      ^bb0(%a: i32, %b: i32):
      %sum = arith.addi %a, %b : i32
      iree_linalg_ext.yield %sum : i32
    }
  }
  return
}

func.func @scattered_in_turn(%u: memref<2xi32>, %x: memref<2x1xi32>, %t: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  scf.for %i = %c0 to %c2 step %c1 {
    %us = memref.subview %u[%i] [1] [1] : memref<2xi32> to memref<1xi32, strided<[1], offset: ?>>
    %xs = memref.subview %x[%i, 0] [1, 1] [1, 1] : memref<2x1xi32> to memref<1x1xi32, strided<[1, 1], offset: ?>>
    iree_linalg_ext.scatter dimension_map = [0] unique_indices(true) ins(%us, %xs : memref<1xi32, strided<[1], offset: ?>>, memref<1x1xi32, strided<[1, 1], offset: ?>>) outs(%t : memref<4xi32>) {
      ^bb0(%new: i32, %old: i32):
      iree_linalg_ext.yield %new : i32
    }
  }
  return
}

func.func @scattered_in_turn.refuted_at_once(%u: memref<2xi32>, %x: memref<2x1xi32>, %t: memref<4xi32>) {
  scf.forall (%i) in (2) {
    %us = memref.subview %u[%i] [1] [1] : memref<2xi32> to memref<1xi32, strided<[1], offset: ?>>
    %xs = memref.subview %x[%i, 0] [1, 1] [1, 1] : memref<2x1xi32> to memref<1x1xi32, strided<[1, 1], offset: ?>>
    iree_linalg_ext.scatter dimension_map = [0] unique_indices(true) ins(%us, %xs : memref<1xi32, strided<[1], offset: ?>>, memref<1x1xi32, strided<[1, 1], offset: ?>>) outs(%t : memref<4xi32>) {
      ^bb0(%new: i32, %old: i32):
      iree_linalg_ext.yield %new : i32
    }
  }
  return
}
