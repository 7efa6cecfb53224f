module attributes {transform.with_named_sequence} {
  func.func @f(%x: tensor<8xf32>) -> tensor<i32> {
    %best = arith.constant dense<-100.0> : tensor<f32>
    %at = arith.constant dense<0> : tensor<i32>
    %r:2 = iree_linalg_ext.arg_compare dimension(0) ins(%x : tensor<8xf32>) outs(%best, %at : tensor<f32>, tensor<i32>) {
    ^bb0(%a: f32, %b: f32):
      %is_more = arith.cmpf ogt, %a, %b : f32
      iree_linalg_ext.yield %is_more : i1
    } -> tensor<f32>, tensor<i32>
    return %r#1 : tensor<i32>
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["iree_linalg_ext.arg_compare"]} in %root : (!transform.any_op) -> !transform.any_op
    %init:2, %part, %merge, %loop = transform.structured.tile_reduction_using_for %op by tile_sizes = [4]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}
