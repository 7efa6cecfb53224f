#same = affine_map<(i, j) -> (i, j)>
#config = #iree_gpu.lowering_config<{workgroup = [1, 2], workgroup_reordering_strategy = #iree_gpu.conditional_transpose<2, 4>}>
func.func @f(%x: tensor<?x4xf32>) -> tensor<?x4xf32> {
  %c0 = arith.constant 0 : index
  %batch = tensor.dim %x, %c0 : tensor<?x4xf32>
  %e = tensor.empty(%batch) : tensor<?x4xf32>
  %r = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel", "parallel"]}
      ins(%x : tensor<?x4xf32>) outs(%e : tensor<?x4xf32>) attrs = {lowering_config = #config} {
  ^bb0(%a: f32, %unused: f32):
    %b = arith.negf %a : f32
    linalg.yield %b : f32
  } -> tensor<?x4xf32>
  return %r : tensor<?x4xf32>
}
