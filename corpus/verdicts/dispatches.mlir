// Dispatches: grids of workgroups, subspans of one binding, and calls of microkernels.

#layout = #hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer>, #hal.pipeline.binding<storage_buffer>]>

func.func @rows() {
  %c0 = arith.constant 0 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<4x8xi32>
  %b = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : memref<4x8xi32>
  scf.forall (%i) in (4) {
    %v = vector.load %a[%i, %c0] : memref<4x8xi32>, vector<8xi32>
    vector.store %v, %b[%i, %c0] : memref<4x8xi32>, vector<8xi32>
  } {mapping = [#iree_codegen.workgroup_mapping<x>]}
  return
}

func.func @rows.proved_by_a_hint() {
  %c0 = arith.constant 0 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<4x8xi32>
  %b = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : memref<4x8xi32>
  %x = hal.interface.workgroup.id[0] : index
  %v = vector.load %a[%x, %c0] : memref<4x8xi32>, vector<8xi32>
  vector.store %v, %b[%x, %c0] : memref<4x8xi32>, vector<8xi32>
  iree_codegen.workgroup_count_hint(4)
  return
}

func.func @rows.proved_by_a_region() {
  %c0 = arith.constant 0 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<4x8xi32>
  %b = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : memref<4x8xi32>
  %x = hal.interface.workgroup.id[0] : index
  %v = vector.load %a[%x, %c0] : memref<4x8xi32>, vector<8xi32>
  vector.store %v, %b[%x, %c0] : memref<4x8xi32>, vector<8xi32>
  return
}
iree_codegen.dispatch_config @rows.proved_by_a_region {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  iree_codegen.yield %c4, %c1, %c1 : index, index, index
}

func.func @rows.proved_on_any_grid() {
  %c0 = arith.constant 0 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<4x8xi32>
  %b = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : memref<4x8xi32>
  %c4 = arith.constant 4 : index
  %x = hal.interface.workgroup.id[0] : index
  %n = hal.interface.workgroup.count[0] : index
  scf.for %i = %x to %c4 step %n {
    %v = vector.load %a[%i, %c0] : memref<4x8xi32>, vector<8xi32>
    vector.store %v, %b[%i, %c0] : memref<4x8xi32>, vector<8xi32>
  }
  iree_codegen.workgroup_count_hint(2)
  return
}

func.func @rows.refuted_too_few() {
  %c0 = arith.constant 0 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<4x8xi32>
  %b = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : memref<4x8xi32>
  %x = hal.interface.workgroup.id[0] : index
  %v = vector.load %a[%x, %c0] : memref<4x8xi32>, vector<8xi32>
  vector.store %v, %b[%x, %c0] : memref<4x8xi32>, vector<8xi32>
  iree_codegen.workgroup_count_hint(3)
  return
}

func.func @rows.refuted_too_many() {
  %c0 = arith.constant 0 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<4x8xi32>
  %b = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : memref<4x8xi32>
  %x = hal.interface.workgroup.id[0] : index
  %v = vector.load %a[%x, %c0] : memref<4x8xi32>, vector<8xi32>
  vector.store %v, %b[%x, %c0] : memref<4x8xi32>, vector<8xi32>
  return
}
iree_codegen.dispatch_config @rows.refuted_too_many {
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  iree_codegen.yield %c5, %c1, %c1 : index, index, index
}

func.func @rows.refuted_twice_over() {
  %c0 = arith.constant 0 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<4x8xi32>
  %b = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : memref<4x8xi32>
  %x = hal.interface.workgroup.id[0] : index
  %v = vector.load %a[%x, %c0] : memref<4x8xi32>, vector<8xi32>
  vector.store %v, %b[%x, %c0] : memref<4x8xi32>, vector<8xi32>
  return
}
iree_codegen.dispatch_config @rows.refuted_twice_over {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  iree_codegen.yield %c4, %c2, %c1 : index, index, index
}

func.func @rows.refuted_the_region_counts() {
  %c0 = arith.constant 0 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<4x8xi32>
  %b = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : memref<4x8xi32>
  %x = hal.interface.workgroup.id[0] : index
  %v = vector.load %a[%x, %c0] : memref<4x8xi32>, vector<8xi32>
  vector.store %v, %b[%x, %c0] : memref<4x8xi32>, vector<8xi32>
  iree_codegen.workgroup_count_hint(4)
  return
}
iree_codegen.dispatch_config @rows.refuted_the_region_counts {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  iree_codegen.yield %c3, %c1, %c1 : index, index, index
}

func.func @rows.unsupported_without_a_count() {
  %c0 = arith.constant 0 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<4x8xi32>
  %b = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : memref<4x8xi32>
  %x = hal.interface.workgroup.id[0] : index
  %v = vector.load %a[%x, %c0] : memref<4x8xi32>, vector<8xi32>
  vector.store %v, %b[%x, %c0] : memref<4x8xi32>, vector<8xi32>
  return
}

func.func @split() {
  %c0 = arith.constant 0 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<4x8xi32>
  %b = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : memref<4x8xi32>
  %x = hal.interface.workgroup.id[0] : index
  %v = vector.load %a[%x, %c0] : memref<4x8xi32>, vector<8xi32>
  vector.store %v, %b[%x, %c0] : memref<4x8xi32>, vector<8xi32>
  return
}
iree_codegen.dispatch_config @split {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  iree_codegen.yield %c4, %c1, %c1 : index, index, index
}

func.func @split.proved_within_the_grid() {
  %c0 = arith.constant 0 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<4x8xi32>
  %b = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : memref<4x8xi32>
  %c4 = arith.constant 4 : index
  %x = hal.interface.workgroup.id[0] : index
  %y = arith.remui %x, %c4 : index
  %v = vector.load %a[%y, %c0] : memref<4x8xi32>, vector<8xi32>
  vector.store %v, %b[%y, %c0] : memref<4x8xi32>, vector<8xi32>
  return
}
iree_codegen.dispatch_config @split.proved_within_the_grid {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  iree_codegen.yield %c4, %c1, %c1 : index, index, index
}

func.func @split.refuted_count_lowered() {
  %c0 = arith.constant 0 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<4x8xi32>
  %b = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : memref<4x8xi32>
  %x = hal.interface.workgroup.id[0] : index
  %v = vector.load %a[%x, %c0] : memref<4x8xi32>, vector<8xi32>
  vector.store %v, %b[%x, %c0] : memref<4x8xi32>, vector<8xi32>
  return
}
iree_codegen.dispatch_config @split.refuted_count_lowered {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  iree_codegen.yield %c2, %c1, %c1 : index, index, index
}

func.func @split.refuted_writes_back_a_row() {
  %c0 = arith.constant 0 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<4x8xi32>
  %b = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : memref<4x8xi32>
  %x = hal.interface.workgroup.id[0] : index
  %v = vector.load %a[%x, %c0] : memref<4x8xi32>, vector<8xi32>
  vector.store %v, %b[%x, %c0] : memref<4x8xi32>, vector<8xi32>
  %w = vector.load %b[%c0, %c0] : memref<4x8xi32>, vector<8xi32>
  vector.store %w, %b[%c0, %c0] : memref<4x8xi32>, vector<8xi32>
  return
}
iree_codegen.dispatch_config @split.refuted_writes_back_a_row {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  iree_codegen.yield %c4, %c1, %c1 : index, index, index
}

func.func @split.unsupported_count_dropped() {
  %c0 = arith.constant 0 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<4x8xi32>
  %b = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : memref<4x8xi32>
  %x = hal.interface.workgroup.id[0] : index
  %v = vector.load %a[%x, %c0] : memref<4x8xi32>, vector<8xi32>
  vector.store %v, %b[%x, %c0] : memref<4x8xi32>, vector<8xi32>
  return
}

func.func @once() {
  %c0 = arith.constant 0 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<4x8xi32>
  %b = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : memref<4x8xi32>
  %v = vector.load %a[%c0, %c0] : memref<4x8xi32>, vector<8xi32>
  vector.store %v, %b[%c0, %c0] : memref<4x8xi32>, vector<8xi32>
  return
}
iree_codegen.dispatch_config @once {
  %c1 = arith.constant 1 : index
  iree_codegen.yield %c1, %c1, %c1 : index, index, index
}

func.func @once.refuted_never_run() {
  %c0 = arith.constant 0 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<4x8xi32>
  %b = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : memref<4x8xi32>
  %v = vector.load %a[%c0, %c0] : memref<4x8xi32>, vector<8xi32>
  vector.store %v, %b[%c0, %c0] : memref<4x8xi32>, vector<8xi32>
  return
}
iree_codegen.dispatch_config @once.refuted_never_run {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  iree_codegen.yield %c0, %c1, %c1 : index, index, index
}

func.func @offset() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c64) : memref<4x8xi32, strided<[8, 1], offset: ?>>
  %b = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : memref<8xi32>
  %v = vector.load %a[%c1, %c0] : memref<4x8xi32, strided<[8, 1], offset: ?>>, vector<8xi32>
  vector.store %v, %b[%c0] : memref<8xi32>, vector<8xi32>
  return
}

