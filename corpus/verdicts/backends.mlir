// What IREE's backends make: scalable vectors, loops of branches, emulated floats, gathers and layouts.

func.func @lanes(%t: tensor<?xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %v = vector.transfer_read %t[%c0], %zero : tensor<?xi32>, vector<[4]xi32>
  %r = vector.reduction <add>, %v : vector<[4]xi32> into i32
  return %r : i32
}

func.func @lanes.proved_by_a_loop(%t: tensor<?xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %scale = vector.vscale
  %lanes = arith.muli %scale, %c4 : index
  %size = tensor.dim %t, %c0 : tensor<?xi32>
  %end = arith.minsi %lanes, %size : index
  %r = scf.for %i = %c0 to %end step %c1 iter_args(%sum = %zero) -> i32 {
    %x = tensor.extract %t[%i] : tensor<?xi32>
    %next = arith.addi %sum, %x : i32
    scf.yield %next : i32
  }
  return %r : i32
}

func.func @lanes.refuted_right_for_vscale_1(%t: tensor<?xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %scale = vector.vscale
  %lanes = arith.muli %scale, %c4 : index
  %size = tensor.dim %t, %c0 : tensor<?xi32>
  %end = arith.minsi %c4, %size : index
  %r = scf.for %i = %c0 to %end step %c1 iter_args(%sum = %zero) -> i32 {
    %x = tensor.extract %t[%i] : tensor<?xi32>
    %next = arith.addi %sum, %x : i32
    scf.yield %next : i32
  }
  return %r : i32
}

func.func @full_mask(%a: vector<[4]xi32>, %b: vector<[4]xi32>) -> vector<[4]xi32> {
  %m = vector.constant_mask [4] : vector<[4]xi1>
  %r = arith.select %m, %a, %b : vector<[4]xi1>, vector<[4]xi32>
  return %r : vector<[4]xi32>
}

func.func @full_mask.proved(%a: vector<[4]xi32>, %b: vector<[4]xi32>) -> vector<[4]xi32> {
  %true = arith.constant true
  %r = arith.select %true, %a, %b : vector<[4]xi32>
  return %r : vector<[4]xi32>
}

func.func @full_mask.refuted_four_lanes(%a: vector<[4]xi32>, %b: vector<[4]xi32>) -> vector<[4]xi32> {
  %c4 = arith.constant 4 : index
  %m = vector.create_mask %c4 : vector<[4]xi1>
  %r = arith.select %m, %a, %b : vector<[4]xi1>, vector<[4]xi32>
  return %r : vector<[4]xi32>
}

func.func @upper_half(%a: vector<[4]xi32>, %w: vector<[8]xi32>) -> vector<[4]xi32> {
  %r = vector.shape_cast %a : vector<[4]xi32> to vector<[4]xi32>
  return %r : vector<[4]xi32>
}

func.func @upper_half.proved(%a: vector<[4]xi32>, %w: vector<[8]xi32>) -> vector<[4]xi32> {
  %both = vector.scalable.insert %a, %w[4] : vector<[4]xi32> into vector<[8]xi32>
  %r = vector.scalable.extract %both[4] : vector<[4]xi32> from vector<[8]xi32>
  return %r : vector<[4]xi32>
}

func.func @upper_half.refuted(%a: vector<[4]xi32>, %w: vector<[8]xi32>) -> vector<[4]xi32> {
  %both = vector.scalable.insert %a, %w[4] : vector<[4]xi32> into vector<[8]xi32>
  %r = vector.scalable.extract %both[0] : vector<[4]xi32> from vector<[8]xi32>
  return %r : vector<[4]xi32>
}

func.func @total(%t: tensor<?xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %n = tensor.dim %t, %c0 : tensor<?xi32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %zero) -> i32 {
    %x = tensor.extract %t[%i] : tensor<?xi32>
    %next = arith.addi %sum, %x : i32
    scf.yield %next : i32
  }
  return %r : i32
}

func.func @total.proved_in_branches(%t: tensor<?xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %n = tensor.dim %t, %c0 : tensor<?xi32>
  cf.br ^head(%c0, %zero : index, i32)
^head(%i: index, %r: i32):
  %goes_on = arith.cmpi slt, %i, %n : index
  cf.cond_br %goes_on, ^body, ^exit
^body:
  %x = tensor.extract %t[%i] : tensor<?xi32>
  %next = arith.addi %r, %x : i32
  %j = arith.addi %i, %c1 : index
  cf.br ^head(%j, %next : index, i32)
^exit:
  return %r : i32
}

