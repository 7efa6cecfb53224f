/* What each value is bound to, and checked access to operands and results. */
#include "mlir/lower/lowering.h"
#include "mlir/lower/memory/memory.h"
#include "mlir/lower/wrapping.h"
#include "mlir/syntax/module.h"

int64_t tp_vscale(tp_lowering *l) {
  l->function->is_scalable = true;
  return l->func->module->vscale;
}

void tp_bind(tp_lowering *l, const tp_ssa *value, tp_binding to) {
  const tp_type *type = value->type;
  l->function->is_scalable |= type->scalable_dims || type->element->scalable_dims;
  if (!type->is_modelled && !type->is_buffer)
    tp_raise(l->ctx, TP_UNSUPPORTED, value->loc, "the type %s is not supported", type->spelling);
  if (type->is_buffer != (to.buffer != NULL))
    tp_raise(l->ctx, TP_INVALID_INPUT, value->loc, "%s has type %s, but must %sbe a memref",
             value->name, type->spelling, to.buffer ? "" : "not ");
  tp_dtype dtype = to.scalar ? to.scalar->type : TP_DTYPE_NONE;
  size_t rank = 0;
  if (to.tensor) dtype = to.tensor->type, rank = to.tensor->rank;
  if (to.buffer) dtype = to.buffer->type, rank = to.buffer->rank;
  if (type->element->dtype != dtype || type->rank + type->element->rank != rank)
    tp_raise(l->ctx, TP_INVALID_INPUT, value->loc,
             "%s has type %s, but must have rank %zu and elements of type %s", value->name,
             type->spelling, rank, tp_dtype_name(dtype));
  tp_table_entry_at(&l->bindings, value)->value = TP_COPY_ARRAY(l->arena, tp_binding, &to, 1);
}

void tp_bind_tensor(tp_lowering *l, const tp_ssa *value, const tp_tensor *tensor) {
  tp_bind(l, value, (tp_binding){.tensor = tensor});
}

void tp_bind_scalar(tp_lowering *l, const tp_ssa *value, const tp_expr *scalar) {
  tp_bind(l, value, (tp_binding){.scalar = scalar});
}

bool tp_is_bound(const tp_lowering *l, const tp_ssa *value) {
  return tp_table_get_at(&l->bindings, value) != NULL;
}

static tp_binding *binding_of(tp_lowering *l, const tp_ssa *value) {
  tp_binding *found = (tp_binding *)tp_table_get_at(&l->bindings, value);
  if (!found)
    tp_raise(l->ctx, TP_UNSUPPORTED, l->core->loc, "the type %s of %s is not supported",
             value->type->spelling, value->name);
  return found;
}

void tp_bind_same(tp_lowering *l, const tp_ssa *value, const tp_ssa *from) {
  tp_bind(l, value, *binding_of(l, from));
}

tp_binding tp_binding_of(tp_lowering *l, const tp_ssa *value) {
  return *binding_of(l, value);
}

tp_binding *tp_operand_bindings(tp_lowering *l, const tp_operation *op, size_t first,
                                size_t count) {
  tp_binding *values = TP_NEW_ARRAY(l->arena, tp_binding, count);
  for (size_t i = 0; i < count; i++) {
    tp_operand_type(l, op, first + i);
    values[i] = tp_binding_of(l, op->operands.items[first + i]);
  }
  return values;
}

const tp_tensor *tp_bound_tensor(tp_lowering *l, tp_binding binding) {
  if (binding.buffer) return tp_load_all(l, binding.buffer);
  return binding.tensor ? binding.tensor : tp_scalar(l->core, binding.scalar);
}

const tp_tensor *tp_tensor_of(tp_lowering *l, const tp_ssa *value) {
  tp_binding *found = binding_of(l, value);
  if (found->buffer && value->type->dtype == TP_DTYPE_NONE)
    tp_raise(l->ctx, TP_UNSUPPORTED, l->core->loc, "the type %s of %s is not supported here",
             value->type->spelling, value->name);
  const tp_tensor *tensor = tp_bound_tensor(l, *found);
  if (!found->buffer) found->tensor = tensor;
  return tensor;
}

const tp_expr *tp_scalar_of(tp_lowering *l, const tp_ssa *value) {
  tp_binding *found = binding_of(l, value);
  if (value->type->rank != 0 || found->buffer)
    tp_raise(l->ctx, TP_INVALID_INPUT, l->core->loc, "%s has type %s, but must be a scalar",
             value->name, value->type->spelling);
  if (!found->scalar) found->scalar = tp_read(l->core, found->tensor, NULL);
  return found->scalar;
}

const tp_type *tp_operand_type(tp_lowering *l, const tp_operation *op, size_t position) {
  if (position >= op->operands.count) tp_op_invalid(l->ctx, op, "it has too few operands");
  return op->operands.items[position]->type;
}

const tp_type *tp_result_type(tp_lowering *l, const tp_operation *op, size_t position) {
  if (position >= op->results.count) tp_op_invalid(l->ctx, op, "it has too few results");
  return op->results.items[position]->type;
}

