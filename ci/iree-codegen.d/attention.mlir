// Attention as a frontend writes it: two batched matmuls around a softmax. Two heads, 24 queries, 20 keys.
#query = affine_map<(h, m, k, d) -> (h, m, d)>
#key = affine_map<(h, m, k, d) -> (h, k, d)>
#score = affine_map<(h, m, k, d) -> (h, m, k)>
func.func @main(%q: tensor<2x24x16xf32>, %k: tensor<2x20x16xf32>, %v: tensor<2x20x16xf32>) -> tensor<2x24x16xf32> {
  %zero = arith.constant 0.0 : f32
  %no_scores = tensor.empty() : tensor<2x24x20xf32>
  %zero_scores = linalg.fill ins(%zero : f32) outs(%no_scores : tensor<2x24x20xf32>) -> tensor<2x24x20xf32>
  %scores = linalg.batch_matmul indexing_maps = [#query, #key, #score]
      ins(%q, %k : tensor<2x24x16xf32>, tensor<2x20x16xf32>) outs(%zero_scores : tensor<2x24x20xf32>) -> tensor<2x24x20xf32>
  %weights = linalg.softmax dimension(2) ins(%scores : tensor<2x24x20xf32>) outs(%no_scores : tensor<2x24x20xf32>) -> tensor<2x24x20xf32>
  %empty = tensor.empty() : tensor<2x24x16xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<2x24x16xf32>) -> tensor<2x24x16xf32>
  %result = linalg.batch_matmul ins(%weights, %v : tensor<2x24x20xf32>, tensor<2x20x16xf32>) outs(%zeros : tensor<2x24x16xf32>) -> tensor<2x24x16xf32>
  return %result : tensor<2x24x16xf32>
}
