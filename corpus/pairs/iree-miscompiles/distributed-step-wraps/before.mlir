#threads = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<Vectorize> workgroup_size = [4, 1, 1]>
func.func @f(%out: memref<8xi32>, %step: index) attributes {translation_info = #threads} {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %one = arith.constant 1 : i32
  scf.for %i = %c0 to %c8 step %step {
    memref.store %one, %out[%i] : memref<8xi32>
  } {iree.gpu.distribute_dim = 0 : index}
  return
}
