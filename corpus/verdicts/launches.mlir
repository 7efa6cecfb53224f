// What surrounds the body of a dispatch: a grid that is not stated, what a subspan promises, the
// strides that a microkernel takes, and what the host gives a launch.

#layout = #hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer>, #hal.pipeline.binding<storage_buffer>]>

func.func @cyclic() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<4xi32>
  %b = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : memref<4xi32>
  %x = hal.interface.workgroup.id[0] : index
  %n = hal.interface.workgroup.count[0] : index
  scf.for %i = %x to %c4 step %n {
    %v = memref.load %a[%i] : memref<4xi32>
    memref.store %v, %b[%i] : memref<4xi32>
  }
  return
}

func.func @cyclic.proved_all_in_one_workgroup() {
  %c0 = arith.constant 0 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<4xi32>
  %b = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : memref<4xi32>
  %x = hal.interface.workgroup.id[0] : index
  %z = arith.cmpi eq, %x, %c0 : index
  scf.if %z {
    memref.copy %a, %b : memref<4xi32> to memref<4xi32>
  }
  return
}

func.func @cyclic.unsupported_on_an_empty_grid() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<4xi32>
  %b = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : memref<4xi32>
  %x = hal.interface.workgroup.id[0] : index
  %n = hal.interface.workgroup.count[0] : index
  scf.for %i = %x to %c4 step %n {
    %v = memref.load %a[%i] : memref<4xi32>
    memref.store %v, %b[%i] : memref<4xi32>
  }
  return
}
iree_codegen.dispatch_config @cyclic.unsupported_on_an_empty_grid {
  %c1 = arith.constant 1 : index
  %n = arith.constant 0 : index
  iree_codegen.yield %n, %c1, %c1 : index, index, index
}

func.func @cyclic.unsupported_on_a_new_grid() {
  %c0 = arith.constant 0 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<4xi32>
  %b = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : memref<4xi32>
  %x = hal.interface.workgroup.id[0] : index
  %v = memref.load %a[%x] : memref<4xi32>
  memref.store %v, %b[%x] : memref<4xi32>
  return
}
iree_codegen.dispatch_config @cyclic.unsupported_on_a_new_grid {
  %c1 = arith.constant 1 : index
  %n = arith.constant 4 : index
  iree_codegen.yield %n, %c1, %c1 : index, index, index
}

func.func @element() {
  %c0 = arith.constant 0 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<4xi32>
  %b = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : memref<4xi32>
  %x = hal.interface.workgroup.id[0] : index
  %v = memref.load %a[%x] : memref<4xi32>
  memref.store %v, %b[%x] : memref<4xi32>
  return
}

func.func @element.refuted_writes_back_another() {
  %c0 = arith.constant 0 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<4xi32>
  %b = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : memref<4xi32>
  %x = hal.interface.workgroup.id[0] : index
  %v = memref.load %a[%x] : memref<4xi32>
  memref.store %v, %b[%x] : memref<4xi32>
  %w = memref.load %b[%c0] : memref<4xi32>
  memref.store %w, %b[%c0] : memref<4xi32>
  return
}

func.func @size() {
  %c0 = arith.constant 0 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<4xi32>
  %b = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : memref<4xi32>
  %s = hal.interface.workgroup.size[0] : index
  %v = arith.index_cast %s : index to i32
  memref.store %v, %b[%c0] : memref<4xi32>
  return
}
iree_codegen.dispatch_config @size workgroup_size = [1, 1, 1] {
  %c1 = arith.constant 1 : index
  %n = arith.constant 1 : index
  iree_codegen.yield %n, %c1, %c1 : index, index, index
}

func.func @size.proved_folded() {
  %c0 = arith.constant 0 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<4xi32>
  %b = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : memref<4xi32>
  %v = arith.constant 1 : i32
  memref.store %v, %b[%c0] : memref<4xi32>
  return
}
iree_codegen.dispatch_config @size.proved_folded workgroup_size = [1, 1, 1] {
  %c1 = arith.constant 1 : index
  %n = arith.constant 1 : index
  iree_codegen.yield %n, %c1, %c1 : index, index, index
}

func.func @subspan() {
  %c0 = arith.constant 0 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<4xi32>
  %b = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : memref<4xi32>
  %v = memref.load %a[%c0] : memref<4xi32>
  memref.store %v, %b[%c0] : memref<4xi32>
  return
}

func.func @subspan.unsupported_in_another_set() {
  %c0 = arith.constant 0 : index
  %a = hal.interface.binding.subspan layout(#layout) set(1) binding(0) offset(%c0) : memref<4xi32>
  %b = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : memref<4xi32>
  %v = memref.load %a[%c0] : memref<4xi32>
  memref.store %v, %b[%c0] : memref<4xi32>
  return
}

func.func @subspan.refuted_written_but_read_only() {
  %c0 = arith.constant 0 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<4xi32>
  %b = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) flags(ReadOnly) : memref<4xi32>
  %v = memref.load %a[%c0] : memref<4xi32>
  memref.store %v, %b[%c0] : memref<4xi32>
  return
}

func.func @subspan.unsupported_newly_aligned() {
  %c0 = arith.constant 0 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) alignment(64) : memref<4xi32>
  %b = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : memref<4xi32>
  %v = memref.load %a[%c0] : memref<4xi32>
  memref.store %v, %b[%c0] : memref<4xi32>
  return
}

