#map = affine_map<(d0, d1, d2, d3) -> (d0, d2)>
#map1 = affine_map<(d0, d1, d2, d3) -> (d1, d2)>
#map2 = affine_map<(d0, d1, d2, d3) -> (d1, d3)>
#map3 = affine_map<(d0, d1, d2, d3) -> ()>
#map4 = affine_map<(d0, d1, d2, d3) -> (d0, d3)>
#map5 = affine_map<(d0, d1, d2, d3) -> (d0)>
module attributes {transform.with_named_sequence} {
  func.func @f(%arg0: tensor<4x2xf32>, %arg1: tensor<4x2xf32>, %arg2: tensor<4x3xf32>) -> tensor<4x3xf32> {
    %cst = arith.constant 1.000000e+00 : f32
    %cst_0 = arith.constant dense<0.000000e+00> : tensor<4x3xf32>
    %cst_1 = arith.constant dense<0.000000e+00> : tensor<4xf32>
    %c0 = arith.constant 0 : index
    %c4 = arith.constant 4 : index
    %c2 = arith.constant 2 : index
    %0:3 = scf.for %arg3 = %c0 to %c4 step %c2 iter_args(%arg4 = %cst_0, %arg5 = %cst_1, %arg6 = %cst_1) -> (tensor<4x3xf32>, tensor<4xf32>, tensor<4xf32>) {
      %extracted_slice = tensor.extract_slice %arg0[%arg3, 0] [2, 2] [1, 1] : tensor<4x2xf32> to tensor<2x2xf32>
      %extracted_slice_2 = tensor.extract_slice %arg1[0, 0] [4, 2] [1, 1] : tensor<4x2xf32> to tensor<4x2xf32>
      %extracted_slice_3 = tensor.extract_slice %arg2[0, 0] [4, 3] [1, 1] : tensor<4x3xf32> to tensor<4x3xf32>
      %extracted_slice_4 = tensor.extract_slice %arg4[%arg3, 0] [2, 3] [1, 1] : tensor<4x3xf32> to tensor<2x3xf32>
      %extracted_slice_5 = tensor.extract_slice %arg5[%arg3] [2] [1] : tensor<4xf32> to tensor<2xf32>
      %extracted_slice_6 = tensor.extract_slice %arg6[%arg3] [2] [1] : tensor<4xf32> to tensor<2xf32>
      %1:3 = iree_linalg_ext.online_attention <indexing_maps = [#map, #map1, #map2, #map3, #map4, #map5, #map5]> ins(%extracted_slice, %extracted_slice_2, %extracted_slice_3, %cst : tensor<2x2xf32>, tensor<4x2xf32>, tensor<4x3xf32>, f32) outs(%extracted_slice_4, %extracted_slice_5, %extracted_slice_6 : tensor<2x3xf32>, tensor<2xf32>, tensor<2xf32>) {
      ^bb0(%arg7: f32):
        %2 = iree_linalg_ext.index 0 : index
        %3 = iree_linalg_ext.index 1 : index
        %4 = arith.cmpi ule, %3, %2 : index
        %cst_9 = arith.constant -1.000000e+04 : f32
        %5 = arith.select %4, %arg7, %cst_9 : f32
        iree_linalg_ext.yield %5 : f32
      } -> tensor<2x3xf32>, tensor<2xf32>, tensor<2xf32>
      %inserted_slice = tensor.insert_slice %1#0 into %arg4[%arg3, 0] [2, 3] [1, 1] : tensor<2x3xf32> into tensor<4x3xf32>
      %inserted_slice_7 = tensor.insert_slice %1#1 into %arg5[%arg3] [2] [1] : tensor<2xf32> into tensor<4xf32>
      %inserted_slice_8 = tensor.insert_slice %1#2 into %arg6[%arg3] [2] [1] : tensor<2xf32> into tensor<4xf32>
      scf.yield %inserted_slice, %inserted_slice_7, %inserted_slice_8 : tensor<4x3xf32>, tensor<4xf32>, tensor<4xf32>
    }
    return %0#0 : tensor<4x3xf32>
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["iree_linalg_ext.online_attention"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %tiled_linalg_op, %loops = transform.structured.tile_using_for %0 tile_sizes [2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield 
  }
}
