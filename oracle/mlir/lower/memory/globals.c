#include "mlir/lower/memory/globals.h"

#include "base/stack.h"
#include "base/text.h"
#include "mlir/lower/surroundings.h"
#include "mlir/syntax/module.h"
#include "mlir/syntax/tokens.h"

#include <string.h>

/* The ops on globals in a function and all that it calls. */
typedef struct {
  tp_arena *arena;
  const tp_func *func;
  tp_table visited;
  TP_LIST(const tp_operation *) ops;
  TP_LIST(tp_loc) unread;        /* What this text does is not known. */
  TP_LIST(const char *) escaped; /* Globals whose addresses go elsewhere. */
} uses;

/* Its last operand is a pointer. */
static bool is_indirect(const tp_operation *op) {
  return op->def && op->def->names_global && strstr(op->name, ".indirect");
}

static const char *pointee_of(const tp_ssa *pointer) {
  const tp_operation *op = pointer->producer;
  return op && strcmp(op->name, "util.global.address") == 0 ? tp_name_of_global(op) : NULL;
}

const char *tp_name_of_global(const tp_operation *op) {
  if (!op->def || !op->def->names_global) return NULL;
  if (is_indirect(op))
    return op->operands.count ? pointee_of(op->operands.items[op->operands.count - 1]) : NULL;
  const tp_attr *name = tp_find_attr(&op->attrs, tp_has_attr(op, "name") ? "name" : "global");
  return name && name->kind == TP_ATTR_SYMBOL ? name->text : NULL;
}

static bool is_store(const tp_operation *op) {
  return op->def->memory == TP_MAY_DO_ANYTHING;
}

static void add_func(uses *found, const tp_func *func);

static void add_op(const tp_operation *op, void *user) {
  uses *found = user;
  if (tp_name_of_global(op)) TP_PUSH(found->arena, found->ops, op);
  if (op->def == &tp_opaque_op && op->text.source) TP_PUSH(found->arena, found->unread, op->text);
  for (size_t i = 0; i + is_indirect(op) < op->operands.count; i++) {
    const char *pointee = pointee_of(op->operands.items[i]);
    if (pointee) TP_PUSH(found->arena, found->escaped, pointee);
  }
  const tp_attr *name = tp_find_attr(&op->attrs, "callee");
  const tp_func *callee =
      name && name->kind == TP_ATTR_SYMBOL ? tp_find_callee(found->func, name->text) : NULL;
  if (callee) add_func(found, callee);
}

static void add_func(uses *found, const tp_func *func) {
  tp_table_entry *entry = tp_table_entry_at(&found->visited, func);
  if (entry->value) return;
  entry->value = func;
  tp_check_stack(found->arena->ctx);
  if (func->unsupported) TP_PUSH(found->arena, found->unread, func->text);
  tp_walk_ops(func->body, add_op, found);
}

static uses uses_in(tp_arena *arena, const tp_func *const *funcs, size_t count) {
  uses found = {arena, .visited.arena = arena};
  for (size_t i = 0; i < count; i++) add_func(&found, found.func = funcs[i]);
  return found;
}

/* The names of the globals that `found` may store to. */
static tp_table stored_by(const uses *found) {
  tp_table names = {.arena = found->arena};
  for (size_t i = 0; i < found->ops.count; i++) {
    const char *name = tp_name_of_global(found->ops.items[i]);
    if (is_store(found->ops.items[i])) tp_table_entry_for(&names, name, strlen(name))->value = name;
  }
  for (size_t i = 0; i < found->escaped.count; i++) {
    const char *name = found->escaped.items[i];
    tp_table_entry_for(&names, name, strlen(name))->value = name;
  }
  for (size_t i = 0; i < found->unread.count; i++) {
    for (TP_EACH_TOKEN(token, found->unread.items[i])) {
      const tp_token name = tp_token_content(token);
      if (*token.start == '@')
        tp_table_entry_for(&names, name.start, tp_token_length(name))->value = name.start;
    }
  }
  return names;
}

static bool has_name(const tp_table *names, const tp_global_state *state) {
  return tp_table_get(names, state->global->name, strlen(state->global->name)) != NULL;
}

/* NULL if it has no value yet, nor even a size. */
static const tp_tensor *declared_value(tp_lowering *l, const tp_global_state *state) {
  const tp_global *global = state->global;
  const tp_type *type = global->type;
  if (type->kind == TP_TYPE_MEMREF)
    type = tp_shaped_type(l->arena, TP_TYPE_TENSOR, type->element, type->rank, type->shape);
  if (!type->is_modelled)
    tp_op_unsupported(l->ctx, state->user, "the type %s is not supported", global->type->spelling);
  const tp_attr *initial = global->initial;
  if (initial && initial->kind != TP_ATTR_UNIT && initial->type)
    return tp_constant_of(l, state->user, initial, type);
  /* Another module defines it. */
  if (initial ? initial->kind != TP_ATTR_UNIT : global->type->kind == TP_TYPE_MEMREF)
    return tp_stored_input(l,
                           tp_format(l->arena, "first %s %s", global->name,
                                     initial && initial->text ? initial->text : ""),
                           tp_format(l->arena, "@%s", global->name), type);
  if (!tp_is_static(type)) return NULL;
  const tp_expr *element = type->kind == TP_TYPE_SCALAR ? tp_integer(l->core, type->dtype, 0)
                                                        : tp_undefined(l->core, type->dtype);
  return tp_splat(l->core, type->rank, tp_shape_of_type(l, state->user, type, NULL), element);
}

