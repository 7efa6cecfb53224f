func.func @f() {
  %c1 = arith.constant 1 : index
  %cst = arith.constant 0.000000e+00 : f32
  %0 = hal.interface.binding.subspan layout(<bindings = [#hal.pipeline.binding<storage_buffer>, #hal.pipeline.binding<storage_buffer>]>) binding(0) : memref<6xf32>
  %1 = hal.interface.binding.subspan layout(<bindings = [#hal.pipeline.binding<storage_buffer>, #hal.pipeline.binding<storage_buffer>]>) binding(1) : memref<2x2xf32>
  %2 = iree_codegen.load_from_buffer %0 : memref<6xf32> -> tensor<6xf32>
  %3 = tensor.empty() : tensor<2x2xf32>
  %4 = iree_linalg_ext.map_load %2 into %3 {
  ^bb0(%arg0: index, %arg1: index):
    %5 = affine.linearize_index disjoint [%arg1, %arg0] by (2, 2) : index
    %6 = arith.addi %5, %c1 overflow<nsw> : index
    iree_linalg_ext.yield %6, %cst : index, f32
  } : tensor<6xf32> into tensor<2x2xf32> -> tensor<2x2xf32>
  iree_codegen.store_to_buffer %4, %1 : tensor<2x2xf32> into memref<2x2xf32>
  return
}
