func.func @f(%table: tensor<5x2xf32>, %rows: tensor<3x1xi64>) -> tensor<3x2xf32> {
  %e = tensor.empty() : tensor<3x2xf32>
  %r = iree_linalg_ext.gather dimension_map = [0] ins(%table, %rows : tensor<5x2xf32>, tensor<3x1xi64>)
      outs(%e : tensor<3x2xf32>) -> tensor<3x2xf32>
  return %r : tensor<3x2xf32>
}
