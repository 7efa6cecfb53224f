func.func @f(%x: tensor<4xf32>) -> tensor<4xf32> {
  %e = tensor.empty() : tensor<4xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x : tensor<4xf32>) outs(%e : tensor<4xf32>) {
  ^bb0(%a: f32, %unused: f32):
    %narrow = arith.truncf %a : f32 to f4E2M1FN
    %wide = arith.extf %narrow : f4E2M1FN to f32
    linalg.yield %wide : f32
  } -> tensor<4xf32>
  return %r : tensor<4xf32>
}
