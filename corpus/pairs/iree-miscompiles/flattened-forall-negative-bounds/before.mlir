func.func @f(%x: tensor<1x1xi32>, %init: tensor<2x2xi32>, %m: index, %n: index) -> tensor<2x2xi32> {
  %r = scf.forall (%i, %j) in (%m, %n) shared_outs(%out = %init) -> tensor<2x2xi32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %x into %out[%i, %j] [1, 1] [1, 1] : tensor<1x1xi32> into tensor<2x2xi32>
    }
  } {mapping = [#gpu.thread<linear_dim_0>, #gpu.thread<linear_dim_1>]}
  return %r : tensor<2x2xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%module: !transform.any_op {transform.readonly}) {
    %nest = transform.structured.match ops{["scf.forall"]} in %module : (!transform.any_op) -> !transform.any_op
    %flat = transform.iree.flatten_forall_mapping %nest : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
