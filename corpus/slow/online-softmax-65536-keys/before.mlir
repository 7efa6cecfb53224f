func.func @f(%q: tensor<2x128x64xf32>, %k: tensor<2x65536x64xf32>, %v: tensor<2x65536x64xf32>) -> tensor<2x128x64xf32> {
  %zero = arith.constant 0.0 : f32
  %scale = arith.constant 0.25 : f32
  %s0_e = tensor.empty() : tensor<2x128x65536xf32>
  %s0 = linalg.fill ins(%zero : f32) outs(%s0_e : tensor<2x128x65536xf32>) -> tensor<2x128x65536xf32>
  %qk = linalg.generic {indexing_maps = [affine_map<(b, m, j, d) -> (b, m, d)>, affine_map<(b, m, j, d) -> (b, j, d)>, affine_map<(b, m, j, d) -> (b, m, j)>], iterator_types = ["parallel", "parallel", "parallel", "reduction"]}
      ins(%q, %k : tensor<2x128x64xf32>, tensor<2x65536x64xf32>) outs(%s0 : tensor<2x128x65536xf32>) {
  ^bb0(%v0: f32, %v1: f32, %old: f32):
    %p = arith.mulf %v0, %v1 : f32
    %r = arith.addf %old, %p : f32
    linalg.yield %r : f32
  } -> tensor<2x128x65536xf32>
  %s = linalg.generic {indexing_maps = [affine_map<(b, m, j) -> (b, m, j)>, affine_map<(b, m, j) -> (b, m, j)>], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%qk : tensor<2x128x65536xf32>) outs(%s0 : tensor<2x128x65536xf32>) {
  ^bb0(%v0: f32, %old: f32):
    %r = arith.mulf %v0, %scale : f32
    linalg.yield %r : f32
  } -> tensor<2x128x65536xf32>
  %w = linalg.softmax dimension(2) ins(%s : tensor<2x128x65536xf32>) outs(%s0_e : tensor<2x128x65536xf32>) -> tensor<2x128x65536xf32>
  %o0_e = tensor.empty() : tensor<2x128x64xf32>
  %o0 = linalg.fill ins(%zero : f32) outs(%o0_e : tensor<2x128x64xf32>) -> tensor<2x128x64xf32>
  %o = linalg.batch_matmul ins(%w, %v : tensor<2x128x65536xf32>, tensor<2x65536x64xf32>) outs(%o0 : tensor<2x128x64xf32>) -> tensor<2x128x64xf32>
  return %o : tensor<2x128x64xf32>
}
