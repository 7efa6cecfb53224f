module attributes {stream.affinity.default = #hal.device.affinity<@__device_0>} {
  util.global private @__device_0 = #hal.device.target<"local", [#hal.executable.target<"llvm-cpu", "embedded-elf-x86_64", {cpu = "znver4", cpu_features = "+adx,+aes,+avx,+avx2,+avx512bf16,+avx512bitalg,+avx512bw,+avx512cd,+avx512dq,+avx512f,+avx512ifma,+avx512vbmi,+avx512vbmi2,+avx512vl,+avx512vnni,+avx512vpopcntdq,+bmi,+bmi2,+clflushopt,+clwb,+clzero,+crc32,+cx16,+cx8,+f16c,+fma,+fsgsbase,+fxsr,+gfni,+invpcid,+lzcnt,+mmx,+movbe,+mwaitx,+pclmul,+pku,+popcnt,+prfchw,+rdpid,+rdpru,+rdrnd,+rdseed,+sahf,+sha,+shstk,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+sse4a,+ssse3,+vaes,+vpclmulqdq,+wbnoinvd,+x87,+xsave,+xsavec,+xsaveopt,+xsaves", data_layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128", iree.encoding.resolver = #iree_cpu.cpu_encoding_resolver<>, max_stack_allocation_size = 32768 : i64, native_vector_size = 64 : i64, target_triple = "x86_64-unknown-unknown-eabi-elf"}>]> : !hal.device
  util.func public @main(%arg0: !hal.buffer_view, %arg1: !hal.buffer_view, %arg2: !hal.buffer_view) -> !hal.buffer_view attributes {iree.abi.stub, iree.reflection = {iree.abi.declaration = "sync func @main(%input0: tensor<?x?xf32>, %input1: tensor<?x?xf32>, %input2: tensor<?x?xf32>) -> (%output0: tensor<?x?xf32>)"}} {
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %c16 = arith.constant 16 : index
    %cst = arith.constant 0.000000e+00 : f32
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
    %12 = arith.cmpi sle, %0, %c0 : index
    %13 = arith.subi %c0, %0 : index
    %14 = arith.subi %0, %c1 : index
    %15 = arith.select %12, %13, %14 : index
    %16 = arith.divsi %15, %c16 : index
    %17 = arith.subi %c0, %16 : index
    %18 = arith.addi %16, %c1 : index
    %19 = arith.select %12, %17, %18 : index
    %20 = tensor.empty(%19, %1) : tensor<?x?x16x1xf32>
    %pack = linalg.pack %3 padding_value(%cst : f32) outer_dims_perm = [0, 1] inner_dims_pos = [0, 1] inner_tiles = [16, 1] into %20 : tensor<?x?xf32> -> tensor<?x?x16x1xf32>
    %21 = arith.cmpi sle, %5, %c0 : index
    %22 = arith.subi %c0, %5 : index
    %23 = arith.subi %5, %c1 : index
    %24 = arith.select %21, %22, %23 : index
    %25 = arith.divsi %24, %c16 : index
    %26 = arith.subi %c0, %25 : index
    %27 = arith.addi %25, %c1 : index
    %28 = arith.select %21, %26, %27 : index
    %29 = tensor.empty(%28, %4) : tensor<?x?x16x1xf32>
    %pack_0 = linalg.pack %7 padding_value(%cst : f32) outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [16, 1] into %29 : tensor<?x?xf32> -> tensor<?x?x16x1xf32>
    %30 = arith.cmpi sle, %8, %c0 : index
    %31 = arith.subi %c0, %8 : index
    %32 = arith.subi %8, %c1 : index
    %33 = arith.select %30, %31, %32 : index
    %34 = arith.divsi %33, %c16 : index
    %35 = arith.subi %c0, %34 : index
    %36 = arith.addi %34, %c1 : index
    %37 = arith.select %30, %35, %36 : index
    %38 = arith.cmpi sle, %9, %c0 : index
    %39 = arith.subi %c0, %9 : index
    %40 = arith.subi %9, %c1 : index
    %41 = arith.select %38, %39, %40 : index
    %42 = arith.divsi %41, %c16 : index
    %43 = arith.subi %c0, %42 : index
    %44 = arith.addi %42, %c1 : index
    %45 = arith.select %38, %43, %44 : index
    %46 = tensor.empty(%37, %45) : tensor<?x?x16x16xf32>
    %pack_1 = linalg.pack %11 padding_value(%cst : f32) outer_dims_perm = [0, 1] inner_dims_pos = [0, 1] inner_tiles = [16, 16] into %46 : tensor<?x?xf32> -> tensor<?x?x16x16xf32>
    %47 = linalg.mmt4d ins(%pack, %pack_0 : tensor<?x?x16x1xf32>, tensor<?x?x16x1xf32>) outs(%pack_1 : tensor<?x?x16x16xf32>) -> tensor<?x?x16x16xf32>
    %48 = tensor.empty(%8, %9) : tensor<?x?xf32>
    %unpack = linalg.unpack %47 outer_dims_perm = [0, 1] inner_dims_pos = [0, 1] inner_tiles = [16, 16] into %48 : tensor<?x?x16x16xf32> -> tensor<?x?xf32>
    %49 = iree_tensor_ext.compute_barrier.end %unpack : tensor<?x?xf32>{%8, %9} -> tensor<?x?xf32>
    %50 = hal.tensor.export %49 "output0" : tensor<?x?xf32>{%8, %9} -> !hal.buffer_view
    util.return %50 : !hal.buffer_view
  }
}