func.func @offset.proved_flattened() {
  %c0 = arith.constant 0 : index
  %c24 = arith.constant 24 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<48xi32>
  %b = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : memref<8xi32>
  %v = vector.load %a[%c24] : memref<48xi32>, vector<8xi32>
  vector.store %v, %b[%c0] : memref<8xi32>, vector<8xi32>
  return
}

func.func @offset.refuted_offset_forgotten() {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<48xi32>
  %b = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : memref<8xi32>
  %v = vector.load %a[%c8] : memref<48xi32>, vector<8xi32>
  vector.store %v, %b[%c0] : memref<8xi32>, vector<8xi32>
  return
}

func.func @kernel(%a: memref<1x3x2x1xf32>, %b: memref<1x3x2x1xf32>, %c: memref<1x1x2x2xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c6 = arith.constant 6 : index
  %two = arith.constant 2 : i32
  %one = arith.constant 1 : i32
  iree_codegen.ukernel.generic "iree_uk_mmt4d" ins(%a, %b : memref<1x3x2x1xf32>, memref<1x3x2x1xf32>) outs(%c : memref<1x1x2x2xf32>)
      (%c1, %c1, %c3, %two, %two, %one, %one : index, index, index, i32, i32, i32, i32)
  return
}

func.func @kernel.proved_as_a_call(%a: memref<1x3x2x1xf32>, %b: memref<1x3x2x1xf32>, %c: memref<1x1x2x2xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c6 = arith.constant 6 : index
  %two = arith.constant 2 : i32
  %one = arith.constant 1 : i32
  %a0 = memref.reinterpret_cast %a to offset: [0], sizes: [], strides: [] : memref<1x3x2x1xf32> to memref<f32>
  %b0 = memref.reinterpret_cast %b to offset: [0], sizes: [], strides: [] : memref<1x3x2x1xf32> to memref<f32>
  %out = memref.reinterpret_cast %c to offset: [0], sizes: [], strides: [] : memref<1x1x2x2xf32> to memref<f32>
  func.call @iree_uk_mmt4d(%a0, %c0, %c6, %b0, %c0, %c6, %out, %c0, %c4, %c1, %c1, %c3, %two, %two, %one, %one)
      : (memref<f32>, index, index, memref<f32>, index, index, memref<f32>, index, index, index, index, index, i32, i32, i32, i32) -> ()
  return
}

