/* vector.bitcast joins or splits the lanes of the last dimension. The low bits come first. */
#include "mlir/dialects/vector/vectors.h"
#include "mlir/lower/bits.h"
#include "mlir/lower/elementwise.h"
#include "mlir/lower/opaque.h"

static void lower_bitcast(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_type *from = tp_vector_type(l, op, 0);
  const tp_lanes lanes = tp_begin_lanes(l, op, 0);
  const unsigned old = tp_dtype_bits(from->dtype), new = tp_dtype_bits(lanes.type->dtype);
  if (from->dtype == TP_INDEX || lanes.type->dtype == TP_INDEX)
    tp_op_unsupported(l->ctx, op, "it is not supported from %s to %s", from->spelling,
                      lanes.type->spelling);
  bool fits = from->rank == lanes.rank && (from->rank || old == new);
  for (size_t d = 0; fits && d < from->rank; d++) {
    const bool is_last = d + 1 == from->rank;
    fits = from->shape[d] <= TP_MAX_ELEMENTS && lanes.type->shape[d] <= TP_MAX_ELEMENTS &&
           from->shape[d] * (is_last ? old : 1) == lanes.type->shape[d] * (is_last ? new : 1);
  }
  if (!fits) tp_op_invalid(l->ctx, op, "it must keep the bits of each row");
  const tp_expr *lane = tp_regrouped_bits(core, tp_operand(l, op, 0), lanes.type->dtype, lanes.at);
  /* A trial would lose good lanes within a NaN, or beside one that is undefined. */
  if (old < new && (tp_is_float(lanes.type->dtype) || lane->flags & TP_MAY_BE_UNDEFINED))
    tp_count_only_proof(l, op->loc, "vector.bitcast to wider lanes");
  tp_finish_lanes(l, &lanes, lane);
}

const tp_op_def tp_vector_bitcast_ops[] = {
    {"vector.bitcast", tp_parse_conversion, lower_bitcast, .operands = 1},
    {0},
};
