#map = affine_map<(d0) -> (d0, 4)>
#map1 = affine_map<(d0)[s0] -> (s0)>
#map2 = affine_map<(d0)[s0] -> (d0)>
module {
  func.func @f(%arg0: tensor<3xf32>, %arg1: tensor<4xi64>, %arg2: index) -> tensor<?xf32> {
    %0 = ub.poison : f32
    %1 = ub.poison : i64
    %c0 = arith.constant 0 : index
    %2 = affine.min #map(%arg2)
    %extracted_slice = tensor.extract_slice %arg1[0] [%2] [1] : tensor<4xi64> to tensor<?xi64>
    %3 = tensor.empty(%2) : tensor<?xf32>
    %4 = vector.create_mask %2 : vector<4xi1>
    %5 = vector.transfer_read %extracted_slice[%c0], %1, %4 {in_bounds = [true]} : tensor<?xi64>, vector<4xi64>
    %6 = arith.index_cast %5 : vector<4xi64> to vector<4xindex>
    %7 = iree_vector_ext.transfer_gather %arg0[%c0] [%6 : vector<4xindex>], %0 <indexing_maps = [#map1, #map2]> : tensor<3xf32>, vector<4xf32>
    %8 = vector.transfer_write %7, %3[%c0] : vector<4xf32>, tensor<?xf32>
    return %8 : tensor<?xf32>
  }
}
