func.func @f(%table: tensor<3xf32>, %all: tensor<4xi64>, %wanted: index) -> tensor<?xf32> {
  %n = affine.min affine_map<(n) -> (n, 4)>(%wanted)
  %rows = tensor.extract_slice %all[0] [%n] [1] : tensor<4xi64> to tensor<?xi64>
  %e = tensor.empty(%n) : tensor<?xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%rows : tensor<?xi64>) outs(%e : tensor<?xf32>) {
  ^bb0(%row: i64, %unused: f32):
    %i = arith.index_cast %row : i64 to index
    %x = tensor.extract %table[%i] : tensor<3xf32>
    linalg.yield %x : f32
  } -> tensor<?xf32>
  return %r : tensor<?xf32>
}
