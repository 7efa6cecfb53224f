module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["iree_linalg_ext.online_attention"]} in %root
        : (!transform.any_op) -> !transform.any_op
    %tiled:8 = transform.structured.tile_reduction_using_for %op by tile_sizes = [0, 0, 0, 4, 0]
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}
