// A matmul whose weights are 4-bit integers, with a scale for each group of 32.
#weight = affine_map<(n, g, k) -> (n, g, k)>
#group = affine_map<(n, g, k) -> (n, g)>
func.func @main(%x: tensor<3x2x32xf32>, %w: tensor<24x2x32xi4>, %scales: tensor<24x2xf32>) -> tensor<3x24xf32> {
  %room = tensor.empty() : tensor<24x2x32xf32>
  %weights = linalg.generic {indexing_maps = [#weight, #group, #weight], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%w, %scales : tensor<24x2x32xi4>, tensor<24x2xf32>) outs(%room : tensor<24x2x32xf32>) {
  ^bb0(%q: i4, %scale: f32, %out: f32):
    %wide = arith.extui %q : i4 to i32
    %number = arith.uitofp %wide : i32 to f32
    %scaled = arith.mulf %number, %scale : f32
    linalg.yield %scaled : f32
  } -> tensor<24x2x32xf32>
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<3x24xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<3x24xf32>) -> tensor<3x24xf32>
  %result = linalg.contract indexing_maps = [affine_map<(m, n, g, k) -> (m, g, k)>, affine_map<(m, n, g, k) -> (n, g, k)>, affine_map<(m, n, g, k) -> (m, n)>]
      ins(%x, %weights : tensor<3x2x32xf32>, tensor<24x2x32xf32>) outs(%zeros : tensor<3x24xf32>) -> tensor<3x24xf32>
  return %result : tensor<3x24xf32>
}
