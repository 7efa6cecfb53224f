/* The vector ops that build whole vectors or rearrange their lanes. */
#include <string.h>

#include "base/text.h"
#include "mlir/dialects/vector/vectors.h"

/* Shared parsing */

void tp_parse_operand_types(tp_parser *p, tp_operation *op, size_t count) {
  if (op->operands.count < count) tp_expected(p, "another operand");
  tp_parse_attr_dict(p, op);
  for (size_t i = 0; i < count; i++) {
    tp_expect(p, i == 0 ? ":" : ",");
    tp_parse_type_of(p, op->operands.items[i]);
  }
}

const tp_type *tp_parse_source_type(tp_parser *p, tp_operation *op) {
  tp_parse_operand_types(p, op, 1);
  return op->operands.items[0]->type;
}

void tp_parse_source_and_result(tp_parser *p, tp_operation *op, const char *keyword) {
  tp_parse_source_type(p, op);
  tp_expect(p, keyword);
  tp_add_result(p, op, tp_parse_type(p));
}

void tp_parse_operands_and_result(tp_parser *p, tp_operation *op) {
  tp_parse_operands(p, op);
  tp_parse_attr_dict(p, op);
  tp_expect(p, ":");
  tp_add_result(p, op, tp_parse_type(p));
}

/* Shared lowering */

tp_lanes tp_begin_lanes(tp_lowering *l, const tp_operation *op, size_t position) {
  const tp_type *type = tp_result_type(l, op, position);
  if (type->kind == TP_TYPE_TENSOR) tp_op_invalid(l->ctx, op, "it cannot make a tensor");
  const tp_expr **shape = tp_shape_of_type(l, op, type, NULL);
  return (tp_lanes){op, position, type, type->rank, shape, tp_indices(l->core, type->rank, shape)};
}

void tp_finish_lanes(tp_lowering *l, const tp_lanes *lanes, const tp_expr *element) {
  tp_set_result(l, lanes->op, lanes->position,
                tp_computed(l->core, lanes->rank, lanes->shape, lanes->at, element));
}

const tp_type *tp_vector_type(tp_lowering *l, const tp_operation *op, size_t position) {
  tp_operand_of_kind(l, op, position, TP_TYPE_VECTOR);
  return tp_operand_type(l, op, position);
}

void tp_check_lanes(tp_lowering *l, const tp_operation *op, const tp_type *type, size_t rank,
                    const int64_t *shape) {
  bool fits = type->kind != TP_TYPE_TENSOR && type->rank == rank;
  for (size_t d = 0; fits && d < rank; d++) fits = type->shape[d] == shape[d];
  if (fits) return;
  tp_text expected = {.arena = l->arena};
  tp_append_list(&expected, shape, rank);
  tp_op_invalid(l->ctx, op, "it has %s where it needs lanes of shape %s", type->spelling,
                tp_text_string(&expected));
}

/* Saturates. */
static int64_t lane_count(const tp_type *type) {
  int64_t count = 1;
  for (size_t d = 0; d < type->rank; d++)
    if (__builtin_mul_overflow(count, type->shape[d], &count)) return INT64_MAX;
  return count;
}

/* values[position], by a search that keeps the expression shallow. */
static const tp_expr *pick(tp_core *core, const tp_expr *position, const tp_expr *const *values,
                           size_t first, size_t end) {
  if (end - first == 1) return values[first];
  const size_t middle = first + (end - first) / 2;
  const tp_expr *low = pick(core, position, values, first, middle);
  const tp_expr *high = pick(core, position, values, middle, end);
  return tp_select(core, tp_lt(core, position, tp_index(core, (int64_t)middle)), low, high);
}

/* broadcast, splat, shape_cast, transpose */

static void parse_conversion(tp_parser *p, tp_operation *op) {
  tp_parse_operand(p, op);
  tp_parse_source_and_result(p, op, "to");
}

