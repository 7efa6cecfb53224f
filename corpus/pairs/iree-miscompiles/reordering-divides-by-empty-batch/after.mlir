#map = affine_map<()[s0] -> (s0 + 8 ceildiv s0)>
#map1 = affine_map<(d0, d1) -> (d0, d1)>
module {
  func.func @f(%arg0: tensor<?x4xf32>) -> tensor<?x4xf32> {
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %c2 = arith.constant 2 : index
    %c4 = arith.constant 4 : index
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %arg0, %c0 : tensor<?x4xf32>
    %0 = tensor.empty(%dim) : tensor<?x4xf32>
    %dim_0 = tensor.dim %arg0, %c0 : tensor<?x4xf32>
    %1 = arith.minui %dim_0, %c8 : index
    %2 = affine.apply #map()[%1]
    %3 = arith.cmpi ult, %2, %c4 : index
    %4 = arith.select %3, %c4, %dim_0 : index
    %5 = arith.select %3, %dim_0, %c4 : index
    %6 = arith.select %3, %c2, %c1 : index
    %7 = arith.select %3, %c1, %c2 : index
    %8 = scf.forall (%arg1, %arg2) = (0, 0) to (%4, %5) step (%6, %7) shared_outs(%arg3 = %0) -> (tensor<?x4xf32>) {
      %9 = arith.select %3, %arg2, %arg1 : index
      %10 = arith.select %3, %arg1, %arg2 : index
      %extracted_slice = tensor.extract_slice %arg0[%9, %10] [1, 2] [1, 1] : tensor<?x4xf32> to tensor<1x2xf32>
      %extracted_slice_1 = tensor.extract_slice %arg3[%9, %10] [1, 2] [1, 1] : tensor<?x4xf32> to tensor<1x2xf32>
      %11 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%extracted_slice : tensor<1x2xf32>) outs(%extracted_slice_1 : tensor<1x2xf32>) attrs =  {lowering_config = #iree_gpu.lowering_config<{workgroup = [1, 2], workgroup_reordering_strategy = #iree_gpu.conditional_transpose<2, 4>}>} {
      ^bb0(%in: f32, %out: f32):
        %12 = arith.negf %in : f32
        linalg.yield %12 : f32
      } -> tensor<1x2xf32>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %11 into %arg3[%9, %10] [1, 2] [1, 1] : tensor<1x2xf32> into tensor<?x4xf32>
      }
    } {mapping = [#iree_codegen.workgroup_mapping<y>, #iree_codegen.workgroup_mapping<x>]}
    return %8 : tensor<?x4xf32>
  }
}
