/* IREE's flow.tensor ops, which state the dynamic sizes of what they take and make. */
#include "mlir/dialects/iree/iree.h"
#include "mlir/dialects/tensor/tensors.h"
#include "mlir/lower/bits.h"
#include "mlir/lower/surroundings.h"

#include <string.h>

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
  if (tp_accept(p, "encoding_dims")) tp_parse_operand_list(p, &(tp_operation){0}, "{}");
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
  if (tp_peek(p, "%")) {
    tp_parse_use(p);
    tp_expect(p, "as");
  }
  tp_parse_sized_result(p, op);
  append_operands(p, op, &offsets);
  append_operands(p, op, &update);
  parse_attributes(p, op);
}

/* `%source : type{sizes} to|on affinity` */
static void parse_placement(tp_parser *p, tp_operation *op) {
  tp_parse_operand(p, op);
  tp_expect(p, ":");
  tp_parse_sized_result(p, op);
  tp_parse_word(p);
  tp_parse_attr(p);
  parse_attributes(p, op);
}

/* `(%value,)? %tensor[indices]? : type{sizes}`. The indices are the last operands. */
static void parse_access(tp_parser *p, tp_operation *op) {
  tp_operation indices = {0};
  const bool is_store = tp_parse_operands(p, op) == 2;
  if (!op->operands.count) tp_expected(p, "a tensor");
  if (tp_peek(p, "[")) tp_parse_operand_list(p, &indices, "[]");
  tp_expect(p, ":");
  const tp_type *type = tp_parse_type_of(p, op->operands.items[is_store]);
  tp_parse_stated_sizes(p, op, type);
  append_operands(p, op, &indices);
  tp_add_result(p, op, is_store ? type : type->element);
  parse_attributes(p, op);
}

static void parse_constant(tp_parser *p, tp_operation *op) {
  tp_parse_attr_dict(p, op);
  const tp_attr *value = tp_parse_attr(p);
  tp_set_attr(p, op, "value", value);
  if (!value->type) tp_op_unsupported(p->ctx, op, "this kind of constant is not supported");
  tp_add_result(p, op, tp_accept(p, "->") ? tp_parse_type(p) : value->type);
}

/* `"key" = [%value : type{sizes}, ...]`. The sizes are left out. */
static void parse_trace(tp_parser *p, tp_operation *op) {
  tp_parse_string(p);
  tp_expect(p, "=");
  tp_expect(p, "[");
  while (tp_list_continues(p, "]", op->operands.count)) {
    const tp_ssa *value = tp_parse_operand(p, op);
    tp_expect(p, ":");
    tp_parse_stated_sizes(p, &(tp_operation){0}, tp_parse_type_of(p, value));
  }
  parse_attributes(p, op);
}

/* Lowering */

/* What is logged for debugging is no part of what a caller sees. */
static void lower_trace(tp_lowering *l, const tp_operation *op) {
  (void)l, (void)op;
}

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
      next ? tp_scalar_operand(l, op, 0, type->dtype) : tp_empty_element(l, type->dtype);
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

static bool has_only_constants(const tp_operation *op) {
  for (size_t i = 0; i < op->operands.count; i++)
    if (!tp_made_by(op->operands.items[i], "arith.constant")) return false;
  return true;
}

/* IREE copies one run of bytes, so only a box that is one run means what it says. Any box of
 * constants is folded before that. */
static void require_run(tp_lowering *l, const tp_operation *op, const tp_tensor *whole,
                        const tp_expr *const *offsets, const tp_expr *const *sizes) {
  tp_core *core = l->core;
  const tp_expr *zero = tp_index(core, 0), *is_one_row = tp_bool(core, true);
  const tp_expr *has_elements = tp_bool(core, true); /* An empty box is never out of bounds. */
  for (size_t d = 0; d < whole->rank; d++)
    has_elements = tp_and(core, has_elements, tp_lt(core, zero, sizes[d]));
  tp_enter_guard(l->function, l->role == TP_ROLE_BEFORE ? tp_bool(core, true) : has_elements);
  for (size_t d = 0; d < whole->rank; d++) {
    const tp_expr *end = tp_add(core, offsets[d], sizes[d]), *size = whole->shape[d];
    tp_require(l->function, tp_and(core, tp_le(core, zero, offsets[d]), tp_le(core, end, size)),
               "the range from {} to {} leaves a dimension of size {}", offsets[d], end, size);
    if (has_only_constants(op)) continue;
    tp_require(l->function, tp_or(core, is_one_row, tp_eq(core, sizes[d], size)),
               "{} of {} elements in each of several rows are not contiguous", sizes[d], size);
    is_one_row = tp_and(core, is_one_row, tp_le(core, sizes[d], tp_index(core, 1)));
  }
  tp_leave(l->function);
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
  require_run(l, op, source, offsets, shape);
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
  require_run(l, op, target, offsets, update->shape);
  const tp_expr **at = tp_indices(core, rank, target->shape);
  for (size_t d = 0; d < rank; d++) offsets[d] = tp_sub(core, at[d], offsets[d]);
  const tp_expr *element = tp_select(core, tp_in_bounds(core, rank, offsets, update->shape),
                                     tp_read(core, update, offsets), tp_read(core, target, at));
  tp_set_result(l, op, 0, tp_computed(core, rank, target->shape, at, element));
}

