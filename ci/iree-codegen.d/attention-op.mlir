// Attention as one op. Two heads, 24 queries, 20 keys.
func.func @main(%q: tensor<2x24x16xf32>, %k: tensor<2x20x16xf32>, %v: tensor<2x20x16xf32>) -> tensor<2x24x16xf32> {
  %scale = arith.constant 0.25 : f32
  %empty = tensor.empty() : tensor<2x24x16xf32>
  %result = iree_linalg_ext.attention <indexing_maps = [
      affine_map<(h, m, d, k, n) -> (h, m, d)>, affine_map<(h, m, d, k, n) -> (h, k, d)>, affine_map<(h, m, d, k, n) -> (h, k, n)>,
      affine_map<(h, m, d, k, n) -> ()>, affine_map<(h, m, d, k, n) -> (h, m, n)>]>
      ins(%q, %k, %v, %scale : tensor<2x24x16xf32>, tensor<2x20x16xf32>, tensor<2x20x16xf32>, f32) outs(%empty : tensor<2x24x16xf32>) {
  ^bb0(%score: f32):
    iree_linalg_ext.yield %score : f32
  } -> tensor<2x24x16xf32>
  return %result : tensor<2x24x16xf32>
}
