/* IREE's flow.tensor ops, which state the dynamic sizes of what they take and make. */
#include "mlir/dialects/iree/iree.h"

/* Parsing */

static void parse_attributes(tp_parser *p, tp_operation *op) {
  if (tp_accept(p, "attributes")) tp_parse_attr_dict(p, op);
}

static void parse_creation(tp_parser *p, tp_operation *op) {
  tp_parse_operands(p, op);
  tp_parse_attr_dict(p, op);
  tp_expect(p, ":");
  tp_parse_sized_result(p, op);
  parse_attributes(p, op);
}

static void parse_reshape(tp_parser *p, tp_operation *op) {
  tp_parse_operand(p, op);
  tp_expect(p, ":");
  tp_parse_sized_source(p, op);
  tp_expect(p, "->");
  tp_parse_sized_result(p, op);
  parse_attributes(p, op);
}

static void append_operands(tp_parser *p, tp_operation *op, const tp_operation *held) {
  for (size_t i = 0; i < held->operands.count; i++)
    TP_PUSH(p->arena, op->operands, held->operands.items[i]);
}

/* The operands are the source and its sizes, the offsets, the lengths, and the result's sizes. */
static void parse_slice(tp_parser *p, tp_operation *op) {
  tp_operation box = {0};
  tp_parse_operand(p, op);
  tp_expect(p, "[");
  tp_parse_operands(p, &box);
  tp_expect(p, "for");
  tp_parse_operands(p, &box);
  tp_expect(p, "]");
  tp_expect(p, ":");
  tp_parse_sized_source(p, op);
  append_operands(p, op, &box);
  tp_expect(p, "->");
  tp_parse_sized_result(p, op);
  parse_attributes(p, op);
}

/* The operands are the target and its sizes, the offsets, then the update and its sizes. */
static void parse_update(tp_parser *p, tp_operation *op) {
  tp_operation update = {0}, offsets = {0};
  tp_parse_operand(p, &update);
  tp_expect(p, ",");
  tp_parse_operand(p, op);
  tp_parse_operand_list(p, &offsets, "[]");
  tp_expect(p, ":");
  tp_parse_sized_source(p, &update);
  tp_expect(p, "->");
  tp_parse_use(p);
  tp_expect(p, "as");
  tp_parse_sized_result(p, op);
  append_operands(p, op, &offsets);
  append_operands(p, op, &update);
  parse_attributes(p, op);
}

/* Lowering */

/* The tensor that is operand *next, followed by its sizes. */
static const tp_tensor *sized_operand(tp_lowering *l, const tp_operation *op, size_t *next) {
  const size_t position = (*next)++;
  return tp_with_stated_sizes(l, op, tp_operand_of_kind(l, op, position, TP_TYPE_TENSOR),
                              tp_operand_type(l, op, position), next, false);
}

static void lower_fill(tp_lowering *l, const tp_operation *op) {
  const tp_type *type = tp_result_type(l, op, 0);
  size_t next = op->def->operands;
  const tp_expr *value =
      next ? tp_scalar_operand(l, op, 0, type->dtype) : tp_undefined(l->core, type->dtype);
  const tp_expr **shape = tp_shape_of_type(l, op, type, &next);
  tp_set_result(l, op, 0, tp_splat(l->core, type->rank, shape, value));
}

static void lower_copy(tp_lowering *l, const tp_operation *op) {
  size_t next = 0;
  tp_check_same_type(l, op, tp_operand_type(l, op, 0), tp_result_type(l, op, 0));
  tp_set_result(l, op, 0, sized_operand(l, op, &next));
}

static void lower_reshape(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  size_t next = 0;
  const tp_tensor *source = sized_operand(l, op, &next);
  const tp_type *type = tp_result_type(l, op, 0);
  const tp_expr **shape = tp_shape_of_type(l, op, type, &next);
  const tp_expr *old_count = tp_product(core, source->rank, source->shape);
  const tp_expr *new_count = tp_product(core, type->rank, shape);
  tp_require(l->function, tp_eq(core, old_count, new_count), "{} elements are reshaped to {}",
             old_count, new_count);
  tp_set_result(l, op, 0, tp_reshape(core, source, type->rank, shape));
}

