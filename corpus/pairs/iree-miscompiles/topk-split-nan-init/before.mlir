func.func @f(%x: tensor<4xf32>, %best: tensor<1xf32>, %at: tensor<1xi32>) -> tensor<1xi32> {
  %r:2 = iree_linalg_ext.topk dimension(0) ins(%x : tensor<4xf32>) outs(%best, %at : tensor<1xf32>, tensor<1xi32>) {
  ^bb0(%a: f32, %b: f32):
    %is_more = arith.cmpf ogt, %a, %b : f32
    iree_linalg_ext.yield %is_more : i1
  } -> tensor<1xf32>, tensor<1xi32>
  return %r#1 : tensor<1xi32>
}
