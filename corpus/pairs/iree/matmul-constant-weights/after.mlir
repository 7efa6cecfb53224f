module attributes {stream.affinity.default = #hal.device.affinity<@__device_0>} {
  util.global private @__device_0 = #hal.device.target<"local", [#hal.executable.target<"llvm-cpu", "embedded-elf-x86_64", {cpu = "haswell", cpu_features = "+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fsgsbase,+fxsr,+invpcid,+lzcnt,+mmx,+movbe,+pclmul,+popcnt,+rdrnd,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave,+xsaveopt", data_layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128", iree.encoding.resolver = #iree_cpu.cpu_encoding_resolver<>, max_stack_allocation_size = 32768 : i64, native_vector_size = 32 : i64, target_triple = "x86_64-unknown-unknown-eabi-elf"}>]> : !hal.device
  util.global private @__hoisted_tensor_1x2x4x1xf32 {stream.affinity.default = #hal.device.affinity<@__device_0>} = dense<[[[[1.000000e+00], [2.000000e+00], [3.000000e+00], [0.000000e+00]], [[4.000000e+00], [5.000000e+00], [6.000000e+00], [0.000000e+00]]]]> : tensor<1x2x4x1xf32>
  util.func public @main(%arg0: !hal.buffer_view, %arg1: !hal.buffer_view) -> !hal.buffer_view attributes {iree.abi.stub, iree.reflection = {iree.abi.declaration = "sync func @main(%input0: tensor<5x2xf32>, %input1: tensor<?xi32>) -> (%output0: tensor<5x3xf32>)"}} {
    %cst = arith.constant 0.000000e+00 : f32
    %0 = hal.tensor.import %arg0 "input0" : !hal.buffer_view -> tensor<5x2xf32>
    %1 = iree_tensor_ext.compute_barrier.start %0 : tensor<5x2xf32> -> tensor<5x2xf32>
    %2 = tensor.empty() : tensor<1x2x8x1xf32>
    %pack = linalg.pack %1 padding_value(%cst : f32) outer_dims_perm = [0, 1] inner_dims_pos = [0, 1] inner_tiles = [8, 1] into %2 : tensor<5x2xf32> -> tensor<1x2x8x1xf32>
    %__hoisted_tensor_1x2x4x1xf32 = util.global.load immutable @__hoisted_tensor_1x2x4x1xf32 : tensor<1x2x4x1xf32>
    %3 = tensor.empty() : tensor<1x1x4x8xf32>
    %4 = linalg.fill ins(%cst : f32) outs(%3 : tensor<1x1x4x8xf32>) -> tensor<1x1x4x8xf32>
    %5 = linalg.mmt4d ins(%__hoisted_tensor_1x2x4x1xf32, %pack : tensor<1x2x4x1xf32>, tensor<1x2x8x1xf32>) outs(%4 : tensor<1x1x4x8xf32>) -> tensor<1x1x4x8xf32>
    %6 = tensor.empty() : tensor<5x3xf32>
    %unpack = linalg.unpack %5 outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [4, 8] into %6 : tensor<1x1x4x8xf32> -> tensor<5x3xf32>
    %7 = iree_tensor_ext.compute_barrier.end %unpack : tensor<5x3xf32> -> tensor<5x3xf32>
    %8 = hal.tensor.export %7 "output0" : tensor<5x3xf32> -> !hal.buffer_view
    util.return %8 : !hal.buffer_view
  }
}
