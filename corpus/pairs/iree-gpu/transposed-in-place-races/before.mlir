#l = #iree_vector_ext.nested_layout<subgroup_tile = [2, 1], batch_tile = [1, 1], outer_tile = [1, 1], thread_tile = [8, 8], element_tile = [1, 2], subgroup_strides = [1, 0], thread_strides = [8, 1]>
#t = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<VectorDistribute> workgroup_size = [128, 1, 1] subgroup_size = 64>
func.func @f(%a: memref<16x16xi32>) attributes {translation_info = #t} {
  %c0 = arith.constant 0 : index
  %z = arith.constant 0 : i32
  %v = vector.transfer_read %a[%c0, %c0], %z {in_bounds = [true, true]} : memref<16x16xi32>, vector<16x16xi32>
  %w = iree_vector_ext.to_layout %v to layout(#l) : vector<16x16xi32>
  %r = vector.transpose %w, [1, 0] : vector<16x16xi32> to vector<16x16xi32>
  vector.transfer_write %r, %a[%c0, %c0] {in_bounds = [true, true]} : vector<16x16xi32>, memref<16x16xi32>
  return
}
