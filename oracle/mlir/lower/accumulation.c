#include "mlir/lower/accumulation.h"

#include "mlir/lower/elementwise.h"
#include "mlir/lower/fastmath.h"
#include "mlir/lower/wrapping.h"

static void record_uses(const tp_operation *op, void *user) {
  tp_table *table = user;
  for (size_t i = 0; i < op->operands.count; i++) {
    tp_table_entry *entry = tp_table_entry_at(table, op->operands.items[i]);
    if (!entry->value) entry->value = TP_NEW(table->arena, tp_users);
    TP_PUSH(table->arena, *(tp_users *)entry->value, op);
  }
}

tp_body_uses tp_uses_in(tp_arena *arena, const tp_region *body) {
  tp_body_uses uses = {body, {.arena = arena}};
  tp_walk_ops(body, record_uses, &uses.users);
  return uses;
}

static tp_users users_of(const tp_body_uses *uses, const tp_ssa *value) {
  const tp_users *found = tp_table_get_at(&uses->users, value);
  return found ? *found : (tp_users){0};
}

tp_users tp_users_in_func(tp_lowering *l, const tp_ssa *value) {
  tp_table_entry *entry = tp_table_entry_at(&l->uses, l->func);
  if (!entry->value) {
    const tp_body_uses uses = tp_uses_in(l->arena, l->func->body);
    entry->value = TP_COPY_ARRAY(l->arena, tp_body_uses, &uses, 1);
  }
  return users_of(entry->value, value);
}

bool tp_is_used(const tp_body_uses *uses, const tp_ssa *value) {
  return users_of(uses, value).count > 0;
}

/* How the last of `all`, the users of `value`, combines it. TP_OP_COUNT if it cannot reduce. */
static tp_op step_from(const tp_body_uses *uses, const tp_ssa *value, tp_users all,
                       tp_accumulation_step *out_step) {
  tp_context *ctx = uses->users.arena->ctx;
  const tp_operation *op = all.items[all.count - 1];
  const tp_ssa *const *x = op->operands.items;
  if (op->results.count != 1 || all.count > 2) return TP_OP_COUNT;
  if (all.count == 2) { /* A comparison, and the select that it alone feeds. */
    const tp_op extremum = tp_extremum_of(ctx, op);
    if (extremum == TP_OP_COUNT || x[0]->producer != all.items[0] ||
        users_of(uses, x[0]).count != 1)
      return TP_OP_COUNT;
    *out_step = (tp_accumulation_step){.operand = x[1] == value ? x[2] : x[1]};
    return extremum;
  }
  const tp_op code = tp_plain_op_of(ctx, op);
  if (code == TP_OP_FMA && x[2] == value) {
    *out_step = (tp_accumulation_step){.operand = x[0], .factor = x[1]};
    return TP_OP_ADD;
  }
  if (code == TP_OP_SUB && x[0] == value) {
    *out_step = (tp_accumulation_step){.operand = x[1], .is_negated = true};
    return TP_OP_ADD;
  }
  if (code == TP_OP_COUNT || !tp_op_can_reduce(code)) return TP_OP_COUNT;
  *out_step = (tp_accumulation_step){.operand = x[0] == value ? x[1] : x[0]};
  return code;
}

bool tp_find_accumulation(const tp_body_uses *uses, const tp_ssa *accumulator, size_t position,
                          tp_accumulation *out_accumulation) {
  const tp_operation *yield = uses->body->ops.items[uses->body->ops.count - 1];
  tp_accumulation found = {.op = TP_OP_COUNT};
  for (const tp_ssa *value = accumulator;;) {
    const tp_users all = users_of(uses, value);
    if (all.count == 0) return false;
    if (all.count == 1 && all.items[0] == yield) {
      *out_accumulation = found;
      return found.steps.count > 0 && yield->operands.items[position] == value;
    }
    tp_accumulation_step step;
    const tp_op op = step_from(uses, value, all, &step);
    if (op == TP_OP_COUNT || (found.steps.count > 0 && op != found.op)) return false;
    /* The promises are checked on the terms and the total, which is right only if all steps make
     * them. */
    const tp_operation *user = all.items[all.count - 1];
    const unsigned promises = tp_fastmath_of(uses->users.arena->ctx, user) & TP_FLOAT_PROMISES;
    if (found.steps.count > 0 && promises != found.promises) return false;
    found.promises = promises;
    found.op = op;
    TP_PUSH(uses->users.arena, found.steps, step);
    value = user->results.items[0];
  }
}

const tp_expr *tp_accumulated_term(tp_lowering *l, const tp_accumulation *accumulation) {
  const tp_expr *term = NULL, *count = tp_index(l->core, (int64_t)accumulation->steps.count);
  /* Each step adds a term of its own, which is not rounded together with the next one first. */
  const bool is_float = tp_is_float(tp_scalar_of(l, accumulation->steps.items[0].operand)->type);
  const bool rounds = is_float && !tp_op_is_idempotent(accumulation->op);
  const tp_expr *which =
      rounds && accumulation->steps.count > 1 ? tp_variable(l->core, count) : NULL;
  for (size_t i = 0; i < accumulation->steps.count; i++) {
    const tp_accumulation_step *step = &accumulation->steps.items[i];
    const tp_expr *part = tp_scalar_of(l, step->operand);
    if (step->factor) part = tp_mul(l->core, part, tp_scalar_of(l, step->factor));
    if (accumulation->op != TP_OP_ADD && accumulation->op != TP_OP_MUL) part = tp_wrapped(l, part);
    if (step->is_negated) part = tp_unary(l->core, TP_OP_NEG, part);
    part = tp_term_under_promises(l->core, accumulation->promises, accumulation->op, part);
    if (term && which)
      term = tp_select(l->core, tp_eq(l->core, which, tp_index(l->core, (int64_t)i)), part, term);
    else
      term = term ? tp_binary(l->core, accumulation->op, term, part) : part;
  }
  return which ? tp_reduce(l->core, accumulation->op, which, count, term) : term;
}
