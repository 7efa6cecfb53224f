module attributes {stream.affinity.default = #hal.device.affinity<@__device_0>} {
  util.global private @__device_0 = #hal.device.target<"local", [#hal.executable.target<"llvm-cpu", "embedded-elf-arm_64", {cpu = "generic", cpu_features = "+bf16,+dotprod,+i8mm,+reserve-x18", data_layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32", iree.encoding.resolver = #iree_cpu.cpu_encoding_resolver<>, max_stack_allocation_size = 32768 : i64, native_vector_size = 16 : i64, target_triple = "aarch64-unknown-unknown-eabi-elf"}>]> : !hal.device
  util.func public @main(%arg0: !hal.buffer_view, %arg1: !hal.buffer_view, %arg2: !hal.buffer_view) -> !hal.buffer_view attributes {iree.abi.stub, iree.reflection = {iree.abi.declaration = "sync func @main(%input0: tensor<3x19x13xbf16>, %input1: tensor<3x13x22xbf16>, %input2: tensor<3x19x22xf32>) -> (%output0: tensor<3x19x22xf32>)"}} {
    %cst = arith.constant 0.000000e+00 : f32
    %cst_0 = arith.constant 0.000000e+00 : bf16
    %0 = hal.tensor.import %arg0 "input0" : !hal.buffer_view -> tensor<3x19x13xbf16>
    %1 = iree_tensor_ext.compute_barrier.start %0 : tensor<3x19x13xbf16> -> tensor<3x19x13xbf16>
    %2 = hal.tensor.import %arg1 "input1" : !hal.buffer_view -> tensor<3x13x22xbf16>
    %3 = iree_tensor_ext.compute_barrier.start %2 : tensor<3x13x22xbf16> -> tensor<3x13x22xbf16>
    %4 = hal.tensor.import %arg2 "input2" : !hal.buffer_view -> tensor<3x19x22xf32>
    %5 = iree_tensor_ext.compute_barrier.start %4 : tensor<3x19x22xf32> -> tensor<3x19x22xf32>
    %6 = tensor.empty() : tensor<3x3x4x8x4xbf16>
    %pack = linalg.pack %1 padding_value(%cst_0 : bf16) outer_dims_perm = [0, 1, 2] inner_dims_pos = [1, 2] inner_tiles = [8, 4] into %6 : tensor<3x19x13xbf16> -> tensor<3x3x4x8x4xbf16>
    %pack_1 = linalg.pack %3 padding_value(%cst_0 : bf16) outer_dims_perm = [0, 2, 1] inner_dims_pos = [2, 1] inner_tiles = [8, 4] into %6 : tensor<3x13x22xbf16> -> tensor<3x3x4x8x4xbf16>
    %7 = tensor.empty() : tensor<3x3x3x8x8xf32>
    %pack_2 = linalg.pack %5 padding_value(%cst : f32) outer_dims_perm = [0, 1, 2] inner_dims_pos = [1, 2] inner_tiles = [8, 8] into %7 : tensor<3x19x22xf32> -> tensor<3x3x3x8x8xf32>
    %8 = linalg.batch_mmt4d ins(%pack, %pack_1 : tensor<3x3x4x8x4xbf16>, tensor<3x3x4x8x4xbf16>) outs(%pack_2 : tensor<3x3x3x8x8xf32>) -> tensor<3x3x3x8x8xf32>
    %9 = tensor.empty() : tensor<3x19x22xf32>
    %unpack = linalg.unpack %8 outer_dims_perm = [0, 1, 2] inner_dims_pos = [1, 2] inner_tiles = [8, 8] into %9 : tensor<3x3x3x8x8xf32> -> tensor<3x19x22xf32>
    %10 = iree_tensor_ext.compute_barrier.end %unpack : tensor<3x19x22xf32> -> tensor<3x19x22xf32>
    %11 = hal.tensor.export %10 "output0" : tensor<3x19x22xf32> -> !hal.buffer_view
    util.return %11 : !hal.buffer_view
  }
}
