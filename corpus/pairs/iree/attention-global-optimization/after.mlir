module attributes {stream.affinity.default = #hal.device.affinity<@__device_0>} {
  util.global private @__device_0 = #hal.device.target<"local", [#hal.executable.target<"llvm-cpu", "embedded-elf-x86_64", {cpu = "haswell", cpu_features = "+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fsgsbase,+fxsr,+invpcid,+lzcnt,+mmx,+movbe,+pclmul,+popcnt,+rdrnd,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave,+xsaveopt", data_layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128", iree.encoding.resolver = #iree_cpu.cpu_encoding_resolver<>, max_stack_allocation_size = 32768 : i64, native_vector_size = 32 : i64, target_triple = "x86_64-unknown-unknown-eabi-elf"}>]> : !hal.device
  util.func public @main(%arg0: !hal.buffer_view, %arg1: !hal.buffer_view, %arg2: !hal.buffer_view, %arg3: f16) -> !hal.buffer_view attributes {iree.abi.stub, iree.reflection = {iree.abi.declaration = "sync func @main(%input0: tensor<2x5x6xf16>, %input1: tensor<2x8x6xf16>, %input2: tensor<2x8x3xf16>, %input3: f16) -> (%output0: tensor<2x5x3xf16>)"}} {
    %0 = hal.tensor.import %arg0 "input0" : !hal.buffer_view -> tensor<2x5x6xf16>
    %1 = iree_tensor_ext.compute_barrier.start %0 : tensor<2x5x6xf16> -> tensor<2x5x6xf16>
    %2 = hal.tensor.import %arg1 "input1" : !hal.buffer_view -> tensor<2x8x6xf16>
    %3 = iree_tensor_ext.compute_barrier.start %2 : tensor<2x8x6xf16> -> tensor<2x8x6xf16>
    %4 = hal.tensor.import %arg2 "input2" : !hal.buffer_view -> tensor<2x8x3xf16>
    %5 = iree_tensor_ext.compute_barrier.start %4 : tensor<2x8x3xf16> -> tensor<2x8x3xf16>
    %6 = tensor.empty() : tensor<2x5x3xf16>
    %7 = tensor.empty() : tensor<2x3x8xf16>
    %8 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2, d1)>, affine_map<(d0, d1, d2) -> (d0, d1, d2)>], iterator_types = ["parallel", "parallel", "parallel"]} ins(%5 : tensor<2x8x3xf16>) outs(%7 : tensor<2x3x8xf16>) {
    ^bb0(%in: f16, %out: f16):
      linalg.yield %in : f16
    } -> tensor<2x3x8xf16>
    %9 = iree_linalg_ext.attention <indexing_maps = [affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2)>, affine_map<(d0, d1, d2, d3, d4) -> (d0, d3, d2)>, affine_map<(d0, d1, d2, d3, d4) -> (d0, d4, d3)>, affine_map<(d0, d1, d2, d3, d4) -> ()>, affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d4)>]> ins(%1, %3, %8, %arg3 : tensor<2x5x6xf16>, tensor<2x8x6xf16>, tensor<2x3x8xf16>, f16) outs(%6 : tensor<2x5x3xf16>) {
    ^bb0(%arg4: f32):
      iree_linalg_ext.yield %arg4 : f32
    } -> tensor<2x5x3xf16>
    %10 = iree_tensor_ext.compute_barrier.end %9 : tensor<2x5x3xf16> -> tensor<2x5x3xf16>
    %11 = hal.tensor.export %10 "output0" : tensor<2x5x3xf16> -> !hal.buffer_view
    util.return %11 : !hal.buffer_view
  }
}
