module attributes {stream.affinity.default = #hal.device.affinity<@__device_0>} {
  util.global private @__device_0 = #hal.device.target<"local", [#hal.executable.target<"llvm-cpu", "embedded-elf-arm_64", {cpu = "generic", cpu_features = "+bf16,+dotprod,+i8mm,+reserve-x18", data_layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32", iree.encoding.resolver = #iree_cpu.cpu_encoding_resolver<>, max_stack_allocation_size = 32768 : i64, native_vector_size = 16 : i64, target_triple = "aarch64-unknown-unknown-eabi-elf"}>]> : !hal.device
  util.func public @main(%arg0: !hal.buffer_view, %arg1: !hal.buffer_view, %arg2: !hal.buffer_view) -> !hal.buffer_view attributes {iree.abi.stub, iree.reflection = {iree.abi.declaration = "sync func @main(%input0: tensor<41x27xf32>, %input1: tensor<27xf32>, %input2: tensor<41xf32>) -> (%output0: tensor<41xf32>)"}} {
    %cst = arith.constant 0.000000e+00 : f32
    %0 = hal.tensor.import %arg0 "input0" : !hal.buffer_view -> tensor<41x27xf32>
    %1 = iree_tensor_ext.compute_barrier.start %0 : tensor<41x27xf32> -> tensor<41x27xf32>
    %2 = hal.tensor.import %arg1 "input1" : !hal.buffer_view -> tensor<27xf32>
    %3 = iree_tensor_ext.compute_barrier.start %2 : tensor<27xf32> -> tensor<27xf32>
    %4 = hal.tensor.import %arg2 "input2" : !hal.buffer_view -> tensor<41xf32>
    %5 = iree_tensor_ext.compute_barrier.start %4 : tensor<41xf32> -> tensor<41xf32>
    %6 = tensor.empty() : tensor<6x27x8x1xf32>
    %pack = linalg.pack %1 padding_value(%cst : f32) outer_dims_perm = [0, 1] inner_dims_pos = [0, 1] inner_tiles = [8, 1] into %6 : tensor<41x27xf32> -> tensor<6x27x8x1xf32>
    %7 = tensor.empty() : tensor<6x8xf32>
    %pack_0 = linalg.pack %5 padding_value(%cst : f32) outer_dims_perm = [0] inner_dims_pos = [0] inner_tiles = [8] into %7 : tensor<41xf32> -> tensor<6x8xf32>
    %expanded = tensor.expand_shape %3 [[0, 1, 2, 3]] output_shape [1, 27, 1, 1] : tensor<27xf32> into tensor<1x27x1x1xf32>
    %expanded_1 = tensor.expand_shape %pack_0 [[0, 1], [2, 3]] output_shape [1, 6, 1, 8] : tensor<6x8xf32> into tensor<1x6x1x8xf32>
    %8 = linalg.mmt4d ins(%expanded, %pack : tensor<1x27x1x1xf32>, tensor<6x27x8x1xf32>) outs(%expanded_1 : tensor<1x6x1x8xf32>) -> tensor<1x6x1x8xf32>
    %collapsed = tensor.collapse_shape %8 [[0, 1], [2, 3]] : tensor<1x6x1x8xf32> into tensor<6x8xf32>
    %9 = tensor.empty() : tensor<41xf32>
    %unpack = linalg.unpack %collapsed outer_dims_perm = [0] inner_dims_pos = [0] inner_tiles = [8] into %9 : tensor<6x8xf32> -> tensor<41xf32>
    %10 = iree_tensor_ext.compute_barrier.end %unpack : tensor<41xf32> -> tensor<41xf32>
    %11 = hal.tensor.export %10 "output0" : tensor<41xf32> -> !hal.buffer_view
    util.return %11 : !hal.buffer_view
  }
}
