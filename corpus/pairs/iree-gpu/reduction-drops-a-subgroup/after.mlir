#translation = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<VectorDistribute> workgroup_size = [128, 1, 1] subgroup_size = 64>
module {
  func.func @f(%arg0: memref<64x4xi32>, %arg1: memref<64xi32>) attributes {translation_info = #translation} {
    %cst = arith.constant dense<0> : vector<1x1x1x1x1x2xi32>
    %cst_0 = arith.constant dense<0> : vector<1x1x1xi32>
    %c0_i32 = arith.constant 0 : i32
    %c0 = arith.constant 0 : index
    %thread_id_x = gpu.thread_id x
    %0:3 = affine.delinearize_index %thread_id_x into (2, 64) : index, index, index
    %1:2 = affine.delinearize_index %thread_id_x into (64) : index, index
    %2 = affine.linearize_index disjoint [%0#1, %c0] by (2, 2) : index
    %3 = vector.transfer_read %arg0[%1#1, %2], %c0_i32 {in_bounds = [true, true]} : memref<64x4xi32>, vector<1x2xi32>
    %4 = vector.insert_strided_slice %3, %cst offsets = [0, 0, 0, 0, 0, 0], strides = [1, 1] : vector<1x2xi32> into vector<1x1x1x1x1x2xi32>
    %5 = vector.multi_reduction <add>, %4, %cst_0 [1, 3, 5] : vector<1x1x1x1x1x2xi32> to vector<1x1x1xi32>
    %alloc = memref.alloc() : memref<64x2xi32, #gpu.address_space<workgroup>>
    gpu.barrier memfence [#gpu.address_space<workgroup>]
    %6 = vector.shape_cast %5 : vector<1x1x1xi32> to vector<1x1xi32>
    vector.transfer_write %6, %alloc[%1#1, %0#1] {in_bounds = [true, true]} : vector<1x1xi32>, memref<64x2xi32, #gpu.address_space<workgroup>>
    gpu.barrier memfence [#gpu.address_space<workgroup>]
    %7 = vector.transfer_read %alloc[%1#1, %c0], %c0_i32 {in_bounds = [true, true]} : memref<64x2xi32, #gpu.address_space<workgroup>>, vector<1x1xi32>
    %8:2 = affine.delinearize_index %thread_id_x into (2, 64) : index, index
    %9 = arith.cmpi eq, %8#0, %c0 : index
    scf.if %9 {
      %10 = vector.shape_cast %7 : vector<1x1xi32> to vector<1xi32>
      vector.transfer_write %10, %arg1[%1#1] {in_bounds = [true]} : vector<1xi32>, memref<64xi32>
    }
    return
  }
}
