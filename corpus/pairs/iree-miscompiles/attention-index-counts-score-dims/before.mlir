func.func @f(%q: tensor<4x2xf32>, %k: tensor<4x2xf32>, %v: tensor<4x3xf32>) -> tensor<4x3xf32> {
  %scale = arith.constant 1.0 : f32
  %acc = arith.constant dense<0.0> : tensor<4x3xf32>
  %zeros = arith.constant dense<0.0> : tensor<4xf32>
  %r:3 = iree_linalg_ext.online_attention <indexing_maps = [
      affine_map<(j, m, d, n) -> (m, d)>, affine_map<(j, m, d, n) -> (j, d)>,
      affine_map<(j, m, d, n) -> (j, n)>, affine_map<(j, m, d, n) -> ()>,
      affine_map<(j, m, d, n) -> (m, n)>, affine_map<(j, m, d, n) -> (m)>, affine_map<(j, m, d, n) -> (m)>]>
      ins(%q, %k, %v, %scale : tensor<4x2xf32>, tensor<4x2xf32>, tensor<4x3xf32>, f32)
      outs(%acc, %zeros, %zeros : tensor<4x3xf32>, tensor<4xf32>, tensor<4xf32>) {
  ^bb0(%score: f32):
    %query = iree_linalg_ext.index 1 : index
    %key = iree_linalg_ext.index 0 : index
    %is_seen = arith.cmpi ule, %key, %query : index
    %hidden = arith.constant -1.0e4 : f32
    %kept = arith.select %is_seen, %score, %hidden : f32
    iree_linalg_ext.yield %kept : f32
  } -> tensor<4x3xf32>, tensor<4xf32>, tensor<4xf32>
  return %r#0 : tensor<4x3xf32>
}
