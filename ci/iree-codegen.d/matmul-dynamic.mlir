// A matmul with bias and ReLU, for any number of rows.
#all = affine_map<(m, n) -> (m, n)>
#column = affine_map<(m, n) -> (n)>
func.func @main(%a: tensor<?x40xf32>, %b: tensor<40x50xf32>, %bias: tensor<50xf32>) -> tensor<?x50xf32> {
  %zero = arith.constant 0.0 : f32
  %c0 = arith.constant 0 : index
  %rows = tensor.dim %a, %c0 : tensor<?x40xf32>
  %empty = tensor.empty(%rows) : tensor<?x50xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<?x50xf32>) -> tensor<?x50xf32>
  %product = linalg.matmul ins(%a, %b : tensor<?x40xf32>, tensor<40x50xf32>) outs(%zeros : tensor<?x50xf32>) -> tensor<?x50xf32>
  %result = linalg.generic {indexing_maps = [#all, #column, #all], iterator_types = ["parallel", "parallel"]}
      ins(%product, %bias : tensor<?x50xf32>, tensor<50xf32>) outs(%empty : tensor<?x50xf32>) {
  ^bb0(%x: f32, %y: f32, %out: f32):
    %sum = arith.addf %x, %y : f32
    %rectified = arith.maximumf %sum, %zero : f32
    linalg.yield %rectified : f32
  } -> tensor<?x50xf32>
  return %result : tensor<?x50xf32>
}