const tp_tensor *tp_operand(tp_lowering *l, const tp_operation *op, size_t position) {
  tp_operand_type(l, op, position);
  return tp_tensor_of(l, op->operands.items[position]);
}

static _Noreturn void mistyped_operand(tp_lowering *l, const tp_operation *op, size_t position,
                                       const char *wanted) {
  const tp_ssa *value = op->operands.items[position];
  tp_op_invalid(l->ctx, op, "%s has type %s, but must be %s", value->name, value->type->spelling,
                wanted);
}

const tp_tensor *tp_operand_of_kind(tp_lowering *l, const tp_operation *op, size_t position,
                                    tp_type_kind kind) {
  const tp_type *type = tp_operand_type(l, op, position);
  if (type->kind != kind && !(kind == TP_TYPE_TENSOR && type->is_buffer))
    mistyped_operand(l, op, position,
                     kind == TP_TYPE_TENSOR   ? "a tensor"
                     : kind == TP_TYPE_VECTOR ? "a vector"
                                              : "a scalar");
  return tp_operand(l, op, position);
}

const tp_expr *tp_scalar_operand(tp_lowering *l, const tp_operation *op, size_t position,
                                 tp_dtype dtype) {
  const tp_type *type = tp_operand_type(l, op, position);
  if (type->kind != TP_TYPE_SCALAR || type->dtype != dtype)
    mistyped_operand(l, op, position, tp_dtype_name(dtype));
  return tp_wrapped(l, tp_scalar_of(l, op->operands.items[position]));
}

const tp_expr **tp_index_operands(tp_lowering *l, const tp_operation *op, size_t first,
                                  size_t count) {
  const tp_expr **values = TP_NEW_ARRAY(l->arena, const tp_expr *, count);
  for (size_t i = 0; i < count; i++) values[i] = tp_scalar_operand(l, op, first + i, TP_INDEX);
  return values;
}

tp_exprs tp_mixed_list(tp_lowering *l, const tp_operation *op, const char *name,
                       size_t *next_operand) {
  const tp_integers list = tp_get_integers(l->arena, op, name);
  tp_exprs values = {0};
  for (size_t i = 0; i < list.count; i++)
    TP_PUSH(l->arena, values,
            list.items[i] == TP_DYNAMIC ? tp_scalar_operand(l, op, (*next_operand)++, TP_INDEX)
                                        : tp_index(l->core, list.items[i]));
  return values;
}

void tp_check_operand_count(tp_lowering *l, const tp_operation *op, size_t count) {
  if (op->operands.count != count)
    tp_op_invalid(l->ctx, op, "it needs %zu operands here, not %zu", count, op->operands.count);
}

void tp_check_same_type(tp_lowering *l, const tp_operation *op, const tp_type *a,
                        const tp_type *b) {
  if (!tp_same_type(a, b))
    tp_op_invalid(l->ctx, op, "the types %s and %s must be the same", a->spelling, b->spelling);
}

const tp_expr **tp_stated_shape(tp_lowering *l, const tp_type *type, size_t rank,
                                const tp_expr *const *shape) {
  const tp_expr **stated = TP_COPY_ARRAY(l->arena, const tp_expr *, shape, rank);
  for (size_t i = 0; i < type->rank; i++) {
    tp_presume_size(l, shape[i]);
    if (type->shape[i] == TP_DYNAMIC) continue;
    stated[i] = tp_index(l->core, type->shape[i]);
    tp_require(l->function, tp_eq(l->core, shape[i], stated[i]),
               "a size is {} where the result's type says {}", shape[i], stated[i]);
  }
  return stated;
}

void tp_set_result(tp_lowering *l, const tp_operation *op, size_t position,
                   const tp_tensor *tensor) {
  const tp_type *type = tp_result_type(l, op, position);
  const tp_ssa *result = op->results.items[position];
  tp_bind_tensor(l, result, tensor);
  if (type->kind == TP_TYPE_SCALAR) return;
  const tp_expr **shape = tp_stated_shape(l, type, tensor->rank, tensor->shape);
  tp_bind_tensor(l, result, tp_wrapped_elements(l, tp_with_shape(l->core, tensor, shape)));
}

void tp_set_results(tp_lowering *l, const tp_operation *op, const tp_binding *values) {
  for (size_t i = 0; i < op->results.count; i++) {
    if (values[i].buffer)
      tp_set_buffer_result(l, op, i, values[i].buffer);
    else
      tp_set_result(l, op, i, tp_bound_tensor(l, values[i]));
  }
}

void tp_set_scalar_result(tp_lowering *l, const tp_operation *op, size_t position,
                          const tp_expr *scalar) {
  if (tp_result_type(l, op, position)->kind != TP_TYPE_SCALAR) scalar = tp_wrapped(l, scalar);
  tp_bind_scalar(l, op->results.items[position], scalar);
}
