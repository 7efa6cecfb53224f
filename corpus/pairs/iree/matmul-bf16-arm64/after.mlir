module attributes {stream.affinity.default = #hal.device.affinity<@__device_0>} {
  util.global private @__device_0 = #hal.device.target<"local", [#hal.executable.target<"llvm-cpu", "embedded-elf-arm_64", {cpu = "generic", cpu_features = "+bf16,+dotprod,+i8mm,+reserve-x18", data_layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32", iree.encoding.resolver = #iree_cpu.cpu_encoding_resolver<>, max_stack_allocation_size = 32768 : i64, native_vector_size = 16 : i64, target_triple = "aarch64-unknown-unknown-eabi-elf"}>]> : !hal.device
  util.func public @main(%arg0: !hal.buffer_view, %arg1: !hal.buffer_view, %arg2: !hal.buffer_view) -> !hal.buffer_view attributes {iree.abi.stub, iree.reflection = {iree.abi.declaration = "sync func @main(%input0: tensor<?x?xbf16>, %input1: tensor<?x?xbf16>, %input2: tensor<?x?xf32>) -> (%output0: tensor<?x?xf32>)"}} {
    %c4 = arith.constant 4 : index
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %c8 = arith.constant 8 : index
    %cst = arith.constant 0.000000e+00 : f32
    %cst_0 = arith.constant 0.000000e+00 : bf16
    %0 = hal.buffer_view.dim<%arg0 : !hal.buffer_view>[0] : index
    %1 = hal.buffer_view.dim<%arg0 : !hal.buffer_view>[1] : index
    %2 = hal.tensor.import %arg0 "input0" : !hal.buffer_view -> tensor<?x?xbf16>{%0, %1}
    %3 = iree_tensor_ext.compute_barrier.start %2 : tensor<?x?xbf16>{%0, %1} -> tensor<?x?xbf16>
    %4 = hal.buffer_view.dim<%arg1 : !hal.buffer_view>[0] : index
    %5 = hal.buffer_view.dim<%arg1 : !hal.buffer_view>[1] : index
    %6 = hal.tensor.import %arg1 "input1" : !hal.buffer_view -> tensor<?x?xbf16>{%4, %5}
    %7 = iree_tensor_ext.compute_barrier.start %6 : tensor<?x?xbf16>{%4, %5} -> tensor<?x?xbf16>
    %8 = hal.buffer_view.dim<%arg2 : !hal.buffer_view>[0] : index
    %9 = hal.buffer_view.dim<%arg2 : !hal.buffer_view>[1] : index
    %10 = hal.tensor.import %arg2 "input2" : !hal.buffer_view -> tensor<?x?xf32>{%8, %9}
    %11 = iree_tensor_ext.compute_barrier.start %10 : tensor<?x?xf32>{%8, %9} -> tensor<?x?xf32>
    %12 = arith.cmpi sle, %0, %c0 : index
    %13 = arith.subi %c0, %0 : index
    %14 = arith.subi %0, %c1 : index
    %15 = arith.select %12, %13, %14 : index
    %16 = arith.divsi %15, %c8 : index
    %17 = arith.subi %c0, %16 : index
    %18 = arith.addi %16, %c1 : index
    %19 = arith.select %12, %17, %18 : index
    %20 = arith.cmpi sle, %1, %c0 : index
    %21 = arith.subi %c0, %1 : index
    %22 = arith.subi %1, %c1 : index
    %23 = arith.select %20, %21, %22 : index
    %24 = arith.divsi %23, %c4 : index
    %25 = arith.subi %c0, %24 : index
    %26 = arith.addi %24, %c1 : index
    %27 = arith.select %20, %25, %26 : index
    %28 = tensor.empty(%19, %27) : tensor<?x?x8x4xbf16>
    %pack = linalg.pack %3 padding_value(%cst_0 : bf16) outer_dims_perm = [0, 1] inner_dims_pos = [0, 1] inner_tiles = [8, 4] into %28 : tensor<?x?xbf16> -> tensor<?x?x8x4xbf16>
    %29 = arith.cmpi sle, %5, %c0 : index
    %30 = arith.subi %c0, %5 : index
    %31 = arith.subi %5, %c1 : index
    %32 = arith.select %29, %30, %31 : index
    %33 = arith.divsi %32, %c8 : index
    %34 = arith.subi %c0, %33 : index
    %35 = arith.addi %33, %c1 : index
    %36 = arith.select %29, %34, %35 : index
    %37 = arith.cmpi sle, %4, %c0 : index
    %38 = arith.subi %c0, %4 : index
    %39 = arith.subi %4, %c1 : index
    %40 = arith.select %37, %38, %39 : index
    %41 = arith.divsi %40, %c4 : index
    %42 = arith.subi %c0, %41 : index
    %43 = arith.addi %41, %c1 : index
    %44 = arith.select %37, %42, %43 : index
    %45 = tensor.empty(%36, %44) : tensor<?x?x8x4xbf16>
    %pack_1 = linalg.pack %7 padding_value(%cst_0 : bf16) outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [8, 4] into %45 : tensor<?x?xbf16> -> tensor<?x?x8x4xbf16>
    %46 = arith.cmpi sle, %8, %c0 : index
    %47 = arith.subi %c0, %8 : index
    %48 = arith.subi %8, %c1 : index
    %49 = arith.select %46, %47, %48 : index
    %50 = arith.divsi %49, %c8 : index
    %51 = arith.subi %c0, %50 : index
    %52 = arith.addi %50, %c1 : index
    %53 = arith.select %46, %51, %52 : index
    %54 = arith.cmpi sle, %9, %c0 : index
    %55 = arith.subi %c0, %9 : index
    %56 = arith.subi %9, %c1 : index
    %57 = arith.select %54, %55, %56 : index
    %58 = arith.divsi %57, %c8 : index
    %59 = arith.subi %c0, %58 : index
    %60 = arith.addi %58, %c1 : index
    %61 = arith.select %54, %59, %60 : index
    %62 = tensor.empty(%53, %61) : tensor<?x?x8x8xf32>
    %pack_2 = linalg.pack %11 padding_value(%cst : f32) outer_dims_perm = [0, 1] inner_dims_pos = [0, 1] inner_tiles = [8, 8] into %62 : tensor<?x?xf32> -> tensor<?x?x8x8xf32>
    %63 = linalg.mmt4d ins(%pack, %pack_1 : tensor<?x?x8x4xbf16>, tensor<?x?x8x4xbf16>) outs(%pack_2 : tensor<?x?x8x8xf32>) -> tensor<?x?x8x8xf32>
    %64 = tensor.empty(%8, %9) : tensor<?x?xf32>
    %unpack = linalg.unpack %63 outer_dims_perm = [0, 1] inner_dims_pos = [0, 1] inner_tiles = [8, 8] into %64 : tensor<?x?x8x8xf32> -> tensor<?x?xf32>
    %65 = iree_tensor_ext.compute_barrier.end %unpack : tensor<?x?xf32>{%8, %9} -> tensor<?x?xf32>
    %66 = hal.tensor.export %65 "output0" : tensor<?x?xf32>{%8, %9} -> !hal.buffer_view
    util.return %66 : !hal.buffer_view
  }
}
