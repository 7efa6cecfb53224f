/* Loops that write each element once, overwrite it, or add to it. */
#include "base/stack.h"
#include "core/sum.h"
#include "prove/rules/recurrence.h"

static const tp_expr *at_iteration(const tp_recurrence *r, const tp_expr *expr,
                                   const tp_expr *when) {
  return tp_substitute(r->core, expr, &r->carried->loop->counter, &when, 1);
}

/* Whether it names an iteration for each element: it does not use the counter itself. */
static bool is_iteration(const tp_recurrence *r, const tp_expr *when, bool may_use_count) {
  const tp_tensor *carried = r->carried;
  tp_exprs allowed = {0};
  for (size_t i = 0; i < tp_param_count(carried); i++)
    if (carried->params[i] != carried->loop->counter)
      TP_PUSH(r->core->arena, allowed, carried->params[i]);
  if (may_use_count) TP_PUSH(r->core->arena, allowed, r->iterations);
  return r->touches && tp_is_index_in(when, &allowed);
}

static const tp_expr *update_if_touched(tp_recurrence *r) {
  return tp_prune(r->grounds.rules, tp_and(r->core, r->facts, r->touches), r->update);
}

/* What iteration `when` alone makes of the initial value, if it has run and touches the element. */
static const tp_expr *updated_once(tp_recurrence *r, const tp_expr *when) {
  tp_core *core = r->core;
  const tp_expr *update = tp_replace(core, update_if_touched(r), r->old, r->initial);
  const tp_expr *has_run =
      tp_and(core, tp_in_range(core, when, r->iterations), at_iteration(r, r->touches, when));
  return tp_select(core, has_run, at_iteration(r, update, when), r->initial);
}

/* Owner. If no iteration but `owner` touches an element, that one alone decides it. An inner loop
 * that it runs stays a read, and starts from what this loop carries at that iteration. */
bool tp_rule_owner(tp_recurrence *r, const tp_expr *owner) {
  tp_core *core = r->core;
  tp_step step = tp_begin_summary(r, TP_RULE_OWNER);
  return is_iteration(r, owner, false) &&
         tp_shows(&step, tp_and(core, r->facts, r->touches),
                  tp_eq(core, r->carried->loop->counter, owner), "loop-owner") &&
         tp_conclude_summary(r, &step, updated_once(r, owner));
}

/* Last writer. If the update does not read the old value, then of the iterations that have run, the
 * last one to touch the element decides it. That is `writer`, or the latest if `writer` is still to
 * come, provided that it touches the element and no later one does. */
bool tp_rule_last_writer(tp_recurrence *r, const tp_expr *writer) {
  tp_core *core = r->core;
  tp_step step = tp_begin_summary(r, TP_RULE_LAST_WRITER);
  if (r->has_inner_state || !is_iteration(r, writer, true) || tp_holds_old(r, update_if_touched(r)))
    return false;
  const tp_loop *loop = r->carried->loop;
  const tp_expr *has_run = tp_and(core, tp_lt(core, loop->counter, r->iterations),
                                  tp_le(core, r->iterations, loop->trip_count));
  const tp_expr *last = tp_binary(core, TP_OP_MIN, writer, tp_recurrence_latest(r));
  return tp_shows(&step, tp_and(core, tp_and(core, r->facts, r->touches), has_run),
                  tp_and(core, tp_le(core, loop->counter, last), at_iteration(r, r->touches, last)),
                  "loop-last-writer") &&
         tp_conclude_summary(r, &step, updated_once(r, last));
}

static tp_op accumulating_op(tp_recurrence *r, const tp_expr *expr) {
  while (expr->kind == TP_EXPR_SELECT)
    expr = expr->args[expr->args[1] != r->old && tp_holds_old(r, expr->args[1]) ? 1 : 2];
  if (expr->kind == TP_EXPR_SUM) return TP_OP_ADD;
  return expr->kind == TP_EXPR_OP && tp_op_can_reduce(expr->op) ? expr->op : TP_OP_COUNT;
}

