func.func @f(%x: tensor<?x?xi32>, %into: tensor<?x?xi32>) -> tensor<?x?xi32> {
  %true = arith.constant true
  %r = iree_linalg_ext.map_store %x into %into {
  ^bb0(%i: index, %j: index):
    iree_linalg_ext.yield %i, %j, %true : index, index, i1
  } : tensor<?x?xi32> into tensor<?x?xi32> -> tensor<?x?xi32>
  return %r : tensor<?x?xi32>
}