static void lower_constant(tp_lowering *l, const tp_operation *op) {
  const tp_attr *value = tp_find_attr(&op->attrs, "value");
  if (!value || !value->type)
    tp_op_unsupported(l->ctx, op, "this kind of constant is not supported");
  tp_set_result(l, op, 0, tp_constant_of(l, op, value, value->type));
}

static void lower_encode(tp_lowering *l, const tp_operation *op) {
  size_t next = 0;
  const tp_tensor *source = sized_operand(l, op, &next);
  const tp_type *type = tp_result_type(l, op, 0);
  if (type->rank != source->rank || type->dtype != source->type)
    tp_op_unsupported(l->ctx, op, "it is not supported with another rank or element type");
  tp_set_result(l, op, 0, tp_with_stated_sizes(l, op, source, type, &next, false));
}

static const tp_expr **element_index(tp_lowering *l, const tp_operation *op,
                                     const tp_tensor *tensor, size_t first) {
  /* With no indices, IREE takes the first element. */
  const bool is_first = op->operands.count == first;
  if (!is_first) tp_check_operand_count(l, op, first + tensor->rank);
  const tp_expr **index = TP_NEW_ARRAY(l->arena, const tp_expr *, tensor->rank);
  for (size_t d = 0; d < tensor->rank; d++) {
    index[d] = is_first ? tp_index(l->core, 0) : tp_scalar_operand(l, op, first + d, TP_INDEX);
    tp_require(l->function, tp_in_range(l->core, index[d], tensor->shape[d]),
               "index {} is outside a dimension of size {}", index[d], tensor->shape[d]);
  }
  return index;
}

static void lower_load(tp_lowering *l, const tp_operation *op) {
  size_t next = 0;
  const tp_tensor *source = sized_operand(l, op, &next);
  if (tp_result_type(l, op, 0)->rank)
    tp_op_unsupported(l->ctx, op, "it is not supported for a vector");
  tp_set_scalar_result(l, op, 0, tp_read(l->core, source, element_index(l, op, source, next)));
}

static void lower_store(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  size_t next = 1;
  const tp_tensor *target = sized_operand(l, op, &next);
  const tp_expr **index = element_index(l, op, target, next), *is_there = tp_bool(core, true);
  const tp_expr **at = tp_indices(core, target->rank, target->shape);
  for (size_t d = 0; d < target->rank; d++)
    is_there = tp_and(core, is_there, tp_eq(core, at[d], index[d]));
  const tp_expr *element = tp_select(core, is_there, tp_scalar_operand(l, op, 0, target->type),
                                     tp_read(core, target, at));
  tp_set_result(l, op, 0, tp_computed(core, target->rank, target->shape, at, element));
}

/* Without an encoding that says so, a boolean or an integer of an odd width takes more room. */
static bool is_packed_densely(const tp_type *type) {
  const unsigned bits = tp_dtype_bits(type->dtype);
  const bool is_even = tp_is_float(type->dtype) || (bits & (bits - 1)) == 0;
  if (type->dtype == TP_INDEX || !is_even) return false;
  return type->encoding ? strcmp(type->encoding->name, "iree_encoding.packed_storage") == 0
                        : bits > 1;
}

typedef struct {
  const tp_tensor *source;
  const tp_scope *scope; /* Its sizes are known to fit only there. */
} bitcast;