static void add_states(tp_lowering *l, const uses *found, tp_global_states *states) {
  for (size_t i = 0; i < found->ops.count; i++) {
    const tp_operation *op = found->ops.items[i];
    const char *name = tp_name_of_global(op);
    tp_table_entry *entry = tp_table_entry_for(&l->memory->globals, name, strlen(name));
    if (entry->value) continue;
    tp_global_state *state = TP_NEW(l->arena, tp_global_state);
    *state = (tp_global_state){tp_find_global(l->func, name), .user = op};
    if (!state->global)
      tp_op_unsupported(l->ctx, op, "@%s is not a global of this module that can be read", name);
    l->core->loc = state->global->loc;
    const tp_tensor *value = declared_value(l, state);
    if (state->global->type->kind == TP_TYPE_MEMREF) {
      state->allocation = tp_allocate(l, TP_IN_GLOBAL, tp_format(l->arena, "@%s", name), value);
      state->allocation->is_read_only = !state->global->is_mutable;
      tp_declare_layout(l, state->allocation, state->global->type);
    }
    state->cell = state->allocation ? state->allocation->contents : tp_new_cell(l, value);
    entry->value = state;
    TP_PUSH(l->arena, *states, state);
  }
}

/* Runs, in order, those that may set a global that is needed, which makes more of them needed. */
static void run_initializers(tp_lowering *l, tp_global_states *states) {
  const tp_symbols *symbols = l->func->symbols;
  const size_t count = symbols->initializers.count;
  uses *needed = TP_NEW_ARRAY(l->arena, uses, count);
  for (size_t i = count; i-- > 0;) {
    const uses found = uses_in(l->arena, &symbols->initializers.items[i], 1);
    const tp_table stored = stored_by(&found);
    bool is_needed = false;
    for (size_t s = 0; s < states->count && !is_needed; s++)
      is_needed = has_name(&stored, states->items[s]);
    if (!is_needed) continue;
    tp_check_lowerable(l->arena, symbols->initializers.items[i]);
    needed[i] = found;
    add_states(l, &found, states);
  }
  for (size_t i = 0; i < count; i++) {
    if (!needed[i].func) continue;
    l->memory->global_cells.count = 0;
    for (size_t u = 0; u < needed[i].ops.count; u++)
      if (is_store(needed[i].ops.items[u]))
        TP_PUSH(l->arena, l->memory->global_cells,
                tp_global_named_by(l, needed[i].ops.items[u])->cell);
    tp_lower_func_body(l, needed[i].func);
  }
  l->memory->global_cells.count = 0;
}

tp_global_states tp_prepare_globals(tp_lowering *l) {
  const uses own = uses_in(l->arena, &l->func, 1);
  tp_global_states states = {0}, changing = {0};
  add_states(l, &own, &states);
  const size_t used_count = states.count;
  if (used_count == 0) return changing;
  run_initializers(l, &states);

  const uses all =
      uses_in(l->arena, l->func->symbols->bodies.items, l->func->symbols->bodies.count);
  const tp_table stored = stored_by(&all);
  for (size_t i = 0; i < used_count; i++) {
    tp_global_state *state = states.items[i];
    const tp_global *global = state->global;
    if (!global->is_mutable ||
        (global->is_private && !state->allocation && !has_name(&stored, state)))
      continue;
    state->first = state->at_call = l->memory->cells.items[state->cell];
    if (l->role != TP_ROLE_ALONE) {
      const char *name = tp_format(l->arena, "@%s", global->name);
      l->core->loc = global->loc;
      state->at_call = l->memory->cells.items[state->cell] =
          tp_stored_input(l, name, name, global->type);
    }
    TP_PUSH(l->arena, l->memory->global_cells, state->cell);
    TP_PUSH(l->arena, changing, state);
  }
  for (size_t i = 0; i < own.ops.count; i++) {
    const tp_global *global = tp_global_named_by(l, own.ops.items[i])->global;
    if (is_store(own.ops.items[i]) && !global->is_mutable)
      tp_op_unsupported(l->ctx, own.ops.items[i],
                        "@%s is immutable, and only an initializer may set it", global->name);
  }
  return changing;
}

bool tp_stores_only_initial(tp_lowering *l, const tp_global_state *state, const tp_global *other) {
  const tp_type *type = state->global->type;
  if (state->allocation || !other->initial || !other->initial->type ||
      !tp_same_type(type, other->type))
    return false;
  const tp_tensor *initial = tp_constant_of(l, state->user, other->initial, type);
  const uses all =
      uses_in(l->arena, l->func->symbols->bodies.items, l->func->symbols->bodies.count);
  for (size_t i = 0; i < all.ops.count; i++) {
    const tp_operation *op = all.ops.items[i];
    if (!is_store(op) || strcmp(tp_name_of_global(op), other->name) != 0) continue;
    const tp_operation *source =
        op->operands.count ? tp_made_by(op->operands.items[0], "arith.constant") : NULL;
    const tp_attr *value = source ? tp_find_attr(&source->attrs, "value") : NULL;
    if (!value || tp_constant_of(l, source, value, type) != initial) return false;
  }
  return true;
}

const tp_global_state *tp_global_named_by(tp_lowering *l, const tp_operation *op) {
  const char *name = tp_name_of_global(op);
  if (!name) tp_op_invalid(l->ctx, op, "it needs the name of a global");
  const tp_global_state *state = tp_table_get(&l->memory->globals, name, strlen(name));
  if (!state || (op->def->memory == TP_NAMES_GLOBAL) != (state->allocation != NULL))
    tp_op_invalid(l->ctx, op, "@%s is not a global of its kind", name);
  return state;
}
