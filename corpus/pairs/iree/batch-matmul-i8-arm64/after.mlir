module attributes {stream.affinity.default = #hal.device.affinity<@__device_0>} {
  util.global private @__device_0 = #hal.device.target<"local", [#hal.executable.target<"llvm-cpu", "embedded-elf-arm_64", {cpu = "generic", cpu_features = "+bf16,+dotprod,+i8mm,+reserve-x18", data_layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32", iree.encoding.resolver = #iree_cpu.cpu_encoding_resolver<>, max_stack_allocation_size = 32768 : i64, native_vector_size = 16 : i64, target_triple = "aarch64-unknown-unknown-eabi-elf"}>]> : !hal.device
  util.func public @main(%arg0: !hal.buffer_view, %arg1: !hal.buffer_view, %arg2: !hal.buffer_view) -> !hal.buffer_view attributes {iree.abi.stub, iree.reflection = {iree.abi.declaration = "sync func @main(%input0: tensor<?x?x?xi8>, %input1: tensor<?x?x?xi8>, %input2: tensor<?x?x?xi32>) -> (%output0: tensor<?x?x?xi32>)"}} {
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %c8 = arith.constant 8 : index
    %c0_i32 = arith.constant 0 : i32
    %c0_i8 = arith.constant 0 : i8
    %0 = hal.buffer_view.dim<%arg0 : !hal.buffer_view>[0] : index
    %1 = hal.buffer_view.dim<%arg0 : !hal.buffer_view>[1] : index
    %2 = hal.buffer_view.dim<%arg0 : !hal.buffer_view>[2] : index
    %3 = hal.tensor.import %arg0 "input0" : !hal.buffer_view -> tensor<?x?x?xi8>{%0, %1, %2}
    %4 = iree_tensor_ext.compute_barrier.start %3 : tensor<?x?x?xi8>{%0, %1, %2} -> tensor<?x?x?xi8>
    %5 = hal.buffer_view.dim<%arg1 : !hal.buffer_view>[0] : index
    %6 = hal.buffer_view.dim<%arg1 : !hal.buffer_view>[1] : index
    %7 = hal.buffer_view.dim<%arg1 : !hal.buffer_view>[2] : index
    %8 = hal.tensor.import %arg1 "input1" : !hal.buffer_view -> tensor<?x?x?xi8>{%5, %6, %7}
    %9 = iree_tensor_ext.compute_barrier.start %8 : tensor<?x?x?xi8>{%5, %6, %7} -> tensor<?x?x?xi8>
    %10 = hal.buffer_view.dim<%arg2 : !hal.buffer_view>[0] : index
    %11 = hal.buffer_view.dim<%arg2 : !hal.buffer_view>[1] : index
    %12 = hal.buffer_view.dim<%arg2 : !hal.buffer_view>[2] : index
    %13 = hal.tensor.import %arg2 "input2" : !hal.buffer_view -> tensor<?x?x?xi32>{%10, %11, %12}
    %14 = iree_tensor_ext.compute_barrier.start %13 : tensor<?x?x?xi32>{%10, %11, %12} -> tensor<?x?x?xi32>
    %15 = arith.cmpi sle, %1, %c0 : index
    %16 = arith.subi %c0, %1 : index
    %17 = arith.subi %1, %c1 : index
    %18 = arith.select %15, %16, %17 : index
    %19 = arith.divsi %18, %c8 : index
    %20 = arith.subi %c0, %19 : index
    %21 = arith.addi %19, %c1 : index
    %22 = arith.select %15, %20, %21 : index
    %23 = arith.cmpi sle, %2, %c0 : index
    %24 = arith.subi %c0, %2 : index
    %25 = arith.subi %2, %c1 : index
    %26 = arith.select %23, %24, %25 : index
    %27 = arith.divsi %26, %c8 : index
    %28 = arith.subi %c0, %27 : index
    %29 = arith.addi %27, %c1 : index
    %30 = arith.select %23, %28, %29 : index
    %31 = tensor.empty(%0, %22, %30) : tensor<?x?x?x8x8xi8>
    %pack = linalg.pack %4 padding_value(%c0_i8 : i8) outer_dims_perm = [0, 1, 2] inner_dims_pos = [1, 2] inner_tiles = [8, 8] into %31 : tensor<?x?x?xi8> -> tensor<?x?x?x8x8xi8>
    %32 = arith.cmpi sle, %7, %c0 : index
    %33 = arith.subi %c0, %7 : index
    %34 = arith.subi %7, %c1 : index
    %35 = arith.select %32, %33, %34 : index
    %36 = arith.divsi %35, %c8 : index
    %37 = arith.subi %c0, %36 : index
    %38 = arith.addi %36, %c1 : index
    %39 = arith.select %32, %37, %38 : index
    %40 = arith.cmpi sle, %6, %c0 : index
    %41 = arith.subi %c0, %6 : index
    %42 = arith.subi %6, %c1 : index
    %43 = arith.select %40, %41, %42 : index
    %44 = arith.divsi %43, %c8 : index
    %45 = arith.subi %c0, %44 : index
    %46 = arith.addi %44, %c1 : index
    %47 = arith.select %40, %45, %46 : index
    %48 = tensor.empty(%5, %39, %47) : tensor<?x?x?x8x8xi8>
    %pack_0 = linalg.pack %9 padding_value(%c0_i8 : i8) outer_dims_perm = [0, 2, 1] inner_dims_pos = [2, 1] inner_tiles = [8, 8] into %48 : tensor<?x?x?xi8> -> tensor<?x?x?x8x8xi8>
    %49 = arith.cmpi sle, %11, %c0 : index
    %50 = arith.subi %c0, %11 : index
    %51 = arith.subi %11, %c1 : index
    %52 = arith.select %49, %50, %51 : index
    %53 = arith.divsi %52, %c8 : index
    %54 = arith.subi %c0, %53 : index
    %55 = arith.addi %53, %c1 : index
    %56 = arith.select %49, %54, %55 : index
    %57 = arith.cmpi sle, %12, %c0 : index
    %58 = arith.subi %c0, %12 : index
    %59 = arith.subi %12, %c1 : index
    %60 = arith.select %57, %58, %59 : index
    %61 = arith.divsi %60, %c8 : index
    %62 = arith.subi %c0, %61 : index
    %63 = arith.addi %61, %c1 : index
    %64 = arith.select %57, %62, %63 : index
    %65 = tensor.empty(%10, %56, %64) : tensor<?x?x?x8x8xi32>
    %pack_1 = linalg.pack %14 padding_value(%c0_i32 : i32) outer_dims_perm = [0, 1, 2] inner_dims_pos = [1, 2] inner_tiles = [8, 8] into %65 : tensor<?x?x?xi32> -> tensor<?x?x?x8x8xi32>
    %66 = linalg.batch_mmt4d ins(%pack, %pack_0 : tensor<?x?x?x8x8xi8>, tensor<?x?x?x8x8xi8>) outs(%pack_1 : tensor<?x?x?x8x8xi32>) -> tensor<?x?x?x8x8xi32>
    %67 = tensor.empty(%10, %11, %12) : tensor<?x?x?xi32>
    %unpack = linalg.unpack %66 outer_dims_perm = [0, 1, 2] inner_dims_pos = [1, 2] inner_tiles = [8, 8] into %67 : tensor<?x?x?x8x8xi32> -> tensor<?x?x?xi32>
    %68 = iree_tensor_ext.compute_barrier.end %unpack : tensor<?x?x?xi32>{%10, %11, %12} -> tensor<?x?x?xi32>
    %69 = hal.tensor.export %68 "output0" : tensor<?x?x?xi32>{%10, %11, %12} -> !hal.buffer_view
    util.return %69 : !hal.buffer_view
  }
}
