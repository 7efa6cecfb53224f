// An 8-bit matmul with zero points, whose sums are scaled and clamped to 8 bits again.
#all = affine_map<(m, n) -> (m, n)>
func.func @main(%a: tensor<10x40xi8>, %b: tensor<40x18xi8>) -> tensor<10x18xi8> {
  %zero = arith.constant 0 : i32
  %a_zero = arith.constant 3 : i32
  %b_zero = arith.constant -5 : i32
  %empty = tensor.empty() : tensor<10x18xi32>
  %zeros = linalg.fill ins(%zero : i32) outs(%empty : tensor<10x18xi32>) -> tensor<10x18xi32>
  %sums = linalg.quantized_matmul ins(%a, %b, %a_zero, %b_zero : tensor<10x40xi8>, tensor<40x18xi8>, i32, i32)
      outs(%zeros : tensor<10x18xi32>) -> tensor<10x18xi32>
  %bytes = tensor.empty() : tensor<10x18xi8>
  %result = linalg.generic {indexing_maps = [#all, #all], iterator_types = ["parallel", "parallel"]}
      ins(%sums : tensor<10x18xi32>) outs(%bytes : tensor<10x18xi8>) {
  ^bb0(%sum: i32, %out: i8):
    %shift = arith.constant 9 : i32
    %least = arith.constant -128 : i32
    %most = arith.constant 127 : i32
    %scaled = arith.shrsi %sum, %shift : i32
    %raised = arith.maxsi %scaled, %least : i32
    %clamped = arith.minsi %raised, %most : i32
    %byte = arith.trunci %clamped : i32 to i8
    linalg.yield %byte : i8
  } -> tensor<10x18xi8>
  return %result : tensor<10x18xi8>
}
