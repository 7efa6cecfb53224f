#t = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<TileAndFuse> workgroup_size = [32, 2, 1] subgroup_size = 32>
func.func @f(%a: memref<10x20xi32>, %b: memref<20x10xi32>) attributes {translation_info = #t} {
  %s = memref.alloc() : memref<10x20xi32, #gpu.address_space<workgroup>>
  scf.forall (%i, %j) in (10, 20) {
    %v = memref.load %a[%i, %j] : memref<10x20xi32>
    memref.store %v, %s[%i, %j] : memref<10x20xi32, #gpu.address_space<workgroup>>
  } {mapping = [#gpu.thread<linear_dim_1>, #gpu.thread<linear_dim_0>]}
  scf.forall (%j, %i) in (20, 10) {
    %v = memref.load %s[%i, %j] : memref<10x20xi32, #gpu.address_space<workgroup>>
    memref.store %v, %b[%j, %i] : memref<20x10xi32>
  } {mapping = [#gpu.thread<linear_dim_1>, #gpu.thread<linear_dim_0>]}
  return
}
