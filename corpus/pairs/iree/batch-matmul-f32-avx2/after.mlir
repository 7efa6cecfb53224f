module attributes {stream.affinity.default = #hal.device.affinity<@__device_0>} {
  util.global private @__device_0 = #hal.device.target<"local", [#hal.executable.target<"llvm-cpu", "embedded-elf-x86_64", {cpu = "haswell", cpu_features = "+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fsgsbase,+fxsr,+invpcid,+lzcnt,+mmx,+movbe,+pclmul,+popcnt,+rdrnd,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave,+xsaveopt", data_layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128", iree.encoding.resolver = #iree_cpu.cpu_encoding_resolver<>, max_stack_allocation_size = 32768 : i64, native_vector_size = 32 : i64, target_triple = "x86_64-unknown-unknown-eabi-elf"}>]> : !hal.device
  util.func public @main(%arg0: !hal.buffer_view, %arg1: !hal.buffer_view, %arg2: !hal.buffer_view) -> !hal.buffer_view attributes {iree.abi.stub, iree.reflection = {iree.abi.declaration = "sync func @main(%input0: tensor<?x?x?xf32>, %input1: tensor<?x?x?xf32>, %input2: tensor<?x?x?xf32>) -> (%output0: tensor<?x?x?xf32>)"}} {
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %c8 = arith.constant 8 : index
    %cst = arith.constant 0.000000e+00 : f32
    %0 = hal.buffer_view.dim<%arg0 : !hal.buffer_view>[0] : index
    %1 = hal.buffer_view.dim<%arg0 : !hal.buffer_view>[1] : index
    %2 = hal.buffer_view.dim<%arg0 : !hal.buffer_view>[2] : index
    %3 = hal.tensor.import %arg0 "input0" : !hal.buffer_view -> tensor<?x?x?xf32>{%0, %1, %2}
    %4 = iree_tensor_ext.compute_barrier.start %3 : tensor<?x?x?xf32>{%0, %1, %2} -> tensor<?x?x?xf32>
    %5 = hal.buffer_view.dim<%arg1 : !hal.buffer_view>[0] : index
    %6 = hal.buffer_view.dim<%arg1 : !hal.buffer_view>[1] : index
    %7 = hal.buffer_view.dim<%arg1 : !hal.buffer_view>[2] : index
    %8 = hal.tensor.import %arg1 "input1" : !hal.buffer_view -> tensor<?x?x?xf32>{%5, %6, %7}
    %9 = iree_tensor_ext.compute_barrier.start %8 : tensor<?x?x?xf32>{%5, %6, %7} -> tensor<?x?x?xf32>
    %10 = hal.buffer_view.dim<%arg2 : !hal.buffer_view>[0] : index
    %11 = hal.buffer_view.dim<%arg2 : !hal.buffer_view>[1] : index
    %12 = hal.buffer_view.dim<%arg2 : !hal.buffer_view>[2] : index
    %13 = hal.tensor.import %arg2 "input2" : !hal.buffer_view -> tensor<?x?x?xf32>{%10, %11, %12}
    %14 = iree_tensor_ext.compute_barrier.start %13 : tensor<?x?x?xf32>{%10, %11, %12} -> tensor<?x?x?xf32>
    %15 = arith.cmpi sle, %1, %c0 : index
    %16 = arith.subi %c0, %1 : index
    %17 = arith.subi %1, %c1 : index
    %18 = arith.select %15, %16, %17 : index
    %19 = arith.divsi %18, %c8 : index
    %20 = arith.subi %c0, %19 : index
    %21 = arith.addi %19, %c1 : index
    %22 = arith.select %15, %20, %21 : index
    %23 = tensor.empty(%0, %22, %2) : tensor<?x?x?x8x1xf32>
    %pack = linalg.pack %4 padding_value(%cst : f32) outer_dims_perm = [0, 1, 2] inner_dims_pos = [1, 2] inner_tiles = [8, 1] into %23 : tensor<?x?x?xf32> -> tensor<?x?x?x8x1xf32>
    %24 = arith.cmpi sle, %7, %c0 : index
    %25 = arith.subi %c0, %7 : index
    %26 = arith.subi %7, %c1 : index
    %27 = arith.select %24, %25, %26 : index
    %28 = arith.divsi %27, %c8 : index
    %29 = arith.subi %c0, %28 : index
    %30 = arith.addi %28, %c1 : index
    %31 = arith.select %24, %29, %30 : index
    %32 = tensor.empty(%5, %31, %6) : tensor<?x?x?x8x1xf32>
    %pack_0 = linalg.pack %9 padding_value(%cst : f32) outer_dims_perm = [0, 2, 1] inner_dims_pos = [2, 1] inner_tiles = [8, 1] into %32 : tensor<?x?x?xf32> -> tensor<?x?x?x8x1xf32>
    %33 = arith.cmpi sle, %11, %c0 : index
    %34 = arith.subi %c0, %11 : index
    %35 = arith.subi %11, %c1 : index
    %36 = arith.select %33, %34, %35 : index
    %37 = arith.divsi %36, %c8 : index
    %38 = arith.subi %c0, %37 : index
    %39 = arith.addi %37, %c1 : index
    %40 = arith.select %33, %38, %39 : index
    %41 = arith.cmpi sle, %12, %c0 : index
    %42 = arith.subi %c0, %12 : index
    %43 = arith.subi %12, %c1 : index
    %44 = arith.select %41, %42, %43 : index
    %45 = arith.divsi %44, %c8 : index
    %46 = arith.subi %c0, %45 : index
    %47 = arith.addi %45, %c1 : index
    %48 = arith.select %41, %46, %47 : index
    %49 = tensor.empty(%10, %40, %48) : tensor<?x?x?x8x8xf32>
    %pack_1 = linalg.pack %14 padding_value(%cst : f32) outer_dims_perm = [0, 1, 2] inner_dims_pos = [1, 2] inner_tiles = [8, 8] into %49 : tensor<?x?x?xf32> -> tensor<?x?x?x8x8xf32>
    %50 = linalg.batch_mmt4d ins(%pack, %pack_0 : tensor<?x?x?x8x1xf32>, tensor<?x?x?x8x1xf32>) outs(%pack_1 : tensor<?x?x?x8x8xf32>) -> tensor<?x?x?x8x8xf32>
    %51 = tensor.empty(%10, %11, %12) : tensor<?x?x?xf32>
    %unpack = linalg.unpack %50 outer_dims_perm = [0, 1, 2] inner_dims_pos = [1, 2] inner_tiles = [8, 8] into %51 : tensor<?x?x?x8x8xf32> -> tensor<?x?x?xf32>
    %52 = iree_tensor_ext.compute_barrier.end %unpack : tensor<?x?x?xf32>{%10, %11, %12} -> tensor<?x?x?xf32>
    %53 = hal.tensor.export %52 "output0" : tensor<?x?x?xf32>{%10, %11, %12} -> !hal.buffer_view
    util.return %53 : !hal.buffer_view
  }
}
