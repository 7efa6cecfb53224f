#include "harness/precision.h"

#include "base/array.h"
#include "mlir/syntax/module.h"
#include "mlir/syntax/op_table.h"

#include <string.h>

typedef struct {
  tp_arena *arena;
  tp_dtype precision;
  const tp_type *scalar;
} narrowing;

static bool is_wider(const narrowing *n, tp_dtype type) {
  const bool is_of_kind = tp_is_float(n->precision) ? tp_is_float(type) : tp_is_integer(type);
  return is_of_kind && tp_dtype_bits(type) > tp_dtype_bits(n->precision);
}

static const tp_type *narrow_type(const narrowing *n, const tp_type *type) {
  if (!type || !is_wider(n, type->dtype)) return type;
  if (type->kind == TP_TYPE_SCALAR) return n->scalar;
  tp_type *narrow = TP_COPY_ARRAY(n->arena, tp_type, type, 1);
  narrow->dtype = n->precision;
  narrow->element = n->scalar;
  narrow->spelling =
      tp_shaped_type(n->arena, type->kind, n->scalar, type->rank, type->shape)->spelling;
  return narrow;
}

static tp_number narrow_number(const narrowing *n, tp_number number) {
  if (tp_is_float(n->precision))
    return (tp_number){.real = tp_float_round(n->precision, number.real)};
  return (tp_number){.integer =
                         tp_sign_extend((uint64_t)number.integer, tp_dtype_bits(n->precision))};
}

static const tp_attr *narrow_constant(const narrowing *n, const tp_attr *value) {
  const bool is_number = value->kind == TP_ATTR_FLOAT || value->kind == TP_ATTR_INTEGER;
  if (!(is_number || value->kind == TP_ATTR_DENSE) || !value->type ||
      !is_wider(n, value->type->dtype))
    return value;
  tp_attr *narrow = TP_COPY_ARRAY(n->arena, tp_attr, value, 1);
  narrow->type = narrow_type(n, value->type);
  narrow->number = narrow_number(n, value->number);
  int64_t count = 1;
  if (is_number ||
      (!value->is_splat && !tp_count_elements(value->type->shape, value->type->rank, &count)))
    return narrow;
  void *elements = tp_alloc(n->arena, (size_t)count, tp_dtype_size(n->precision));
  for (size_t i = 0; i < (size_t)count; i++)
    tp_store(n->precision, elements, i,
             narrow_number(n, tp_load(value->type->dtype, value->elements, i)));
  narrow->elements = elements;
  return narrow;
}

static void narrow_values(const narrowing *n, const tp_ssa_list *values) {
  for (size_t i = 0; i < values->count; i++)
    ((tp_ssa *)values->items[i])->type = narrow_type(n, values->items[i]->type);
}

static void narrow_arguments(const narrowing *n, const tp_region *region) {
  for (; region; region = region->next) narrow_values(n, &region->arguments);
}

static void narrow_op(const tp_operation *op, void *user) {
  const narrowing *n = user;
  narrow_values(n, &op->results);
  for (size_t r = 0; r < op->regions.count; r++) narrow_arguments(n, op->regions.items[r]);
  for (size_t i = 0; i < op->attrs.count; i++)
    if (tp_lists_word("value values", op->attrs.items[i].name))
      op->attrs.items[i].value = narrow_constant(n, op->attrs.items[i].value);
  const bool is_cast =
      op->operands.count == 1 && op->results.count == 1 &&
      tp_lists_word("arith.extf arith.truncf arith.extsi arith.extui arith.trunci", op->name);
  if (!is_cast ||
      narrow_type(n, op->operands.items[0]->type)->dtype != op->results.items[0]->type->dtype)
    return;
  tp_operation *identity = (tp_operation *)op;
  identity->def = tp_find_op("builtin.unrealized_conversion_cast");
  identity->attrs.count = 0;
}

void tp_narrow_module(tp_module *module, tp_dtype precision) {
  narrowing n = {&module->arena, precision, tp_scalar_type(&module->arena, precision)};
  for (size_t f = 0; f < module->funcs.count; f++) {
    tp_func *func = module->funcs.items[f];
    narrow_arguments(&n, func->body);
    tp_walk_ops(func->body, narrow_op, &n);
    for (size_t i = 0; i < func->result_types.count; i++)
      func->result_types.items[i] = narrow_type(&n, func->result_types.items[i]);
  }
}

typedef struct {
  tp_dtype type;
  bool is_given;
} type_search;

static void look_for_type(const tp_operation *op, void *user) {
  type_search *search = user;
  for (size_t i = 0; i < op->results.count; i++)
    search->is_given |= op->results.items[i]->type->dtype == search->type;
}

tp_dtype tp_choose_precision(const tp_dtypes *types, const tp_func *func) {
  for (size_t i = 0; i < types->count; i++) {
    type_search search = {types->items[i], false};
    tp_walk_ops(func->body, look_for_type, &search);
    if (search.is_given) return search.type;
  }
  return types->count ? types->items[0] : TP_DTYPE_NONE;
}
