// Each @NAME.VERDICT is compared with @NAME. The verdicts follow from docs/iree.md and docs/layouts.md.

#mk = affine_map<(m, n, k) -> (m, k)>
#kn = affine_map<(m, n, k) -> (k, n)>
#nk = affine_map<(m, n, k) -> (n, k)>
#mn = affine_map<(m, n, k) -> (m, n)>
#par = #linalg.iterator_type<parallel>
#red = #linalg.iterator_type<reduction>
#whole = #iree_gpu.mma_semantics<distributed = false, opaque = false>
#lhs = #iree_encoding.encoding<operand_index = 0, op_type = matmul, element_types = [f32, f32, f32], user_indexing_maps = [#mk, #kn, #mn]>
#rhs = #iree_encoding.encoding<operand_index = 1, op_type = matmul, element_types = [f32, f32, f32], user_indexing_maps = [#mk, #kn, #mn]>
#sum = #iree_encoding.encoding<operand_index = 2, op_type = matmul, element_types = [f32, f32, f32], user_indexing_maps = [#mk, #kn, #mn]>

// One instruction takes its RHS as K by N, unless a permutation says otherwise.
func.func @single(%a: vector<16x16xf16>, %b: vector<16x16xf16>, %c: vector<16x16xf32>) -> vector<16x16xf32> {
  %r = vector.contract {indexing_maps = [#mk, #nk, #mn], iterator_types = ["parallel", "parallel", "reduction"]}
      %a, %b, %c : vector<16x16xf16>, vector<16x16xf16> into vector<16x16xf32>
  return %r : vector<16x16xf32>
}
func.func @single.proved(%a: vector<16x16xf16>, %b: vector<16x16xf16>, %c: vector<16x16xf32>) -> vector<16x16xf32> {
  %r = iree_codegen.inner_tiled ins(%a, %b) outs(%c) <indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = [],
      kind = #iree_gpu.mma_layout<MFMA_F32_16x16x16_F16>,
      semantics = #whole,
      permutations = [array<i64: 0, 1>, array<i64: 1, 0>, array<i64: 0, 1>]> : vector<16x16xf16>, vector<16x16xf16> into vector<16x16xf32>
  return %r : vector<16x16xf32>
}
func.func @single.refuted(%a: vector<16x16xf16>, %b: vector<16x16xf16>, %c: vector<16x16xf32>) -> vector<16x16xf32> {
  %r = iree_codegen.inner_tiled ins(%a, %b) outs(%c) <indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = [],
      kind = #iree_gpu.mma_layout<MFMA_F32_16x16x16_F16>,
      semantics = #whole> : vector<16x16xf16>, vector<16x16xf16> into vector<16x16xf32>
  return %r : vector<16x16xf32>
}
func.func @single.unsupported.distributed(%a: vector<16x16xf16>, %b: vector<16x16xf16>, %c: vector<16x16xf32>) -> vector<16x16xf32> {
  %r = iree_codegen.inner_tiled ins(%a, %b) outs(%c) <indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = [],
      kind = #iree_gpu.mma_layout<MFMA_F32_16x16x16_F16>,
      semantics = #iree_gpu.mma_semantics<distributed = true, opaque = true>,
      permutations = [array<i64: 0, 1>, array<i64: 1, 0>, array<i64: 0, 1>]> : vector<16x16xf16>, vector<16x16xf16> into vector<16x16xf32>
  return %r : vector<16x16xf32>
}

// IREE puts the repeats along K side by side in a thread. A kind that does not reads other elements.
func.func @matmul(%a: tensor<?x?xf32, #lhs>, %b: tensor<?x?xf32, #rhs>, %c: tensor<?x?xf32, #sum>) -> tensor<?x?xf32, #sum> {
  %r = linalg.matmul ins(%a, %b : tensor<?x?xf32, #lhs>, tensor<?x?xf32, #rhs>) outs(%c : tensor<?x?xf32, #sum>) -> tensor<?x?xf32, #sum>
  return %r : tensor<?x?xf32, #sum>
}
func.func @matmul.proved(%a: tensor<?x?x4x16x4xf32>, %b: tensor<?x?x4x16x4xf32>, %c: tensor<?x?x4x16x4xf32>) -> tensor<?x?x4x16x4xf32> {
  %r = iree_codegen.inner_tiled ins(%a, %b) outs(%c) <indexing_maps = [#mk, #nk, #mn], iterator_types = [#par, #par, #red],
      kind = #iree_gpu.data_tiled_mma_layout<intrinsic = MFMA_F32_16x16x4_F32, intrinsics_k = 4, operands_interleaving_intrinsics_k = [0, 1]>,
      semantics = #whole> : tensor<?x?x4x16x4xf32>, tensor<?x?x4x16x4xf32> into tensor<?x?x4x16x4xf32>
  return %r : tensor<?x?x4x16x4xf32>
}
func.func @matmul.refuted.swapped(%a: tensor<?x?x4x16x4xf32>, %b: tensor<?x?x4x16x4xf32>, %c: tensor<?x?x4x16x4xf32>) -> tensor<?x?x4x16x4xf32> {
  %r = iree_codegen.inner_tiled ins(%b, %a) outs(%c) <indexing_maps = [#mk, #nk, #mn], iterator_types = [#par, #par, #red],
      kind = #iree_gpu.data_tiled_mma_layout<intrinsic = MFMA_F32_16x16x4_F32, intrinsics_k = 4, operands_interleaving_intrinsics_k = [0, 1]>,
      semantics = #whole> : tensor<?x?x4x16x4xf32>, tensor<?x?x4x16x4xf32> into tensor<?x?x4x16x4xf32>
  return %r : tensor<?x?x4x16x4xf32>
}

// Only one tile gives this type. Its padding must be zero.
func.func @swizzle(%x: tensor<20x30xf32>) -> tensor<20x30xf32, #lhs> {
  %r = iree_encoding.set_encoding %x : tensor<20x30xf32> -> tensor<20x30xf32, #lhs>
  return %r : tensor<20x30xf32, #lhs>
}
func.func @swizzle.proved(%x: tensor<20x30xf32>) -> tensor<2x2x4x16x4xf32> {
  %pad = arith.constant 0.0 : f32
  %e = tensor.empty() : tensor<2x2x16x16xf32>
  %p = linalg.pack %x padding_value(%pad : f32) inner_dims_pos = [0, 1] inner_tiles = [16, 16] into %e : tensor<20x30xf32> -> tensor<2x2x16x16xf32>
  %s = tensor.expand_shape %p [[0], [1], [2], [3, 4]] output_shape [2, 2, 16, 4, 4] : tensor<2x2x16x16xf32> into tensor<2x2x16x4x4xf32>
  %o = tensor.empty() : tensor<2x2x4x16x4xf32>
  %r = linalg.transpose ins(%s : tensor<2x2x16x4x4xf32>) outs(%o : tensor<2x2x4x16x4xf32>) permutation = [0, 1, 4, 2, 3]
  return %r : tensor<2x2x4x16x4xf32>
}
func.func @swizzle.refuted.order(%x: tensor<20x30xf32>) -> tensor<2x2x4x16x4xf32> {
  %pad = arith.constant 0.0 : f32
  %e = tensor.empty() : tensor<2x2x16x16xf32>
  %p = linalg.pack %x padding_value(%pad : f32) inner_dims_pos = [0, 1] inner_tiles = [16, 16] into %e : tensor<20x30xf32> -> tensor<2x2x16x16xf32>
  %s = tensor.expand_shape %p [[0], [1], [2], [3, 4]] output_shape [2, 2, 16, 4, 4] : tensor<2x2x16x16xf32> into tensor<2x2x16x4x4xf32>
  %o = tensor.empty() : tensor<2x2x4x16x4xf32>
  %r = linalg.transpose ins(%s : tensor<2x2x16x4x4xf32>) outs(%o : tensor<2x2x4x16x4xf32>) permutation = [0, 1, 3, 2, 4]
  return %r : tensor<2x2x4x16x4xf32>
}
func.func @swizzle.refuted.padding(%x: tensor<20x30xf32>) -> tensor<2x2x4x16x4xf32> {
  %pad = arith.constant 1.0 : f32
  %e = tensor.empty() : tensor<2x2x16x16xf32>
  %p = linalg.pack %x padding_value(%pad : f32) inner_dims_pos = [0, 1] inner_tiles = [16, 16] into %e : tensor<20x30xf32> -> tensor<2x2x16x16xf32>
  %s = tensor.expand_shape %p [[0], [1], [2], [3, 4]] output_shape [2, 2, 16, 4, 4] : tensor<2x2x16x16xf32> into tensor<2x2x16x4x4xf32>
  %o = tensor.empty() : tensor<2x2x4x16x4xf32>
  %r = linalg.transpose ins(%s : tensor<2x2x16x4x4xf32>) outs(%o : tensor<2x2x4x16x4xf32>) permutation = [0, 1, 4, 2, 3]
  return %r : tensor<2x2x4x16x4xf32>
}

// The leading 2 may repeat M or N. N is taken, and a guess refutes nothing.
func.func @guess(%x: tensor<?x?xf32, #sum>) -> f32 {
  %0 = arith.constant 0 : index
  %16 = arith.constant 16 : index
  %r = tensor.extract %x[%16, %0] : tensor<?x?xf32, #sum>
  return %r : f32
}
func.func @guess.proved(%x: tensor<?x?x2x4x16x4xf32>) -> f32 {
  %0 = arith.constant 0 : index
  %1 = arith.constant 1 : index
  %r = tensor.extract %x[%1, %0, %0, %0, %0, %0] : tensor<?x?x2x4x16x4xf32>
  return %r : f32
}
func.func @guess.unsupported(%x: tensor<?x?x2x4x16x4xf32>) -> f32 {
  %0 = arith.constant 0 : index
  %1 = arith.constant 1 : index
  %r = tensor.extract %x[%0, %0, %1, %0, %0, %0] : tensor<?x?x2x4x16x4xf32>
  return %r : f32
}

#stated = #iree_encoding.layout<[#iree_gpu.gpu_encoding_resolver<configuration = {encoding_info = {
    innerDimsPos = [0, 1], innerTileSizes = [4, 4], outerDimsPerm = [0, 1], swizzle = {
      expandShape = [[["CrossThread", 2 : i16], ["Internal", 2 : i16]], [["CrossIntrinsic", 2 : i16], ["CrossThread", 2 : i16]]],
      permutation = [2, 0, 3, 1]}}}>]>

// A resolved encoding states its swizzle.
func.func @stated(%x: tensor<8x7xf32>) -> tensor<8x7xf32, #stated> {
  %r = iree_encoding.set_encoding %x : tensor<8x7xf32> -> tensor<8x7xf32, #stated>
  return %r : tensor<8x7xf32, #stated>
}
func.func @stated.proved(%x: tensor<8x7xf32>) -> tensor<2x2x2x2x2x2xf32> {
  %pad = arith.constant 0.0 : f32
  %e = tensor.empty() : tensor<2x2x4x4xf32>
  %p = linalg.pack %x padding_value(%pad : f32) inner_dims_pos = [0, 1] inner_tiles = [4, 4] into %e : tensor<8x7xf32> -> tensor<2x2x4x4xf32>
  %s = tensor.expand_shape %p [[0], [1], [2, 3], [4, 5]] output_shape [2, 2, 2, 2, 2, 2] : tensor<2x2x4x4xf32> into tensor<2x2x2x2x2x2xf32>
  %o = tensor.empty() : tensor<2x2x2x2x2x2xf32>
  %r = linalg.transpose ins(%s : tensor<2x2x2x2x2x2xf32>) outs(%o : tensor<2x2x2x2x2x2xf32>) permutation = [0, 1, 4, 2, 5, 3]
  return %r : tensor<2x2x2x2x2x2xf32>
}
func.func @stated.refuted(%x: tensor<8x7xf32>) -> tensor<2x2x2x2x2x2xf32> {
  %pad = arith.constant 0.0 : f32
  %e = tensor.empty() : tensor<2x2x4x4xf32>
  %p = linalg.pack %x padding_value(%pad : f32) inner_dims_pos = [0, 1] inner_tiles = [4, 4] into %e : tensor<8x7xf32> -> tensor<2x2x4x4xf32>
  %s = tensor.expand_shape %p [[0], [1], [2, 3], [4, 5]] output_shape [2, 2, 2, 2, 2, 2] : tensor<2x2x4x4xf32> into tensor<2x2x2x2x2x2xf32>
  %o = tensor.empty() : tensor<2x2x2x2x2x2xf32>
  %r = linalg.transpose ins(%s : tensor<2x2x2x2x2x2xf32>) outs(%o : tensor<2x2x2x2x2x2xf32>) permutation = [0, 1, 3, 5, 2, 4]
  return %r : tensor<2x2x2x2x2x2xf32>
}

