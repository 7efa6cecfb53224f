#map = affine_map<()[s0, s1, s2] -> (s0 * s1 + s2)>
#map1 = affine_map<()[s0, s1] -> (s0 * s1)>
#translation = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<Vectorize> workgroup_size = [32, 1, 1]>
module {
  func.func @f(%arg0: memref<100xi32>, %arg1: index, %arg2: i32) attributes {translation_info = #translation} {
    %c0 = arith.constant 0 : index
    %c100 = arith.constant 100 : index
    %thread_id_x = gpu.thread_id x
    %block_dim_x = gpu.block_dim x
    %0 = affine.apply #map()[%thread_id_x, %arg1, %c0]
    %1 = affine.apply #map1()[%block_dim_x, %arg1]
    scf.for %arg3 = %0 to %c100 step %1 {
      memref.store %arg2, %arg0[%arg3] : memref<100xi32>
    }
    return
  }
}