func.func @kernel.refuted_swapped(%a: memref<1x3x2x1xf32>, %b: memref<1x3x2x1xf32>, %c: memref<1x1x2x2xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c6 = arith.constant 6 : index
  %two = arith.constant 2 : i32
  %one = arith.constant 1 : i32
  %a0 = memref.reinterpret_cast %a to offset: [0], sizes: [], strides: [] : memref<1x3x2x1xf32> to memref<f32>
  %b0 = memref.reinterpret_cast %b to offset: [0], sizes: [], strides: [] : memref<1x3x2x1xf32> to memref<f32>
  %out = memref.reinterpret_cast %c to offset: [0], sizes: [], strides: [] : memref<1x1x2x2xf32> to memref<f32>
  func.call @iree_uk_mmt4d(%b0, %c0, %c6, %a0, %c0, %c6, %out, %c0, %c4, %c1, %c1, %c3, %two, %two, %one, %one)
      : (memref<f32>, index, index, memref<f32>, index, index, memref<f32>, index, index, index, index, index, i32, i32, i32, i32) -> ()
  return
}

func.func @kernel.refuted_short_sum(%a: memref<1x3x2x1xf32>, %b: memref<1x3x2x1xf32>, %c: memref<1x1x2x2xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c6 = arith.constant 6 : index
  %two = arith.constant 2 : i32
  %one = arith.constant 1 : i32
  %a0 = memref.reinterpret_cast %a to offset: [0], sizes: [], strides: [] : memref<1x3x2x1xf32> to memref<f32>
  %b0 = memref.reinterpret_cast %b to offset: [0], sizes: [], strides: [] : memref<1x3x2x1xf32> to memref<f32>
  %out = memref.reinterpret_cast %c to offset: [0], sizes: [], strides: [] : memref<1x1x2x2xf32> to memref<f32>
  func.call @iree_uk_mmt4d(%a0, %c0, %c6, %b0, %c0, %c6, %out, %c0, %c4, %c1, %c1, %c1, %two, %two, %one, %one)
      : (memref<f32>, index, index, memref<f32>, index, index, memref<f32>, index, index, index, index, index, i32, i32, i32, i32) -> ()
  return
}