func.func @total.refuted_starts_late(%t: tensor<?xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %n = tensor.dim %t, %c0 : tensor<?xi32>
  cf.br ^head(%c1, %zero : index, i32)
^head(%i: index, %r: i32):
  %goes_on = arith.cmpi slt, %i, %n : index
  cf.cond_br %goes_on, ^body, ^exit
^body:
  %x = tensor.extract %t[%i] : tensor<?xi32>
  %next = arith.addi %r, %x : i32
  %j = arith.addi %i, %c1 : index
  cf.br ^head(%j, %next : index, i32)
^exit:
  return %r : i32
}

func.func @total.refuted_long_steps(%t: tensor<?xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %n = tensor.dim %t, %c0 : tensor<?xi32>
  cf.br ^head(%c0, %zero : index, i32)
^head(%i: index, %r: i32):
  %goes_on = arith.cmpi slt, %i, %n : index
  cf.cond_br %goes_on, ^body, ^exit
^body:
  %x = tensor.extract %t[%i] : tensor<?xi32>
  %next = arith.addi %r, %x : i32
  %j = arith.addi %i, %c2 : index
  cf.br ^head(%j, %next : index, i32)
^exit:
  return %r : i32
}

func.func @total.unsupported_other_test(%t: tensor<?xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %n = tensor.dim %t, %c0 : tensor<?xi32>
  cf.br ^head(%c0, %zero : index, i32)
^head(%i: index, %r: i32):
  %goes_on = arith.cmpi sle, %i, %n : index
  cf.cond_br %goes_on, ^body, ^exit
^body:
  %x = tensor.extract %t[%i] : tensor<?xi32>
  %next = arith.addi %r, %x : i32
  %j = arith.addi %i, %c1 : index
  cf.br ^head(%j, %next : index, i32)
^exit:
  return %r : i32
}

func.func @blend(%a: vector<8xf32>, %b: vector<8xf32>) -> vector<8xf32> {
  %r = vector.shuffle %a, %b [0, 1, 10, 11, 4, 5, 14, 15] : vector<8xf32>, vector<8xf32>
  return %r : vector<8xf32>
}

func.func @blend.proved(%a: vector<8xf32>, %b: vector<8xf32>) -> vector<8xf32> {
  %r = llvm.inline_asm asm_dialect = intel "vblendps $0, $1, $2, 0xcc", "=x,x,x" %a, %b : (vector<8xf32>, vector<8xf32>) -> vector<8xf32>
  return %r : vector<8xf32>
}

func.func @blend.refuted(%a: vector<8xf32>, %b: vector<8xf32>) -> vector<8xf32> {
  %r = llvm.inline_asm asm_dialect = intel "vblendps $0, $1, $2, 0x33", "=x,x,x" %a, %b : (vector<8xf32>, vector<8xf32>) -> vector<8xf32>
  return %r : vector<8xf32>
}

func.func @negated(%x: f8E4M3FNUZ) -> f8E4M3FNUZ {
  %r = arith.negf %x : f8E4M3FNUZ
  return %r : f8E4M3FNUZ
}

func.func @negated.proved_by_its_bits(%x: f8E4M3FNUZ) -> f8E4M3FNUZ {
  %bits = arith.bitcast %x : f8E4M3FNUZ to i8
  %sign = arith.constant 128 : i8
  %flipped = arith.xori %bits, %sign : i8
  %rest = arith.constant 127 : i8
  %zero = arith.constant 0 : i8
  %size = arith.andi %bits, %rest : i8
  %has_no_sign = arith.cmpi eq, %size, %zero : i8
  %kept = arith.select %has_no_sign, %bits, %flipped : i8
  %r = arith.bitcast %kept : i8 to f8E4M3FNUZ
  return %r : f8E4M3FNUZ
}

func.func @negated.refuted_least_number_kept(%x: f8E4M3FNUZ) -> f8E4M3FNUZ {
  %bits = arith.bitcast %x : f8E4M3FNUZ to i8
  %sign = arith.constant 128 : i8
  %flipped = arith.xori %bits, %sign : i8
  %rest = arith.constant 126 : i8
  %zero = arith.constant 0 : i8
  %size = arith.andi %bits, %rest : i8
  %has_no_sign = arith.cmpi eq, %size, %zero : i8
  %kept = arith.select %has_no_sign, %bits, %flipped : i8
  %r = arith.bitcast %kept : i8 to f8E4M3FNUZ
  return %r : f8E4M3FNUZ
}

func.func @sums(%a: vector<4xi32>, %s: vector<i32>) -> i32 {
  %r = vector.reduction <add>, %a : vector<4xi32> into i32
  return %r : i32
}

func.func @sums.proved_inclusive(%a: vector<4xi32>, %s: vector<i32>) -> i32 {
  %all, %last = vector.scan <add>, %a, %s reduction_dim = 0, inclusive = true : vector<4xi32>, vector<i32>
  %r = vector.extract %last[] : i32 from vector<i32>
  return %r : i32
}

