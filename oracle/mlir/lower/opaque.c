#include "mlir/lower/opaque.h"

#include "base/text.h"
#include "mlir/lower/memory/memory.h"
#include "mlir/lower/surroundings.h"
#include "mlir/lower/wrapping.h"
#include "mlir/syntax/canonical.h"

#include <string.h>

static _Noreturn void refuse(const tp_lowering *l, const tp_operation *op) {
  tp_raise(l->ctx, TP_UNSUPPORTED, op->loc, "%s is not supported", op->name);
}

static tp_opaque_calls *calls_of(const tp_lowering *l) {
  tp_opaque_calls *calls = &l->surroundings->opaque_calls[l->role != TP_ROLE_BEFORE];
  calls->handles.arena = l->arena;
  return calls;
}

typedef struct {
  tp_lowering *l;
  const tp_operation *op;
  tp_text description;
} capture;

/* A value that is defined within the op's own text is no operand of it. */
static void note_operands(const tp_operation *user, void *argument) {
  capture *c = argument;
  tp_lowering *l = c->l;
  tp_opaque_calls *calls = calls_of(l);
  for (size_t i = 0; i < user->operands.count; i++) {
    const tp_ssa *value = user->operands.items[i];
    if (user != c->op && value->loc.offset - c->op->text.offset < c->op->text.length) continue;
    const char *handle = tp_table_get_at(&calls->handles, value);
    if (!handle && !value->type->is_modelled) refuse(l, c->op);
    tp_append(&c->description, " %s", handle ? handle : value->type->spelling);
    if (!handle)
      TP_PUSH(l->arena, calls->operands,
              (tp_opaque_operand){tp_wrapped_elements(l, tp_tensor_of(l, value)), c->op->loc});
  }
}

static void lower_opaque(tp_lowering *l, const tp_operation *op) {
  /* In a loop it would be many calls, and what it does to a global could not be seen. */
  if (l->role == TP_ROLE_ALONE || l->function->scope || l->point || l->memory->global_cells.count ||
      !op->text.source)
    refuse(l, op);
  /* One without results is there for its effect, which may be on any buffer, as a barrier's is. */
  if (!op->results.count && l->memory->allocations.count && strcmp(op->name, "vector.print") != 0)
    refuse(l, op);
  tp_opaque_calls *calls = calls_of(l);
  capture c = {l, op, {.arena = l->arena}};
  const char *text = tp_canonical_op_text(l->arena, op);
  if (strchr(text, '@') || strstr(text, "dense_resource")) refuse(l, op); /* It may have changed. */
  tp_append(&c.description, "%s", text);
  note_operands(op, &c);
  for (size_t r = 0; r < op->regions.count; r++)
    tp_walk_ops(op->regions.items[r], note_operands, &c);

  const size_t number = calls->ops.count;
  const tp_opaque_calls *first = &l->surroundings->opaque_calls[0];
  if (calls != first && (number >= first->ops.count ||
                         strcmp(first->descriptions.items[number], c.description.chars) != 0))
    refuse(l, number < first->ops.count ? first->ops.items[number] : op);
  TP_PUSH(l->arena, calls->ops, op);
  TP_PUSH(l->arena, calls->descriptions, c.description.chars);
  for (size_t i = 0; i < op->results.count; i++) {
    const tp_ssa *result = op->results.items[i];
    const char *key = tp_format(l->arena, "result %zu of call %zu", i, number);
    if (result->type->is_buffer) refuse(l, op);
    if (result->type->is_modelled)
      tp_bind_tensor(l, result,
                     tp_outside_input(l, key, result->name ? result->name : key, result->type));
    else
      tp_table_entry_at(&calls->handles, result)->value = key;
  }
  if (!l->function->opaque_op) l->function->opaque_op = op->name, l->function->opaque_loc = op->loc;
  tp_note_assumption(l->function,
                     "an op without a model returns, with the same defined results for the same "
                     "operands after the same such ops");
}

void tp_finish_opaque_calls(tp_lowering *before, tp_lowering *after) {
  const tp_opaque_calls *first = calls_of(before);
  const size_t matched = calls_of(after)->ops.count;
  if (matched < first->ops.count) refuse(before, first->ops.items[matched]);
}

const tp_op_def tp_opaque_op = {
    "", NULL, lower_opaque, .regions = UINT16_MAX, .is_variadic = true, .takes_any_types = true};