/* IREE copies one run of bytes, so only a box that is one run means what it says. */
static void require_run(tp_lowering *l, const tp_tensor *whole, const tp_expr *const *offsets,
                        const tp_expr *const *sizes) {
  tp_core *core = l->core;
  const tp_expr *zero = tp_index(core, 0), *is_one_row = tp_bool(core, true);
  for (size_t d = 0; d < whole->rank; d++) {
    const tp_expr *end = tp_add(core, offsets[d], sizes[d]), *size = whole->shape[d];
    tp_require(l->function, tp_and(core, tp_le(core, zero, offsets[d]), tp_le(core, end, size)),
               "the range from {} to {} leaves a dimension of size {}", offsets[d], end, size);
    tp_require(l->function, tp_or(core, is_one_row, tp_eq(core, sizes[d], size)),
               "{} of {} elements in each of several rows are not contiguous", sizes[d], size);
    is_one_row = tp_and(core, is_one_row, tp_le(core, sizes[d], tp_index(core, 1)));
  }
}

static void lower_slice(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  size_t next = 0;
  const tp_tensor *source = sized_operand(l, op, &next);
  const size_t rank = source->rank;
  const tp_type *type = tp_result_type(l, op, 0);
  if (type->rank != rank) tp_op_invalid(l->ctx, op, "it cannot change the rank");
  const tp_expr **offsets = tp_index_operands(l, op, next, 2 * rank), **lengths = offsets + rank;
  next += 2 * rank;
  const tp_expr **shape = tp_shape_of_type(l, op, type, &next);
  for (size_t d = 0; d < rank; d++) shape[d] = tp_same_size(l, shape[d], lengths[d]);
  require_run(l, source, offsets, shape);
  const tp_expr **at = tp_indices(core, rank, shape);
  for (size_t d = 0; d < rank; d++) offsets[d] = tp_add(core, offsets[d], at[d]);
  tp_set_result(l, op, 0, tp_computed(core, rank, shape, at, tp_read(core, source, offsets)));
}

static void lower_update(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  size_t next = 0;
  const tp_tensor *target = sized_operand(l, op, &next);
  const size_t rank = target->rank;
  const tp_expr **offsets = tp_index_operands(l, op, next, rank);
  next += rank;
  const tp_tensor *update = sized_operand(l, op, &next);
  if (update->rank != rank || update->type != target->type)
    tp_op_invalid(l->ctx, op, "it needs an update of the target's rank and element type");
  require_run(l, target, offsets, update->shape);
  const tp_expr **at = tp_indices(core, rank, target->shape);
  for (size_t d = 0; d < rank; d++) offsets[d] = tp_sub(core, at[d], offsets[d]);
  const tp_expr *element = tp_select(core, tp_in_bounds(core, rank, offsets, update->shape),
                                     tp_read(core, update, offsets), tp_read(core, target, at));
  tp_set_result(l, op, 0, tp_computed(core, rank, target->shape, at, element));
}

const tp_op_def tp_flow_ops[] = {
    {"flow.tensor.empty", parse_creation, lower_fill, .operands = 0, .is_variadic = true},
    {"flow.tensor.splat", parse_creation, lower_fill, .operands = 1, .is_variadic = true},
    {"flow.tensor.clone", parse_creation, lower_copy, .operands = 1, .is_variadic = true},
    {"flow.tensor.tie_shape", parse_creation, lower_copy, .operands = 1, .is_variadic = true},
    {"flow.tensor.reshape", parse_reshape, lower_reshape, .operands = 1, .is_variadic = true},
    {"flow.tensor.slice", parse_slice, lower_slice, .operands = 1, .is_variadic = true},
    {"flow.tensor.update", parse_update, lower_update, .operands = 2, .is_variadic = true},
    {0},
};