/* The x for which `expr` is op(old, x), or NULL. */
static const tp_expr *accumulated(tp_recurrence *r, tp_op op, const tp_expr *expr) {
  tp_core *core = r->core;
  tp_spend(core, 1);
  tp_check_stack(core->ctx);
  if (expr == r->old) return tp_identity(core, op, expr->type);
  if (expr->kind == TP_EXPR_SUM && op == TP_OP_ADD) {
    const tp_expr *rest = tp_sub(core, expr, r->old);
    return tp_holds_old(r, rest) ? NULL : rest;
  }
  if (expr->kind == TP_EXPR_SELECT && !tp_holds_old(r, expr->args[0])) {
    const tp_expr *then = accumulated(r, op, expr->args[1]);
    const tp_expr *otherwise = then ? accumulated(r, op, expr->args[2]) : NULL;
    return otherwise ? tp_select(core, expr->args[0], then, otherwise) : NULL;
  }
  if (!tp_is_op(expr, op) || tp_holds_old(r, expr->args[0]) == tp_holds_old(r, expr->args[1]))
    return NULL;
  const bool at = tp_holds_old(r, expr->args[1]);
  const tp_expr *inner = accumulated(r, op, expr->args[at]);
  return inner ? tp_binary(core, op, inner, expr->args[!at]) : NULL;
}

const tp_expr *tp_over_iterations(tp_recurrence *r, tp_step *step, tp_op op, const tp_expr *term) {
  tp_core *core = r->core;
  if (tp_is_float(term->type) && !tp_op_is_idempotent(op)) tp_use_laws(step, TP_LAW_REORDER);
  if (op == TP_OP_ADD && tp_is_pure(term) && term->type == TP_INDEX &&
      !tp_uses(term, r->carried->loop->counter))
    return tp_mul(core, term, r->iterations);
  const tp_expr *variable = tp_variable(core, r->iterations);
  return tp_reduce(core, op, variable, r->iterations, at_iteration(r, term, variable));
}

/* The closed form of `update`, or NULL. */
static const tp_expr *accumulation_of(tp_recurrence *r, tp_step *step, const tp_expr *update) {
  tp_core *core = r->core;
  const tp_op op = accumulating_op(r, update);
  const tp_expr *term = op == TP_OP_COUNT ? NULL : accumulated(r, op, update);
  if (!term) return NULL;
  const tp_expr *guard = tp_weaken(core, r->touches, r->carried->loop->counter);
  term = tp_prune(step->rules, tp_and(core, r->facts, guard), term);
  const tp_expr *total = tp_binary(core, op, r->initial, tp_over_iterations(r, step, op, term));
  return tp_select(core, guard, total, r->initial);
}

/* A mask that no iteration changes may leave a lane to be overwritten instead. */
static const tp_expr *masked_accumulation_of(tp_recurrence *r, tp_step *step) {
  tp_core *core = r->core;
  const tp_expr *mask = tp_branch_of(core, r->update);
  if (!mask || tp_uses(mask, r->carried->loop->counter) || tp_holds_old(r, r->update->args[2]))
    return NULL;
  const tp_expr *total = accumulation_of(r, step, r->update->args[1]);
  const tp_expr *overwritten =
      tp_select(core, tp_lt(core, tp_index(core, 0), r->iterations),
                at_iteration(r, r->update->args[2], tp_recurrence_latest(r)), r->initial);
  return total ? tp_select(core, mask, total, overwritten) : NULL;
}

/* Accumulation. If each update is op(old, term), the element is the reduction of the terms. The
 * part of the guard that no iteration changes stays outside, where an enclosing loop finds its
 * owner. */
bool tp_rule_accumulation(tp_recurrence *r) {
  tp_step step = tp_begin_summary(r, TP_RULE_ACCUMULATION);
  if (!r->touches || r->has_inner_state) return false;
  const tp_expr *value = accumulation_of(r, &step, r->update);
  if (!value) value = masked_accumulation_of(r, &step);
  return value && tp_conclude_summary(r, &step, value);
}
