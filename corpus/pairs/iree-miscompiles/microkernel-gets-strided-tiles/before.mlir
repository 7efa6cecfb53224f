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
  %9 = "iree_codegen.load_from_buffer"(%6) : (memref<1x2x2x32xf32, #hal.descriptor_type<storage_buffer>>) -> tensor<1x2x2x32xf32>
  %10 = "iree_codegen.load_from_buffer"(%7) : (memref<1x2x2x32xf32, #hal.descriptor_type<storage_buffer>>) -> tensor<1x2x2x32xf32>
  %11 = "iree_codegen.load_from_buffer"(%8) : (memref<1x1x2x2xf32, #hal.descriptor_type<storage_buffer>>) -> tensor<1x1x2x2xf32>
  %12 = "scf.forall"(%11) <{mapping = [#iree_codegen.workgroup_mapping<x>], operandSegmentSizes = array<i32: 0, 0, 0, 1>, staticLowerBound = array<i64: 0>, staticStep = array<i64: 1>, staticUpperBound = array<i64: 1>}> ({
  ^bb0(%arg0: index, %arg1: tensor<1x1x2x2xf32>):
    %13 = "scf.for"(%5, %3, %4, %arg1) ({
    ^bb0(%arg2: index, %arg3: tensor<1x1x2x2xf32>):
      %14 = "tensor.extract_slice"(%9, %arg2) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>, static_offsets = array<i64: 0, 0, -9223372036854775808, 0>, static_sizes = array<i64: 1, 2, 1, 32>, static_strides = array<i64: 1, 1, 1, 1>}> : (tensor<1x2x2x32xf32>, index) -> tensor<1x2x1x32xf32>
      %15 = "scf.for"(%5, %3, %4, %arg3) ({
      ^bb0(%arg4: index, %arg5: tensor<1x1x2x2xf32>):
        %16 = "tensor.extract_slice"(%arg5, %arg2, %arg4) <{operandSegmentSizes = array<i32: 1, 2, 0, 0>, static_offsets = array<i64: 0, 0, -9223372036854775808, -9223372036854775808>, static_sizes = array<i64: 1, 1, 1, 1>, static_strides = array<i64: 1, 1, 1, 1>}> : (tensor<1x1x2x2xf32>, index, index) -> tensor<1x1x1x1xf32>
        %17 = "tensor.extract_slice"(%10, %arg4) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>, static_offsets = array<i64: 0, 0, -9223372036854775808, 0>, static_sizes = array<i64: 1, 2, 1, 32>, static_strides = array<i64: 1, 1, 1, 1>}> : (tensor<1x2x2x32xf32>, index) -> tensor<1x2x1x32xf32>
        %18:2 = "iree_codegen.ukernel.generic"(%14, %17, %16, %4, %4, %3, %2, %2, %1, %0) <{fn_def_attrs = {hal.import.bitcode = true, hal.import.fields = ["processor_data"]}, operandSegmentSizes = array<i32: 2, 1, 7>, strided_dims = [[0], [0], [0]], u_kernel_fn_name = "iree_uk_mmt4d"}> : (tensor<1x2x1x32xf32>, tensor<1x2x1x32xf32>, tensor<1x1x1x1xf32>, index, index, index, i32, i32, i32, i32) -> (tensor<1x1x1x1xf32>, i32)
        %19 = "tensor.insert_slice"(%18#0, %arg5, %arg2, %arg4) <{operandSegmentSizes = array<i32: 1, 1, 2, 0, 0>, static_offsets = array<i64: 0, 0, -9223372036854775808, -9223372036854775808>, static_sizes = array<i64: 1, 1, 1, 1>, static_strides = array<i64: 1, 1, 1, 1>}> : (tensor<1x1x1x1xf32>, tensor<1x1x2x2xf32>, index, index) -> tensor<1x1x2x2xf32>
        "scf.yield"(%19) : (tensor<1x1x2x2xf32>) -> ()
      }) : (index, index, index, tensor<1x1x2x2xf32>) -> tensor<1x1x2x2xf32>
      "scf.yield"(%15) : (tensor<1x1x2x2xf32>) -> ()
    }) : (index, index, index, tensor<1x1x2x2xf32>) -> tensor<1x1x2x2xf32>
    "scf.forall.in_parallel"() ({
      "tensor.parallel_insert_slice"(%13, %arg1) <{operandSegmentSizes = array<i32: 1, 1, 0, 0, 0>, static_offsets = array<i64: 0, 0, 0, 0>, static_sizes = array<i64: 1, 1, 2, 2>, static_strides = array<i64: 1, 1, 1, 1>}> : (tensor<1x1x2x2xf32>, tensor<1x1x2x2xf32>) -> ()
    }) : () -> ()
  }) : (tensor<1x1x2x2xf32>) -> tensor<1x1x2x2xf32>
  "iree_codegen.store_to_buffer"(%12, %8) : (tensor<1x1x2x2xf32>, memref<1x1x2x2xf32, #hal.descriptor_type<storage_buffer>>) -> ()
  "func.return"() : () -> ()
}) {translation_info = #iree_codegen.translation_info<pipeline = #iree_cpu.pipeline<Mmt4dTilingExpert>>} : () -> ()


"iree_codegen.dispatch_config"() <{function_ref = @main_dispatch_0_mmt4d_1x1x2x2x2x32_f32}> ({
      ^bb0(%arg0: !hal.device):
        %0:3 = "iree_tensor_ext.dispatch.workgroup_count_from_slice"() : () -> (index, index, index)
        "iree_codegen.yield"(%0#0, %0#1, %0#2) : (index, index, index) -> ()
      }) : () -> ()
