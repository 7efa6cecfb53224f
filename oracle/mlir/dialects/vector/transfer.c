/* Moving lanes between tensors or memrefs and vectors. */
#include "mlir/dialects/vector/transfer.h"
#include "mlir/dialects/memref/memrefs.h"
#include "mlir/dialects/vector/vectors.h"

static void parse_read(tp_parser *p, tp_operation *op) {
  tp_parse_element(p, op);
  tp_expect(p, ",");
  tp_parse_operands(p, op);
  tp_parse_source_and_result(p, op, ",");
}

static void parse_write(tp_parser *p, tp_operation *op) {
  tp_parse_operand(p, op);
  tp_expect(p, ",");
  tp_parse_element(p, op);
  if (tp_accept(p, ",")) tp_parse_operand(p, op);
  tp_parse_source_type(p, op);
  tp_expect(p, ",");
  const tp_type *destination = tp_parse_type_of(p, op->operands.items[1]);
  if (destination->kind == TP_TYPE_TENSOR) tp_add_result(p, op, destination);
}

static void read_permutation(tp_lowering *l, tp_transfer *t) {
  const size_t rank = t->tensor->rank, vector_rank = t->vector->rank;
  for (size_t d = 0; d < rank; d++) t->lane_dims[d] = TP_NO_DIM;
  if (!tp_has_attr(t->op, "permutation_map") ||
      !tp_lists_word(t->op->def->properties, "permutation_map")) {
    if (rank == 0 && vector_rank == 1 && t->vector->shape[0] == 1) return;
    if (vector_rank > rank) tp_op_invalid(l->ctx, t->op, "it needs a permutation_map");
    for (size_t v = 0; v < vector_rank; v++) t->lane_dims[rank - vector_rank + v] = v;
    return;
  }
  const tp_affine_map *map = tp_get_attr(l->ctx, t->op, "permutation_map", TP_ATTR_MAP)->map;
  if (map->dim_count != rank || map->symbol_count != 0 || map->result_count != vector_rank)
    tp_op_invalid(l->ctx, t->op, "it needs a permutation_map from %zu dimensions to %zu", rank,
                  vector_rank);
  for (size_t v = 0; v < vector_rank; v++) {
    const tp_affine_expr *result = map->results[v];
    if (result->kind == TP_AFFINE_CONSTANT && result->value == 0)
      t->broadcasts |= t->vector->shape[v] != 1;
    else if (result->kind == TP_AFFINE_DIM && t->lane_dims[result->value] == TP_NO_DIM)
      t->lane_dims[result->value] = v;
    else
      tp_op_invalid(l->ctx, t->op, "it needs a permutation_map of distinct dimensions and zeros");
  }
}

static void read_in_bounds(tp_lowering *l, tp_transfer *t) {
  const tp_integers in_bounds = tp_get_integers(l->arena, t->op, "in_bounds");
  if (tp_has_attr(t->op, "in_bounds") && in_bounds.count != t->vector->rank)
    tp_op_invalid(l->ctx, t->op, "it needs one in_bounds entry for each dimension of the vector");
  for (size_t d = 0; d < t->tensor->rank; d++)
    t->is_clipped[d] =
        t->lane_dims[d] != TP_NO_DIM && (in_bounds.count == 0 || !in_bounds.items[t->lane_dims[d]]);
}

tp_transfer tp_transfer_of(tp_lowering *l, const tp_operation *op, const tp_type *vector,
                           size_t base, const tp_expr *const *offsets) {
  tp_transfer t = {op, base, vector, tp_operand_of_kind(l, op, base, TP_TYPE_TENSOR),
                   .offsets = offsets};
  if (vector->kind != TP_TYPE_VECTOR) tp_op_invalid(l->ctx, op, "it needs a vector");
  if (vector->dtype != t.tensor->type)
    tp_op_unsupported(l->ctx, op, "it is not supported between different element types");
  t.lane_dims = TP_NEW_ARRAY(l->arena, size_t, t.tensor->rank);
  t.is_clipped = TP_NEW_ARRAY(l->arena, bool, t.tensor->rank);
  read_permutation(l, &t);
  return t;
}

