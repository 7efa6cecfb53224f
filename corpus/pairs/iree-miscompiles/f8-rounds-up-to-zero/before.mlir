func.func @f(%x: tensor<3xf32>) -> tensor<3xf32> {
  %e = tensor.empty() : tensor<3xf32>
  %r = linalg.map ins(%x : tensor<3xf32>) outs(%e : tensor<3xf32>) (%a: f32, %unused: f32) {
    %narrow = arith.truncf %a : f32 to f8E4M3FNUZ
    %wide = arith.extf %narrow : f8E4M3FNUZ to f32
    linalg.yield %wide : f32
  }
  return %r : tensor<3xf32>
}
