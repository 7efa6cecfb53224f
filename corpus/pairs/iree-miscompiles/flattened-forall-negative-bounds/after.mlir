#map = affine_map<()[s0, s1] -> (s0 * s1)>
module {
  func.func @f(%arg0: tensor<1x1xi32>, %arg1: tensor<2x2xi32>, %arg2: index, %arg3: index) -> tensor<2x2xi32> {
    %0 = affine.apply #map()[%arg2, %arg3]
    %1 = scf.forall (%arg4) in (%0) shared_outs(%arg5 = %arg1) -> (tensor<2x2xi32>) {
      %2:2 = affine.delinearize_index %arg4 into (%arg2, %arg3) : index, index
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %arg0 into %arg5[%2#0, %2#1] [1, 1] [1, 1] : tensor<1x1xi32> into tensor<2x2xi32>
      }
    } {mapping = [#gpu.thread<linear_dim_0>]}
    return %1 : tensor<2x2xi32>
  }
}
