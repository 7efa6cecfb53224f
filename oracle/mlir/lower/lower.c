/* Lowering functions, regions and single ops. */
#include "mlir/lower/lower.h"

#include "base/stack.h"
#include "mlir/lower/lowering.h"

#include "mlir/lower/speculation.h"
#include "mlir/lower/wrapping.h"
#include <string.h>

/* Calls that each make two more would otherwise cost time exponential in the text. */
enum { MAX_INLINED_OPS = 1000000 };

static void check_modelled(tp_context *ctx, const tp_type *type, tp_loc loc) {
  if (!type->is_modelled)
    tp_raise(ctx, TP_UNSUPPORTED, loc, "the type %s is not supported", type->spelling);
}

static void check_all_modelled(tp_context *ctx, const tp_ssa_list *values, tp_loc loc) {
  for (size_t i = 0; i < values->count; i++) check_modelled(ctx, values->items[i]->type, loc);
}

static void record_definitions(tp_lowering *l, const tp_operation *op) {
  for (size_t i = 0; i < op->results.count; i++) {
    const tp_ssa *result = op->results.items[i];
    if (result->type->is_modelled && result->type->kind == TP_TYPE_TENSOR)
      TP_PUSH(l->arena, l->function->definitions,
              (tp_definition){tp_tensor_of(l, result), op->loc});
  }
}

void tp_lower_operation(tp_lowering *l, const tp_operation *op) {
  const tp_op_def *def = op->def;
  tp_check_stack(l->ctx);
  l->core->loc = op->loc;
  if (!def->lower) tp_op_invalid(l->ctx, op, "it must be the last op of its region");
  if (!def->takes_any_types) {
    check_all_modelled(l->ctx, &op->operands, op->loc);
    check_all_modelled(l->ctx, &op->results, op->loc);
  }
  if (!def->is_variadic || op->operands.count < def->operands)
    tp_check_operand_count(l, op, def->operands);
  if (op->regions.count > def->regions)
    tp_op_invalid(l->ctx, op, "it takes %u regions, not %zu", def->regions, op->regions.count);
  const size_t first_requirement = l->function->requirements.count;
  def->lower(l, op);
  for (size_t i = 0; i < op->results.count; i++)
    if (op->results.items[i]->type->is_modelled && !tp_is_bound(l, op->results.items[i]))
      tp_op_invalid(l->ctx, op, "it has too many results");
  tp_allow_speculation(l, op, first_requirement);
  if (!l->function->scope) record_definitions(l, op);
}

const tp_region *tp_op_region(tp_lowering *l, const tp_operation *op, size_t position,
                              size_t argument_count) {
  if (position >= op->regions.count) tp_op_invalid(l->ctx, op, "a region is missing");
  const tp_region *region = op->regions.items[position];
  if (region->arguments.count != argument_count)
    tp_op_invalid(l->ctx, op, "its region must have %zu arguments, not %zu", argument_count,
                  region->arguments.count);
  return region;
}

const tp_operation *tp_lower_region(tp_lowering *l, const tp_region *region) {
  const tp_loc outer = l->core->loc;
  const size_t count = region->ops.count;
  const tp_operation *terminator =
      count && !region->ops.items[count - 1]->def->lower ? region->ops.items[count - 1] : NULL;
  for (size_t i = 0; i < count - (terminator != NULL); i++)
    tp_lower_operation(l, region->ops.items[i]);
  l->core->loc = outer;
  return terminator;
}

const tp_operation *tp_lower_body(tp_lowering *l, const tp_operation *op, const tp_region *region,
                                  const char *terminator, size_t count) {
  const tp_operation *last = tp_lower_region(l, region);
  if (!last && count == 0) return NULL;
  if (!last || strcmp(last->name, terminator) != 0)
    tp_op_invalid(l->ctx, op, "its region must end in %s", terminator);
  tp_check_operand_count(l, last, count);
  return last;
}

const tp_operation *tp_lower_func_body(tp_lowering *l, const tp_func *func) {
  const tp_func *caller = l->func;
  l->func = func;
  const tp_operation *last = tp_lower_region(l, func->body);
  l->func = caller;
  if (!last || !tp_lists_word("func.return util.return", last->name))
    tp_raise(l->ctx, TP_INVALID_INPUT, func->loc, "@%s does not end in a return", func->name);
  tp_check_operand_count(l, last, func->result_types.count);
  for (size_t i = 0; i < last->operands.count; i++)
    tp_check_same_type(l, last, func->result_types.items[i], last->operands.items[i]->type);
  return last;
}

