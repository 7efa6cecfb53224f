/* The ops that make a tensor, or read or write one element. */
#include "mlir/dialects/tensor/tensors.h"
#include "mlir/lower/elementwise.h"
#include "mlir/lower/memory/memory.h"

static const tp_type *tensor_result_type(tp_lowering *l, const tp_operation *op) {
  const tp_type *type = tp_result_type(l, op, 0);
  if (type->kind != TP_TYPE_TENSOR) tp_op_invalid(l->ctx, op, "its result must be a tensor");
  return type;
}

/* The result's shape, its dynamic sizes being all the operands from `first` on. */
static const tp_expr **result_shape(tp_lowering *l, const tp_operation *op, size_t first) {
  const tp_expr **shape = tp_shape_of_type(l, op, tensor_result_type(l, op), &first);
  tp_check_operand_count(l, op, first);
  return shape;
}

/* attr-dict : type */
static void parse_result_type(tp_parser *p, tp_operation *op) {
  tp_parse_attr_dict(p, op);
  tp_expect(p, ":");
  tp_add_result(p, op, tp_parse_type(p));
}

static const tp_type *parse_type_of_operand(tp_parser *p, tp_operation *op, const tp_ssa *value) {
  tp_parse_attr_dict(p, op);
  tp_expect(p, ":");
  return tp_parse_type_of(p, value);
}

static void parse_empty(tp_parser *p, tp_operation *op) {
  tp_parse_operand_list(p, op, "()");
  parse_result_type(p, op);
}

const tp_expr *tp_empty_element(const tp_lowering *l, tp_dtype type) {
  return l->func->zeroes_empty ? tp_integer(l->core, type, 0) : tp_undefined(l->core, type);
}

static void lower_empty(tp_lowering *l, const tp_operation *op) {
  const tp_type *type = tensor_result_type(l, op);
  tp_set_result(
      l, op, 0,
      tp_splat(l->core, type->rank, result_shape(l, op, 0), tp_empty_element(l, type->dtype)));
}

static void parse_splat(tp_parser *p, tp_operation *op) {
  tp_parse_operand(p, op);
  if (tp_peek(p, "[")) tp_parse_operand_list(p, op, "[]");
  parse_result_type(p, op);
}

static void lower_splat(tp_lowering *l, const tp_operation *op) {
  const tp_type *type = tensor_result_type(l, op);
  const tp_expr *value = tp_scalar_operand(l, op, 0, type->dtype);
  tp_set_result(l, op, 0, tp_splat(l->core, type->rank, result_shape(l, op, 1), value));
}

static void parse_from_elements(tp_parser *p, tp_operation *op) {
  tp_parse_operands(p, op);
  parse_result_type(p, op);
}

/* values[position], by bisection from `first` to before `end`. */
static const tp_expr *choose(tp_core *core, const tp_expr *const *values, size_t first, size_t end,
                             const tp_expr *position) {
  if (end - first == 1) return values[first];
  const size_t middle = first + (end - first) / 2;
  return tp_select(core, tp_lt(core, position, tp_index(core, (int64_t)middle)),
                   choose(core, values, first, middle, position),
                   choose(core, values, middle, end, position));
}

static void lower_from_elements(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_type *type = tensor_result_type(l, op);
  const tp_expr **shape = tp_shape_of_type(l, op, type, NULL);
  const size_t count = (size_t)tp_product(core, type->rank, shape)->number.integer;
  tp_check_operand_count(l, op, count);
  const tp_expr **values = TP_NEW_ARRAY(l->arena, const tp_expr *, count);
  for (size_t i = 0; i < count; i++) values[i] = tp_scalar_operand(l, op, i, type->dtype);
  const tp_expr **index = tp_indices(core, type->rank, shape);
  const tp_expr *element =
      count ? choose(core, values, 0, count, tp_linearize(core, type->rank, index, shape))
            : tp_undefined(core, type->dtype);
  tp_set_result(l, op, 0, tp_computed(core, type->rank, shape, index, element));
}

static void parse_generate(tp_parser *p, tp_operation *op) {
  tp_parse_operands(p, op);
  tp_parse_region(p, op, NULL);
  parse_result_type(p, op);
}

/* What the op's region yields for `index`, where it runs wherever `runs` holds. */
static const tp_expr *generate_element(tp_lowering *l, const tp_operation *op,
                                       const tp_expr *const *index, const tp_expr *const *shape,
                                       const tp_expr *runs) {
  const tp_type *type = tensor_result_type(l, op);
  const tp_region *body = tp_op_region(l, op, 0, type->rank);
  for (size_t d = 0; d < type->rank; d++) tp_bind_scalar(l, body->arguments.items[d], index[d]);
  tp_enter_ranges(l, type->rank, index, shape);
  tp_enter_guard(l->function, runs);
  const tp_operation *yield = tp_lower_body(l, op, body, "tensor.yield", 1);
  tp_leave(l->function);
  tp_leave_ranges(l, type->rank);
  return tp_scalar_operand(l, yield, 0, type->dtype);
}

