module attributes {stream.affinity.default = #hal.device.affinity<@__device_0>} {
  util.global private @__device_0 = #hal.device.target<"local", [#hal.executable.target<"llvm-cpu", "embedded-elf-x86_64", {cpu = "haswell", cpu_features = "+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fsgsbase,+fxsr,+invpcid,+lzcnt,+mmx,+movbe,+pclmul,+popcnt,+rdrnd,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave,+xsaveopt", data_layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128", iree.encoding.resolver = #iree_cpu.cpu_encoding_resolver<>, max_stack_allocation_size = 32768 : i64, native_vector_size = 32 : i64, target_triple = "x86_64-unknown-unknown-eabi-elf"}>]> : !hal.device
  util.func public @main(%arg0: !hal.buffer_view, %arg1: !hal.buffer_view, %arg2: !hal.buffer_view) -> !hal.buffer_view attributes {iree.abi.stub, iree.reflection = {iree.abi.declaration = "sync func @main(%input0: tensor<50x23xbf16>, %input1: tensor<23x3xbf16>, %input2: tensor<50x3xf32>) -> (%output0: tensor<50x3xf32>)"}} {
    %cst = arith.constant 0.000000e+00 : f32
    %cst_0 = arith.constant 0.000000e+00 : bf16
    %0 = hal.tensor.import %arg0 "input0" : !hal.buffer_view -> tensor<50x23xbf16>
    %1 = iree_tensor_ext.compute_barrier.start %0 : tensor<50x23xbf16> -> tensor<50x23xbf16>
    %2 = hal.tensor.import %arg1 "input1" : !hal.buffer_view -> tensor<23x3xbf16>
    %3 = iree_tensor_ext.compute_barrier.start %2 : tensor<23x3xbf16> -> tensor<23x3xbf16>
    %4 = hal.tensor.import %arg2 "input2" : !hal.buffer_view -> tensor<50x3xf32>
    %5 = iree_tensor_ext.compute_barrier.start %4 : tensor<50x3xf32> -> tensor<50x3xf32>
    %6 = tensor.empty() : tensor<7x23x8x1xbf16>
    %pack = linalg.pack %1 padding_value(%cst_0 : bf16) outer_dims_perm = [0, 1] inner_dims_pos = [0, 1] inner_tiles = [8, 1] into %6 : tensor<50x23xbf16> -> tensor<7x23x8x1xbf16>
    %7 = tensor.empty() : tensor<1x23x4x1xbf16>
    %pack_1 = linalg.pack %3 padding_value(%cst_0 : bf16) outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [4, 1] into %7 : tensor<23x3xbf16> -> tensor<1x23x4x1xbf16>
    %8 = tensor.empty() : tensor<1x7x4x8xf32>
    %pack_2 = linalg.pack %5 padding_value(%cst : f32) outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [4, 8] into %8 : tensor<50x3xf32> -> tensor<1x7x4x8xf32>
    %9 = linalg.mmt4d ins(%pack_1, %pack : tensor<1x23x4x1xbf16>, tensor<7x23x8x1xbf16>) outs(%pack_2 : tensor<1x7x4x8xf32>) -> tensor<1x7x4x8xf32>
    %10 = tensor.empty() : tensor<50x3xf32>
    %unpack = linalg.unpack %9 outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [4, 8] into %10 : tensor<1x7x4x8xf32> -> tensor<50x3xf32>
    %11 = iree_tensor_ext.compute_barrier.end %unpack : tensor<50x3xf32> -> tensor<50x3xf32>
    %12 = hal.tensor.export %11 "output0" : tensor<50x3xf32> -> !hal.buffer_view
    util.return %12 : !hal.buffer_view
  }
}
