module attributes {stream.affinity.default = #hal.device.affinity<@__device_0>} {
  util.global private @__device_0 = #hal.device.target<"local", [#hal.executable.target<"llvm-cpu", "embedded-elf-x86_64", {cpu = "znver4", cpu_features = "+adx,+aes,+avx,+avx2,+avx512bf16,+avx512bitalg,+avx512bw,+avx512cd,+avx512dq,+avx512f,+avx512ifma,+avx512vbmi,+avx512vbmi2,+avx512vl,+avx512vnni,+avx512vpopcntdq,+bmi,+bmi2,+clflushopt,+clwb,+clzero,+crc32,+cx16,+cx8,+f16c,+fma,+fsgsbase,+fxsr,+gfni,+invpcid,+lzcnt,+mmx,+movbe,+mwaitx,+pclmul,+pku,+popcnt,+prfchw,+rdpid,+rdpru,+rdrnd,+rdseed,+sahf,+sha,+shstk,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+sse4a,+ssse3,+vaes,+vpclmulqdq,+wbnoinvd,+x87,+xsave,+xsavec,+xsaveopt,+xsaves", data_layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128", iree.encoding.resolver = #iree_cpu.cpu_encoding_resolver<>, max_stack_allocation_size = 32768 : i64, native_vector_size = 64 : i64, target_triple = "x86_64-unknown-unknown-eabi-elf"}>]> : !hal.device
  util.func public @main(%arg0: !hal.buffer_view, %arg1: !hal.buffer_view, %arg2: !hal.buffer_view) -> !hal.buffer_view attributes {iree.abi.stub, iree.reflection = {iree.abi.declaration = "sync func @main(%input0: tensor<1x?xf32>, %input1: tensor<?x?xf32>, %input2: tensor<1x?xf32>) -> (%output0: tensor<1x?xf32>)"}} {
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %c16 = arith.constant 16 : index
    %cst = arith.constant 0.000000e+00 : f32
    %0 = hal.buffer_view.dim<%arg0 : !hal.buffer_view>[1] : index
    %1 = hal.tensor.import %arg0 "input0" : !hal.buffer_view -> tensor<1x?xf32>{%0}
    %2 = iree_tensor_ext.compute_barrier.start %1 : tensor<1x?xf32>{%0} -> tensor<1x?xf32>
    %3 = hal.buffer_view.dim<%arg1 : !hal.buffer_view>[0] : index
    %4 = hal.buffer_view.dim<%arg1 : !hal.buffer_view>[1] : index
    %5 = hal.tensor.import %arg1 "input1" : !hal.buffer_view -> tensor<?x?xf32>{%3, %4}
    %6 = iree_tensor_ext.compute_barrier.start %5 : tensor<?x?xf32>{%3, %4} -> tensor<?x?xf32>
    %7 = hal.buffer_view.dim<%arg2 : !hal.buffer_view>[1] : index
    %8 = hal.tensor.import %arg2 "input2" : !hal.buffer_view -> tensor<1x?xf32>{%7}
    %9 = iree_tensor_ext.compute_barrier.start %8 : tensor<1x?xf32>{%7} -> tensor<1x?xf32>
    %expanded = tensor.expand_shape %2 [[0], [1, 2, 3]] output_shape [1, %0, 1, 1] : tensor<1x?xf32> into tensor<1x?x1x1xf32>
    %10 = arith.cmpi sle, %4, %c0 : index
    %11 = arith.subi %c0, %4 : index
    %12 = arith.subi %4, %c1 : index
    %13 = arith.select %10, %11, %12 : index
    %14 = arith.divsi %13, %c16 : index
    %15 = arith.subi %c0, %14 : index
    %16 = arith.addi %14, %c1 : index
    %17 = arith.select %10, %15, %16 : index
    %18 = tensor.empty(%17, %3) : tensor<?x?x16x1xf32>
    %pack = linalg.pack %6 padding_value(%cst : f32) outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [16, 1] into %18 : tensor<?x?xf32> -> tensor<?x?x16x1xf32>
    %19 = arith.cmpi sle, %7, %c0 : index
    %20 = arith.subi %c0, %7 : index
    %21 = arith.subi %7, %c1 : index
    %22 = arith.select %19, %20, %21 : index
    %23 = arith.divsi %22, %c16 : index
    %24 = arith.subi %c0, %23 : index
    %25 = arith.addi %23, %c1 : index
    %26 = arith.select %19, %24, %25 : index
    %27 = tensor.empty(%26) : tensor<1x?x1x16xf32>
    %pack_0 = linalg.pack %9 padding_value(%cst : f32) outer_dims_perm = [0, 1] inner_dims_pos = [0, 1] inner_tiles = [1, 16] into %27 : tensor<1x?xf32> -> tensor<1x?x1x16xf32>
    %28 = linalg.mmt4d ins(%expanded, %pack : tensor<1x?x1x1xf32>, tensor<?x?x16x1xf32>) outs(%pack_0 : tensor<1x?x1x16xf32>) -> tensor<1x?x1x16xf32>
    %collapsed = tensor.collapse_shape %28 [[0], [1, 2, 3]] : tensor<1x?x1x16xf32> into tensor<1x?xf32>
    %29 = iree_tensor_ext.compute_barrier.end %collapsed : tensor<1x?xf32>{%7} -> tensor<1x?xf32>
    %30 = hal.tensor.export %29 "output0" : tensor<1x?xf32>{%7} -> !hal.buffer_view
    util.return %30 : !hal.buffer_view
  }
}
