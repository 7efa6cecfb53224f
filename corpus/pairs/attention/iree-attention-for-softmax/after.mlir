func.func @main(%q: tensor<2x5x6xf32>, %k: tensor<2x8x6xf32>, %v: tensor<2x8x3xf32>, %scale: f32) -> tensor<2x5x3xf32> {
 %z = arith.constant dense<0.0> : tensor<2x5x8xf32>
 %o = arith.constant dense<0.0> : tensor<2x5x3xf32>
 %s = linalg.batch_matmul_transpose_b ins(%q, %k : tensor<2x5x6xf32>, tensor<2x8x6xf32>) outs(%z : tensor<2x5x8xf32>) -> tensor<2x5x8xf32>
 %c = tensor.splat %scale : tensor<2x5x8xf32>
 %t = arith.mulf %s, %c : tensor<2x5x8xf32>
 %p = linalg.softmax dimension(2) ins(%t : tensor<2x5x8xf32>) outs(%z : tensor<2x5x8xf32>) -> tensor<2x5x8xf32>
 %r = linalg.batch_matmul ins(%p, %v : tensor<2x5x8xf32>, tensor<2x8x3xf32>) outs(%o : tensor<2x5x3xf32>) -> tensor<2x5x3xf32>
 return %r : tensor<2x5x3xf32>
}
