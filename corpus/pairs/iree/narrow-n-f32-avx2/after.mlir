module attributes {stream.affinity.default = #hal.device.affinity<@__device_0>} {
  util.global private @__device_0 = #hal.device.target<"local", [#hal.executable.target<"llvm-cpu", "embedded-elf-x86_64", {cpu = "haswell", cpu_features = "+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fsgsbase,+fxsr,+invpcid,+lzcnt,+mmx,+movbe,+pclmul,+popcnt,+rdrnd,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave,+xsaveopt", data_layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128", iree.encoding.resolver = #iree_cpu.cpu_encoding_resolver<>, max_stack_allocation_size = 32768 : i64, native_vector_size = 32 : i64, target_triple = "x86_64-unknown-unknown-eabi-elf"}>]> : !hal.device
  util.func public @main(%arg0: !hal.buffer_view, %arg1: !hal.buffer_view, %arg2: !hal.buffer_view) -> !hal.buffer_view attributes {iree.abi.stub, iree.reflection = {iree.abi.declaration = "sync func @main(%input0: tensor<?x?xf32>, %input1: tensor<?x3xf32>, %input2: tensor<?x3xf32>) -> (%output0: tensor<?x3xf32>)"}} {
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %c8 = arith.constant 8 : index
    %cst = arith.constant 0.000000e+00 : f32
    %0 = hal.buffer_view.dim<%arg0 : !hal.buffer_view>[0] : index
    %1 = hal.buffer_view.dim<%arg0 : !hal.buffer_view>[1] : index
    %2 = hal.tensor.import %arg0 "input0" : !hal.buffer_view -> tensor<?x?xf32>{%0, %1}
    %3 = iree_tensor_ext.compute_barrier.start %2 : tensor<?x?xf32>{%0, %1} -> tensor<?x?xf32>
    %4 = hal.buffer_view.dim<%arg1 : !hal.buffer_view>[0] : index
    %5 = hal.tensor.import %arg1 "input1" : !hal.buffer_view -> tensor<?x3xf32>{%4}
    %6 = iree_tensor_ext.compute_barrier.start %5 : tensor<?x3xf32>{%4} -> tensor<?x3xf32>
    %7 = hal.buffer_view.dim<%arg2 : !hal.buffer_view>[0] : index
    %8 = hal.tensor.import %arg2 "input2" : !hal.buffer_view -> tensor<?x3xf32>{%7}
    %9 = iree_tensor_ext.compute_barrier.start %8 : tensor<?x3xf32>{%7} -> tensor<?x3xf32>
    %10 = arith.cmpi sle, %0, %c0 : index
    %11 = arith.subi %c0, %0 : index
    %12 = arith.subi %0, %c1 : index
    %13 = arith.select %10, %11, %12 : index
    %14 = arith.divsi %13, %c8 : index
    %15 = arith.subi %c0, %14 : index
    %16 = arith.addi %14, %c1 : index
    %17 = arith.select %10, %15, %16 : index
    %18 = tensor.empty(%17, %1) : tensor<?x?x8x1xf32>
    %pack = linalg.pack %3 padding_value(%cst : f32) outer_dims_perm = [0, 1] inner_dims_pos = [0, 1] inner_tiles = [8, 1] into %18 : tensor<?x?xf32> -> tensor<?x?x8x1xf32>
    %19 = tensor.empty(%4) : tensor<1x?x4x1xf32>
    %pack_0 = linalg.pack %6 padding_value(%cst : f32) outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [4, 1] into %19 : tensor<?x3xf32> -> tensor<1x?x4x1xf32>
    %20 = arith.cmpi sle, %7, %c0 : index
    %21 = arith.subi %c0, %7 : index
    %22 = arith.subi %7, %c1 : index
    %23 = arith.select %20, %21, %22 : index
    %24 = arith.divsi %23, %c8 : index
    %25 = arith.subi %c0, %24 : index
    %26 = arith.addi %24, %c1 : index
    %27 = arith.select %20, %25, %26 : index
    %28 = tensor.empty(%27) : tensor<1x?x4x8xf32>
    %pack_1 = linalg.pack %9 padding_value(%cst : f32) outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [4, 8] into %28 : tensor<?x3xf32> -> tensor<1x?x4x8xf32>
    %29 = linalg.mmt4d ins(%pack_0, %pack : tensor<1x?x4x1xf32>, tensor<?x?x8x1xf32>) outs(%pack_1 : tensor<1x?x4x8xf32>) -> tensor<1x?x4x8xf32>
    %30 = tensor.empty(%7) : tensor<?x3xf32>
    %unpack = linalg.unpack %29 outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [4, 8] into %30 : tensor<1x?x4x8xf32> -> tensor<?x3xf32>
    %31 = iree_tensor_ext.compute_barrier.end %unpack : tensor<?x3xf32>{%7} -> tensor<?x3xf32>
    %32 = hal.tensor.export %31 "output0" : tensor<?x3xf32>{%7} -> !hal.buffer_view
    util.return %32 : !hal.buffer_view
  }
}