static void lower_generate(tp_lowering *l, const tp_operation *op) {
  const size_t rank = tensor_result_type(l, op)->rank;
  const tp_expr **shape = result_shape(l, op, 0), **index = tp_indices(l->core, rank, shape);
  const tp_expr *element = generate_element(l, op, index, shape, tp_bool(l->core, true));
  tp_set_result(l, op, 0, tp_computed(l->core, rank, shape, index, element));
}

/* source nofold? low[...] high[...] region attr-dict : type to type */
static void parse_pad(tp_parser *p, tp_operation *op) {
  const tp_ssa *source = tp_parse_operand(p, op);
  tp_accept(p, "nofold");
  tp_expect(p, "low");
  tp_parse_mixed_list(p, op, "static_low", "[]");
  tp_expect(p, "high");
  tp_parse_mixed_list(p, op, "static_high", "[]");
  tp_parse_region(p, op, NULL);
  parse_type_of_operand(p, op, source);
  tp_expect(p, "to");
  tp_add_result(p, op, tp_parse_type(p));
}

static void lower_pad(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_tensor *source = tp_operand_of_kind(l, op, 0, TP_TYPE_TENSOR);
  const tp_type *type = tensor_result_type(l, op);
  const size_t rank = source->rank;
  size_t next = 1;
  const tp_exprs low = tp_mixed_list(l, op, "static_low", &next);
  const tp_exprs high = tp_mixed_list(l, op, "static_high", &next);
  tp_check_operand_count(l, op, next);
  if (low.count != rank || high.count != rank || type->rank != rank || type->dtype != source->type)
    tp_op_invalid(l->ctx, op, "its padding and its result must fit the source's type");

  /* MLIR's own tiling pads an empty slice by a negative amount, which cuts nothing off. */
  const tp_expr *is_excused = tp_bool(core, false);
  for (size_t d = 0; d < rank && l->role != TP_ROLE_BEFORE; d++)
    is_excused = tp_or(core, is_excused, tp_le(core, source->shape[d], tp_index(core, 0)));
  const tp_expr **shape = TP_NEW_ARRAY(l->arena, const tp_expr *, rank);
  for (size_t d = 0; d < rank; d++) {
    for (size_t end = 0; end < 2; end++) {
      const tp_expr *padding = (end ? high : low).items[d];
      tp_require(l->function, tp_or(core, is_excused, tp_le(core, tp_index(core, 0), padding)),
                 "the padding {} is negative", padding);
    }
    shape[d] = tp_add(core, tp_add(core, low.items[d], source->shape[d]), high.items[d]);
    const bool may_shrink = low.items[d]->low < 0 || high.items[d]->low < 0;
    if (may_shrink && !tp_is_false(is_excused)) tp_require_size(l, shape[d]);
    if (type->shape[d] == TP_DYNAMIC) continue;
    if (next == 1 && tp_operand_type(l, op, 0)->shape[d] != TP_DYNAMIC)
      tp_check_static_sizes(l, op, shape[d]->number.integer, type->shape[d]);
    shape[d] = tp_same_size(l, tp_index(core, type->shape[d]), shape[d]);
  }
  const tp_expr **index = tp_indices(core, rank, shape);
  const tp_expr **inner = TP_NEW_ARRAY(l->arena, const tp_expr *, rank);
  const tp_expr *inside = tp_bool(core, true), *zero = tp_index(core, 0);
  for (size_t d = 0; d < rank; d++) {
    inner[d] = tp_sub(core, index[d], low.items[d]);
    inside = tp_and(core, inside, tp_le(core, zero, inner[d]));
    if (high.items[d] != zero)
      inside = tp_and(core, inside, tp_lt(core, inner[d], source->shape[d]));
  }
  const tp_expr *padding = generate_element(l, op, index, shape, tp_not(core, inside));
  tp_set_result(l, op, 0,
                tp_computed(core, rank, shape, index,
                            tp_select(core, inside, tp_read(core, source, inner), padding)));
}

/* attr-dict source, dimension : type */
void tp_parse_dim(tp_parser *p, tp_operation *op) {
  tp_parse_attr_dict(p, op);
  const tp_ssa *source = tp_parse_operand(p, op);
  if (op->def->operands == 2) {
    tp_expect(p, ",");
    tp_parse_operand(p, op);
  }
  parse_type_of_operand(p, op, source);
  tp_add_result(p, op, tp_parser_scalar_type(p, TP_INDEX));
}