/* Before any work is done: can the function and all that it calls be lowered? */
typedef struct {
  tp_arena *arena;
  tp_table *inlined_counts; /* Zero for a function that is still being counted. */
  const tp_func *func;
  size_t inlined_count;
} survey;

static size_t survey_func(tp_arena *arena, tp_table *inlined_counts, const tp_func *func);

static void survey_op(const tp_operation *op, void *user) {
  survey *s = user;
  tp_context *ctx = s->arena->ctx;
  if (!tp_lists_word("func.call util.call", op->name)) return;
  const char *name = tp_get_attr(ctx, op, "callee", TP_ATTR_SYMBOL)->text;
  const tp_func *callee = tp_find_callee(s->func, name);
  if (!callee) tp_op_unsupported(ctx, op, "@%s has no body in this file", name);
  const size_t *known = tp_table_get_at(s->inlined_counts, callee);
  if (known && *known == 0) tp_op_unsupported(ctx, op, "the call of @%s is recursive", name);
  s->inlined_count += known ? *known : survey_func(s->arena, s->inlined_counts, callee);
  if (s->inlined_count > MAX_INLINED_OPS)
    tp_raise(ctx, TP_INVALID_INPUT, op->loc, "calls expand to more than the limit of %d ops",
             MAX_INLINED_OPS);
}

static void count_op(const tp_operation *op, void *count) {
  (void)op;
  ++*(size_t *)count;
}

static size_t survey_func(tp_arena *arena, tp_table *inlined_counts, const tp_func *func) {
  tp_check_stack(arena->ctx);
  if (func->unsupported)
    tp_raise(arena->ctx, TP_UNSUPPORTED, func->unsupported_loc, "%s", func->unsupported);
  size_t *count = TP_NEW(arena, size_t);
  tp_table_entry_at(inlined_counts, func)->value = count;
  survey s = {arena, inlined_counts, func, 0};
  tp_walk_ops(func->body, survey_op, &s);
  *count = 1 + s.inlined_count;
  tp_walk_ops(func->body, count_op, count);
  return *count;
}

static const tp_function *lower_func(tp_core *core, const tp_func *func, tp_role role) {
  tp_arena *arena = core->arena;
  survey_func(arena, &(tp_table){.arena = arena}, func);
  tp_function *function = TP_NEW(arena, tp_function);
  *function = (tp_function){.core = core, .name = func->name, .loc = func->loc};
  tp_lowering l = {.ctx = core->ctx,
                   .arena = arena,
                   .core = core,
                   .function = function,
                   .role = role,
                   .bindings.arena = arena,
                   .known_ranges.arena = arena,
                   .found_ranges.arena = arena,
                   .inductions.arena = arena};

  for (size_t i = 0; i < func->body->arguments.count; i++) {
    const tp_ssa *value = func->body->arguments.items[i];
    const tp_type *type = value->type;
    check_modelled(l.ctx, type, value->loc);
    core->loc = value->loc;
    const tp_tensor *argument =
        tp_argument(core, i, value->name, type->dtype, type->rank, type->shape);
    TP_PUSH(arena, function->arguments, argument);
    tp_bind_tensor(&l, value, argument);
  }
  const tp_operation *last = tp_lower_func_body(&l, func);
  if (last->operands.count == 0)
    tp_raise(l.ctx, TP_UNSUPPORTED, func->loc, "@%s has no result to compare", func->name);
  check_all_modelled(l.ctx, &last->operands, last->loc);
  for (size_t i = 0; i < last->operands.count; i++) {
    const tp_ssa *value = last->operands.items[i];
    core->loc = value->producer ? value->producer->loc : last->loc;
    TP_PUSH(arena, function->results, tp_wrapped_elements(&l, tp_tensor_of(&l, value)));
    TP_PUSH(arena, function->result_locs, core->loc);
  }
  return function;
}

tp_lowered_pair tp_lower_funcs(tp_core *core, const tp_func *before, const tp_func *after,
                               bool guards_speculation) {
  tp_lowered_pair pair = {lower_func(core, before, after ? TP_ROLE_BEFORE : TP_ROLE_ALONE), NULL};
  if (after)
    pair.after =
        lower_func(core, after, guards_speculation ? TP_ROLE_GUARDED_AFTER : TP_ROLE_AFTER);
  return pair;
}