// Each block of 32 elements has a scale.
func.func @scaled(%a: tensor<16x4x32xf4E2M1FN>, %b: tensor<4x32x16xf4E2M1FN>, %sa: tensor<16x4xf8E8M0FNU>, %sb: tensor<4x16xf8E8M0FNU>, %c: tensor<16x16xf32>) -> tensor<16x16xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(m, n, k, j) -> (m, k, j)>, affine_map<(m, n, k, j) -> (k, j, n)>, affine_map<(m, n, k, j) -> (m, k)>, affine_map<(m, n, k, j) -> (k, n)>, affine_map<(m, n, k, j) -> (m, n)>],
      iterator_types = ["parallel", "parallel", "reduction", "reduction"]}
      ins(%a, %b, %sa, %sb : tensor<16x4x32xf4E2M1FN>, tensor<4x32x16xf4E2M1FN>, tensor<16x4xf8E8M0FNU>, tensor<4x16xf8E8M0FNU>) outs(%c : tensor<16x16xf32>) {
  ^bb0(%x: f4E2M1FN, %y: f4E2M1FN, %sx: f8E8M0FNU, %sy: f8E8M0FNU, %z: f32):
    %l = arith.scaling_extf %x, %sx : f4E2M1FN, f8E8M0FNU to f32
    %m = arith.scaling_extf %y, %sy : f4E2M1FN, f8E8M0FNU to f32
    %p = arith.mulf %l, %m : f32
    %t = arith.addf %z, %p : f32
    linalg.yield %t : f32
  } -> tensor<16x16xf32>
  return %r : tensor<16x16xf32>
}
func.func @scaled.proved(%a: tensor<16x4x32xf4E2M1FN>, %b: tensor<4x32x16xf4E2M1FN>, %sa: tensor<16x4xf8E8M0FNU>, %sb: tensor<4x16xf8E8M0FNU>, %c: tensor<16x16xf32>) -> tensor<16x16xf32> {
  %r = iree_codegen.inner_tiled ins(%a, %b, %sa, %sb) outs(%c) <indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = [],
      kind = #iree_gpu.scaled_mma_layout<intrinsic = MFMA_SCALE_F32_16x16x128_B32, lhs_elem_type = f4E2M1FN, rhs_elem_type = f4E2M1FN, acc_elem_type = f32>,
      semantics = #whole> : tensor<16x4x32xf4E2M1FN>, tensor<4x32x16xf4E2M1FN>, tensor<16x4xf8E8M0FNU>, tensor<4x16xf8E8M0FNU> into tensor<16x16xf32>
  return %r : tensor<16x16xf32>
}
func.func @scaled.refuted(%a: tensor<16x4x32xf4E2M1FN>, %b: tensor<4x32x16xf4E2M1FN>, %sa: tensor<16x4xf8E8M0FNU>, %sb: tensor<4x16xf8E8M0FNU>, %c: tensor<16x16xf32>) -> tensor<16x16xf32> {
  %r = iree_codegen.inner_tiled ins(%a, %b, %sb, %sa) outs(%c) <indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = [],
      kind = #iree_gpu.scaled_mma_layout<intrinsic = MFMA_SCALE_F32_16x16x128_B32, lhs_elem_type = f4E2M1FN, rhs_elem_type = f4E2M1FN, acc_elem_type = f32>,
      semantics = #whole,
      permutations = [array<i64: 0, 1, 2>, array<i64: 0, 1, 2>, array<i64: 1, 0>, array<i64: 1, 0>, array<i64: 0, 1>]> : tensor<16x4x32xf4E2M1FN>, tensor<4x32x16xf4E2M1FN>, tensor<4x16xf8E8M0FNU>, tensor<16x4xf8E8M0FNU> into tensor<16x16xf32>
  return %r : tensor<16x16xf32>
}

