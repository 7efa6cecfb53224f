#include "mlir/lower/stated_sizes.h"

static bool is_index(const tp_types *types, size_t position) {
  return position < types->count && types->items[position]->kind == TP_TYPE_SCALAR &&
         types->items[position]->dtype == TP_INDEX;
}

static bool has_sizes_of(const tp_types *old, const tp_types *new) {
  size_t next = 0;
  for (size_t i = 0; i < old->count; i++) {
    const tp_type *type = old->items[i];
    if (!type->is_modelled || next == new->count || !tp_same_type(type, new->items[next++]))
      return false;
    for (size_t d = 0; d < type->rank; d++)
      if (type->shape[d] == TP_DYNAMIC && !is_index(new, next++)) return false;
  }
  return next == new->count;
}

static tp_types argument_types(tp_arena *arena, const tp_func *func) {
  tp_types types = {0};
  for (size_t i = 0; i < func->body->arguments.count; i++)
    TP_PUSH(arena, types, func->body->arguments.items[i]->type);
  return types;
}

bool tp_gains_stated_sizes(tp_arena *arena, const tp_func *before, const tp_func *after) {
  const tp_types old = argument_types(arena, before), new = argument_types(arena, after);
  return old.count + before->result_types.count <
             new.count + after->result_types.count &&has_sizes_of(&old, &new) &&
         has_sizes_of(&before->result_types, &after->result_types);
}

tp_exprs tp_stated_sizes_of(tp_arena *arena, const tp_type *type, const tp_tensor *value) {
  tp_exprs sizes = {0};
  for (size_t d = 0; d < type->rank; d++)
    if (type->shape[d] == TP_DYNAMIC) TP_PUSH(arena, sizes, value->shape[d]);
  return sizes;
}

void tp_bind_with_stated_sizes(tp_lowering *l, const tp_func *before, const tp_function *lowered) {
  const tp_ssa *const *next = l->func->body->arguments.items;
  for (size_t i = 0; i < before->body->arguments.count; i++) {
    const tp_tensor *argument = lowered->arguments.items[i];
    const tp_exprs sizes = tp_stated_sizes_of(l->arena, (*next)->type, argument);
    TP_PUSH(l->arena, l->function->arguments, argument);
    tp_bind_tensor(l, *next++, argument);
    for (size_t k = 0; k < sizes.count; k++) tp_bind_scalar(l, *next++, sizes.items[k]);
  }
}
