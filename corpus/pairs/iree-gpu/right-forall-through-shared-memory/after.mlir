#translation = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<TileAndFuse> workgroup_size = [32, 2, 1] subgroup_size = 32>
module {
  func.func @f(%arg0: memref<10x20xi32>, %arg1: memref<20x10xi32>) attributes {translation_info = #translation} {
    %c64 = arith.constant 64 : index
    %c200 = arith.constant 200 : index
    %thread_id_y = gpu.thread_id y
    %thread_id_x = gpu.thread_id x
    %0 = affine.linearize_index disjoint [%thread_id_y, %thread_id_x] by (2, 32) : index
    %alloc = memref.alloc() : memref<10x20xi32, #gpu.address_space<workgroup>>
    gpu.barrier memfence [#gpu.address_space<workgroup>]
    scf.for %arg2 = %0 to %c200 step %c64 {
      %1:2 = affine.delinearize_index %arg2 into (10, 20) : index, index
      %2 = memref.load %arg0[%1#0, %1#1] : memref<10x20xi32>
      memref.store %2, %alloc[%1#0, %1#1] : memref<10x20xi32, #gpu.address_space<workgroup>>
    }
    gpu.barrier memfence [#gpu.address_space<workgroup>]
    scf.for %arg2 = %0 to %c200 step %c64 {
      %1:2 = affine.delinearize_index %arg2 into (20, 10) : index, index
      %2 = memref.load %alloc[%1#1, %1#0] : memref<10x20xi32, #gpu.address_space<workgroup>>
      memref.store %2, %arg1[%1#0, %1#1] : memref<20x10xi32>
    }
    gpu.barrier memfence [#gpu.address_space<workgroup>]
    return
  }
}
