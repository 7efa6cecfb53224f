/* Moving lanes between tensors and vectors. */
#include "mlir/dialects/vector/vectors.h"

static void parse_access(tp_parser *p, tp_operation *op) {
  tp_parse_operand(p, op);
  tp_parse_operand_list(p, op, "[]");
}

static void parse_read(tp_parser *p, tp_operation *op) {
  parse_access(p, op);
  tp_expect(p, ",");
  tp_parse_operands(p, op);
  tp_parse_source_and_result(p, op, ",");
}

static void parse_write(tp_parser *p, tp_operation *op) {
  tp_parse_operand(p, op);
  tp_expect(p, ",");
  parse_access(p, op);
  if (tp_accept(p, ",")) tp_parse_operand(p, op);
  tp_parse_source_type(p, op);
  tp_expect(p, ",");
  const tp_type *destination = tp_parse_type_of(p, op->operands.items[1]);
  if (destination->kind == TP_TYPE_TENSOR) tp_add_result(p, op, destination);
}

static const size_t NO_LANE = SIZE_MAX;

typedef struct transfer {
  const tp_operation *op;
  const tp_type *vector;
  const tp_tensor *tensor;
  const tp_expr **offsets;
  const tp_ssa *mask;
  /* For each dimension of the tensor: the vector's dimension that runs along it, or NO_LANE; and
   * whether lanes past its end are skipped, where otherwise they are undefined behaviour. */
  size_t *lane_dims;
  bool *is_clipped;
  bool broadcasts;
} transfer;

static void read_permutation(tp_lowering *l, transfer *t) {
  const size_t rank = t->tensor->rank, vector_rank = t->vector->rank;
  for (size_t d = 0; d < rank; d++) t->lane_dims[d] = NO_LANE;
  if (!tp_has_attr(t->op, "permutation_map")) {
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
    else if (result->kind == TP_AFFINE_DIM && t->lane_dims[result->value] == NO_LANE)
      t->lane_dims[result->value] = v;
    else
      tp_op_invalid(l->ctx, t->op, "it needs a permutation_map of distinct dimensions and zeros");
  }
}

static void read_in_bounds(tp_lowering *l, transfer *t) {
  const tp_integers in_bounds = tp_get_integers(l->arena, t->op, "in_bounds");
  if (tp_has_attr(t->op, "in_bounds") && in_bounds.count != t->vector->rank)
    tp_op_invalid(l->ctx, t->op, "it needs one in_bounds entry for each dimension of the vector");
  for (size_t d = 0; d < t->tensor->rank; d++)
    t->is_clipped[d] =
        t->lane_dims[d] != NO_LANE && (in_bounds.count == 0 || !in_bounds.items[t->lane_dims[d]]);
}

/* The tensor is operand `base`. Its indices follow, then `skipped` operands, then any mask. */
static transfer transfer_of(tp_lowering *l, const tp_operation *op, const tp_type *vector,
                            size_t base, size_t skipped) {
  transfer t = {op, vector, tp_operand_of_kind(l, op, base, TP_TYPE_TENSOR),
                .mask = tp_take_mask(l)};
  if (vector->kind != TP_TYPE_VECTOR) tp_op_invalid(l->ctx, op, "it needs a vector");
  if (vector->dtype != t.tensor->type)
    tp_op_unsupported(l->ctx, op, "it is not supported between different element types");
  const size_t rank = t.tensor->rank, mask_at = base + 1 + rank + skipped;
  if (op->operands.count == mask_at + 1 && !t.mask)
    t.mask = op->operands.items[mask_at];
  else
    tp_check_operand_count(l, op, mask_at);
  t.offsets = tp_index_operands(l, op, base + 1, rank);
  t.lane_dims = TP_NEW_ARRAY(l->arena, size_t, rank);
  t.is_clipped = TP_NEW_ARRAY(l->arena, bool, rank);
  read_permutation(l, &t);
  read_in_bounds(l, &t);
  return t;
}