static const tp_expr *const *operand_shape(tp_lowering *l, const tp_operation *op) {
  return op->def->memory ? tp_buffer_operand(l, op, 0)->shape
                         : tp_operand_of_kind(l, op, 0, TP_TYPE_TENSOR)->shape;
}

void tp_lower_dim(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_expr *const *shape = operand_shape(l, op);
  const size_t count = tp_operand_type(l, op, 0)->rank;
  const tp_expr *dim = tp_scalar_operand(l, op, 1, TP_INDEX);
  const tp_expr *rank = tp_index(core, (int64_t)count);
  if (count == 0) tp_op_invalid(l->ctx, op, "a tensor of rank 0 has no dimensions");
  tp_require(l->function, tp_in_range(core, dim, rank), "a tensor of rank {} has no dimension {}",
             rank, dim);
  tp_set_scalar_result(l, op, 0, choose(core, shape, 0, count, dim));
}

void tp_lower_rank(tp_lowering *l, const tp_operation *op) {
  operand_shape(l, op);
  tp_set_scalar_result(l, op, 0, tp_index(l->core, (int64_t)tp_operand_type(l, op, 0)->rank));
}

static void lower_cast(tp_lowering *l, const tp_operation *op) {
  const tp_tensor *source = tp_operand_of_kind(l, op, 0, TP_TYPE_TENSOR);
  const tp_type *from = tp_operand_type(l, op, 0), *to = tensor_result_type(l, op);
  tp_set_result(l, op, 0, source);
  for (size_t d = 0; d < to->rank; d++) tp_check_static_sizes(l, op, from->shape[d], to->shape[d]);
}

/* The index operands from `first` on, required to be within `tensor`. */
static const tp_expr **element_index(tp_lowering *l, const tp_operation *op, size_t first,
                                     const tp_tensor *tensor) {
  tp_check_operand_count(l, op, first + tensor->rank);
  const tp_expr **index = tp_index_operands(l, op, first, tensor->rank);
  for (size_t d = 0; d < tensor->rank; d++)
    tp_require(l->function, tp_in_range(l->core, index[d], tensor->shape[d]),
               "index {} is outside a dimension of size {}", index[d], tensor->shape[d]);
  return index;
}

/* tensor[indices] attr-dict : type */
static const tp_type *parse_element(tp_parser *p, tp_operation *op) {
  const tp_ssa *tensor = tp_parse_operand(p, op);
  tp_parse_operand_list(p, op, "[]");
  return parse_type_of_operand(p, op, tensor);
}

static void parse_extract(tp_parser *p, tp_operation *op) {
  tp_add_result(p, op, parse_element(p, op)->element);
}

static void lower_extract(tp_lowering *l, const tp_operation *op) {
  const tp_tensor *source = tp_operand_of_kind(l, op, 0, TP_TYPE_TENSOR);
  tp_set_scalar_result(l, op, 0, tp_read(l->core, source, element_index(l, op, 1, source)));
}

static void parse_insert(tp_parser *p, tp_operation *op) {
  tp_parse_operand(p, op);
  tp_expect(p, "into");
  tp_add_result(p, op, parse_element(p, op));
}

static void lower_insert(tp_lowering *l, const tp_operation *op) {
  const tp_tensor *dest = tp_operand_of_kind(l, op, 1, TP_TYPE_TENSOR);
  const tp_expr **written = element_index(l, op, 2, dest);
  tp_set_destination(
      l, op, 0, 1,
      tp_with_element(l->core, dest, written, tp_scalar_operand(l, op, 0, dest->type)));
}

const tp_op_def tp_tensor_ops[] = {
    {"tensor.bitcast", tp_parse_conversion, tp_lower_elementwise, .operands = 1,
     .code = TP_OP_BITCAST, .data = &tp_bitcast},
    {"tensor.cast", tp_parse_conversion, lower_cast, .operands = 1},
    {"tensor.dim", tp_parse_dim, tp_lower_dim, .operands = 2},
    {"tensor.empty", parse_empty, lower_empty, .is_variadic = true},
    {"tensor.extract", parse_extract, lower_extract, .operands = 1, .is_variadic = true},
    {"tensor.from_elements", parse_from_elements, lower_from_elements, .is_variadic = true},
    {"tensor.generate", parse_generate, lower_generate, .regions = 1, .is_variadic = true},
    {"tensor.insert", parse_insert, lower_insert, .operands = 2, .is_variadic = true},
    {"tensor.pad", parse_pad, lower_pad, .operands = 1, .regions = 1, .is_variadic = true,
     .properties = "static_low static_high nofold"},
    {"tensor.rank", tp_parse_dim, tp_lower_rank, .operands = 1},
    {"tensor.splat", parse_splat, lower_splat, .operands = 1, .is_variadic = true},
    {"tensor.yield", tp_parse_yield, .operands = 1},
    {0},
};
