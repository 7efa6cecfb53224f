module attributes {stream.affinity.default = #hal.device.affinity<@__device_0>} {
  util.global private @__device_0 = #hal.device.target<"local", [#hal.executable.target<"llvm-cpu", "embedded-elf-x86_64", {cpu = "znver4", cpu_features = "+adx,+aes,+avx,+avx2,+avx512bf16,+avx512bitalg,+avx512bw,+avx512cd,+avx512dq,+avx512f,+avx512ifma,+avx512vbmi,+avx512vbmi2,+avx512vl,+avx512vnni,+avx512vpopcntdq,+bmi,+bmi2,+clflushopt,+clwb,+clzero,+crc32,+cx16,+cx8,+f16c,+fma,+fsgsbase,+fxsr,+gfni,+invpcid,+lzcnt,+mmx,+movbe,+mwaitx,+pclmul,+pku,+popcnt,+prfchw,+rdpid,+rdpru,+rdrnd,+rdseed,+sahf,+sha,+shstk,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+sse4a,+ssse3,+vaes,+vpclmulqdq,+wbnoinvd,+x87,+xsave,+xsavec,+xsaveopt,+xsaves", data_layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128", iree.encoding.resolver = #iree_cpu.cpu_encoding_resolver<>, max_stack_allocation_size = 32768 : i64, native_vector_size = 64 : i64, target_triple = "x86_64-unknown-unknown-eabi-elf"}>]> : !hal.device
  util.func public @main(%arg0: !hal.buffer_view, %arg1: !hal.buffer_view, %arg2: !hal.buffer_view) -> !hal.buffer_view attributes {iree.abi.stub, iree.reflection = {iree.abi.declaration = "sync func @main(%input0: tensor<?x?xi8>, %input1: tensor<?xi8>, %input2: tensor<?xi32>) -> (%output0: tensor<?xi32>)"}} {
    %c2 = arith.constant 2 : index
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %c16 = arith.constant 16 : index
    %c0_i32 = arith.constant 0 : i32
    %c0_i8 = arith.constant 0 : i8
    %0 = hal.buffer_view.dim<%arg0 : !hal.buffer_view>[0] : index
    %1 = hal.buffer_view.dim<%arg0 : !hal.buffer_view>[1] : index
    %2 = hal.tensor.import %arg0 "input0" : !hal.buffer_view -> tensor<?x?xi8>{%0, %1}
    %3 = iree_tensor_ext.compute_barrier.start %2 : tensor<?x?xi8>{%0, %1} -> tensor<?x?xi8>
    %4 = hal.buffer_view.dim<%arg1 : !hal.buffer_view>[0] : index
    %5 = hal.tensor.import %arg1 "input1" : !hal.buffer_view -> tensor<?xi8>{%4}
    %6 = iree_tensor_ext.compute_barrier.start %5 : tensor<?xi8>{%4} -> tensor<?xi8>
    %7 = hal.buffer_view.dim<%arg2 : !hal.buffer_view>[0] : index
    %8 = hal.tensor.import %arg2 "input2" : !hal.buffer_view -> tensor<?xi32>{%7}
    %9 = iree_tensor_ext.compute_barrier.start %8 : tensor<?xi32>{%7} -> tensor<?xi32>
    %10 = arith.cmpi sle, %0, %c0 : index
    %11 = arith.subi %c0, %0 : index
    %12 = arith.subi %0, %c1 : index
    %13 = arith.select %10, %11, %12 : index
    %14 = arith.divsi %13, %c16 : index
    %15 = arith.subi %c0, %14 : index
    %16 = arith.addi %14, %c1 : index
    %17 = arith.select %10, %15, %16 : index
    %18 = arith.cmpi sle, %1, %c0 : index
    %19 = arith.subi %c0, %1 : index
    %20 = arith.subi %1, %c1 : index
    %21 = arith.select %18, %19, %20 : index
    %22 = arith.divsi %21, %c2 : index
    %23 = arith.subi %c0, %22 : index
    %24 = arith.addi %22, %c1 : index
    %25 = arith.select %18, %23, %24 : index
    %26 = tensor.empty(%17, %25) : tensor<?x?x16x2xi8>
    %pack = linalg.pack %3 padding_value(%c0_i8 : i8) outer_dims_perm = [0, 1] inner_dims_pos = [0, 1] inner_tiles = [16, 2] into %26 : tensor<?x?xi8> -> tensor<?x?x16x2xi8>
    %27 = arith.cmpi sle, %4, %c0 : index
    %28 = arith.subi %c0, %4 : index
    %29 = arith.subi %4, %c1 : index
    %30 = arith.select %27, %28, %29 : index
    %31 = arith.divsi %30, %c2 : index
    %32 = arith.subi %c0, %31 : index
    %33 = arith.addi %31, %c1 : index
    %34 = arith.select %27, %32, %33 : index
    %35 = tensor.empty(%34) : tensor<?x2xi8>
    %pack_0 = linalg.pack %6 padding_value(%c0_i8 : i8) outer_dims_perm = [0] inner_dims_pos = [0] inner_tiles = [2] into %35 : tensor<?xi8> -> tensor<?x2xi8>
    %36 = arith.cmpi sle, %7, %c0 : index
    %37 = arith.subi %c0, %7 : index
    %38 = arith.subi %7, %c1 : index
    %39 = arith.select %36, %37, %38 : index
    %40 = arith.divsi %39, %c16 : index
    %41 = arith.subi %c0, %40 : index
    %42 = arith.addi %40, %c1 : index
    %43 = arith.select %36, %41, %42 : index
    %44 = tensor.empty(%43) : tensor<?x16xi32>
    %pack_1 = linalg.pack %9 padding_value(%c0_i32 : i32) outer_dims_perm = [0] inner_dims_pos = [0] inner_tiles = [16] into %44 : tensor<?xi32> -> tensor<?x16xi32>
    %expanded = tensor.expand_shape %pack_0 [[0, 1], [2, 3]] output_shape [1, %34, 1, 2] : tensor<?x2xi8> into tensor<1x?x1x2xi8>
    %expanded_2 = tensor.expand_shape %pack_1 [[0, 1], [2, 3]] output_shape [1, %43, 1, 16] : tensor<?x16xi32> into tensor<1x?x1x16xi32>
    %45 = linalg.mmt4d ins(%expanded, %pack : tensor<1x?x1x2xi8>, tensor<?x?x16x2xi8>) outs(%expanded_2 : tensor<1x?x1x16xi32>) -> tensor<1x?x1x16xi32>
    %collapsed = tensor.collapse_shape %45 [[0, 1, 2, 3]] : tensor<1x?x1x16xi32> into tensor<?xi32>
    %46 = iree_tensor_ext.compute_barrier.end %collapsed : tensor<?xi32>{%7} -> tensor<?xi32>
    %47 = hal.tensor.export %46 "output0" : tensor<?xi32>{%7} -> !hal.buffer_view
    util.return %47 : !hal.buffer_view
  }
}
