#q = affine_map<(d, j) -> (d)>
#k = affine_map<(d, j) -> (j, d)>
#v = affine_map<(d, j) -> (j)>
#none = affine_map<(d, j) -> ()>

// 1 / (1 + e) and e / (1 + e), however large the scores.
// gives: 2x2: 0.268941 0.731059 0.731059 0.268941
func.func @softmax() -> tensor<2x2xf32> {
  %x = arith.constant dense<[[0.0, 1001.0], [1.0, 1000.0]]> : tensor<2x2xf32>
  %o = tensor.empty() : tensor<2x2xf32>
  %0 = linalg.softmax dimension(0) ins(%x : tensor<2x2xf32>) outs(%o : tensor<2x2xf32>)
      -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}

// One query, whose scores at a scale of 1/2 are 0 and 1, for the values 10 and 20.
func.func private @operands() -> (tensor<1xf32>, tensor<2x1xf32>, tensor<2xf32>, f32, tensor<f32>) {
  %q = arith.constant dense<2.0> : tensor<1xf32>
  %k = arith.constant dense<[[0.0], [1.0]]> : tensor<2x1xf32>
  %v = arith.constant dense<[10.0, 20.0]> : tensor<2xf32>
  %scale = arith.constant 0.5 : f32
  %zero = arith.constant dense<0.0> : tensor<f32>
  return %q, %k, %v, %scale, %zero : tensor<1xf32>, tensor<2x1xf32>, tensor<2xf32>, f32, tensor<f32>
}

// The sum is 1 + 1/e and the accumulator 20 + 10/e in either base. The maximum is log2(e), or 1.
// gives: 23.6788 | 1.4427 | 1.36788 | 23.6788 | 1 | 1.36788
func.func @online() -> (tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>) {
  %q, %k, %v, %s, %z = call @operands()
      : () -> (tensor<1xf32>, tensor<2x1xf32>, tensor<2xf32>, f32, tensor<f32>)
  %0:3 = iree_linalg_ext.online_attention {indexing_maps = [#q, #k, #v, #none, #none, #none, #none]}
      ins(%q, %k, %v, %s : tensor<1xf32>, tensor<2x1xf32>, tensor<2xf32>, f32)
      outs(%z, %z, %z : tensor<f32>, tensor<f32>, tensor<f32>) {
  ^bb0(%x: f32):
    iree_linalg_ext.yield %x : f32
  } -> tensor<f32>, tensor<f32>, tensor<f32>
  %1:3 = iree_linalg_ext.online_attention <indexing_maps = [#q, #k, #v, #none, #none, #none, #none],
      decomposition_config = {use_exp2 = false}>
      ins(%q, %k, %v, %s : tensor<1xf32>, tensor<2x1xf32>, tensor<2xf32>, f32)
      outs(%z, %z, %z : tensor<f32>, tensor<f32>, tensor<f32>) {
  ^bb0(%x: f32):
    iree_linalg_ext.yield %x : f32
  } -> tensor<f32>, tensor<f32>, tensor<f32>
  return %0#0, %0#1, %0#2, %1#0, %1#1, %1#2
      : tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>
}

// The mask 2 has a low bit of 0. A float mask is not scaled, so it levels the scores. The region's
// cap of 1 is in base 2, so the weights are 1 and 2.
// gives: 10 | 15 | 16.6667
func.func @masks_and_regions() -> (tensor<f32>, tensor<f32>, tensor<f32>) {
  %q, %k, %v, %s, %z = call @operands()
      : () -> (tensor<1xf32>, tensor<2x1xf32>, tensor<2xf32>, f32, tensor<f32>)
  %bits = arith.constant dense<[1, 2]> : tensor<2xi8>
  %0 = iree_linalg_ext.attention {indexing_maps = [#q, #k, #v, #none, #v, #none]}
      ins(%q, %k, %v, %s, %bits : tensor<1xf32>, tensor<2x1xf32>, tensor<2xf32>, f32, tensor<2xi8>)
      outs(%z : tensor<f32>) {
  ^bb0(%x: f32):
    iree_linalg_ext.yield %x : f32
  } -> tensor<f32>
  %bias = arith.constant dense<[1.0, 0.0]> : tensor<2xf16>
  %1 = iree_linalg_ext.attention {indexing_maps = [#q, #k, #v, #none, #v, #none]}
      ins(%q, %k, %v, %s, %bias : tensor<1xf32>, tensor<2x1xf32>, tensor<2xf32>, f32, tensor<2xf16>)
      outs(%z : tensor<f32>) {
  ^bb0(%x: f32):
    iree_linalg_ext.yield %x : f32
  } -> tensor<f32>
  %2 = iree_linalg_ext.attention {indexing_maps = [#q, #k, #v, #none, #none]}
      ins(%q, %k, %v, %s : tensor<1xf32>, tensor<2x1xf32>, tensor<2xf32>, f32)
      outs(%z : tensor<f32>) {
  ^bb0(%x: f32):
    %one = arith.constant 1.0 : f32
    %y = arith.minimumf %x, %one : f32
    iree_linalg_ext.yield %y : f32
  } -> tensor<f32>
  return %0, %1, %2 : tensor<f32>, tensor<f32>, tensor<f32>
}

// The weight 1/e rounds to 0.375 in fp8, but not in the sum: (3.75 + 20) / (1 + 1/e).
// gives: 17.3626
func.func @narrow() -> tensor<f32> {
  %q = arith.constant dense<2.0> : tensor<1xf8E4M3FN>
  %k = arith.constant dense<[[0.0], [1.0]]> : tensor<2x1xf8E4M3FN>
  %v = arith.constant dense<[10.0, 20.0]> : tensor<2xf8E4M3FN>
  %s = arith.constant 0.5 : f32
  %o = tensor.empty() : tensor<f32>
  %0 = iree_linalg_ext.attention {indexing_maps = [#q, #k, #v, #none, #none]}
      ins(%q, %k, %v, %s : tensor<1xf8E4M3FN>, tensor<2x1xf8E4M3FN>, tensor<2xf8E4M3FN>, f32)
      outs(%o : tensor<f32>) {
  ^bb0(%x: f32):
    iree_linalg_ext.yield %x : f32
  } -> tensor<f32>
  return %0 : tensor<f32>
}