// Row 2 is rotated by two groups, so its last group becomes its second. IREE may also drop the hint.
func.func @hint(%m: memref<64xi32>) -> vector<2xi32> {
  %h = iree_codegen.swizzle_hint %m[#iree_codegen.rotate_rows<8, 2>] : memref<64xi32>
  %at = arith.constant 22 : index
  %r = vector.load %h[%at] : memref<64xi32>, vector<2xi32>
  return %r : vector<2xi32>
}
func.func @hint.proved(%m: memref<64xi32>) -> vector<2xi32> {
  %at = arith.constant 18 : index
  %r = vector.load %m[%at] : memref<64xi32>, vector<2xi32>
  return %r : vector<2xi32>
}
func.func @hint.unsupported(%m: memref<64xi32>) -> vector<2xi32> {
  %at = arith.constant 22 : index
  %r = vector.load %m[%at] : memref<64xi32>, vector<2xi32>
  return %r : vector<2xi32>
}

// A microkernel without a model is a call with the base, the offset and the strides that it names.
!rows = memref<?x?xf32, strided<[?, ?], offset: ?>>
func.func private @scale(memref<f32>, index, index, f32) attributes {llvm.bareptr = true}
func.func @kernel(%m: !rows, %x: f32) {
  iree_codegen.ukernel.generic "scale" outs(%m : !rows) (%x : f32) strided_dims([[0]])
  return
}
func.func @kernel.proved(%m: !rows, %x: f32) {
  %base, %offset, %sizes:2, %strides:2 = iree_codegen.extract_strided_metadata %m
      : !rows -> memref<f32>, index, index, index, index, index
  call @scale(%base, %offset, %strides#0, %x) : (memref<f32>, index, index, f32) -> ()
  return
}
func.func @kernel.unsupported.stride(%m: !rows, %x: f32) {
  %base, %offset, %sizes:2, %strides:2 = iree_codegen.extract_strided_metadata %m
      : !rows -> memref<f32>, index, index, index, index, index
  call @scale(%base, %offset, %strides#1, %x) : (memref<f32>, index, index, f32) -> ()
  return
}
func.func @kernel.unsupported.offset(%m: !rows, %x: f32) {
  %base, %offset, %sizes:2, %strides:2 = iree_codegen.extract_strided_metadata %m
      : !rows -> memref<f32>, index, index, index, index, index
  call @scale(%base, %sizes#0, %strides#0, %x) : (memref<f32>, index, index, f32) -> ()
  return
}

// The flags 0x102 ask for the tile of an f32 matmul's RHS.
func.func @query() -> (index, index) {
  %r:2 = iree_codegen.query_tile_sizes tensor<?x?xf32, #rhs> -> index, index
  return %r#0, %r#1 : index, index
}
func.func @query.proved() -> (index, index) {
  %size = arith.constant 64 : index
  %flags = arith.constant 0x102 : i32
  %r:2 = iree_codegen.ukernel.generic "vmvx.query_tile_sizes.2d" ins(%size, %size, %flags : index, index, i32) -> index, index
  return %r#0, %r#1 : index, index
}
func.func @query.refuted.role() -> (index, index) {
  %size = arith.constant 64 : index
  %flags = arith.constant 0x101 : i32
  %r:2 = iree_codegen.ukernel.generic "vmvx.query_tile_sizes.2d" ins(%size, %size, %flags : index, index, i32) -> index, index
  return %r#0, %r#1 : index, index
}
func.func @query.refuted.types() -> (index, index) {
  %size = arith.constant 64 : index
  %flags = arith.constant 0x202 : i32
  %r:2 = iree_codegen.ukernel.generic "vmvx.query_tile_sizes.2d" ins(%size, %size, %flags : index, index, i32) -> index, index
  return %r#0, %r#1 : index, index
}

// vpdpbusd takes its first factor as unsigned. The four bytes are broadcast as one lane.
func.func @bytes(%a: vector<1x4xi8>, %b: vector<16x4xi8>, %c: vector<1x16xi32>) -> vector<1x16xi32> {
  %r = iree_codegen.inner_tiled ins(%a, %b) outs(%c) <indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = [],
      kind = #iree_cpu.data_tiled_mma_layout<intrinsic = MMA_X86_AVX512VNNI_1x16x4_I32_UI8_I8>,
      semantics = #iree_cpu.mma_semantics<>> : vector<1x4xi8>, vector<16x4xi8> into vector<1x16xi32>
  return %r : vector<1x16xi32>
}
func.func @bytes.proved(%a: vector<1x4xi8>, %b: vector<16x4xi8>, %c: vector<1x16xi32>) -> vector<1x16xi32> {
  %word = vector.bitcast %a : vector<1x4xi8> to vector<1x1xi32>
  %words = vector.broadcast %word : vector<1x1xi32> to vector<16x1xi32>
  %rows = vector.bitcast %words : vector<16x1xi32> to vector<16x4xi8>
  %x = vector.shape_cast %rows : vector<16x4xi8> to vector<64xi8>
  %y = vector.shape_cast %b : vector<16x4xi8> to vector<64xi8>
  %z = vector.shape_cast %c : vector<1x16xi32> to vector<16xi32>
  %s = llvm.call_intrinsic "llvm.x86.avx512.vpdpbusd.512"(%z, %x, %y) : (vector<16xi32>, vector<64xi8>, vector<64xi8>) -> vector<16xi32>
  %r = vector.shape_cast %s : vector<16xi32> to vector<1x16xi32>
  return %r : vector<1x16xi32>
}
func.func @bytes.refuted(%a: vector<1x4xi8>, %b: vector<16x4xi8>, %c: vector<1x16xi32>) -> vector<1x16xi32> {
  %word = vector.bitcast %a : vector<1x4xi8> to vector<1x1xi32>
  %words = vector.broadcast %word : vector<1x1xi32> to vector<16x1xi32>
  %rows = vector.bitcast %words : vector<16x1xi32> to vector<16x4xi8>
  %x = vector.shape_cast %rows : vector<16x4xi8> to vector<64xi8>
  %y = vector.shape_cast %b : vector<16x4xi8> to vector<64xi8>
  %z = vector.shape_cast %c : vector<1x16xi32> to vector<16xi32>
  %s = llvm.call_intrinsic "llvm.x86.avx512.vpdpbusd.512"(%z, %y, %x) : (vector<16xi32>, vector<64xi8>, vector<64xi8>) -> vector<16xi32>
  %r = vector.shape_cast %s : vector<16xi32> to vector<1x16xi32>
  return %r : vector<1x16xi32>
}

// The low bits of a wide lane are the first narrow one.
func.func @halves(%a: vector<4xi8>) -> vector<2xi8> {
  %r = vector.shuffle %a, %a [2, 3] : vector<4xi8>, vector<4xi8>
  return %r : vector<2xi8>
}
func.func @halves.proved(%a: vector<4xi8>) -> vector<2xi8> {
  %wide = vector.bitcast %a : vector<4xi8> to vector<2xi16>
  %one = vector.shuffle %wide, %wide [1] : vector<2xi16>, vector<2xi16>
  %r = vector.bitcast %one : vector<1xi16> to vector<2xi8>
  return %r : vector<2xi8>
}
func.func @halves.refuted(%a: vector<4xi8>) -> vector<2xi8> {
  %wide = vector.bitcast %a : vector<4xi8> to vector<2xi16>
  %one = vector.shuffle %wide, %wide [0] : vector<2xi16>, vector<2xi16>
  %r = vector.bitcast %one : vector<1xi16> to vector<2xi8>
  return %r : vector<2xi8>
}

func.func @own_hint(%v: vector<2xi32>) -> vector<2xi32> {
  %c22 = arith.constant 22 : index
  %m = memref.alloc() : memref<64xi32>
  %h = iree_codegen.swizzle_hint %m[#iree_codegen.rotate_rows<8, 2>] : memref<64xi32>
  vector.store %v, %h[%c22] : memref<64xi32>, vector<2xi32>
  %r = vector.load %h[%c22] : memref<64xi32>, vector<2xi32>
  return %r : vector<2xi32>
}

func.func @own_hint.proved_with_another(%v: vector<2xi32>) -> vector<2xi32> {
  %c22 = arith.constant 22 : index
  %m = memref.alloc() : memref<64xi32>
  %h = iree_codegen.swizzle_hint %m[#iree_codegen.rotate_rows<16, 2>] : memref<64xi32>
  vector.store %v, %h[%c22] : memref<64xi32>, vector<2xi32>
  %r = vector.load %h[%c22] : memref<64xi32>, vector<2xi32>
  return %r : vector<2xi32>
}

func.func @own_hint.proved_half_resolved(%v: vector<2xi32>) -> vector<2xi32> {
  %c18 = arith.constant 18 : index
  %c22 = arith.constant 22 : index
  %m = memref.alloc() : memref<64xi32>
  %h = iree_codegen.swizzle_hint %m[#iree_codegen.rotate_rows<8, 2>] : memref<64xi32>
  vector.store %v, %h[%c22] : memref<64xi32>, vector<2xi32>
  %r = vector.load %m[%c18] : memref<64xi32>, vector<2xi32>
  return %r : vector<2xi32>
}

func.func @own_hint.unsupported_bypassed(%v: vector<2xi32>) -> vector<2xi32> {
  %c22 = arith.constant 22 : index
  %m = memref.alloc() : memref<64xi32>
  %h = iree_codegen.swizzle_hint %m[#iree_codegen.rotate_rows<8, 2>] : memref<64xi32>
  vector.store %v, %h[%c22] : memref<64xi32>, vector<2xi32>
  %r = vector.load %m[%c22] : memref<64xi32>, vector<2xi32>
  return %r : vector<2xi32>
}

func.func @own_hint.unsupported_with_two(%v: vector<2xi32>) -> vector<2xi32> {
  %c22 = arith.constant 22 : index
  %m = memref.alloc() : memref<64xi32>
  %h = iree_codegen.swizzle_hint %m[#iree_codegen.rotate_rows<8, 2>] : memref<64xi32>
  vector.store %v, %h[%c22] : memref<64xi32>, vector<2xi32>
  %g = iree_codegen.swizzle_hint %m[#iree_codegen.rotate_rows<16, 2>] : memref<64xi32>
  %r = vector.load %g[%c22] : memref<64xi32>, vector<2xi32>
  return %r : vector<2xi32>
}

// Where layouts will distribute the vectors, IREE does without the permutations.
#rows = #iree_vector_ext.nested_layout<subgroup_tile = [1, 1], batch_tile = [1, 1], outer_tile = [1, 1], thread_tile = [16, 4], element_tile = [1, 4], subgroup_strides = [0, 0], thread_strides = [1, 16]>
func.func @single.unsupported.laid_out(%a: vector<16x16xf16>, %b: vector<16x16xf16>, %c: vector<16x16xf32>) -> vector<16x16xf32> {
  %placed = iree_vector_ext.to_layout %b to layout(#rows) : vector<16x16xf16>
  %r = iree_codegen.inner_tiled ins(%a, %placed) outs(%c) <indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = [],
      kind = #iree_gpu.mma_layout<MFMA_F32_16x16x16_F16>,
      semantics = #whole> : vector<16x16xf16>, vector<16x16xf16> into vector<16x16xf32>
  return %r : vector<16x16xf32>
}