func.func @subspan.unsupported_with_two_offsets() {
  %c0 = arith.constant 0 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<4xi32, strided<[1], offset: 4>>
  %b = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : memref<4xi32>
  %v = memref.load %a[%c0] : memref<4xi32, strided<[1], offset: 4>>
  memref.store %v, %b[%c0] : memref<4xi32>
  return
}

func.func @subspan.proved_read_only() {
  %c0 = arith.constant 0 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) flags(ReadOnly) : memref<4xi32>
  %b = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : memref<4xi32>
  %v = memref.load %a[%c0] : memref<4xi32>
  memref.store %v, %b[%c0] : memref<4xi32>
  return
}

func.func @host(%m: memref<4xindex>, %i: index) {
  %c0 = arith.constant 0 : index
  memref.store %i, %m[%c0] : memref<4xindex>
  return
}

func.func @host.tested_assuming_of_its_callers(%m: memref<4xindex>, %i: index) {
  %c0 = arith.constant 0 : index
  %j = util.assume.int %i<umax = 3> : index
  memref.store %j, %m[%c0] : memref<4xindex>
  return
}

func.func @copied(%a: memref<1x3x2x2xf32>, %b: memref<1x3x2x1xf32>, %c: memref<1x1x2x2xf32>) {
  %s = memref.subview %a[0,0,0,0][1,3,2,1][1,1,1,1] : memref<1x3x2x2xf32> to memref<1x3x2x1xf32, strided<[12, 4, 2, 1]>>
  %p = memref.alloca() : memref<1x3x2x1xf32>
  memref.copy %s, %p : memref<1x3x2x1xf32, strided<[12, 4, 2, 1]>> to memref<1x3x2x1xf32>
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %two = arith.constant 2 : i32
  %one = arith.constant 1 : i32
  iree_codegen.ukernel.generic "iree_uk_mmt4d" ins(%p, %b : memref<1x3x2x1xf32>, memref<1x3x2x1xf32>) outs(%c : memref<1x1x2x2xf32>) (%c1, %c1, %c3, %two, %two, %one, %one : index, index, index, i32, i32, i32, i32) strided_dims([[0],[0],[0]])
  return
}

func.func @copied.refuted_strided_tiles(%a: memref<1x3x2x2xf32>, %b: memref<1x3x2x1xf32>, %c: memref<1x1x2x2xf32>) {
  %p = memref.subview %a[0,0,0,0][1,3,2,1][1,1,1,1] : memref<1x3x2x2xf32> to memref<1x3x2x1xf32, strided<[12, 4, 2, 1]>>
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %two = arith.constant 2 : i32
  %one = arith.constant 1 : i32
  iree_codegen.ukernel.generic "iree_uk_mmt4d" ins(%p, %b : memref<1x3x2x1xf32, strided<[12, 4, 2, 1]>>, memref<1x3x2x1xf32>) outs(%c : memref<1x1x2x2xf32>) (%c1, %c1, %c3, %two, %two, %one, %one : index, index, index, i32, i32, i32, i32) strided_dims([[0],[0],[0]])
  return
}

func.func @dense(%p: memref<1x3x2x1xf32>, %b: memref<1x3x2x1xf32>, %c: memref<1x1x2x2xf32>) {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %two = arith.constant 2 : i32
  %one = arith.constant 1 : i32
  iree_codegen.ukernel.generic "iree_uk_mmt4d" ins(%p, %b : memref<1x3x2x1xf32>, memref<1x3x2x1xf32>) outs(%c : memref<1x1x2x2xf32>) (%c1, %c1, %c3, %two, %two, %one, %one : index, index, index, i32, i32, i32, i32) strided_dims([[0],[0],[0]])
  return
}

func.func @dense.unsupported_with_other_strides(%p: memref<1x3x2x1xf32>, %b: memref<1x3x2x1xf32>, %c: memref<1x1x2x2xf32>) {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %two = arith.constant 2 : i32
  %one = arith.constant 1 : i32
  iree_codegen.ukernel.generic "iree_uk_mmt4d" ins(%p, %b : memref<1x3x2x1xf32>, memref<1x3x2x1xf32>) outs(%c : memref<1x1x2x2xf32>) (%c1, %c1, %c3, %two, %two, %one, %one : index, index, index, i32, i32, i32, i32) strided_dims([[0,1],[0],[0]])
  return
}

func.func @counted(%a: tensor<4xi32>) -> tensor<4xi32> {
  %r = flow.dispatch.workgroups[](%a) : (tensor<4xi32>) -> %a = (%b: !iree_tensor_ext.dispatch.tensor<readwrite:tensor<4xi32>>) {
    %v = iree_tensor_ext.dispatch.tensor.load %b, offsets=[0], sizes=[4], strides=[1] : !iree_tensor_ext.dispatch.tensor<readwrite:tensor<4xi32>> -> tensor<4xi32>
    %w = arith.addi %v, %v : tensor<4xi32>
    iree_tensor_ext.dispatch.tensor.store %w, %b, offsets=[0], sizes=[4], strides=[1] : tensor<4xi32> -> !iree_tensor_ext.dispatch.tensor<readwrite:tensor<4xi32>>
    flow.return
  } count() -> (index, index, index) {
    %k = arith.constant 1 : index
    flow.return %k, %k, %k : index, index, index
  }
  return %r : tensor<4xi32>
}