/* The tensor is operand `base`. Its indices follow, then `skipped` operands, then any mask. */
static tp_transfer transfer_of(tp_lowering *l, const tp_operation *op, const tp_type *vector,
                               size_t base, size_t skipped) {
  const tp_ssa *outer_mask = tp_take_mask(l);
  const size_t rank = tp_operand_of_kind(l, op, base, TP_TYPE_TENSOR)->rank,
               mask_at = base + 1 + rank + skipped;
  if (op->operands.count != mask_at + 1) tp_check_operand_count(l, op, mask_at);
  tp_transfer t = tp_transfer_of(l, op, vector, base, tp_index_operands(l, op, base + 1, rank));
  t.masks[0] = outer_mask;
  t.masks[1] = op->operands.count > mask_at ? op->operands.items[mask_at] : NULL;
  read_in_bounds(l, &t);
  return t;
}

/* A mask has the dimensions that the vector has in the tensor, in the tensor's order. */
static const tp_expr *is_unmasked(tp_lowering *l, const tp_transfer *t,
                                  const tp_expr *const *lane) {
  int64_t *shape = TP_NEW_ARRAY(l->arena, int64_t, t->tensor->rank);
  tp_exprs at = {0};
  for (size_t d = 0; d < t->tensor->rank; d++) {
    if (t->lane_dims[d] == TP_NO_DIM) continue;
    shape[at.count] = t->vector->shape[t->lane_dims[d]];
    TP_PUSH(l->arena, at, lane[t->lane_dims[d]]);
  }
  return tp_and(l->core, tp_mask_at(l, t->op, t->masks[0], at.count, shape, at.items),
                tp_mask_at(l, t->op, t->masks[1], at.count, shape, at.items));
}

static const tp_expr *position_of(tp_core *core, const tp_transfer *t, const tp_expr *const *at) {
  return tp_linearize(core, t->tensor->rank, at, t->tensor->shape);
}

static bool may_be_undefined(const tp_expr *condition) {
  return condition->flags & (TP_MAY_BE_UNDEFINED | TP_MAY_BE_POISON);
}

const tp_expr *tp_if_set(tp_core *core, const tp_expr *is_set, const tp_expr *holds) {
  return may_be_undefined(holds) ? tp_select(core, is_set, holds, tp_bool(core, true))
                                 : tp_implies(core, is_set, holds);
}

/* Whether `lane` touches the tensor. *out_at is where. */
static const tp_expr *lane_access(tp_lowering *l, const tp_transfer *t, const tp_expr *const *lane,
                                  const tp_expr ***out_at) {
  tp_core *core = l->core;
  const tp_expr **at = *out_at = TP_NEW_ARRAY(l->arena, const tp_expr *, t->tensor->rank);
  const tp_expr *is_active = is_unmasked(l, t, lane);
  for (size_t d = 0; d < t->tensor->rank; d++) {
    at[d] = t->offsets[d];
    if (t->lane_dims[d] != TP_NO_DIM) at[d] = tp_add(core, at[d], lane[t->lane_dims[d]]);
  }
  if (t->crosses_rows)
    at = *out_at =
        tp_delinearize(core, position_of(core, t, at), t->tensor->rank, t->tensor->shape);
  for (size_t d = 0; d < t->tensor->rank; d++) {
    if (!t->is_clipped[d]) continue;
    const tp_expr *fits = tp_lt(core, at[d], t->tensor->shape[d]);
    is_active = may_be_undefined(fits) ? tp_select(core, is_active, fits, tp_bool(core, false))
                                       : tp_and(core, is_active, fits);
  }
  return is_active;
}

const tp_expr **tp_enter_lanes(tp_lowering *l, const tp_operation *op, const tp_type *vector) {
  const tp_expr **shape = tp_shape_of_type(l, op, vector, NULL);
  const tp_expr **lane = tp_indices(l->core, vector->rank, shape);
  tp_enter_ranges(l, vector->rank, lane, shape);
  return lane;
}

/* Only the end of a dimension clips, so a negative index is never allowed. */
void tp_require_lanes(tp_lowering *l, const tp_transfer *t, tp_access_kind kind) {
  tp_core *core = l->core;
  const tp_expr **at;
  const tp_expr *is_active = lane_access(l, t, tp_enter_lanes(l, t->op, t->vector), &at);
  for (size_t d = 0; d < t->tensor->rank; d++) {
    const tp_expr *size = t->tensor->shape[d];
    const tp_expr *is_inside =
        t->is_clipped[d] ? tp_le(core, tp_index(core, 0), at[d]) : tp_in_range(core, at[d], size);
    tp_require(l->function, tp_if_set(core, is_active, is_inside),
               "the transfer reaches index {} of a dimension of size {}", at[d], size);
  }
  if (tp_operand_type(l, t->op, t->base)->is_buffer) {
    tp_enter_guard(l->function, is_active);
    tp_touch(l, tp_buffer_operand(l, t->op, t->base), at, kind);
    tp_leave(l->function);
  }
  tp_leave_ranges(l, t->vector->rank);
}

