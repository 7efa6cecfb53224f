module attributes {stream.affinity.default = #hal.device.affinity<@__device_0>} {
  util.global private @__device_0 = #hal.device.target<"local", [#hal.executable.target<"llvm-cpu", "embedded-elf-arm_64", {cpu = "generic", cpu_features = "+bf16,+dotprod,+i8mm,+reserve-x18", data_layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32", iree.encoding.resolver = #iree_cpu.cpu_encoding_resolver<>, max_stack_allocation_size = 32768 : i64, native_vector_size = 16 : i64, target_triple = "aarch64-unknown-unknown-eabi-elf"}>]> : !hal.device
  util.func public @main(%arg0: !hal.buffer_view, %arg1: !hal.buffer_view, %arg2: !hal.buffer_view) -> !hal.buffer_view attributes {iree.abi.stub, iree.reflection = {iree.abi.declaration = "sync func @main(%input0: tensor<?x?xi8>, %input1: tensor<?x3xi8>, %input2: tensor<?x3xi32>) -> (%output0: tensor<?x3xi32>)"}} {
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %c8 = arith.constant 8 : index
    %c0_i32 = arith.constant 0 : i32
    %c0_i8 = arith.constant 0 : i8
    %0 = hal.buffer_view.dim<%arg0 : !hal.buffer_view>[0] : index
    %1 = hal.buffer_view.dim<%arg0 : !hal.buffer_view>[1] : index
    %2 = hal.tensor.import %arg0 "input0" : !hal.buffer_view -> tensor<?x?xi8>{%0, %1}
    %3 = iree_tensor_ext.compute_barrier.start %2 : tensor<?x?xi8>{%0, %1} -> tensor<?x?xi8>
    %4 = hal.buffer_view.dim<%arg1 : !hal.buffer_view>[0] : index
    %5 = hal.tensor.import %arg1 "input1" : !hal.buffer_view -> tensor<?x3xi8>{%4}
    %6 = iree_tensor_ext.compute_barrier.start %5 : tensor<?x3xi8>{%4} -> tensor<?x3xi8>
    %7 = hal.buffer_view.dim<%arg2 : !hal.buffer_view>[0] : index
    %8 = hal.tensor.import %arg2 "input2" : !hal.buffer_view -> tensor<?x3xi32>{%7}
    %9 = iree_tensor_ext.compute_barrier.start %8 : tensor<?x3xi32>{%7} -> tensor<?x3xi32>
    %10 = arith.cmpi sle, %0, %c0 : index
    %11 = arith.subi %c0, %0 : index
    %12 = arith.subi %0, %c1 : index
    %13 = arith.select %10, %11, %12 : index
    %14 = arith.divsi %13, %c8 : index
    %15 = arith.subi %c0, %14 : index
    %16 = arith.addi %14, %c1 : index
    %17 = arith.select %10, %15, %16 : index
    %18 = arith.cmpi sle, %1, %c0 : index
    %19 = arith.subi %c0, %1 : index
    %20 = arith.subi %1, %c1 : index
    %21 = arith.select %18, %19, %20 : index
    %22 = arith.divsi %21, %c8 : index
    %23 = arith.subi %c0, %22 : index
    %24 = arith.addi %22, %c1 : index
    %25 = arith.select %18, %23, %24 : index
    %26 = tensor.empty(%17, %25) : tensor<?x?x8x8xi8>
    %pack = linalg.pack %3 padding_value(%c0_i8 : i8) outer_dims_perm = [0, 1] inner_dims_pos = [0, 1] inner_tiles = [8, 8] into %26 : tensor<?x?xi8> -> tensor<?x?x8x8xi8>
    %27 = arith.cmpi sle, %4, %c0 : index
    %28 = arith.subi %c0, %4 : index
    %29 = arith.subi %4, %c1 : index
    %30 = arith.select %27, %28, %29 : index
    %31 = arith.divsi %30, %c8 : index
    %32 = arith.subi %c0, %31 : index
    %33 = arith.addi %31, %c1 : index
    %34 = arith.select %27, %32, %33 : index
    %35 = tensor.empty(%34) : tensor<1x?x4x8xi8>
    %pack_0 = linalg.pack %6 padding_value(%c0_i8 : i8) outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [4, 8] into %35 : tensor<?x3xi8> -> tensor<1x?x4x8xi8>
    %36 = arith.cmpi sle, %7, %c0 : index
    %37 = arith.subi %c0, %7 : index
    %38 = arith.subi %7, %c1 : index
    %39 = arith.select %36, %37, %38 : index
    %40 = arith.divsi %39, %c8 : index
    %41 = arith.subi %c0, %40 : index
    %42 = arith.addi %40, %c1 : index
    %43 = arith.select %36, %41, %42 : index
    %44 = tensor.empty(%43) : tensor<1x?x4x8xi32>
    %pack_1 = linalg.pack %9 padding_value(%c0_i32 : i32) outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [4, 8] into %44 : tensor<?x3xi32> -> tensor<1x?x4x8xi32>
    %45 = linalg.mmt4d ins(%pack_0, %pack : tensor<1x?x4x8xi8>, tensor<?x?x8x8xi8>) outs(%pack_1 : tensor<1x?x4x8xi32>) -> tensor<1x?x4x8xi32>
    %46 = tensor.empty(%7) : tensor<?x3xi32>
    %unpack = linalg.unpack %45 outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [4, 8] into %46 : tensor<1x?x4x8xi32> -> tensor<?x3xi32>
    %47 = iree_tensor_ext.compute_barrier.end %unpack : tensor<?x3xi32>{%7} -> tensor<?x3xi32>
    %48 = hal.tensor.export %47 "output0" : tensor<?x3xi32>{%7} -> !hal.buffer_view
    util.return %48 : !hal.buffer_view
  }
}
