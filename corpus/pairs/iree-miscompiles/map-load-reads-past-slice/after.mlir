module {
  func.func @f(%arg0: memref<6xf32>, %arg1: memref<2x2xf32>) {
    %c1 = arith.constant 1 : index
    %cst = arith.constant 0.000000e+00 : f32
    %0 = iree_codegen.load_from_buffer %arg0 : memref<6xf32> -> tensor<6xf32>
    %1 = tensor.empty() : tensor<2x2xf32>
    %2 = iree_linalg_ext.map_load %0 into %1 {
    ^bb0(%arg2: index, %arg3: index):
      %3 = affine.linearize_index disjoint [%arg3, %arg2] by (2, 2) : index
      %4 = arith.addi %3, %c1 overflow<nsw> : index
      iree_linalg_ext.yield %4, %cst : index, f32
    } : tensor<6xf32> into tensor<2x2xf32> -> tensor<2x2xf32>
    iree_codegen.store_to_buffer %2, %arg1 : tensor<2x2xf32> into memref<2x2xf32>
    return
  }
}