/* A mask has the dimensions that the vector has in the tensor, in the tensor's order. */
static const tp_expr *is_unmasked(tp_lowering *l, const transfer *t, const tp_expr *const *lane) {
  int64_t *shape = TP_NEW_ARRAY(l->arena, int64_t, t->tensor->rank);
  tp_exprs at = {0};
  for (size_t d = 0; d < t->tensor->rank; d++) {
    if (t->lane_dims[d] == NO_LANE) continue;
    shape[at.count] = t->vector->shape[t->lane_dims[d]];
    TP_PUSH(l->arena, at, lane[t->lane_dims[d]]);
  }
  return tp_mask_at(l, t->op, t->mask, at.count, shape, at.items);
}

/* Whether `lane` touches the tensor. *out_at is where. */
static const tp_expr *lane_access(tp_lowering *l, const transfer *t, const tp_expr *const *lane,
                                  const tp_expr ***out_at) {
  tp_core *core = l->core;
  const tp_expr **at = *out_at = TP_NEW_ARRAY(l->arena, const tp_expr *, t->tensor->rank);
  const tp_expr *is_active = is_unmasked(l, t, lane);
  for (size_t d = 0; d < t->tensor->rank; d++) {
    at[d] = t->offsets[d];
    if (t->lane_dims[d] != NO_LANE) at[d] = tp_add(core, at[d], lane[t->lane_dims[d]]);
    if (t->is_clipped[d])
      is_active = tp_and(core, is_active, tp_lt(core, at[d], t->tensor->shape[d]));
  }
  return is_active;
}

static const tp_expr **enter_lanes(tp_lowering *l, const tp_operation *op, const tp_type *vector) {
  const tp_expr **shape = tp_shape_of_type(l, op, vector, NULL);
  const tp_expr **lane = tp_indices(l->core, vector->rank, shape);
  tp_enter_ranges(l, vector->rank, lane, shape);
  return lane;
}

/* Only the end of a dimension clips, so a negative index is never allowed. */
static void require_in_bounds(tp_lowering *l, const transfer *t) {
  tp_core *core = l->core;
  const tp_expr **at;
  const tp_expr *is_active = lane_access(l, t, enter_lanes(l, t->op, t->vector), &at);
  for (size_t d = 0; d < t->tensor->rank; d++) {
    const tp_expr *size = t->tensor->shape[d];
    const tp_expr *is_inside =
        t->is_clipped[d] ? tp_le(core, tp_index(core, 0), at[d]) : tp_in_range(core, at[d], size);
    tp_require(l->function, tp_implies(core, is_active, is_inside),
               "the transfer reaches index {} of a dimension of size {}", at[d], size);
  }
  tp_leave_ranges(l, t->vector->rank);
}

static void lower_read(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_lanes lanes = tp_begin_lanes(l, op, 0);
  const transfer t = transfer_of(l, op, lanes.type, 0, 1);
  const tp_expr *padding = tp_scalar_operand(l, op, 1 + t.tensor->rank, t.tensor->type);
  require_in_bounds(l, &t);
  const tp_expr **at;
  const tp_expr *is_active = lane_access(l, &t, lanes.at, &at);
  tp_finish_lanes(l, &lanes, tp_select(core, is_active, tp_read(core, t.tensor, at), padding));
}

static void lower_write(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const transfer t = transfer_of(l, op, tp_operand_type(l, op, 0), 1, 0);
  if (t.broadcasts) tp_op_invalid(l->ctx, op, "it cannot broadcast");
  tp_check_same_type(l, op, tp_operand_type(l, op, 1), tp_result_type(l, op, 0));
  require_in_bounds(l, &t);

  const size_t rank = t.tensor->rank;
  const tp_expr **at = tp_indices(core, rank, t.tensor->shape);
  const tp_expr **lane = TP_NEW_ARRAY(l->arena, const tp_expr *, t.vector->rank);
  for (size_t v = 0; v < t.vector->rank; v++) lane[v] = tp_index(core, 0);
  const tp_expr *is_covered = tp_bool(core, true);
  for (size_t d = 0; d < rank; d++) {
    const size_t v = t.lane_dims[d];
    const tp_expr *step = tp_sub(core, at[d], t.offsets[d]);
    if (v != NO_LANE) lane[v] = step;
    const tp_expr *extent = tp_index(core, v == NO_LANE ? 1 : t.vector->shape[v]);
    is_covered = tp_and(core, is_covered, tp_in_range(core, step, extent));
  }
  const tp_expr *old = tp_read(core, t.tensor, at);
  const tp_expr *written =
      tp_select(core, is_unmasked(l, &t, lane), tp_read(core, tp_operand(l, op, 0), lane), old);
  tp_set_result(
      l, op, 0,
      tp_computed(core, rank, t.tensor->shape, at, tp_select(core, is_covered, written, old)));
}

