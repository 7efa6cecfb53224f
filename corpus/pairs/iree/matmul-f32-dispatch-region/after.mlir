#executable_target_embedded_elf_x86_64 = #hal.executable.target<"llvm-cpu", "embedded-elf-x86_64", {cpu = "haswell", cpu_features = "+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fsgsbase,+fxsr,+invpcid,+lzcnt,+mmx,+movbe,+pclmul,+popcnt,+rdrnd,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave,+xsaveopt", data_layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128", iree.encoding.resolver = #iree_cpu.cpu_encoding_resolver<>, max_stack_allocation_size = 32768 : i64, native_vector_size = 32 : i64, target_triple = "x86_64-unknown-unknown-eabi-elf"}>
#map = affine_map<(d0, d1, d2) -> (d0, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d2, d1)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d1)>
#device_target_local = #hal.device.target<"local", [#executable_target_embedded_elf_x86_64]> : !hal.device
#encoding = #iree_encoding.encoding<operand_index = 0 : index, op_type = matmul, element_types = [f32, f32, f32], user_indexing_maps = [#map, #map1, #map2], iteration_sizes = [?, ?, ?]>
#encoding1 = #iree_encoding.encoding<operand_index = 1 : index, op_type = matmul, element_types = [f32, f32, f32], user_indexing_maps = [#map, #map1, #map2], iteration_sizes = [?, ?, ?]>
#encoding2 = #iree_encoding.encoding<operand_index = 2 : index, op_type = matmul, element_types = [f32, f32, f32], user_indexing_maps = [#map, #map1, #map2], iteration_sizes = [?, ?, ?]>
module attributes {stream.affinity.default = #hal.device.affinity<@__device_0>} {
  util.global private @__device_0 = #device_target_local
  util.func public @main(%arg0: !hal.buffer_view, %arg1: !hal.buffer_view, %arg2: !hal.buffer_view) -> !hal.buffer_view attributes {iree.abi.stub, iree.reflection = {iree.abi.declaration = "sync func @main(%input0: tensor<?x?xf32>, %input1: tensor<?x?xf32>, %input2: tensor<?x?xf32>) -> (%output0: tensor<?x?xf32>)"}} {
    %0 = hal.buffer_view.dim<%arg0 : !hal.buffer_view>[0] : index
    %1 = hal.buffer_view.dim<%arg0 : !hal.buffer_view>[1] : index
    %2 = hal.tensor.import %arg0 "input0" : !hal.buffer_view -> tensor<?x?xf32>{%0, %1}
    %3 = iree_tensor_ext.compute_barrier.start %2 : tensor<?x?xf32>{%0, %1} -> tensor<?x?xf32>
    %4 = hal.buffer_view.dim<%arg1 : !hal.buffer_view>[0] : index
    %5 = hal.buffer_view.dim<%arg1 : !hal.buffer_view>[1] : index
    %6 = hal.tensor.import %arg1 "input1" : !hal.buffer_view -> tensor<?x?xf32>{%4, %5}
    %7 = iree_tensor_ext.compute_barrier.start %6 : tensor<?x?xf32>{%4, %5} -> tensor<?x?xf32>
    %8 = hal.buffer_view.dim<%arg2 : !hal.buffer_view>[0] : index
    %9 = hal.buffer_view.dim<%arg2 : !hal.buffer_view>[1] : index
    %10 = hal.tensor.import %arg2 "input2" : !hal.buffer_view -> tensor<?x?xf32>{%8, %9}
    %11 = iree_tensor_ext.compute_barrier.start %10 : tensor<?x?xf32>{%8, %9} -> tensor<?x?xf32>
    %12 = flow.dispatch.region -> (tensor<?x?xf32>{%8, %9}) {
      %c0 = arith.constant 0 : index
      %dim = tensor.dim %3, %c0 : tensor<?x?xf32>
      %c1 = arith.constant 1 : index
      %dim_0 = tensor.dim %3, %c1 : tensor<?x?xf32>
      %c1_1 = arith.constant 1 : index
      %dim_2 = tensor.dim %7, %c1_1 : tensor<?x?xf32>
      %15 = iree_encoding.set_encoding %3 encoding_dims{%dim, %dim_2, %dim_0} : tensor<?x?xf32> -> tensor<?x?xf32, #encoding>
      %16 = iree_encoding.set_encoding %7 encoding_dims{%dim, %dim_2, %dim_0} : tensor<?x?xf32> -> tensor<?x?xf32, #encoding1>
      %17 = iree_encoding.set_encoding %11 encoding_dims{%dim, %dim_2, %dim_0} : tensor<?x?xf32> -> tensor<?x?xf32, #encoding2>
      %18 = linalg.matmul ins(%15, %16 : tensor<?x?xf32, #encoding>, tensor<?x?xf32, #encoding1>) outs(%17 : tensor<?x?xf32, #encoding2>) -> tensor<?x?xf32, #encoding2>
      %c0_3 = arith.constant 0 : index
      %dim_4 = tensor.dim %11, %c0_3 : tensor<?x?xf32>
      %c1_5 = arith.constant 1 : index
      %dim_6 = tensor.dim %11, %c1_5 : tensor<?x?xf32>
      %19 = iree_encoding.unset_encoding %18 encoding_dims{%dim, %dim_2, %dim_0} : tensor<?x?xf32, #encoding2> -> tensor<?x?xf32>{%dim_4, %dim_6}
      flow.return %19 : tensor<?x?xf32>
    }
    %13 = iree_tensor_ext.compute_barrier.end %12 : tensor<?x?xf32>{%8, %9} -> tensor<?x?xf32>
    %14 = hal.tensor.export %13 "output0" : tensor<?x?xf32>{%8, %9} -> !hal.buffer_view
    util.return %14 : !hal.buffer_view
  }
}