// A change of parameters, which is judged at each launch.

module {
  stream.executable private @copy {
    builtin.module {
      func.func @copy(%from: !stream.binding, %to: !stream.binding) {
        %c0 = arith.constant 0 : index
        %in = stream.binding.subspan %from[%c0] : !stream.binding -> !iree_tensor_ext.dispatch.tensor<readonly:tensor<4xi32>>
        %out = stream.binding.subspan %to[%c0] : !stream.binding -> !iree_tensor_ext.dispatch.tensor<writeonly:tensor<4xi32>>
        %t = iree_tensor_ext.dispatch.tensor.load %in, offsets = [0], sizes = [4], strides = [1] : !iree_tensor_ext.dispatch.tensor<readonly:tensor<4xi32>> -> tensor<4xi32>
        iree_tensor_ext.dispatch.tensor.store %t, %out, offsets = [0], sizes = [4], strides = [1] : tensor<4xi32> -> !iree_tensor_ext.dispatch.tensor<writeonly:tensor<4xi32>>
        return
      }
    }
  }
  util.func private @host(%a: !stream.resource<external>, %b: !stream.resource<external>) {
    %c0 = arith.constant 0 : index
    %c64 = arith.constant 64 : index
    %c128 = arith.constant 128 : index
    %done = "stream.cmd.execute"(%a, %b, %c128, %c128) <{operandSegmentSizes = array<i32: 2, 2, 0>}> ({
    ^bb0(%x: !stream.resource<external>, %y: !stream.resource<external>):
      "stream.cmd.dispatch"(%x, %y, %c128, %c128, %c0, %c0, %c64, %c64) <{entry_points = [@copy::@copy], operandSegmentSizes = array<i32: 0, 0, 2, 2, 2, 2>, resource_accesses = [1 : i32, 2 : i32]}>
          : (!stream.resource<external>, !stream.resource<external>, index, index, index, index, index, index) -> ()
      "stream.cmd.dispatch"(%x, %y, %c128, %c128, %c64, %c64, %c64, %c64) <{entry_points = [@copy::@copy], operandSegmentSizes = array<i32: 0, 0, 2, 2, 2, 2>, resource_accesses = [1 : i32, 2 : i32]}>
          : (!stream.resource<external>, !stream.resource<external>, index, index, index, index, index, index) -> ()
      "stream.yield"() : () -> ()
    }) : (!stream.resource<external>, !stream.resource<external>, index, index) -> !stream.timepoint
    util.return
  }
}