static void lower_broadcast(tp_lowering *l, const tp_operation *op) {
  const tp_type *source = tp_operand_type(l, op, 0);
  const tp_lanes lanes = tp_begin_lanes(l, op, 0);
  bool fits = source->kind != TP_TYPE_TENSOR && source->rank <= lanes.rank;
  const tp_expr **at = TP_NEW_ARRAY(l->arena, const tp_expr *, source->rank);
  for (size_t d = 0; fits && d < source->rank; d++) {
    const size_t along = lanes.rank - source->rank + d;
    fits = source->shape[d] == 1 || source->shape[d] == lanes.type->shape[along];
    at[d] = source->shape[d] == 1 ? tp_index(l->core, 0) : lanes.at[along];
  }
  if (!fits)
    tp_op_invalid(l->ctx, op, "it cannot stretch %s to %s", source->spelling, lanes.type->spelling);
  tp_finish_lanes(l, &lanes, tp_read(l->core, tp_operand(l, op, 0), at));
}

static void lower_shape_cast(tp_lowering *l, const tp_operation *op) {
  const tp_lanes lanes = tp_begin_lanes(l, op, 0);
  if (lane_count(tp_vector_type(l, op, 0)) != lane_count(lanes.type))
    tp_op_invalid(l->ctx, op, "it cannot change the number of lanes");
  tp_set_result(l, op, 0, tp_reshape(l->core, tp_operand(l, op, 0), lanes.rank, lanes.shape));
}

static void parse_transpose(tp_parser *p, tp_operation *op) {
  tp_parse_operand(p, op);
  tp_expect(p, ",");
  tp_parse_integers(p, op, "permutation");
  tp_parse_source_and_result(p, op, "to");
}

static void lower_transpose(tp_lowering *l, const tp_operation *op) {
  const tp_type *source = tp_vector_type(l, op, 0);
  const tp_integers order =
      tp_get_integers(l->arena, op, tp_has_attr(op, "transp") ? "transp" : "permutation");
  const tp_lanes lanes = tp_begin_lanes(l, op, 0);
  const tp_expr **at = TP_NEW_ARRAY(l->arena, const tp_expr *, source->rank);
  bool fits = order.count == source->rank && lanes.rank == source->rank;
  for (size_t d = 0; fits && d < order.count; d++) {
    const uint64_t from = (uint64_t)order.items[d];
    fits = from < source->rank && !at[from] && source->shape[from] == lanes.type->shape[d];
    if (fits) at[from] = lanes.at[d];
  }
  if (!fits) tp_op_invalid(l->ctx, op, "it needs a permutation that gives its result's shape");
  tp_finish_lanes(l, &lanes, tp_read(l->core, tp_operand(l, op, 0), at));
}

/* step, from_elements, to_elements */

static void lower_step(tp_lowering *l, const tp_operation *op) {
  const tp_lanes lanes = tp_begin_lanes(l, op, 0);
  if (lanes.rank != 1 || tp_is_float(lanes.type->dtype))
    tp_op_invalid(l->ctx, op, "it makes a vector of indices of rank 1");
  tp_finish_lanes(l, &lanes, tp_convert(l->core, TP_OP_CAST, lanes.type->dtype, lanes.at[0]));
}

/* The vector of rank 1 whose lanes are the `length` operands from `first` on, or NULL. */
static const tp_tensor *row_taken_apart(tp_lowering *l, const tp_operation *op, size_t first,
                                        size_t length) {
  const tp_operation *split = op->operands.items[first]->producer;
  if (!split || strcmp(split->name, "vector.to_elements") != 0 || split->results.count != length)
    return NULL;
  for (size_t i = 0; i < length; i++)
    if (op->operands.items[first + i] != split->results.items[i]) return NULL;
  const tp_tensor *row = tp_operand(l, split, 0);
  return row->rank == 1 ? row : NULL;
}

/* Where every row is a vector that was taken apart, there is one case a row, not one a lane. */
static const tp_expr *pick_from_rows(tp_lowering *l, const tp_operation *op,
                                     const tp_lanes *lanes) {
  if (lanes->rank == 0 || lanes->type->shape[lanes->rank - 1] <= 0) return NULL;
  const size_t last = lanes->rank - 1, length = (size_t)lanes->type->shape[last];
  const size_t count = op->operands.count / length;
  const tp_expr **rows = TP_NEW_ARRAY(l->arena, const tp_expr *, count);
  for (size_t r = 0; r < count; r++) {
    const tp_tensor *row = row_taken_apart(l, op, r * length, length);
    if (!row) return NULL;
    rows[r] = tp_read(l->core, row, &lanes->at[last]);
  }
  return pick(l->core, tp_linearize(l->core, last, lanes->at, lanes->shape), rows, 0, count);
}

