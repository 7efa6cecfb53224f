"func.func"() <{function_type = () -> (), sym_name = "main_dispatch_0_mmt4d_1x1x2x2x2x32_f32"}> ({
  %0 = "arith.constant"() <{value = 1793 : i32}> : () -> i32
  %1 = "arith.constant"() <{value = 32 : i32}> : () -> i32
  %2 = "arith.constant"() <{value = 1 : i32}> : () -> i32
  %3 = "arith.constant"() <{value = 2 : index}> : () -> index
  %4 = "arith.constant"() <{value = 1 : index}> : () -> index
  %5 = "arith.constant"() <{value = 0 : index}> : () -> index
  %6 = "hal.interface.binding.subspan"(%5) <{alignment = 64 : index, binding = 0 : index, descriptor_flags = 3 : i32, layout = #hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer, "ReadOnly|Indirect">, #hal.pipeline.binding<storage_buffer, "ReadOnly|Indirect">, #hal.pipeline.binding<storage_buffer, Indirect>], flags = Indirect>, operandSegmentSizes = array<i32: 1, 0>}> : (index) -> memref<1x2x2x32xf32, #hal.descriptor_type<storage_buffer>>
  %7 = "hal.interface.binding.subspan"(%5) <{alignment = 64 : index, binding = 1 : index, descriptor_flags = 3 : i32, layout = #hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer, "ReadOnly|Indirect">, #hal.pipeline.binding<storage_buffer, "ReadOnly|Indirect">, #hal.pipeline.binding<storage_buffer, Indirect>], flags = Indirect>, operandSegmentSizes = array<i32: 1, 0>}> : (index) -> memref<1x2x2x32xf32, #hal.descriptor_type<storage_buffer>>
  %8 = "hal.interface.binding.subspan"(%5) <{alignment = 64 : index, binding = 2 : index, descriptor_flags = 2 : i32, layout = #hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer, "ReadOnly|Indirect">, #hal.pipeline.binding<storage_buffer, "ReadOnly|Indirect">, #hal.pipeline.binding<storage_buffer, Indirect>], flags = Indirect>, operandSegmentSizes = array<i32: 1, 0>}> : (index) -> memref<1x1x2x2xf32, #hal.descriptor_type<storage_buffer>>
  "scf.forall"() <{mapping = [#iree_codegen.workgroup_mapping<x>], operandSegmentSizes = array<i32: 0, 0, 0, 0>, staticLowerBound = array<i64: 0>, staticStep = array<i64: 1>, staticUpperBound = array<i64: 1>}> ({
  ^bb0(%arg2: index):
    %9 = "scf.for"(%5, %3, %4, %8) ({
    ^bb0(%arg5: index, %arg6: memref<1x1x2x2xf32, #hal.descriptor_type<storage_buffer>>):
      %11 = "memref.subview"(%6, %arg5) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>, static_offsets = array<i64: 0, 0, -9223372036854775808, 0>, static_sizes = array<i64: 1, 2, 1, 32>, static_strides = array<i64: 1, 1, 1, 1>}> : (memref<1x2x2x32xf32, #hal.descriptor_type<storage_buffer>>, index) -> memref<1x2x1x32xf32, strided<[128, 64, 32, 1], offset: ?>, #hal.descriptor_type<storage_buffer>>
      %12 = "scf.for"(%5, %3, %4, %arg6) ({
      ^bb0(%arg7: index, %arg8: memref<1x1x2x2xf32, #hal.descriptor_type<storage_buffer>>):
        %13 = "memref.subview"(%arg8, %arg5, %arg7) <{operandSegmentSizes = array<i32: 1, 2, 0, 0>, static_offsets = array<i64: 0, 0, -9223372036854775808, -9223372036854775808>, static_sizes = array<i64: 1, 1, 1, 1>, static_strides = array<i64: 1, 1, 1, 1>}> : (memref<1x1x2x2xf32, #hal.descriptor_type<storage_buffer>>, index, index) -> memref<1x1x1x1xf32, strided<[4, 4, 2, 1], offset: ?>, #hal.descriptor_type<storage_buffer>>
        %14 = "memref.subview"(%7, %arg7) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>, static_offsets = array<i64: 0, 0, -9223372036854775808, 0>, static_sizes = array<i64: 1, 2, 1, 32>, static_strides = array<i64: 1, 1, 1, 1>}> : (memref<1x2x2x32xf32, #hal.descriptor_type<storage_buffer>>, index) -> memref<1x2x1x32xf32, strided<[128, 64, 32, 1], offset: ?>, #hal.descriptor_type<storage_buffer>>
        %15 = "iree_codegen.ukernel.generic"(%11, %14, %13, %4, %4, %3, %2, %2, %1, %0) <{fn_def_attrs = {hal.import.bitcode = true, hal.import.fields = ["processor_data"]}, operandSegmentSizes = array<i32: 2, 1, 7>, strided_dims = [[0], [0], [0]], u_kernel_fn_name = "iree_uk_mmt4d"}> : (memref<1x2x1x32xf32, strided<[128, 64, 32, 1], offset: ?>, #hal.descriptor_type<storage_buffer>>, memref<1x2x1x32xf32, strided<[128, 64, 32, 1], offset: ?>, #hal.descriptor_type<storage_buffer>>, memref<1x1x1x1xf32, strided<[4, 4, 2, 1], offset: ?>, #hal.descriptor_type<storage_buffer>>, index, index, index, i32, i32, i32, i32) -> i32
        %16 = "memref.subview"(%arg8, %arg5, %arg7) <{operandSegmentSizes = array<i32: 1, 2, 0, 0>, static_offsets = array<i64: 0, 0, -9223372036854775808, -9223372036854775808>, static_sizes = array<i64: 1, 1, 1, 1>, static_strides = array<i64: 1, 1, 1, 1>}> : (memref<1x1x2x2xf32, #hal.descriptor_type<storage_buffer>>, index, index) -> memref<1x1x1x1xf32, strided<[4, 4, 2, 1], offset: ?>, #hal.descriptor_type<storage_buffer>>
        "linalg.generic"(%13, %16) <{indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = [#linalg.iterator_type<parallel>, #linalg.iterator_type<parallel>, #linalg.iterator_type<parallel>, #linalg.iterator_type<parallel>], operandSegmentSizes = array<i32: 1, 1>}> ({
        ^bb0(%arg9: f32, %arg10: f32):
          "linalg.yield"(%arg9) : (f32) -> ()
        }) : (memref<1x1x1x1xf32, strided<[4, 4, 2, 1], offset: ?>, #hal.descriptor_type<storage_buffer>>, memref<1x1x1x1xf32, strided<[4, 4, 2, 1], offset: ?>, #hal.descriptor_type<storage_buffer>>) -> ()
        "scf.yield"(%arg8) : (memref<1x1x2x2xf32, #hal.descriptor_type<storage_buffer>>) -> ()
      }) : (index, index, index, memref<1x1x2x2xf32, #hal.descriptor_type<storage_buffer>>) -> memref<1x1x2x2xf32, #hal.descriptor_type<storage_buffer>>
      "scf.yield"(%12) : (memref<1x1x2x2xf32, #hal.descriptor_type<storage_buffer>>) -> ()
    }) : (index, index, index, memref<1x1x2x2xf32, #hal.descriptor_type<storage_buffer>>) -> memref<1x1x2x2xf32, #hal.descriptor_type<storage_buffer>>
    %10 = "memref.subview"(%8) <{operandSegmentSizes = array<i32: 1, 0, 0, 0>, static_offsets = array<i64: 0, 0, 0, 0>, static_sizes = array<i64: 1, 1, 2, 2>, static_strides = array<i64: 1, 1, 1, 1>}> : (memref<1x1x2x2xf32, #hal.descriptor_type<storage_buffer>>) -> memref<1x1x2x2xf32, strided<[4, 4, 2, 1]>, #hal.descriptor_type<storage_buffer>>
    "linalg.generic"(%9, %10) <{indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = [#linalg.iterator_type<parallel>, #linalg.iterator_type<parallel>, #linalg.iterator_type<parallel>, #linalg.iterator_type<parallel>], operandSegmentSizes = array<i32: 1, 1>}> ({
    ^bb0(%arg3: f32, %arg4: f32):
      "linalg.yield"(%arg3) : (f32) -> ()
    }) : (memref<1x1x2x2xf32, #hal.descriptor_type<storage_buffer>>, memref<1x1x2x2xf32, strided<[4, 4, 2, 1]>, #hal.descriptor_type<storage_buffer>>) -> ()
    "scf.forall.in_parallel"() ({
    ^bb0:
    }) : () -> ()
  }) : () -> ()
  "linalg.generic"(%8, %8) <{indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = [#linalg.iterator_type<parallel>, #linalg.iterator_type<parallel>, #linalg.iterator_type<parallel>, #linalg.iterator_type<parallel>], operandSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%arg0: f32, %arg1: f32):
    "linalg.yield"(%arg0) : (f32) -> ()
  }) : (memref<1x1x2x2xf32, #hal.descriptor_type<storage_buffer>>, memref<1x1x2x2xf32, #hal.descriptor_type<storage_buffer>>) -> ()
  "func.return"() : () -> ()
}) {translation_info = #iree_codegen.translation_info<pipeline = #iree_cpu.pipeline<Mmt4dTilingExpert>>} : () -> ()


"iree_codegen.dispatch_config"() <{function_ref = @main_dispatch_0_mmt4d_1x1x2x2x2x32_f32}> ({
      ^bb0(%arg0: !hal.device):
        %0:3 = "iree_tensor_ext.dispatch.workgroup_count_from_slice"() : () -> (index, index, index)
        "iree_codegen.yield"(%0#0, %0#1, %0#2) : (index, index, index) -> ()
      }) : () -> ()
