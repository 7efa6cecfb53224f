func.func @f(%q: tensor<2x128x64xf32>, %k: tensor<2x65536x64xf32>, %v: tensor<2x65536x64xf32>) -> tensor<2x128x64xf32> {
  %zero = arith.constant 0.0 : f32
  %scale = arith.constant 0.25 : f32
  %lowest = arith.constant 0xFF800000 : f32
  %c0 = arith.constant 0 : index
  %keys = arith.constant 65536 : index
  %tile = arith.constant 256 : index
  %max0_e = tensor.empty() : tensor<2x128xf32>
  %max0 = linalg.fill ins(%lowest : f32) outs(%max0_e : tensor<2x128xf32>) -> tensor<2x128xf32>
  %sum0_e = tensor.empty() : tensor<2x128xf32>
  %sum0 = linalg.fill ins(%zero : f32) outs(%sum0_e : tensor<2x128xf32>) -> tensor<2x128xf32>
  %acc0_e = tensor.empty() : tensor<2x128x64xf32>
  %acc0 = linalg.fill ins(%zero : f32) outs(%acc0_e : tensor<2x128x64xf32>) -> tensor<2x128x64xf32>
  %end:3 = scf.for %j0 = %c0 to %keys step %tile iter_args(%max = %max0, %sum = %sum0, %acc = %acc0) -> (tensor<2x128xf32>, tensor<2x128xf32>, tensor<2x128x64xf32>) {
    %kt = tensor.extract_slice %k[0, %j0, 0] [2, 256, 64] [1, 1, 1] : tensor<2x65536x64xf32> to tensor<2x256x64xf32>
    %vt = tensor.extract_slice %v[0, %j0, 0] [2, 256, 64] [1, 1, 1] : tensor<2x65536x64xf32> to tensor<2x256x64xf32>
    %s0_e = tensor.empty() : tensor<2x128x256xf32>
    %s0 = linalg.fill ins(%zero : f32) outs(%s0_e : tensor<2x128x256xf32>) -> tensor<2x128x256xf32>
    %qk = linalg.generic {indexing_maps = [affine_map<(b, m, j, d) -> (b, m, d)>, affine_map<(b, m, j, d) -> (b, j, d)>, affine_map<(b, m, j, d) -> (b, m, j)>], iterator_types = ["parallel", "parallel", "parallel", "reduction"]}
        ins(%q, %kt : tensor<2x128x64xf32>, tensor<2x256x64xf32>) outs(%s0 : tensor<2x128x256xf32>) {
    ^bb0(%v0: f32, %v1: f32, %old: f32):
      %p = arith.mulf %v0, %v1 : f32
      %r = arith.addf %old, %p : f32
      linalg.yield %r : f32
    } -> tensor<2x128x256xf32>
    %s = linalg.generic {indexing_maps = [affine_map<(b, m, j) -> (b, m, j)>, affine_map<(b, m, j) -> (b, m, j)>], iterator_types = ["parallel", "parallel", "parallel"]}
        ins(%qk : tensor<2x128x256xf32>) outs(%s0 : tensor<2x128x256xf32>) {
    ^bb0(%v0: f32, %old: f32):
      %r = arith.mulf %v0, %scale : f32
      linalg.yield %r : f32
    } -> tensor<2x128x256xf32>
    %max1 = linalg.generic {indexing_maps = [affine_map<(b, m, j) -> (b, m, j)>, affine_map<(b, m, j) -> (b, m)>], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%s : tensor<2x128x256xf32>) outs(%max : tensor<2x128xf32>) {
    ^bb0(%v0: f32, %old: f32):
      %r = arith.maximumf %old, %v0 : f32
      linalg.yield %r : f32
    } -> tensor<2x128xf32>
    %shrink = linalg.generic {indexing_maps = [affine_map<(b, m) -> (b, m)>, affine_map<(b, m) -> (b, m)>, affine_map<(b, m) -> (b, m)>], iterator_types = ["parallel", "parallel"]}
        ins(%max, %max1 : tensor<2x128xf32>, tensor<2x128xf32>) outs(%sum0 : tensor<2x128xf32>) {
    ^bb0(%v0: f32, %v1: f32, %old: f32):
      %d = arith.subf %v0, %v1 : f32
      %r = math.exp %d : f32
      linalg.yield %r : f32
    } -> tensor<2x128xf32>
    %w = linalg.generic {indexing_maps = [affine_map<(b, m, j) -> (b, m, j)>, affine_map<(b, m, j) -> (b, m)>, affine_map<(b, m, j) -> (b, m, j)>], iterator_types = ["parallel", "parallel", "parallel"]}
        ins(%s, %max1 : tensor<2x128x256xf32>, tensor<2x128xf32>) outs(%s0 : tensor<2x128x256xf32>) {
    ^bb0(%v0: f32, %v1: f32, %old: f32):
      %d = arith.subf %v0, %v1 : f32
      %r = math.exp %d : f32
      linalg.yield %r : f32
    } -> tensor<2x128x256xf32>
    %sums = linalg.generic {indexing_maps = [affine_map<(b, m) -> (b, m)>, affine_map<(b, m) -> (b, m)>, affine_map<(b, m) -> (b, m)>], iterator_types = ["parallel", "parallel"]}
        ins(%sum, %shrink : tensor<2x128xf32>, tensor<2x128xf32>) outs(%sum : tensor<2x128xf32>) {
    ^bb0(%v0: f32, %v1: f32, %old: f32):
      %r = arith.mulf %v0, %v1 : f32
      linalg.yield %r : f32
    } -> tensor<2x128xf32>
    %sum1 = linalg.generic {indexing_maps = [affine_map<(b, m, j) -> (b, m, j)>, affine_map<(b, m, j) -> (b, m)>], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%w : tensor<2x128x256xf32>) outs(%sums : tensor<2x128xf32>) {
    ^bb0(%v0: f32, %old: f32):
      %r = arith.addf %old, %v0 : f32
      linalg.yield %r : f32
    } -> tensor<2x128xf32>
    %accs = linalg.generic {indexing_maps = [affine_map<(b, m, n) -> (b, m, n)>, affine_map<(b, m, n) -> (b, m)>, affine_map<(b, m, n) -> (b, m, n)>], iterator_types = ["parallel", "parallel", "parallel"]}
        ins(%acc, %shrink : tensor<2x128x64xf32>, tensor<2x128xf32>) outs(%acc : tensor<2x128x64xf32>) {
    ^bb0(%v0: f32, %v1: f32, %old: f32):
      %r = arith.mulf %v0, %v1 : f32
      linalg.yield %r : f32
    } -> tensor<2x128x64xf32>
    %acc1 = linalg.batch_matmul ins(%w, %vt : tensor<2x128x256xf32>, tensor<2x256x64xf32>) outs(%accs : tensor<2x128x64xf32>) -> tensor<2x128x64xf32>
    scf.yield %max1, %sum1, %acc1 : tensor<2x128xf32>, tensor<2x128xf32>, tensor<2x128x64xf32>
  }
  %o = linalg.generic {indexing_maps = [affine_map<(b, m, n) -> (b, m, n)>, affine_map<(b, m, n) -> (b, m)>, affine_map<(b, m, n) -> (b, m, n)>], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%end#2, %end#1 : tensor<2x128x64xf32>, tensor<2x128xf32>) outs(%end#2 : tensor<2x128x64xf32>) {
  ^bb0(%v0: f32, %v1: f32, %old: f32):
    %r = arith.divf %v0, %v1 : f32
    linalg.yield %r : f32
  } -> tensor<2x128x64xf32>
  return %o : tensor<2x128x64xf32>
}
