#translation = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<VectorDistribute> workgroup_size = [128, 1, 1] subgroup_size = 64>
module {
  func.func @f(%arg0: memref<16x16xi32>) attributes {translation_info = #translation} {
    %cst = arith.constant dense<0> : vector<1x1x1x1x1x2xi32>
    %c0_i32 = arith.constant 0 : i32
    %c0 = arith.constant 0 : index
    %thread_id_x = gpu.thread_id x
    %0:3 = affine.delinearize_index %thread_id_x into (2, 64) : index, index, index
    %1:3 = affine.delinearize_index %thread_id_x into (8, 8) : index, index, index
    %2 = affine.linearize_index disjoint [%0#1, %1#1] by (2, 8) : index
    %3 = affine.linearize_index disjoint [%1#2, %c0] by (8, 2) : index
    %4 = vector.transfer_read %arg0[%2, %3], %c0_i32 {in_bounds = [true, true]} : memref<16x16xi32>, vector<1x2xi32>
    %5 = vector.insert_strided_slice %4, %cst offsets = [0, 0, 0, 0, 0, 0], strides = [1, 1] : vector<1x2xi32> into vector<1x1x1x1x1x2xi32>
    %6 = vector.shape_cast %5 : vector<1x1x1x1x1x2xi32> to vector<2x1xi32>
    vector.transfer_write %6, %arg0[%3, %2] {in_bounds = [true, true]} : vector<2x1xi32>, memref<16x16xi32>
    return
  }
}