static void parse_gather(tp_parser *p, tp_operation *op) {
  parse_access(p, op);
  const size_t first = op->operands.count;
  tp_expect(p, "[");
  tp_parse_operand(p, op);
  tp_expect(p, "]");
  for (size_t i = 0; i < 2; i++) {
    tp_expect(p, ",");
    tp_parse_operand(p, op);
  }
  tp_parse_source_type(p, op);
  for (size_t i = first; i < op->operands.count; i++) {
    tp_expect(p, ",");
    tp_parse_type_of(p, op->operands.items[i]);
  }
  tp_expect(p, "into");
  tp_add_result(p, op, tp_parse_type(p));
}

/* Whether `lane` is gathered. *out_position counts in row-major order: the vectorizer lets it run
 * over the ends of rows. */
static const tp_expr *gathered(tp_lowering *l, const tp_operation *op, const tp_ssa *outer_mask,
                               const tp_expr *const *lane, const tp_expr **out_position) {
  tp_core *core = l->core;
  const tp_tensor *base = tp_operand(l, op, 0);
  const tp_type *type = tp_result_type(l, op, 0);
  const tp_expr *start =
      tp_linearize(core, base->rank, tp_index_operands(l, op, 1, base->rank), base->shape);
  const tp_expr *step = tp_read(core, tp_operand(l, op, base->rank + 1), lane);
  *out_position = tp_add(core, start, tp_convert(l->core, TP_OP_CAST, TP_INDEX, step));
  return tp_and(
      core, tp_mask_at(l, op, outer_mask, type->rank, type->shape, lane),
      tp_mask_at(l, op, op->operands.items[base->rank + 2], type->rank, type->shape, lane));
}

static void lower_gather(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_ssa *outer_mask = tp_take_mask(l);
  const tp_tensor *base = tp_operand_of_kind(l, op, 0, TP_TYPE_TENSOR);
  const tp_lanes lanes = tp_begin_lanes(l, op, 0);
  tp_check_operand_count(l, op, base->rank + 4);
  const tp_type *steps = tp_vector_type(l, op, base->rank + 1);
  tp_check_lanes(l, op, steps, lanes.rank, lanes.type->shape);
  tp_check_same_type(l, op, tp_operand_type(l, op, base->rank + 3), lanes.type);
  if (tp_is_float(steps->dtype) || base->type != lanes.type->dtype || base->rank == 0)
    tp_op_invalid(l->ctx, op, "it needs integer indices into a tensor of the result's elements");

  const tp_expr *count = tp_product(core, base->rank, base->shape), *position;
  const tp_expr *is_active = gathered(l, op, outer_mask, enter_lanes(l, op, lanes.type), &position);
  tp_require(l->function, tp_implies(core, is_active, tp_in_range(core, position, count)),
             "the gather reads element {} of {}", position, count);
  tp_leave_ranges(l, lanes.rank);

  is_active = gathered(l, op, outer_mask, lanes.at, &position);
  const tp_expr *element =
      tp_read(core, base, tp_delinearize(core, position, base->rank, base->shape));
  const tp_expr *otherwise = tp_read(core, tp_operand(l, op, base->rank + 3), lanes.at);
  tp_finish_lanes(l, &lanes, tp_select(core, is_active, element, otherwise));
}

const tp_op_def tp_vector_transfer_ops[] = {
    {"vector.transfer_read", parse_read, lower_read, .operands = 2, .is_variadic = true,
     .properties = "permutation_map in_bounds"},
    {"vector.transfer_write", parse_write, lower_write, .operands = 2, .is_variadic = true,
     .properties = "permutation_map in_bounds"},
    {"vector.gather", parse_gather, lower_gather, .operands = 4, .is_variadic = true,
     .properties = "alignment"},
    {0},
};