func.func @sums.refuted_exclusive(%a: vector<4xi32>, %s: vector<i32>) -> i32 {
  %all, %last = vector.scan <add>, %a, %s reduction_dim = 0, inclusive = false : vector<4xi32>, vector<i32>
  %r = vector.extract %last[] : i32 from vector<i32>
  return %r : i32
}

func.func @picked(%t: tensor<8x4xi32>, %rows: vector<2xindex>) -> vector<2x4xi32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %i = vector.extract %rows[0] : index from vector<2xindex>
  %j = vector.extract %rows[1] : index from vector<2xindex>
  %x = vector.transfer_read %t[%i, %c0], %zero {in_bounds = [true]} : tensor<8x4xi32>, vector<4xi32>
  %y = vector.transfer_read %t[%j, %c0], %zero {in_bounds = [true]} : tensor<8x4xi32>, vector<4xi32>
  %both = vector.broadcast %x : vector<4xi32> to vector<2x4xi32>
  %r = vector.insert %y, %both[1] : vector<4xi32> into vector<2x4xi32>
  return %r : vector<2x4xi32>
}

func.func @picked.proved_as_a_gather(%t: tensor<8x4xi32>, %rows: vector<2xindex>) -> vector<2x4xi32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %r = iree_vector_ext.transfer_gather %t[%c0, %c0] [%rows : vector<2xindex>], %zero
      <indexing_maps = [affine_map<(d0, d1)[s0] -> (s0, d1)>, affine_map<(d0, d1)[s0] -> (d0)>]> : tensor<8x4xi32>, vector<2x4xi32>
  return %r : vector<2x4xi32>
}

func.func @picked.refuted_one_column(%t: tensor<8x4xi32>, %rows: vector<2xindex>) -> vector<2x4xi32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %r = iree_vector_ext.transfer_gather %t[%c0, %c0] [%rows : vector<2xindex>], %zero
      <indexing_maps = [affine_map<(d0, d1)[s0] -> (s0, 0)>, affine_map<(d0, d1)[s0] -> (d0)>]> : tensor<8x4xi32>, vector<2x4xi32>
  return %r : vector<2x4xi32>
}

#subgroup = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<TileAndFuse> workgroup_size = [4, 1, 1] subgroup_size = 4>