/* The tensor of which this is a whole view, as a dispatch makes of what it is given; or NULL. */
static const tp_tensor *viewed_by(const tp_tensor *view) {
  const tp_expr *read = view->kind == TP_TENSOR_COMPUTED ? view->body : NULL;
  if (!read || read->kind != TP_EXPR_READ || read->arg_count != view->rank ||
      read->tensor->rank != view->rank)
    return NULL;
  for (size_t d = 0; d < view->rank; d++)
    if (read->args[d] != view->params[view->capture_count + d] ||
        read->tensor->shape[d] != view->shape[d])
      return NULL;
  return read->tensor;
}

/* What an earlier bitcast made `tensor` of, or else itself. No element is touched, so bits survive
 * a type in which they are a NaN. */
static const tp_tensor *before_bitcasts(tp_lowering *l, const tp_tensor *tensor) {
  const tp_tensor *whole = viewed_by(tensor);
  const bitcast *earlier = tp_table_get_at(&l->bitcasts, tensor);
  if (!earlier && whole) earlier = tp_table_get_at(&l->bitcasts, whole);
  return earlier && tp_scope_encloses(earlier->scope, l->function->scope) ? earlier->source
                                                                          : tensor;
}

static void lower_bitcast(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  size_t next = 0;
  const tp_tensor *source = sized_operand(l, op, &next);
  const tp_type *from = tp_operand_type(l, op, 0), *type = tp_result_type(l, op, 0);
  if (!is_packed_densely(from) || !is_packed_densely(type))
    tp_op_unsupported(l->ctx, op, "it is not supported from %s to %s", from->spelling,
                      type->spelling);
  const tp_expr **shape = tp_shape_of_type(l, op, type, &next);
  const tp_expr *old_bits = tp_mul(core, tp_product(core, source->rank, source->shape),
                                   tp_index(core, tp_dtype_bits(source->type)));
  const tp_expr *new_bits =
      tp_mul(core, tp_product(core, type->rank, shape), tp_index(core, tp_dtype_bits(type->dtype)));
  tp_require(l->function, tp_eq(core, old_bits, new_bits), "{} bits are taken for {}", old_bits,
             new_bits);
  source = before_bitcasts(l, source);
  if (source->type == type->dtype) {
    tp_set_result(l, op, 0, tp_reshape(core, source, type->rank, shape));
    return;
  }
  const tp_tensor *result = tp_reinterpreted(core, source, type->dtype, type->rank, shape);
  tp_set_result(l, op, 0, result);
  const bitcast made = {source, l->function->scope};
  l->bitcasts.arena = l->arena;
  tp_table_entry_at(&l->bitcasts, result)->value = TP_COPY_ARRAY(l->arena, bitcast, &made, 1);
}

const tp_op_def tp_flow_ops[] = {
    {"flow.tensor.empty", parse_creation, lower_fill, .operands = 0, .is_variadic = true},
    {"flow.tensor.alloca", parse_creation, lower_fill, .operands = 0, .is_variadic = true},
    {"flow.tensor.trace", parse_trace, lower_trace, .is_variadic = true, .takes_any_types = true,
     .properties = "key"},
    {"flow.tensor.splat", parse_creation, lower_fill, .operands = 1, .is_variadic = true},
    {"flow.tensor.clone", parse_creation, lower_copy, .operands = 1, .is_variadic = true},
    {"flow.tensor.tie_shape", parse_creation, lower_copy, .operands = 1, .is_variadic = true},
    {"flow.tensor.reshape", parse_reshape, lower_reshape, .operands = 1, .is_variadic = true},
    {"flow.tensor.slice", parse_slice, lower_slice, .operands = 1, .is_variadic = true},
    {"flow.tensor.update", parse_update, lower_update, .operands = 2, .is_variadic = true},
    {"flow.tensor.encode", parse_reshape, lower_encode, .operands = 1, .is_variadic = true},
    {"flow.tensor.bitcast", parse_reshape, lower_bitcast, .operands = 1, .is_variadic = true},
    {"iree_tensor_ext.bitcast", parse_reshape, lower_bitcast, .operands = 1, .is_variadic = true},
    {"flow.tensor.transfer", parse_placement, lower_copy, .operands = 1, .is_variadic = true,
     .properties = "target"},
    {"flow.tensor.barrier", parse_placement, lower_copy, .operands = 1, .is_variadic = true,
     .properties = "target"},
    {"flow.tensor.load", parse_access, lower_load, .operands = 1, .is_variadic = true},
    {"flow.tensor.store", parse_access, lower_store, .operands = 2, .is_variadic = true},
    {"flow.tensor.dynamic_constant", parse_constant, lower_constant, .properties = "value"},
    {0},
};
