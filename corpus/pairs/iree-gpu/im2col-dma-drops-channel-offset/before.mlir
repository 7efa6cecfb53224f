#info = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<TileAndFuse> workgroup_size = [64, 1, 1] subgroup_size = 64>
func.func @f(%image: tensor<1x3x3x128xf32>, %out: tensor<1x4x64xf32>, %tile: index) -> tensor<1x4x64xf32> attributes {translation_info = #info} {
  %start = affine.apply affine_map<(tile) -> ((tile mod 8) * 64)>(%tile)
  %columns = iree_linalg_ext.im2col {lowering_config = #iree_gpu.use_global_load_dma}
      strides = [1, 1] dilations = [1, 1] kernel_size = [2, 2] offsets = [0, 0, %start] output_sizes = [[1], [2, 2], [2, 2, 128]]
      batch_pos = [0] m_pos = [1, 2] k_pos = [3] input_k_perm = [0, 1, 2] output_perm = [0, 1, 2]
      ins(%image : tensor<1x3x3x128xf32>) outs(%out : tensor<1x4x64xf32>) -> tensor<1x4x64xf32>
  return %columns : tensor<1x4x64xf32>
}