func.func @counted.unsupported_never_run(%a: tensor<4xi32>) -> tensor<4xi32> {
  %r = flow.dispatch.workgroups[](%a) : (tensor<4xi32>) -> %a = (%b: !iree_tensor_ext.dispatch.tensor<readwrite:tensor<4xi32>>) {
    %v = iree_tensor_ext.dispatch.tensor.load %b, offsets=[0], sizes=[4], strides=[1] : !iree_tensor_ext.dispatch.tensor<readwrite:tensor<4xi32>> -> tensor<4xi32>
    %w = arith.addi %v, %v : tensor<4xi32>
    iree_tensor_ext.dispatch.tensor.store %w, %b, offsets=[0], sizes=[4], strides=[1] : tensor<4xi32> -> !iree_tensor_ext.dispatch.tensor<readwrite:tensor<4xi32>>
    flow.return
  } count() -> (index, index, index) {
    %k = arith.constant 0 : index
    flow.return %k, %k, %k : index, index, index
  }
  return %r : tensor<4xi32>
}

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
      func.func @copy.proved_captured_in_another_order(%from: !stream.binding, %to: !stream.binding) {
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
    %done = "stream.cmd.execute"(%b, %a, %c128, %c128) <{operandSegmentSizes = array<i32: 2, 2, 0>}> ({
    ^bb0(%x: !stream.resource<external>, %y: !stream.resource<external>):
      "stream.cmd.dispatch"(%y, %x, %c128, %c128, %c0, %c0, %c64, %c64) <{entry_points = [@copy::@copy.proved_captured_in_another_order], operandSegmentSizes = array<i32: 0, 0, 2, 2, 2, 2>, resource_accesses = [1 : i32, 2 : i32]}>
          : (!stream.resource<external>, !stream.resource<external>, index, index, index, index, index, index) -> ()
      "stream.cmd.dispatch"(%y, %x, %c128, %c128, %c64, %c64, %c64, %c64) <{entry_points = [@copy::@copy.proved_captured_in_another_order], operandSegmentSizes = array<i32: 0, 0, 2, 2, 2, 2>, resource_accesses = [1 : i32, 2 : i32]}>
          : (!stream.resource<external>, !stream.resource<external>, index, index, index, index, index, index) -> ()
      "stream.yield"() : () -> ()
    }) : (!stream.resource<external>, !stream.resource<external>, index, index) -> !stream.timepoint
    util.return
  }
}

// IREE's bufferization casts a corner of a tile to the identity layout. A microkernel is passed the
// stride that the descriptor holds.

func.func @corner(%tile: memref<1x1x4x4xi32>, %out: memref<4x4xi32>, %wide: i1) {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %n = arith.select %wide, %c3, %c2 : index
  %from = memref.subview %tile[0, 0, 0, 0] [1, 1, %n, %n] [1, 1, 1, 1] : memref<1x1x4x4xi32> to memref<?x?xi32, strided<[4, 1]>>
  %to = memref.subview %out[0, 0] [%n, %n] [1, 1] : memref<4x4xi32> to memref<?x?xi32, strided<[4, 1]>>
  memref.copy %from, %to : memref<?x?xi32, strided<[4, 1]>> to memref<?x?xi32, strided<[4, 1]>>
  return
}

func.func @corner.proved_unpacked(%tile: memref<1x1x4x4xi32>, %out: memref<4x4xi32>, %wide: i1) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %flags = arith.constant 3 : i32
  %n = arith.select %wide, %c3, %c2 : index
  %to = memref.subview %out[0, 0] [%n, %n] [1, 1] : memref<4x4xi32> to memref<?x?xi32, strided<[4, 1]>>
  %cast = memref.cast %to : memref<?x?xi32, strided<[4, 1]>> to memref<?x?xi32>
  iree_codegen.ukernel.generic "iree_uk_unpack" ins(%tile : memref<1x1x4x4xi32>) outs(%cast : memref<?x?xi32>)
      (%c1, %c1, %c4, %c4, %n, %n, %flags : index, index, index, index, index, index, i32) strided_dims([[0, 1], [0, 1]])
  return
}

func.func @corner.refuted_stride_from_the_type(%tile: memref<1x1x4x4xi32>, %out: memref<4x4xi32>, %wide: i1) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %flags = arith.constant 3 : i32
  %n = arith.select %wide, %c3, %c2 : index
  %to = memref.reinterpret_cast %out to offset: [0], sizes: [%n, %n], strides: [%n, 1] : memref<4x4xi32> to memref<?x?xi32, strided<[?, 1]>>
  %cast = memref.cast %to : memref<?x?xi32, strided<[?, 1]>> to memref<?x?xi32>
  iree_codegen.ukernel.generic "iree_uk_unpack" ins(%tile : memref<1x1x4x4xi32>) outs(%cast : memref<?x?xi32>)
      (%c1, %c1, %c4, %c4, %n, %n, %flags : index, index, index, index, index, index, i32) strided_dims([[0, 1], [0, 1]])
  return
}

