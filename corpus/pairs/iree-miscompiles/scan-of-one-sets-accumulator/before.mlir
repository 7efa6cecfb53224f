func.func @f(%x: tensor<2x1xi32>, %old: tensor<2xi32>) -> tensor<2xi32> {
  %e = tensor.empty() : tensor<2x1xi32>
  %r:2 = iree_linalg_ext.scan dimension(1) inclusive(true)
      ins(%x : tensor<2x1xi32>) outs(%e, %old : tensor<2x1xi32>, tensor<2xi32>) {
  ^bb0(%a: i32, %b: i32):
    %s = arith.addi %a, %b : i32
    iree_linalg_ext.yield %s : i32
  } -> tensor<2x1xi32>, tensor<2xi32>
  return %r#1 : tensor<2xi32>
}
