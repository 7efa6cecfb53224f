module attributes {stream.affinity.default = #hal.device.affinity<@__device_0>} {
  util.global private @__device_0 = #hal.device.target<"local", [#hal.executable.target<"llvm-cpu", "embedded-elf-x86_64", {cpu = "znver4", cpu_features = "+adx,+aes,+avx,+avx2,+avx512bf16,+avx512bitalg,+avx512bw,+avx512cd,+avx512dq,+avx512f,+avx512ifma,+avx512vbmi,+avx512vbmi2,+avx512vl,+avx512vnni,+avx512vpopcntdq,+bmi,+bmi2,+clflushopt,+clwb,+clzero,+crc32,+cx16,+cx8,+f16c,+fma,+fsgsbase,+fxsr,+gfni,+invpcid,+lzcnt,+mmx,+movbe,+mwaitx,+pclmul,+pku,+popcnt,+prfchw,+rdpid,+rdpru,+rdrnd,+rdseed,+sahf,+sha,+shstk,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+sse4a,+ssse3,+vaes,+vpclmulqdq,+wbnoinvd,+x87,+xsave,+xsavec,+xsaveopt,+xsaves", data_layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128", iree.encoding.resolver = #iree_cpu.cpu_encoding_resolver<>, max_stack_allocation_size = 32768 : i64, native_vector_size = 64 : i64, target_triple = "x86_64-unknown-unknown-eabi-elf"}>]> : !hal.device
  util.func public @main(%arg0: !hal.buffer_view, %arg1: !hal.buffer_view, %arg2: !hal.buffer_view) -> !hal.buffer_view attributes {iree.abi.stub, iree.reflection = {iree.abi.declaration = "sync func @main(%input0: tensor<50x23xi8>, %input1: tensor<23x3xi8>, %input2: tensor<50x3xi32>) -> (%output0: tensor<50x3xi32>)"}} {
    %c0_i32 = arith.constant 0 : i32
    %c0_i8 = arith.constant 0 : i8
    %0 = hal.tensor.import %arg0 "input0" : !hal.buffer_view -> tensor<50x23xi8>
    %1 = iree_tensor_ext.compute_barrier.start %0 : tensor<50x23xi8> -> tensor<50x23xi8>
    %2 = hal.tensor.import %arg1 "input1" : !hal.buffer_view -> tensor<23x3xi8>
    %3 = iree_tensor_ext.compute_barrier.start %2 : tensor<23x3xi8> -> tensor<23x3xi8>
    %4 = hal.tensor.import %arg2 "input2" : !hal.buffer_view -> tensor<50x3xi32>
    %5 = iree_tensor_ext.compute_barrier.start %4 : tensor<50x3xi32> -> tensor<50x3xi32>
    %6 = tensor.empty() : tensor<4x12x16x2xi8>
    %pack = linalg.pack %1 padding_value(%c0_i8 : i8) outer_dims_perm = [0, 1] inner_dims_pos = [0, 1] inner_tiles = [16, 2] into %6 : tensor<50x23xi8> -> tensor<4x12x16x2xi8>
    %7 = tensor.empty() : tensor<1x12x4x2xi8>
    %pack_0 = linalg.pack %3 padding_value(%c0_i8 : i8) outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [4, 2] into %7 : tensor<23x3xi8> -> tensor<1x12x4x2xi8>
    %8 = tensor.empty() : tensor<1x4x4x16xi32>
    %pack_1 = linalg.pack %5 padding_value(%c0_i32 : i32) outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [4, 16] into %8 : tensor<50x3xi32> -> tensor<1x4x4x16xi32>
    %9 = linalg.mmt4d ins(%pack_0, %pack : tensor<1x12x4x2xi8>, tensor<4x12x16x2xi8>) outs(%pack_1 : tensor<1x4x4x16xi32>) -> tensor<1x4x4x16xi32>
    %10 = tensor.empty() : tensor<50x3xi32>
    %unpack = linalg.unpack %9 outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [4, 16] into %10 : tensor<1x4x4x16xi32> -> tensor<50x3xi32>
    %11 = iree_tensor_ext.compute_barrier.end %unpack : tensor<50x3xi32> -> tensor<50x3xi32>
    %12 = hal.tensor.export %11 "output0" : tensor<50x3xi32> -> !hal.buffer_view
    util.return %12 : !hal.buffer_view
  }
}