// Right for each thread alone, but all of them pass their element through one shared place.
func.func @threads(%m: memref<64xf32>, %x: f32) {
  %t = "gpu.thread_id"() <{dimension = #gpu<dim x>}> : () -> index
  %y = memref.load %m[%t] : memref<64xf32>
  %z = arith.addf %x, %y : f32
  memref.store %z, %m[%t] : memref<64xf32>
  return
}
func.func @threads.unsupported_with_a_race(%m: memref<64xf32>, %x: f32) {
  %t = "gpu.thread_id"() <{dimension = #gpu<dim x>}> : () -> index
  %shared = memref.alloc() : memref<f32, 3>
  %y = memref.load %m[%t] : memref<64xf32>
  memref.store %y, %shared[] : memref<f32, 3>
  %w = memref.load %shared[] : memref<f32, 3>
  %z = arith.addf %x, %w : f32
  memref.store %z, %m[%t] : memref<64xf32>
  return
}

// The lanes of a vector element lie one after the other.
func.func @quads() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<2xvector<4xi32>>
  %b = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : memref<4xi32>
  %v = memref.load %a[%c1] : memref<2xvector<4xi32>>
  vector.store %v, %b[%c0] : memref<4xi32>, vector<4xi32>
  return
}

func.func @quads.proved() {
  %c0 = arith.constant 0 : index
  %start = arith.constant 4 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<8xi32>
  %b = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : memref<4xi32>
  %v = vector.load %a[%start] : memref<8xi32>, vector<4xi32>
  vector.store %v, %b[%c0] : memref<4xi32>, vector<4xi32>
  return
}

func.func @quads.refuted_start() {
  %c0 = arith.constant 0 : index
  %start = arith.constant 1 : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : memref<8xi32>
  %b = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : memref<4xi32>
  %v = vector.load %a[%start] : memref<8xi32>, vector<4xi32>
  vector.store %v, %b[%c0] : memref<4xi32>, vector<4xi32>
  return
}

// The host passes a size of its argument, whole or in halves.
module {
  stream.executable private @fill {
    builtin.module {
      func.func @fill(%to: !stream.binding, %n: index) {
        %c0 = arith.constant 0 : index
        %out = stream.binding.subspan %to[%c0] : !stream.binding -> memref<4xindex>
        linalg.fill ins(%n : index) outs(%out : memref<4xindex>)
        return
      }
    }
  }
  util.func private @sized_host(%view: !hal.buffer_view, %a: !stream.resource<external>, %size: index) {
    %c0 = arith.constant 0 : index
    %n = hal.buffer_view.dim<%view : !hal.buffer_view>[0] : index
    %done = "stream.cmd.execute"(%a, %size) <{operandSegmentSizes = array<i32: 1, 1, 0>}> ({
    ^bb0(%x: !stream.resource<external>):
      "stream.cmd.dispatch"(%n, %x, %size, %c0, %size) <{entry_points = [@fill::@fill], operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1>, resource_accesses = [2 : i32]}>
          : (index, !stream.resource<external>, index, index, index) -> ()
      "stream.yield"() : () -> ()
    }) : (!stream.resource<external>, index) -> !stream.timepoint
    util.return
  }
}

module {
  stream.executable private @fill {
    builtin.module {
      func.func @fill.proved_in_halves(%to: !stream.binding, %low: i32, %high: i32) {
        %c32 = arith.constant 32 : i64
        %l = arith.extui %low : i32 to i64
        %h = arith.extui %high : i32 to i64
        %shifted = arith.shli %h, %c32 : i64
        %bits = arith.ori %l, %shifted : i64
        %n = arith.index_castui %bits : i64 to index
        %c0 = arith.constant 0 : index
        %out = stream.binding.subspan %to[%c0] : !stream.binding -> memref<4xindex>
        linalg.fill ins(%n : index) outs(%out : memref<4xindex>)
        return
      }
    }
  }
  util.func private @sized_host(%view: !hal.buffer_view, %a: !stream.resource<external>, %size: index) {
    %c0 = arith.constant 0 : index
    %n = hal.buffer_view.dim<%view : !hal.buffer_view>[0] : index
    %c32 = arith.constant 32 : i64
    %bits = arith.index_castui %n : index to i64
    %upper = arith.shrui %bits, %c32 : i64
    %low = arith.trunci %bits : i64 to i32
    %high = arith.trunci %upper : i64 to i32
    %done = "stream.cmd.execute"(%a, %size) <{operandSegmentSizes = array<i32: 1, 1, 0>}> ({
    ^bb0(%x: !stream.resource<external>):
      "stream.cmd.dispatch"(%low, %high, %x, %size, %c0, %size) <{entry_points = [@fill::@fill.proved_in_halves], operandSegmentSizes = array<i32: 0, 2, 1, 1, 1, 1>, resource_accesses = [2 : i32]}>
          : (i32, i32, !stream.resource<external>, index, index, index) -> ()
      "stream.yield"() : () -> ()
    }) : (!stream.resource<external>, index) -> !stream.timepoint
    util.return
  }
}

module {
  stream.executable private @fill {
    builtin.module {
      func.func @fill.unsupported_halves_swapped(%to: !stream.binding, %low: i32, %high: i32) {
        %c32 = arith.constant 32 : i64
        %l = arith.extui %low : i32 to i64
        %h = arith.extui %high : i32 to i64
        %shifted = arith.shli %h, %c32 : i64
        %bits = arith.ori %l, %shifted : i64
        %n = arith.index_castui %bits : i64 to index
        %c0 = arith.constant 0 : index
        %out = stream.binding.subspan %to[%c0] : !stream.binding -> memref<4xindex>
        linalg.fill ins(%n : index) outs(%out : memref<4xindex>)
        return
      }
    }
  }
  util.func private @sized_host(%view: !hal.buffer_view, %a: !stream.resource<external>, %size: index) {
    %c0 = arith.constant 0 : index
    %n = hal.buffer_view.dim<%view : !hal.buffer_view>[0] : index
    %c32 = arith.constant 32 : i64
    %bits = arith.index_castui %n : index to i64
    %upper = arith.shrui %bits, %c32 : i64
    %low = arith.trunci %bits : i64 to i32
    %high = arith.trunci %upper : i64 to i32
    %done = "stream.cmd.execute"(%a, %size) <{operandSegmentSizes = array<i32: 1, 1, 0>}> ({
    ^bb0(%x: !stream.resource<external>):
      "stream.cmd.dispatch"(%high, %low, %x, %size, %c0, %size) <{entry_points = [@fill::@fill.unsupported_halves_swapped], operandSegmentSizes = array<i32: 0, 2, 1, 1, 1, 1>, resource_accesses = [2 : i32]}>
          : (i32, i32, !stream.resource<external>, index, index, index) -> ()
      "stream.yield"() : () -> ()
    }) : (!stream.resource<external>, index) -> !stream.timepoint
    util.return
  }
}

module {
  stream.executable private @fill {
    builtin.module {
      func.func @fill.unsupported_another_size(%to: !stream.binding, %low: i32, %high: i32) {
        %c32 = arith.constant 32 : i64
        %l = arith.extui %low : i32 to i64
        %h = arith.extui %high : i32 to i64
        %shifted = arith.shli %h, %c32 : i64
        %bits = arith.ori %l, %shifted : i64
        %n = arith.index_castui %bits : i64 to index
        %c0 = arith.constant 0 : index
        %out = stream.binding.subspan %to[%c0] : !stream.binding -> memref<4xindex>
        linalg.fill ins(%n : index) outs(%out : memref<4xindex>)
        return
      }
    }
  }
  util.func private @sized_host(%view: !hal.buffer_view, %a: !stream.resource<external>, %size: index) {
    %c0 = arith.constant 0 : index
    %n = hal.buffer_view.dim<%view : !hal.buffer_view>[1] : index
    %c32 = arith.constant 32 : i64
    %bits = arith.index_castui %n : index to i64
    %upper = arith.shrui %bits, %c32 : i64
    %low = arith.trunci %bits : i64 to i32
    %high = arith.trunci %upper : i64 to i32
    %done = "stream.cmd.execute"(%a, %size) <{operandSegmentSizes = array<i32: 1, 1, 0>}> ({
    ^bb0(%x: !stream.resource<external>):
      "stream.cmd.dispatch"(%low, %high, %x, %size, %c0, %size) <{entry_points = [@fill::@fill.unsupported_another_size], operandSegmentSizes = array<i32: 0, 2, 1, 1, 1, 1>, resource_accesses = [2 : i32]}>
          : (i32, i32, !stream.resource<external>, index, index, index) -> ()
      "stream.yield"() : () -> ()
    }) : (!stream.resource<external>, index) -> !stream.timepoint
    util.return
  }
}

// What the host assumes for one launch does not hold at the other.
module {
  stream.executable private @either {
    builtin.module {
      func.func @either(%to: !stream.binding, %n: index) {
        %c0 = arith.constant 0 : index
        %out = stream.binding.subspan %to[%c0] : !stream.binding -> memref<4xindex>
        linalg.fill ins(%n : index) outs(%out : memref<4xindex>)
        return
      }
    }
  }
  util.func private @either_host(%a: !stream.resource<external>, %size: index, %p: index) {
    %c0 = arith.constant 0 : index
    %c256 = arith.constant 256 : index
    %is_small = arith.cmpi ult, %p, %c256 : index
    scf.if %is_small {
      %small = util.assume.int %p<umax = 255> : index
      %done = "stream.cmd.execute"(%a, %size) <{operandSegmentSizes = array<i32: 1, 1, 0>}> ({
      ^bb0(%x: !stream.resource<external>):
        "stream.cmd.dispatch"(%small, %x, %size, %c0, %size) <{entry_points = [@either::@either], operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1>, resource_accesses = [2 : i32]}>
            : (index, !stream.resource<external>, index, index, index) -> ()
        "stream.yield"() : () -> ()
      }) : (!stream.resource<external>, index) -> !stream.timepoint
    } else {
      %done = "stream.cmd.execute"(%a, %size) <{operandSegmentSizes = array<i32: 1, 1, 0>}> ({
      ^bb0(%x: !stream.resource<external>):
        "stream.cmd.dispatch"(%p, %x, %size, %c0, %size) <{entry_points = [@either::@either], operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1>, resource_accesses = [2 : i32]}>
            : (index, !stream.resource<external>, index, index, index) -> ()
        "stream.yield"() : () -> ()
      }) : (!stream.resource<external>, index) -> !stream.timepoint
    }
    util.return
  }
}

module {
  stream.executable private @either {
    builtin.module {
      func.func @either.proved(%to: !stream.binding, %m: i64) {
        %c0 = arith.constant 0 : index
        %n = arith.index_castui %m : i64 to index
        %out = stream.binding.subspan %to[%c0] : !stream.binding -> memref<4xindex>
        linalg.fill ins(%n : index) outs(%out : memref<4xindex>)
        return
      }
    }
  }
  util.func private @either_host(%a: !stream.resource<external>, %size: index, %p: index) {
    %c0 = arith.constant 0 : index
    %c256 = arith.constant 256 : index
    %is_small = arith.cmpi ult, %p, %c256 : index
    scf.if %is_small {
      %small = util.assume.int %p<umax = 255> : index
      %narrow = arith.index_castui %small : index to i64
      %done = "stream.cmd.execute"(%a, %size) <{operandSegmentSizes = array<i32: 1, 1, 0>}> ({
      ^bb0(%x: !stream.resource<external>):
        "stream.cmd.dispatch"(%narrow, %x, %size, %c0, %size) <{entry_points = [@either::@either.proved], operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1>, resource_accesses = [2 : i32]}>
            : (i64, !stream.resource<external>, index, index, index) -> ()
        "stream.yield"() : () -> ()
      }) : (!stream.resource<external>, index) -> !stream.timepoint
    } else {
      %narrow = arith.index_castui %p : index to i64
      %done = "stream.cmd.execute"(%a, %size) <{operandSegmentSizes = array<i32: 1, 1, 0>}> ({
      ^bb0(%x: !stream.resource<external>):
        "stream.cmd.dispatch"(%narrow, %x, %size, %c0, %size) <{entry_points = [@either::@either.proved], operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1>, resource_accesses = [2 : i32]}>
            : (i64, !stream.resource<external>, index, index, index) -> ()
        "stream.yield"() : () -> ()
      }) : (!stream.resource<external>, index) -> !stream.timepoint
    }
    util.return
  }
}

module {
  stream.executable private @either {
    builtin.module {
      func.func @either.unsupported_too_narrow(%to: !stream.binding, %m: i8) {
        %c0 = arith.constant 0 : index
        %n = arith.index_castui %m : i8 to index
        %out = stream.binding.subspan %to[%c0] : !stream.binding -> memref<4xindex>
        linalg.fill ins(%n : index) outs(%out : memref<4xindex>)
        return
      }
    }
  }
  util.func private @either_host(%a: !stream.resource<external>, %size: index, %p: index) {
    %c0 = arith.constant 0 : index
    %c256 = arith.constant 256 : index
    %is_small = arith.cmpi ult, %p, %c256 : index
    scf.if %is_small {
      %small = util.assume.int %p<umax = 255> : index
      %narrow = arith.index_castui %small : index to i8
      %done = "stream.cmd.execute"(%a, %size) <{operandSegmentSizes = array<i32: 1, 1, 0>}> ({
      ^bb0(%x: !stream.resource<external>):
        "stream.cmd.dispatch"(%narrow, %x, %size, %c0, %size) <{entry_points = [@either::@either.unsupported_too_narrow], operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1>, resource_accesses = [2 : i32]}>
            : (i8, !stream.resource<external>, index, index, index) -> ()
        "stream.yield"() : () -> ()
      }) : (!stream.resource<external>, index) -> !stream.timepoint
    } else {
      %narrow = arith.index_castui %p : index to i8
      %done = "stream.cmd.execute"(%a, %size) <{operandSegmentSizes = array<i32: 1, 1, 0>}> ({
      ^bb0(%x: !stream.resource<external>):
        "stream.cmd.dispatch"(%narrow, %x, %size, %c0, %size) <{entry_points = [@either::@either.unsupported_too_narrow], operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1>, resource_accesses = [2 : i32]}>
            : (i8, !stream.resource<external>, index, index, index) -> ()
        "stream.yield"() : () -> ()
      }) : (!stream.resource<external>, index) -> !stream.timepoint
    }
    util.return
  }
}

// With an argument gone, the same position is another argument.
module {
  stream.executable private @renumbered {
    builtin.module {
      func.func @renumbered(%to: !stream.binding, %n: index) {
        %c0 = arith.constant 0 : index
        %out = stream.binding.subspan %to[%c0] : !stream.binding -> memref<4xindex>
        linalg.fill ins(%n : index) outs(%out : memref<4xindex>)
        return
      }
    }
  }
  util.func private @renumbered_host(%a: !stream.resource<external>, %size: index, %unused: index, %p: index, %q: index) {
    %c0 = arith.constant 0 : index
    %done = "stream.cmd.execute"(%a, %size) <{operandSegmentSizes = array<i32: 1, 1, 0>}> ({
    ^bb0(%x: !stream.resource<external>):
      "stream.cmd.dispatch"(%p, %x, %size, %c0, %size) <{entry_points = [@renumbered::@renumbered], operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1>, resource_accesses = [2 : i32]}>
          : (index, !stream.resource<external>, index, index, index) -> ()
      "stream.yield"() : () -> ()
    }) : (!stream.resource<external>, index) -> !stream.timepoint
    util.return
  }
}

module {
  stream.executable private @renumbered {
    builtin.module {
      func.func @renumbered.unsupported(%to: !stream.binding, %n: index, %spare: index) {
        %c0 = arith.constant 0 : index
        %out = stream.binding.subspan %to[%c0] : !stream.binding -> memref<4xindex>
        linalg.fill ins(%n : index) outs(%out : memref<4xindex>)
        return
      }
    }
  }
  util.func private @renumbered_host(%a: !stream.resource<external>, %size: index, %p: index, %q: index) {
    %c0 = arith.constant 0 : index
    %done = "stream.cmd.execute"(%a, %size) <{operandSegmentSizes = array<i32: 1, 1, 0>}> ({
    ^bb0(%x: !stream.resource<external>):
      "stream.cmd.dispatch"(%q, %q, %x, %size, %c0, %size) <{entry_points = [@renumbered::@renumbered.unsupported], operandSegmentSizes = array<i32: 0, 2, 1, 1, 1, 1>, resource_accesses = [2 : i32]}>
          : (index, index, !stream.resource<external>, index, index, index) -> ()
      "stream.yield"() : () -> ()
    }) : (!stream.resource<external>, index) -> !stream.timepoint
    util.return
  }
}

// The first launch has at most four workgroups, but the second may have nine.
module {
  stream.executable private @numbered {
    builtin.module {
      func.func @numbered(%to: !stream.binding, %n: index) {
        %c0 = arith.constant 0 : index
        %id = hal.interface.workgroup.id[0] : index
        %out = stream.binding.subspan %to[%c0] : !stream.binding -> memref<?xindex>{%n}
        memref.store %id, %out[%id] : memref<?xindex>
        return
      }
    }
  }
  util.func private @numbered_host(%a: !stream.resource<external>, %size: index) {
    %c0 = arith.constant 0 : index
    %c4 = arith.constant 4 : index
    %c9 = arith.constant 9 : index
    %first = "stream.cmd.execute"(%a, %size) <{operandSegmentSizes = array<i32: 1, 1, 0>}> ({
    ^bb0(%x: !stream.resource<external>):
      "stream.cmd.dispatch"(%c4, %x, %size, %c0, %size) <{entry_points = [@numbered::@numbered], operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1>, resource_accesses = [2 : i32]}>
          : (index, !stream.resource<external>, index, index, index) -> ()
      "stream.yield"() : () -> ()
    }) : (!stream.resource<external>, index) -> !stream.timepoint
    %done = "stream.cmd.execute"(%a, %size) <{operandSegmentSizes = array<i32: 1, 1, 0>}> ({
    ^bb0(%x: !stream.resource<external>):
      "stream.cmd.dispatch"(%c9, %x, %size, %c0, %size) <{entry_points = [@numbered::@numbered], operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1>, resource_accesses = [2 : i32]}>
          : (index, !stream.resource<external>, index, index, index) -> ()
      "stream.yield"() : () -> ()
    }) : (!stream.resource<external>, index) -> !stream.timepoint
    util.return
  }
}

module {
  stream.executable private @numbered {
    builtin.module {
      func.func @numbered.refuted(%to: !stream.binding, %n: index, %period: index) {
        %c0 = arith.constant 0 : index
        %id = hal.interface.workgroup.id[0] : index
        %out = stream.binding.subspan %to[%c0] : !stream.binding -> memref<?xindex>{%n}
        %v = arith.remui %id, %period : index
        memref.store %v, %out[%id] : memref<?xindex>
        return
      }
    }
  }
  util.func private @numbered_host(%a: !stream.resource<external>, %size: index) {
    %c0 = arith.constant 0 : index
    %c4 = arith.constant 4 : index
    %c9 = arith.constant 9 : index
    %first = "stream.cmd.execute"(%a, %size) <{operandSegmentSizes = array<i32: 1, 1, 0>}> ({
    ^bb0(%x: !stream.resource<external>):
      "stream.cmd.dispatch"(%c4, %c4, %x, %size, %c0, %size) <{entry_points = [@numbered::@numbered.refuted], operandSegmentSizes = array<i32: 0, 2, 1, 1, 1, 1>, resource_accesses = [2 : i32]}>
          : (index, index, !stream.resource<external>, index, index, index) -> ()
      "stream.yield"() : () -> ()
    }) : (!stream.resource<external>, index) -> !stream.timepoint
    %done = "stream.cmd.execute"(%a, %size) <{operandSegmentSizes = array<i32: 1, 1, 0>}> ({
    ^bb0(%x: !stream.resource<external>):
      "stream.cmd.dispatch"(%c9, %c4, %x, %size, %c0, %size) <{entry_points = [@numbered::@numbered.refuted], operandSegmentSizes = array<i32: 0, 2, 1, 1, 1, 1>, resource_accesses = [2 : i32]}>
          : (index, index, !stream.resource<external>, index, index, index) -> ()
      "stream.yield"() : () -> ()
    }) : (!stream.resource<external>, index) -> !stream.timepoint
    util.return
  }
}

// Each launch has a workload of its own.
module {
  stream.executable private @workloads {
    stream.executable.export public @workloads workgroups(%w: index) -> (index, index, index) {
      %c1 = arith.constant 1 : index
      stream.return %w, %c1, %c1 : index, index, index
    }
    builtin.module {
      func.func @workloads(%to: !stream.binding, %n: index) {
        %c0 = arith.constant 0 : index
        %marked = iree_tensor_ext.dispatch.workload.ordinal %n, 0 : index
        %id = hal.interface.workgroup.id[0] : index
        %out = stream.binding.subspan %to[%c0] : !stream.binding -> memref<?xindex>{%n}
        memref.store %id, %out[%id] : memref<?xindex>
        return
      }
    }
  }
  util.func private @workloads_host(%a: !stream.resource<external>, %size: index) {
    %c0 = arith.constant 0 : index
    %c4 = arith.constant 4 : index
    %c9 = arith.constant 9 : index
    %first = "stream.cmd.execute"(%a, %size) <{operandSegmentSizes = array<i32: 1, 1, 0>}> ({
    ^bb0(%x: !stream.resource<external>):
      "stream.cmd.dispatch"(%c4, %x, %size, %c0, %size) <{entry_points = [@workloads::@workloads], operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1>, resource_accesses = [2 : i32]}>
          : (index, !stream.resource<external>, index, index, index) -> ()
      "stream.yield"() : () -> ()
    }) : (!stream.resource<external>, index) -> !stream.timepoint
    %done = "stream.cmd.execute"(%a, %size) <{operandSegmentSizes = array<i32: 1, 1, 0>}> ({
    ^bb0(%x: !stream.resource<external>):
      "stream.cmd.dispatch"(%c9, %x, %size, %c0, %size) <{entry_points = [@workloads::@workloads], operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1>, resource_accesses = [2 : i32]}>
          : (index, !stream.resource<external>, index, index, index) -> ()
      "stream.yield"() : () -> ()
    }) : (!stream.resource<external>, index) -> !stream.timepoint
    util.return
  }
}

module {
  stream.executable private @workloads {
    stream.executable.export public @workloads.proved workgroups(%w: index) -> (index, index, index) {
      %c1 = arith.constant 1 : index
      stream.return %w, %c1, %c1 : index, index, index
    }
    builtin.module {
      func.func @workloads.proved(%to: !stream.binding, %n: index, %period: index) {
        %c0 = arith.constant 0 : index
        %marked = iree_tensor_ext.dispatch.workload.ordinal %n, 0 : index
        %id = hal.interface.workgroup.id[0] : index
        %out = stream.binding.subspan %to[%c0] : !stream.binding -> memref<?xindex>{%n}
        %v = arith.remui %id, %period : index
        memref.store %v, %out[%id] : memref<?xindex>
        return
      }
    }
  }
  util.func private @workloads_host(%a: !stream.resource<external>, %size: index) {
    %c0 = arith.constant 0 : index
    %c4 = arith.constant 4 : index
    %c9 = arith.constant 9 : index
    %first = "stream.cmd.execute"(%a, %size) <{operandSegmentSizes = array<i32: 1, 1, 0>}> ({
    ^bb0(%x: !stream.resource<external>):
      "stream.cmd.dispatch"(%c4, %c4, %x, %size, %c0, %size) <{entry_points = [@workloads::@workloads.proved], operandSegmentSizes = array<i32: 0, 2, 1, 1, 1, 1>, resource_accesses = [2 : i32]}>
          : (index, index, !stream.resource<external>, index, index, index) -> ()
      "stream.yield"() : () -> ()
    }) : (!stream.resource<external>, index) -> !stream.timepoint
    %done = "stream.cmd.execute"(%a, %size) <{operandSegmentSizes = array<i32: 1, 1, 0>}> ({
    ^bb0(%x: !stream.resource<external>):
      "stream.cmd.dispatch"(%c9, %c9, %x, %size, %c0, %size) <{entry_points = [@workloads::@workloads.proved], operandSegmentSizes = array<i32: 0, 2, 1, 1, 1, 1>, resource_accesses = [2 : i32]}>
          : (index, index, !stream.resource<external>, index, index, index) -> ()
      "stream.yield"() : () -> ()
    }) : (!stream.resource<external>, index) -> !stream.timepoint
    util.return
  }
}

// The offset of a subspan may be 0, but is never negative.
!shifted = memref<4xi64, strided<[1], offset: ?>>
func.func @placed() {
  %c0 = arith.constant 0 : index
  %bytes = hal.interface.constant.load layout(#layout) ordinal(0) : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%bytes) : !shifted
  %b = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : memref<4xi1>
  %r = arith.constant true
  linalg.fill ins(%r : i1) outs(%b : memref<4xi1>)
  return
}

func.func @placed.proved() {
  %c0 = arith.constant 0 : index
  %bytes = hal.interface.constant.load layout(#layout) ordinal(0) : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%bytes) : !shifted
  %b = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : memref<4xi1>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %a : !shifted -> memref<i64>, index, index, index
  %twice = arith.addi %offset, %offset : index
  %r = arith.cmpi sge, %twice, %c0 : index
  linalg.fill ins(%r : i1) outs(%b : memref<4xi1>)
  return
}

func.func @placed.refuted() {
  %c0 = arith.constant 0 : index
  %bytes = hal.interface.constant.load layout(#layout) ordinal(0) : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) offset(%bytes) : !shifted
  %b = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c0) : memref<4xi1>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %a : !shifted -> memref<i64>, index, index, index
  %r = arith.cmpi sgt, %offset, %c0 : index
  linalg.fill ins(%r : i1) outs(%b : memref<4xi1>)
  return
}
