#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<()[s0] -> (s0 * 64 - (s0 floordiv 8) * 512)>
#map2 = affine_map<()[s0, s1] -> (s0 + s1)>
#translation = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<TileAndFuse> workgroup_size = [64, 1, 1] subgroup_size = 64>
module {
  func.func @f(%arg0: tensor<1x3x3x128xf32>, %arg1: tensor<1x4x64xf32>, %arg2: index) -> tensor<1x4x64xf32> attributes {translation_info = #translation} {
    %collapsed = tensor.collapse_shape %arg0 [[0, 1, 2], [3]] : tensor<1x3x3x128xf32> into tensor<9x128xf32>
    %0 = tensor.empty() : tensor<4xindex>
    %1 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel"]} outs(%0 : tensor<4xindex>) {
    ^bb0(%out: index):
      %3 = linalg.index 0 : index
      %4:2 = affine.delinearize_index %3 into (2, 2) : index, index
      %5 = affine.apply #map1()[%arg2]
      %6:3 = affine.delinearize_index %5 into (2, 2, 128) : index, index, index
      %7 = affine.apply #map2()[%4#0, %6#0]
      %8 = affine.apply #map2()[%4#1, %6#1]
      %9 = affine.linearize_index [%7, %8] by (3, 3) : index
      linalg.yield %9 : index
    } -> tensor<4xindex>
    %collapsed_0 = tensor.collapse_shape %arg1 [[0, 1], [2]] : tensor<1x4x64xf32> into tensor<4x64xf32>
    %2 = scf.forall (%arg3) = (0) to (64) step (64) shared_outs(%arg4 = %collapsed_0) -> (tensor<4x64xf32>) {
      %extracted_slice = tensor.extract_slice %collapsed[0, 0] [9, 64] [1, 1] : tensor<9x128xf32> to tensor<9x64xf32>
      %3 = scf.forall (%arg5) in (64) shared_outs(%arg6 = %arg4) -> (tensor<4x64xf32>) {
        scf.forall.in_parallel {
          iree_gpu.coalesced_gather_dma %extracted_slice[%1] into %arg6 lane(%arg5) : tensor<9x64xf32>, tensor<4xindex>, tensor<4x64xf32>, index
        }
      } {mapping = [#iree_gpu.lane_id<0>]}
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %3 into %arg4[0, 0] [4, 64] [1, 1] : tensor<4x64xf32> into tensor<4x64xf32>
      }
    } {mapping = [#gpu.warp<linear_dim_0>]}
    %expanded = tensor.expand_shape %2 [[0, 1], [2]] output_shape [1, 4, 64] : tensor<4x64xf32> into tensor<1x4x64xf32>
    return %expanded : tensor<1x4x64xf32>
  }
}