module {
  stream.executable private @copy {
    builtin.module {
      func.func @copy.proved_offset_passed(%from: !stream.binding, %to: !stream.binding, %offset: index) {
        %c0 = arith.constant 0 : index
        %in = stream.binding.subspan %from[%offset] : !stream.binding -> !iree_tensor_ext.dispatch.tensor<readonly:tensor<4xi32>>
        %out = stream.binding.subspan %to[%c0] : !stream.binding -> !iree_tensor_ext.dispatch.tensor<writeonly:tensor<4xi32>>
        %t = iree_tensor_ext.dispatch.tensor.load %in, offsets = [0], sizes = [4], strides = [1] : !iree_tensor_ext.dispatch.tensor<readonly:tensor<4xi32>> -> tensor<4xi32>
        iree_tensor_ext.dispatch.tensor.store %t, %out, offsets = [0], sizes = [4], strides = [1] : tensor<4xi32> -> !iree_tensor_ext.dispatch.tensor<writeonly:tensor<4xi32>>
        return
      }
    }
  }
  util.func private @host(%a: !stream.resource<external>, %b: !stream.resource<external>) {
    %c0 = arith.constant 0 : index
    %c64 = arith.constant 64 : index
    %c128 = arith.constant 128 : index
    %done = "stream.cmd.execute"(%a, %b, %c128, %c128) <{operandSegmentSizes = array<i32: 2, 2, 0>}> ({
    ^bb0(%x: !stream.resource<external>, %y: !stream.resource<external>):
      "stream.cmd.dispatch"(%c0, %x, %y, %c128, %c128, %c0, %c0, %c64, %c64) <{entry_points = [@copy::@copy.proved_offset_passed], operandSegmentSizes = array<i32: 0, 1, 2, 2, 2, 2>, resource_accesses = [1 : i32, 2 : i32]}>
          : (index, !stream.resource<external>, !stream.resource<external>, index, index, index, index, index, index) -> ()
      "stream.cmd.dispatch"(%c64, %x, %y, %c128, %c128, %c0, %c64, %c64, %c64) <{entry_points = [@copy::@copy.proved_offset_passed], operandSegmentSizes = array<i32: 0, 1, 2, 2, 2, 2>, resource_accesses = [1 : i32, 2 : i32]}>
          : (index, !stream.resource<external>, !stream.resource<external>, index, index, index, index, index, index) -> ()
      "stream.yield"() : () -> ()
    }) : (!stream.resource<external>, !stream.resource<external>, index, index) -> !stream.timepoint
    util.return
  }
}

module {
  stream.executable private @copy {
    builtin.module {
      func.func @copy.refuted_offset_lost(%from: !stream.binding, %to: !stream.binding) {
        %c0 = arith.constant 0 : index
        %in = stream.binding.subspan %from[%c0] : !stream.binding -> !iree_tensor_ext.dispatch.tensor<readonly:tensor<4xi32>>
        %out = stream.binding.subspan %to[%c0] : !stream.binding -> !iree_tensor_ext.dispatch.tensor<writeonly:tensor<4xi32>>
        %t = iree_tensor_ext.dispatch.tensor.load %in, offsets = [0], sizes = [4], strides = [1] : !iree_tensor_ext.dispatch.tensor<readonly:tensor<4xi32>> -> tensor<4xi32>
        iree_tensor_ext.dispatch.tensor.store %t, %out, offsets = [0], sizes = [4], strides = [1] : tensor<4xi32> -> !iree_tensor_ext.dispatch.tensor<writeonly:tensor<4xi32>>
        return
      }
    }
  }
  util.func private @host(%a: !stream.resource<external>, %b: !stream.resource<external>) {
    %c0 = arith.constant 0 : index
    %c64 = arith.constant 64 : index
    %c128 = arith.constant 128 : index
    %done = "stream.cmd.execute"(%a, %b, %c128, %c128) <{operandSegmentSizes = array<i32: 2, 2, 0>}> ({
    ^bb0(%x: !stream.resource<external>, %y: !stream.resource<external>):
      "stream.cmd.dispatch"(%x, %y, %c128, %c128, %c0, %c0, %c64, %c64) <{entry_points = [@copy::@copy.refuted_offset_lost], operandSegmentSizes = array<i32: 0, 0, 2, 2, 2, 2>, resource_accesses = [1 : i32, 2 : i32]}>
          : (!stream.resource<external>, !stream.resource<external>, index, index, index, index, index, index) -> ()
      "stream.cmd.dispatch"(%x, %y, %c128, %c128, %c0, %c64, %c64, %c64) <{entry_points = [@copy::@copy.refuted_offset_lost], operandSegmentSizes = array<i32: 0, 0, 2, 2, 2, 2>, resource_accesses = [1 : i32, 2 : i32]}>
          : (!stream.resource<external>, !stream.resource<external>, index, index, index, index, index, index) -> ()
      "stream.yield"() : () -> ()
    }) : (!stream.resource<external>, !stream.resource<external>, index, index) -> !stream.timepoint
    util.return
  }
}