static void lower_from_elements(tp_lowering *l, const tp_operation *op) {
  const tp_lanes lanes = tp_begin_lanes(l, op, 0);
  const size_t count = op->operands.count;
  tp_check_operand_count(l, op, (size_t)lane_count(lanes.type));
  const tp_expr **elements = TP_NEW_ARRAY(l->arena, const tp_expr *, count);
  for (size_t i = 0; i < count; i++) elements[i] = tp_scalar_operand(l, op, i, lanes.type->dtype);
  const tp_expr *position = tp_linearize(l->core, lanes.rank, lanes.at, lanes.shape);
  const tp_expr *lane = pick_from_rows(l, op, &lanes);
  tp_finish_lanes(l, &lanes, lane ? lane : pick(l->core, position, elements, 0, count));
}

static void parse_to_elements(tp_parser *p, tp_operation *op) {
  enum { MAX_RESULTS = 1 << 16 };
  tp_parse_operand(p, op);
  const tp_type *source = tp_parse_source_type(p, op);
  const int64_t count = lane_count(source);
  if (source->kind != TP_TYPE_VECTOR || count > MAX_RESULTS)
    tp_op_invalid(p->ctx, op, "it needs a vector of at most %d lanes", MAX_RESULTS);
  for (int64_t i = 0; i < count; i++) tp_add_result(p, op, source->element);
}

static void lower_to_elements(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  if ((size_t)lane_count(tp_vector_type(l, op, 0)) != op->results.count)
    tp_op_invalid(l->ctx, op, "it needs one result for each lane");
  const tp_tensor *source = tp_operand(l, op, 0);
  for (size_t i = 0; i < op->results.count; i++) {
    const tp_expr **at =
        tp_delinearize(core, tp_index(core, (int64_t)i), source->rank, source->shape);
    tp_set_scalar_result(l, op, i, tp_read(core, source, at));
  }
}

/* shuffle, interleave, deinterleave */

static void parse_shuffle(tp_parser *p, tp_operation *op) {
  tp_parse_operands(p, op);
  tp_parse_integers(p, op, "mask");
  tp_parse_operand_types(p, op, 2);
  const tp_type *source = op->operands.items[0]->type;
  const size_t rank = source->rank ? source->rank : 1;
  int64_t *shape = TP_NEW_ARRAY(p->arena, int64_t, rank);
  shape[0] = (int64_t)tp_get_integers(p->arena, op, "mask").count;
  if (shape[0] == 0) tp_op_invalid(p->ctx, op, "it picks no lanes");
  for (size_t d = 1; d < rank; d++) shape[d] = source->shape[d];
  tp_add_result(p, op, tp_shaped_type(p->arena, TP_TYPE_VECTOR, source->element, rank, shape));
}

/* Checks an operand against the result in all but dimension `along`, and gives its size there. A
 * vector of rank 0 counts as one lane. */
static int64_t size_along(tp_lowering *l, const tp_lanes *lanes, size_t position, size_t along) {
  const tp_type *type = tp_vector_type(l, lanes->op, position);
  tp_check_same_type(l, lanes->op, type->element, lanes->type->element);
  if (type->rank == 0 && lanes->rank == 1) return 1;
  if (along >= lanes->rank) tp_op_invalid(l->ctx, lanes->op, "it cannot make a vector of rank 0");
  int64_t *shape = TP_COPY_ARRAY(l->arena, int64_t, lanes->type->shape, lanes->rank);
  if (along < type->rank) shape[along] = type->shape[along];
  tp_check_lanes(l, lanes->op, type, lanes->rank, shape);
  return shape[along];
}

