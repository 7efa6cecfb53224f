#map = affine_map<(d0) -> (d0)>
module attributes {transform.with_named_sequence} {
  func.func @f(%arg0: tensor<8xf32>) -> tensor<i32> {
    %cst = arith.constant dense<-1.000000e+02> : tensor<f32>
    %cst_0 = arith.constant dense<0> : tensor<i32>
    %0 = tensor.empty() : tensor<4xf32>
    %1 = tensor.empty() : tensor<4xi32>
    %broadcasted = linalg.broadcast ins(%cst : tensor<f32>) outs(%0 : tensor<4xf32>) dimensions = [0] 
    %broadcasted_1 = linalg.broadcast ins(%cst_0 : tensor<i32>) outs(%1 : tensor<4xi32>) dimensions = [0] 
    %c0 = arith.constant 0 : index
    %c8 = arith.constant 8 : index
    %c4 = arith.constant 4 : index
    %2:2 = scf.for %arg1 = %c0 to %c8 step %c4 iter_args(%arg2 = %broadcasted, %arg3 = %broadcasted_1) -> (tensor<4xf32>, tensor<4xi32>) {
      %extracted_slice = tensor.extract_slice %arg0[%arg1] [4] [1] : tensor<8xf32> to tensor<4xf32>
      %4:2 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel"]} ins(%extracted_slice : tensor<4xf32>) outs(%arg2, %arg3 : tensor<4xf32>, tensor<4xi32>) {
      ^bb0(%in: f32, %out: f32, %out_3: i32):
        %5 = linalg.index 0 : index
        %6 = arith.addi %arg1, %5 : index
        %7 = arith.index_cast %6 : index to i32
        %8 = arith.cmpf ogt, %in, %out : f32
        %9 = arith.select %8, %in, %out : f32
        %10 = arith.select %8, %7, %out_3 : i32
        linalg.yield %9, %10 : f32, i32
      } -> (tensor<4xf32>, tensor<4xi32>)
      %inserted_slice = tensor.insert_slice %4#0 into %arg2[0] [4] [1] : tensor<4xf32> into tensor<4xf32>
      %inserted_slice_2 = tensor.insert_slice %4#1 into %arg3[0] [4] [1] : tensor<4xi32> into tensor<4xi32>
      scf.yield %inserted_slice, %inserted_slice_2 : tensor<4xf32>, tensor<4xi32>
    }
    %3:2 = iree_linalg_ext.arg_compare dimension(0) ins(%2#0, %2#1 : tensor<4xf32>, tensor<4xi32>) outs(%cst, %cst_0 : tensor<f32>, tensor<i32>) {
    ^bb0(%arg1: f32, %arg2: f32):
      %4 = arith.cmpf ogt, %arg1, %arg2 : f32
      iree_linalg_ext.yield %4 : i1
    } -> tensor<f32>, tensor<i32>
    return %3#1 : tensor<i32>
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["iree_linalg_ext.arg_compare"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %fill_op:2, %split_op, %combining_op, %for_op = transform.structured.tile_reduction_using_for %0 by tile_sizes = [4] : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield 
  }
}