func.func @nibbles() {
  %c0 = arith.constant 0 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<2x3xi4>
  %b = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : memref<6xf32>
  %row = memref.collapse_shape %a [[0, 1]] : memref<2x3xi4> into memref<6xi4>
  %v = vector.load %row[%c0] : memref<6xi4>, vector<6xi4>
  %f = arith.uitofp %v : vector<6xi4> to vector<6xf32>
  vector.store %f, %b[%c0] : memref<6xf32>, vector<6xf32>
  return
}

func.func @nibbles.proved() {
  %c0 = arith.constant 0 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<3xi8>
  %b = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : memref<6xf32>
  %mask = arith.constant dense<15> : vector<3xi8>
  %four = arith.constant dense<4> : vector<3xi8>
  %v = vector.load %a[%c0] : memref<3xi8>, vector<3xi8>
  %low = arith.andi %v, %mask : vector<3xi8>
  %high = arith.shrui %v, %four : vector<3xi8>
  %both = vector.interleave %low, %high : vector<3xi8> -> vector<6xi8>
  %f = arith.uitofp %both : vector<6xi8> to vector<6xf32>
  vector.store %f, %b[%c0] : memref<6xf32>, vector<6xf32>
  return
}

func.func @nibbles.refuted_high_first() {
  %c0 = arith.constant 0 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<3xi8>
  %b = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : memref<6xf32>
  %mask = arith.constant dense<15> : vector<3xi8>
  %four = arith.constant dense<4> : vector<3xi8>
  %v = vector.load %a[%c0] : memref<3xi8>, vector<3xi8>
  %low = arith.andi %v, %mask : vector<3xi8>
  %high = arith.shrui %v, %four : vector<3xi8>
  %both = vector.interleave %high, %low : vector<3xi8> -> vector<6xi8>
  %f = arith.uitofp %both : vector<6xi8> to vector<6xf32>
  vector.store %f, %b[%c0] : memref<6xf32>, vector<6xf32>
  return
}

func.func @one_nibble(%x: i4) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<3xi4>
  memref.store %x, %a[%c1] : memref<3xi4>
  return
}

func.func @one_nibble.proved(%x: i4) {
  %c0 = arith.constant 0 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<2xi8>
  %four = arith.constant 4 : i8
  %keep = arith.constant 15 : i8
  %wide = arith.extui %x : i4 to i8
  %high = arith.shli %wide, %four : i8
  %old = memref.atomic_rmw andi %keep, %a[%c0] : (i8, memref<2xi8>) -> i8
  %cleared = memref.atomic_rmw ori %high, %a[%c0] : (i8, memref<2xi8>) -> i8
  return
}

func.func @one_nibble.refuted_clears_both(%x: i4) {
  %c0 = arith.constant 0 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<2xi8>
  %four = arith.constant 4 : i8
  %keep = arith.constant 0 : i8
  %wide = arith.extui %x : i4 to i8
  %high = arith.shli %wide, %four : i8
  %old = memref.atomic_rmw andi %keep, %a[%c0] : (i8, memref<2xi8>) -> i8
  %cleared = memref.atomic_rmw ori %high, %a[%c0] : (i8, memref<2xi8>) -> i8
  return
}

iree_codegen.dispatch_config @by_workload {
  ^bb0(%n: index):
  %c1 = arith.constant 1 : index
  %x = affine.apply affine_map<()[n] -> (n ceildiv 8)>()[%n]
  iree_codegen.yield %x, %c1, %c1 : index, index, index
}

