#translation = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<VectorDistribute> workgroup_size = [128, 1, 1] subgroup_size = 64>
module {
  func.func @f(%arg0: memref<64x4xi32>, %arg1: memref<64xi32>) attributes {translation_info = #translation} {
    %c0_i32 = arith.constant 0 : i32
    %c0 = arith.constant 0 : index
    %thread_id_x = gpu.thread_id x
    %0:3 = affine.delinearize_index %thread_id_x into (2, 64) : index, index, index
    %1:3 = affine.delinearize_index %thread_id_x into (2, 32) : index, index, index
    %2 = affine.linearize_index disjoint [%1#2, %c0] by (32, 2) : index
    %3 = affine.linearize_index disjoint [%0#1, %1#1] by (2, 2) : index
    %4 = vector.transfer_read %arg0[%2, %3], %c0_i32 {in_bounds = [true, true]} : memref<64x4xi32>, vector<2x1xi32>
    %5 = vector.extract %4[0, 0] : i32 from vector<2x1xi32>
    %6 = gpu.subgroup_reduce add %5 cluster(size = 2, stride = 32) : (i32) -> i32
    %7 = vector.extract %4[1, 0] : i32 from vector<2x1xi32>
    %8 = gpu.subgroup_reduce add %7 cluster(size = 2, stride = 32) : (i32) -> i32
    %alloc = memref.alloc() : memref<64x2xi32, #gpu.address_space<workgroup>>
    gpu.barrier memfence [#gpu.address_space<workgroup>]
    %9:2 = affine.delinearize_index %thread_id_x into (32) : index, index
    %10:3 = affine.delinearize_index %thread_id_x into (2, 2, 32) : index, index, index
    %11 = arith.cmpi eq, %10#1, %c0 : index
    scf.if %11 {
      %20 = affine.linearize_index disjoint [%9#1, %c0] by (32, 2) : index
      %21 = vector.from_elements %6, %8 : vector<2x1xi32>
      vector.transfer_write %21, %alloc[%20, %0#1] {in_bounds = [true, true]} : vector<2x1xi32>, memref<64x2xi32, #gpu.address_space<workgroup>>
    }
    gpu.barrier memfence [#gpu.address_space<workgroup>]
    %12 = vector.transfer_read %alloc[%2, %1#1], %c0_i32 {in_bounds = [true, true]} : memref<64x2xi32, #gpu.address_space<workgroup>>, vector<2x1xi32>
    %13 = vector.extract %12[0, 0] : i32 from vector<2x1xi32>
    %14 = gpu.subgroup_reduce add %13 cluster(size = 2, stride = 32) : (i32) -> i32
    %15 = vector.extract %12[1, 0] : i32 from vector<2x1xi32>
    %16 = gpu.subgroup_reduce add %15 cluster(size = 2, stride = 32) : (i32) -> i32
    %17 = vector.from_elements %14, %16 : vector<2xi32>
    %18:2 = affine.delinearize_index %thread_id_x into (4, 32) : index, index
    %19 = arith.cmpi eq, %18#0, %c0 : index
    scf.if %19 {
      %20 = affine.linearize_index disjoint [%9#1, %c0] by (32, 2) : index
      vector.transfer_write %17, %arg1[%20] {in_bounds = [true]} : vector<2xi32>, memref<64xi32>
    }
    return
  }
}