func.func @dma(%from: memref<2x16xf32>, %to: memref<2x16xf32>) attributes {translation_info = #subgroup} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.forall (%lane) in (4) {
    iree_gpu.coalesced_gather_dma %from into %to lane(%lane) : memref<2x16xf32>, memref<2x16xf32>, index
  } {mapping = [#iree_gpu.lane_id<0>]}
  return
}

func.func @dma.proved_row_by_row(%from: memref<2x16xf32>, %to: memref<2x16xf32>) attributes {translation_info = #subgroup} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.forall (%lane) in (4) {
    %at = arith.muli %lane, %c4 : index
    amdgpu.gather_to_lds %from[%c0, %at], %to[%c0, %c0] : vector<4xf32>, memref<2x16xf32>, memref<2x16xf32>
    amdgpu.gather_to_lds %from[%c1, %at], %to[%c1, %c0] : vector<4xf32>, memref<2x16xf32>, memref<2x16xf32>
  } {mapping = [#iree_gpu.lane_id<0>]}
  return
}

func.func @dma.unsupported_one_row_twice(%from: memref<2x16xf32>, %to: memref<2x16xf32>) attributes {translation_info = #subgroup} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.forall (%lane) in (4) {
    %at = arith.muli %lane, %c4 : index
    amdgpu.gather_to_lds %from[%c0, %at], %to[%c0, %c0] : vector<4xf32>, memref<2x16xf32>, memref<2x16xf32>
    amdgpu.gather_to_lds %from[%c0, %at], %to[%c1, %c0] : vector<4xf32>, memref<2x16xf32>, memref<2x16xf32>
  } {mapping = [#iree_gpu.lane_id<0>]}
  return
}

#filter = #iree_encoding.encoding<operand_index = 1, op_type = conv, element_types = [f32, f32, f32], user_indexing_maps = [affine_map<(w, oc, fw, ic) -> (w + fw, ic)>, affine_map<(w, oc, fw, ic) -> (fw, ic, oc)>, affine_map<(w, oc, fw, ic) -> (w, oc)>]>

func.func @filter(%f: tensor<3x4x4xf32>) -> tensor<3x4x4xf32, #filter> {
  %r = iree_encoding.set_encoding %f : tensor<3x4x4xf32> -> tensor<3x4x4xf32, #filter>
  return %r : tensor<3x4x4xf32, #filter>
}

func.func @filter.proved_packed(%f: tensor<3x4x4xf32>) -> tensor<2x2x3x2x2xf32> {
  %empty = tensor.empty() : tensor<2x2x3x2x2xf32>
  %r = linalg.pack %f outer_dims_perm = [2, 1, 0] inner_dims_pos = [1, 2] inner_tiles = [2, 2] into %empty : tensor<3x4x4xf32> -> tensor<2x2x3x2x2xf32>
  return %r : tensor<2x2x3x2x2xf32>
}

func.func @filter.refuted_tiles_transposed(%f: tensor<3x4x4xf32>) -> tensor<2x2x3x2x2xf32> {
  %empty = tensor.empty() : tensor<2x2x3x2x2xf32>
  %r = linalg.pack %f outer_dims_perm = [2, 1, 0] inner_dims_pos = [2, 1] inner_tiles = [2, 2] into %empty : tensor<3x4x4xf32> -> tensor<2x2x3x2x2xf32>
  return %r : tensor<2x2x3x2x2xf32>
}

func.func @roomy(%t: tensor<2x4xf32, #iree_encoding.padding<[0, 2]>>) -> tensor<2x4xf32> {
  %r = iree_encoding.unset_encoding %t : tensor<2x4xf32, #iree_encoding.padding<[0, 2]>> -> tensor<2x4xf32>
  return %r : tensor<2x4xf32>
}

func.func @roomy.proved_sliced(%t: tensor<2x6xf32>) -> tensor<2x4xf32> {
  %r = tensor.extract_slice %t[0, 0] [2, 4] [1, 1] : tensor<2x6xf32> to tensor<2x4xf32>
  return %r : tensor<2x4xf32>
}

func.func @roomy.refuted_shifted(%t: tensor<2x6xf32>) -> tensor<2x4xf32> {
  %r = tensor.extract_slice %t[0, 2] [2, 4] [1, 1] : tensor<2x6xf32> to tensor<2x4xf32>
  return %r : tensor<2x4xf32>
}

func.func @rows(%a: vector<2xf32>, %b: vector<2xf32>) -> vector<2x2xf32> {
  %first = vector.broadcast %a : vector<2xf32> to vector<2x2xf32>
  %r = vector.insert %b, %first [1] : vector<2xf32> into vector<2x2xf32>
  return %r : vector<2x2xf32>
}

func.func @rows.proved_taken_apart(%a: vector<2xf32>, %b: vector<2xf32>) -> vector<2x2xf32> {
  %x:2 = vector.to_elements %a : vector<2xf32>
  %y:2 = vector.to_elements %b : vector<2xf32>
  %r = vector.from_elements %x#0, %x#1, %y#0, %y#1 : vector<2x2xf32>
  return %r : vector<2x2xf32>
}

func.func @rows.refuted_rows_swapped(%a: vector<2xf32>, %b: vector<2xf32>) -> vector<2x2xf32> {
  %x:2 = vector.to_elements %a : vector<2xf32>
  %y:2 = vector.to_elements %b : vector<2xf32>
  %r = vector.from_elements %y#0, %y#1, %x#0, %x#1 : vector<2x2xf32>
  return %r : vector<2x2xf32>
}

func.func @rows.refuted_lanes_swapped(%a: vector<2xf32>, %b: vector<2xf32>) -> vector<2x2xf32> {
  %x:2 = vector.to_elements %a : vector<2xf32>
  %y:2 = vector.to_elements %b : vector<2xf32>
  %r = vector.from_elements %x#0, %x#1, %y#1, %y#0 : vector<2x2xf32>
  return %r : vector<2x2xf32>
}

// A counter that is compared without a sign may pass 127, where `nsw` makes it poison.

func.func @unsigned_trips(%low: i8, %high: i8) -> i8 {
  %one = arith.constant 1 : i8
  %r = scf.for unsigned %i = %low to %high step %one iter_args(%last = %low) -> i8 : i8 {
    scf.yield %i : i8
  }
  return %r : i8
}

func.func @unsigned_trips.proved_as_branches(%low: i8, %high: i8) -> i8 {
  %one = arith.constant 1 : i8
  cf.br ^head(%low, %low : i8, i8)
^head(%i: i8, %last: i8):
  %goes_on = arith.cmpi ult, %i, %high : i8
  cf.cond_br %goes_on, ^body, ^exit
^body:
  %next = arith.addi %i, %one : i8
  cf.br ^head(%next, %i : i8, i8)
^exit:
  return %last : i8
}

func.func @unsigned_trips.unsupported_with_nsw(%low: i8, %high: i8) -> i8 {
  %one = arith.constant 1 : i8
  cf.br ^head(%low, %low : i8, i8)
^head(%i: i8, %last: i8):
  %goes_on = arith.cmpi ult, %i, %high : i8
  cf.cond_br %goes_on, ^body, ^exit
^body:
  %next = arith.addi %i, %one overflow<nsw> : i8
  cf.br ^head(%next, %i : i8, i8)
^exit:
  return %last : i8
}
