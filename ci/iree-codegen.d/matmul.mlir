// A matmul with bias and ReLU. No size is a multiple of a tile's.
#all = affine_map<(m, n) -> (m, n)>
#column = affine_map<(m, n) -> (n)>
func.func @main(%a: tensor<30x40xf32>, %b: tensor<40x50xf32>, %bias: tensor<50xf32>) -> tensor<30x50xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<30x50xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<30x50xf32>) -> tensor<30x50xf32>
  %product = linalg.matmul ins(%a, %b : tensor<30x40xf32>, tensor<40x50xf32>) outs(%zeros : tensor<30x50xf32>) -> tensor<30x50xf32>
  %result = linalg.generic {indexing_maps = [#all, #column, #all], iterator_types = ["parallel", "parallel"]}
      ins(%product, %bias : tensor<30x50xf32>, tensor<50xf32>) outs(%empty : tensor<30x50xf32>) {
  ^bb0(%x: f32, %y: f32, %out: f32):
    %sum = arith.addf %x, %y : f32
    %rectified = arith.maximumf %sum, %zero : f32
    linalg.yield %rectified : f32
  } -> tensor<30x50xf32>
  return %result : tensor<30x50xf32>
}
