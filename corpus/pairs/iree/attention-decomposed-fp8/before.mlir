#q = affine_map<(b, m, d, j, n) -> (b, m, d)>
#k = affine_map<(b, m, d, j, n) -> (b, j, d)>
#v = affine_map<(b, m, d, j, n) -> (b, j, n)>
#scale = affine_map<(b, m, d, j, n) -> ()>
#o = affine_map<(b, m, d, j, n) -> (b, m, n)>

func.func @main(%q: tensor<2x5x6xf8E4M3FN>, %k: tensor<2x8x6xf8E4M3FN>, %v: tensor<2x8x3xf8E4M3FN>, %scale: f32) -> tensor<2x5x3xf8E4M3FN> {
  %o = tensor.empty() : tensor<2x5x3xf8E4M3FN>
  %r = iree_linalg_ext.attention <indexing_maps = [#q, #k, #v, #scale, #o]>
      ins(%q, %k, %v, %scale : tensor<2x5x6xf8E4M3FN>, tensor<2x8x6xf8E4M3FN>, tensor<2x8x3xf8E4M3FN>, f32)
      outs(%o : tensor<2x5x3xf8E4M3FN>) {
  ^bb0(%score: f32):
    iree_linalg_ext.yield %score : f32
  } -> tensor<2x5x3xf8E4M3FN>
  return %r : tensor<2x5x3xf8E4M3FN>
}