void tp_read_lanes(tp_lowering *l, const tp_transfer *t, const tp_tensor *otherwise) {
  tp_core *core = l->core;
  const tp_lanes lanes = tp_begin_lanes(l, t->op, 0);
  const tp_expr **at;
  const tp_expr *is_active = lane_access(l, t, lanes.at, &at);
  tp_finish_lanes(
      l, &lanes,
      tp_select(core, is_active, tp_read(core, t->tensor, at), tp_read(core, otherwise, lanes.at)));
}

static void lower_read(tp_lowering *l, const tp_operation *op) {
  const tp_transfer t = transfer_of(l, op, tp_result_type(l, op, 0), 0, 1);
  const tp_expr *padding = tp_scalar_operand(l, op, 1 + t.tensor->rank, t.tensor->type);
  tp_require_lanes(l, &t, TP_READS);
  tp_read_lanes(l, &t, tp_scalar(l->core, padding));
}

/* Whether a lane goes to the element `at`, and which. */
static const tp_expr *covers(tp_core *core, const tp_transfer *t, const tp_expr *const *at,
                             const tp_expr **out_lane) {
  if (t->crosses_rows) {
    out_lane[0] = tp_sub(core, position_of(core, t, at), position_of(core, t, t->offsets));
    return tp_in_range(core, out_lane[0], tp_index(core, t->vector->shape[0]));
  }
  for (size_t v = 0; v < t->vector->rank; v++) out_lane[v] = tp_index(core, 0);
  const tp_expr *is_covered = tp_bool(core, true);
  for (size_t d = 0; d < t->tensor->rank; d++) {
    const size_t v = t->lane_dims[d];
    const tp_expr *step = tp_sub(core, at[d], t->offsets[d]);
    if (v != TP_NO_DIM) out_lane[v] = step;
    const tp_expr *extent = tp_index(core, v == TP_NO_DIM ? 1 : t->vector->shape[v]);
    is_covered = tp_and(core, is_covered, tp_in_range(core, step, extent));
  }
  return is_covered;
}

static const tp_expr *has_set_lane(tp_lowering *l, const tp_transfer *t) {
  const tp_expr **shape = tp_shape_of_type(l, t->op, t->vector, NULL);
  const tp_expr **lane = tp_indices(l->core, t->vector->rank, shape);
  const tp_expr *any = is_unmasked(l, t, lane);
  for (size_t v = t->vector->rank; v-- > 0;)
    any = tp_reduce(l->core, TP_OP_OR, lane[v], shape[v], any);
  return any;
}

void tp_write_lanes(tp_lowering *l, const tp_transfer *t, const tp_tensor *lanes) {
  tp_core *core = l->core;
  const size_t rank = t->tensor->rank;
  const tp_expr **at = tp_indices(core, rank, t->tensor->shape);
  const tp_expr **lane = TP_NEW_ARRAY(l->arena, const tp_expr *, t->vector->rank);
  const tp_expr *is_covered = covers(core, t, at, lane);
  /* A write with all its lanes masked off may have an undefined index. */
  if (may_be_undefined(is_covered) && (t->masks[0] || t->masks[1]))
    is_covered = tp_select(core, has_set_lane(l, t), is_covered, tp_bool(core, false));
  const tp_expr *old = tp_read(core, t->tensor, at);
  const tp_expr *written =
      tp_select(core, is_unmasked(l, t, lane), tp_read(core, lanes, lane), old);
  tp_set_destination(
      l, t->op, 0, t->base,
      tp_computed(core, rank, t->tensor->shape, at, tp_select(core, is_covered, written, old)));
}

static void lower_write(tp_lowering *l, const tp_operation *op) {
  const tp_transfer t = transfer_of(l, op, tp_operand_type(l, op, 0), 1, 0);
  if (t.broadcasts) tp_op_invalid(l->ctx, op, "it cannot broadcast");
  tp_require_lanes(l, &t, TP_WRITES);
  tp_write_lanes(l, &t, tp_operand(l, op, 0));
}

const tp_op_def tp_vector_transfer_ops[] = {
    {"vector.transfer_read", parse_read, lower_read, .operands = 2, .is_variadic = true,
     .memory = TP_READS_BUFFERS, .properties = "permutation_map in_bounds"},
    {"vector.transfer_write", parse_write, lower_write, .operands = 2, .is_variadic = true,
     .memory = TP_WRITES_BUFFERS, .properties = "permutation_map in_bounds"},
    {0},
};
