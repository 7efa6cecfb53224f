#l = #iree_vector_ext.nested_layout<subgroup_tile = [1, 2], batch_tile = [1, 1], outer_tile = [1, 1], thread_tile = [32, 2], element_tile = [2, 1], subgroup_strides = [0, 1], thread_strides = [1, 32]>
#t = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<VectorDistribute> workgroup_size = [128, 1, 1] subgroup_size = 64>
func.func @f(%a: memref<64x4xi32>, %out: memref<64xi32>) attributes {translation_info = #t} {
  %c0 = arith.constant 0 : index
  %z = arith.constant 0 : i32
  %acc = arith.constant dense<0> : vector<64xi32>
  %v = vector.transfer_read %a[%c0, %c0], %z {in_bounds = [true, true]} : memref<64x4xi32>, vector<64x4xi32>
  %w = iree_vector_ext.to_layout %v to layout(#l) : vector<64x4xi32>
  %r = vector.multi_reduction <add>, %w, %acc [1] : vector<64x4xi32> to vector<64xi32>
  vector.transfer_write %r, %out[%c0] {in_bounds = [true]} : vector<64xi32>, memref<64xi32>
  return
}