static const tp_expr *read_along(tp_lowering *l, const tp_lanes *lanes, size_t position,
                                 size_t along, const tp_expr *index) {
  const tp_expr **at = TP_COPY_ARRAY(l->arena, const tp_expr *, lanes->at, lanes->rank);
  at[along] = index;
  return tp_read(l->core, tp_operand(l, lanes->op, position), at);
}

static void lower_shuffle(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_lanes lanes = tp_begin_lanes(l, op, 0);
  const int64_t first_size = size_along(l, &lanes, 0, 0), second_size = size_along(l, &lanes, 1, 0);
  const tp_integers mask = tp_get_integers(l->arena, op, "mask");
  if ((int64_t)mask.count != lanes.type->shape[0])
    tp_op_invalid(l->ctx, op, "it needs one mask entry for each row of its result");
  const tp_expr **rows = TP_NEW_ARRAY(l->arena, const tp_expr *, mask.count);
  for (size_t i = 0; i < mask.count; i++) {
    const int64_t row = mask.items[i];
    if (row < -1 || row - first_size >= second_size)
      tp_op_invalid(l->ctx, op, "it has a mask entry that is out of range");
    const bool is_second = row >= first_size;
    rows[i] = row == -1 ? tp_poison(core, lanes.type->dtype)
                        : read_along(l, &lanes, is_second, 0,
                                     tp_index(core, is_second ? row - first_size : row));
  }
  tp_finish_lanes(l, &lanes, pick(core, lanes.at[0], rows, 0, mask.count));
}

static void parse_interleave(tp_parser *p, tp_operation *op) {
  tp_parse_operands(p, op);
  tp_parse_source_and_result(p, op, "->");
}

static void lower_interleave(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_lanes lanes = tp_begin_lanes(l, op, 0);
  const size_t last = lanes.rank - 1;
  const tp_expr *two = tp_index(core, 2), *halves[2];
  for (size_t i = 0; i < TP_COUNT(halves); i++) {
    const int64_t size = size_along(l, &lanes, i, last);
    if (lanes.type->shape[last] - size != size)
      tp_op_invalid(l->ctx, op, "it must double the last dimension");
    halves[i] = read_along(l, &lanes, i, last, tp_floordiv(core, lanes.at[last], two));
  }
  tp_finish_lanes(l, &lanes, pick(core, tp_mod(core, lanes.at[last], two), halves, 0, 2));
}

static void parse_deinterleave(tp_parser *p, tp_operation *op) {
  parse_interleave(p, op);
  tp_add_result(p, op, op->results.items[0]->type);
}

static void lower_deinterleave(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  for (size_t half = 0; half < 2; half++) {
    const tp_lanes lanes = tp_begin_lanes(l, op, half);
    const size_t last = lanes.rank - 1;
    const int64_t size = size_along(l, &lanes, 0, last);
    if (size - lanes.type->shape[last] != lanes.type->shape[last])
      tp_op_invalid(l->ctx, op, "it must halve the last dimension");
    const tp_expr *index = tp_add(core, tp_mul(core, lanes.at[last], tp_index(core, 2)),
                                  tp_index(core, (int64_t)half));
    tp_finish_lanes(l, &lanes, read_along(l, &lanes, 0, last, index));
  }
}

const tp_op_def tp_vector_shape_ops[] = {
    {"vector.broadcast", parse_conversion, lower_broadcast, .operands = 1},
    {"vector.splat", tp_parse_operands_and_result, lower_broadcast, .operands = 1},
    {"vector.shape_cast", parse_conversion, lower_shape_cast, .operands = 1},
    {"vector.transpose", parse_transpose, lower_transpose, .operands = 1,
     .properties = "permutation transp"},
    {"vector.step", tp_parse_operands_and_result, lower_step, .operands = 0},
    {"vector.from_elements", tp_parse_operands_and_result, lower_from_elements, .operands = 1,
     .is_variadic = true},
    {"vector.to_elements", parse_to_elements, lower_to_elements, .operands = 1},
    {"vector.shuffle", parse_shuffle, lower_shuffle, .operands = 2, .properties = "mask"},
    {"vector.interleave", parse_interleave, lower_interleave, .operands = 2},
    {"vector.deinterleave", parse_deinterleave, lower_deinterleave, .operands = 1},
    {0},
};
