#map = affine_map<()[s0, s1, s2] -> (s0 * s1 + s2)>
#map1 = affine_map<()[s0, s1] -> (s0 * s1)>
#translation = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<Vectorize> workgroup_size = [4, 1, 1]>
module {
  func.func @f(%arg0: memref<8xi32>, %arg1: index) attributes {translation_info = #translation} {
    %c0 = arith.constant 0 : index
    %c8 = arith.constant 8 : index
    %c1_i32 = arith.constant 1 : i32
    %thread_id_x = gpu.thread_id x
    %block_dim_x = gpu.block_dim x
    %0 = affine.apply #map()[%thread_id_x, %arg1, %c0]
    %1 = affine.apply #map1()[%block_dim_x, %arg1]
    scf.for %arg2 = %0 to %c8 step %1 {
      memref.store %c1_i32, %arg0[%arg2] : memref<8xi32>
    }
    return
  }
}