func.func @by_workload() {
  %c0 = arith.constant 0 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<4xi32>
  %x = hal.interface.workgroup.id[0] : index
  %one = arith.constant 1 : i32
  memref.store %one, %a[%x] : memref<4xi32>
  return
}

iree_codegen.dispatch_config @by_workload.proved {
  ^bb0(%n: index):
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %is_empty = arith.cmpi sle, %n, %c0 : index
  %negated = arith.subi %c0, %n : index
  %down = arith.divsi %negated, %c8 : index
  %few = arith.subi %c0, %down : index
  %last = arith.subi %n, %c1 : index
  %tile = arith.divsi %last, %c8 : index
  %many = arith.addi %tile, %c1 : index
  %x = arith.select %is_empty, %few, %many : index
  iree_codegen.yield %x, %c1, %c1 : index, index, index
}

func.func @by_workload.proved() {
  %c0 = arith.constant 0 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<4xi32>
  %x = hal.interface.workgroup.id[0] : index
  %one = arith.constant 1 : i32
  memref.store %one, %a[%x] : memref<4xi32>
  return
}

iree_codegen.dispatch_config @by_workload.refuted_rounds_down {
  ^bb0(%n: index):
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %x = arith.divsi %n, %c8 : index
  iree_codegen.yield %x, %c1, %c1 : index, index, index
}

func.func @by_workload.refuted_rounds_down() {
  %c0 = arith.constant 0 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<4xi32>
  %x = hal.interface.workgroup.id[0] : index
  %one = arith.constant 1 : i32
  memref.store %one, %a[%x] : memref<4xi32>
  return
}

