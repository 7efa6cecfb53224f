#t = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<Vectorize> workgroup_size = [32, 1, 1]>
func.func @f(%a: memref<100xi32>, %step: index, %x: i32) attributes {translation_info = #t} {
  %c0 = arith.constant 0 : index
  %c100 = arith.constant 100 : index
  scf.for %i = %c0 to %c100 step %step {
    memref.store %x, %a[%i] : memref<100xi32>
  } {iree.gpu.distribute_dim = 0 : index}
  return
}
