func.func @f(%x: tensor<1x2xf32>, %out: memref<2x4xf32>, %step: index) {
  %c2 = arith.constant 2 : index
  %spaced = memref.subview %out[0, 0] [%c2, %c2] [1, %step] : memref<2x4xf32> to memref<?x?xf32, strided<[4, ?]>>
  iree_linalg_ext.map_store %x into %spaced {
  ^bb0(%i: index, %j: index):
    %yes = arith.constant true
    iree_linalg_ext.yield %i, %j, %yes : index, index, i1
  } : tensor<1x2xf32> into memref<?x?xf32, strided<[4, ?]>>
  return
}