// Each workgroup has its own stack, even where that is made before the loop over them.
func.func @own_stack(%a: memref<4xi32>, %x: i32) {
  scf.forall (%w) in (4) {
    memref.store %x, %a[%w] : memref<4xi32>
  } {mapping = [#iree_codegen.workgroup_mapping<x>]}
  return
}

func.func @own_stack.proved(%a: memref<4xi32>, %x: i32) {
  %c0 = arith.constant 0 : index
  %s = memref.alloca() : memref<1xi32>
  scf.forall (%w) in (4) {
    memref.store %x, %s[%c0] : memref<1xi32>
    %v = memref.load %s[%c0] : memref<1xi32>
    memref.store %v, %a[%w] : memref<4xi32>
  } {mapping = [#iree_codegen.workgroup_mapping<x>]}
  return
}

func.func @own_stack.proved_filled_first(%a: memref<4xi32>, %x: i32) {
  %c0 = arith.constant 0 : index
  %s = memref.alloca() : memref<1xi32>
  memref.store %x, %s[%c0] : memref<1xi32>
  scf.forall (%w) in (4) {
    %v = memref.load %s[%c0] : memref<1xi32>
    memref.store %v, %a[%w] : memref<4xi32>
  } {mapping = [#iree_codegen.workgroup_mapping<x>]}
  return
}

func.func @own_stack.refuted_left_by_the_first(%a: memref<4xi32>, %x: i32) {
  %c0 = arith.constant 0 : index
  %s = memref.alloca() : memref<1xi32>
  scf.forall (%w) in (4) {
    %first = arith.cmpi eq, %w, %c0 : index
    scf.if %first {
      memref.store %x, %s[%c0] : memref<1xi32>
    }
    %v = memref.load %s[%c0] : memref<1xi32>
    memref.store %v, %a[%w] : memref<4xi32>
  } {mapping = [#iree_codegen.workgroup_mapping<x>]}
  return
}

func.func @own_stack.unsupported_changed_by_all(%a: memref<4xi32>, %x: i32) {
  %c0 = arith.constant 0 : index
  %s = memref.alloca() : memref<1xi32>
  memref.store %x, %s[%c0] : memref<1xi32>
  scf.forall (%w) in (4) {
    memref.store %x, %s[%c0] : memref<1xi32>
    %v = memref.load %s[%c0] : memref<1xi32>
    memref.store %v, %a[%w] : memref<4xi32>
  } {mapping = [#iree_codegen.workgroup_mapping<x>]}
  return
}

func.func @own_stack.unsupported_read_afterwards(%a: memref<4xi32>, %x: i32) {
  %c0 = arith.constant 0 : index
  %s = memref.alloca() : memref<1xi32>
  scf.forall (%w) in (4) {
    memref.store %x, %s[%c0] : memref<1xi32>
  } {mapping = [#iree_codegen.workgroup_mapping<x>]}
  %v = memref.load %s[%c0] : memref<1xi32>
  linalg.fill ins(%v : i32) outs(%a : memref<4xi32>)
  return
}

func.func @alike() {
  %c0 = arith.constant 0 : index
  %k7 = arith.constant 7 : i32
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<4xi32>
  linalg.fill ins(%k7 : i32) outs(%a : memref<4xi32>)
  return
}
iree_codegen.dispatch_config @alike {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  iree_codegen.yield %c4, %c1, %c1 : index, index, index
}

func.func @alike.unsupported_fewer_workgroups() {
  %c0 = arith.constant 0 : index
  %k7 = arith.constant 7 : i32
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<4xi32>
  linalg.fill ins(%k7 : i32) outs(%a : memref<4xi32>)
  return
}
iree_codegen.dispatch_config @alike.unsupported_fewer_workgroups {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  iree_codegen.yield %c1, %c1, %c1 : index, index, index
}

func.func @alike.refuted() {
  %c0 = arith.constant 0 : index
  %k8 = arith.constant 8 : i32
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<4xi32>
  linalg.fill ins(%k8 : i32) outs(%a : memref<4xi32>)
  return
}
iree_codegen.dispatch_config @alike.refuted {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  iree_codegen.yield %c4, %c1, %c1 : index, index, index
}

func.func @shifted(%t: tensor<4xi32>) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %r = flow.dispatch.workgroups[](%t) : (tensor<4xi32>) -> %t = (%a: !iree_tensor_ext.dispatch.tensor<readwrite:tensor<4xi32>>) {
    scf.for %i = %c0 to %c3 step %c1 {
      %j = affine.apply affine_map<(i) -> (i + 1)>(%i)
      %v = iree_tensor_ext.dispatch.tensor.load %a, offsets = [%i], sizes = [1], strides = [1] : !iree_tensor_ext.dispatch.tensor<readwrite:tensor<4xi32>> -> tensor<1xi32>
      iree_tensor_ext.dispatch.tensor.store %v, %a, offsets = [%j], sizes = [1], strides = [1] : tensor<1xi32> -> !iree_tensor_ext.dispatch.tensor<readwrite:tensor<4xi32>>
    }
    flow.return
  }
  return %r : tensor<4xi32>
}

func.func @shifted.refuted_race(%t: tensor<4xi32>) -> tensor<4xi32> {
  %r = flow.dispatch.workgroups[](%t) : (tensor<4xi32>) -> %t = (%a: !iree_tensor_ext.dispatch.tensor<readwrite:tensor<4xi32>>) {
    scf.forall (%i) in (3) {
      %j = affine.apply affine_map<(i) -> (i + 1)>(%i)
      %v = iree_tensor_ext.dispatch.tensor.load %a, offsets = [%i], sizes = [1], strides = [1] : !iree_tensor_ext.dispatch.tensor<readwrite:tensor<4xi32>> -> tensor<1xi32>
      iree_tensor_ext.dispatch.tensor.store %v, %a, offsets = [%j], sizes = [1], strides = [1] : tensor<1xi32> -> !iree_tensor_ext.dispatch.tensor<readwrite:tensor<4xi32>>
    } {mapping = [#iree_codegen.workgroup_mapping<x>]}
    flow.return
  }
  return %r : tensor<4xi32>
}

// A subspan is in row-major order, also where its type leaves the strides open.
func.func @open_strides(%m: index, %n: index) -> index {
  %c64 = arith.constant 64 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c64) : memref<?x?xi32, strided<[?, 1], offset: ?>>{%m, %n}
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %a : memref<?x?xi32, strided<[?, 1], offset: ?>> -> memref<i32>, index, index, index, index, index
  return %strides#0 : index
}
func.func @open_strides.proved(%m: index, %n: index) -> index {
  return %n : index
}
func.func @open_strides.refuted(%m: index, %n: index) -> index {
  return %m : index
}
