#include "prove/rules/safety.h"

#include "base/stack.h"

typedef enum { SURELY_DEFINED, SURELY_FINITE, MAYBE_DEFINED } property;

static const tp_expr *condition_for(tp_prover *prover, property wanted, const tp_expr *expr);

/* A maximum of finite terms is finite if it has one. */
static const tp_expr *reduction_condition(tp_prover *prover, property wanted, const tp_expr *expr) {
  tp_core *core = prover->core;
  if (wanted == MAYBE_DEFINED) return tp_bool(core, true);
  const tp_expr *extent = expr->args[1];
  const tp_expr *each = tp_implies(core, tp_lt(core, expr->args[0], extent),
                                   condition_for(prover, wanted, expr->args[2]));
  each = tp_and(core, condition_for(prover, wanted, extent), each);
  if (wanted == SURELY_FINITE && tp_identity(core, expr->op, expr->type)->flags & TP_HAS_NON_FINITE)
    return tp_and(core, each, tp_lt(core, tp_index(core, 0), extent));
  return each;
}

static const tp_expr *derive(tp_prover *prover, property wanted, const tp_expr *expr) {
  tp_core *core = prover->core;
  if (expr->kind == TP_EXPR_UNDEFINED) return tp_bool(core, false);
  if (expr->kind == TP_EXPR_REDUCE) return reduction_condition(prover, wanted, expr);
  if (expr->kind == TP_EXPR_SELECT) {
    const tp_expr *condition = expr->args[0];
    const tp_expr *then = tp_implies(core, condition, condition_for(prover, wanted, expr->args[1]));
    const tp_expr *otherwise = tp_or(core, condition, condition_for(prover, wanted, expr->args[2]));
    return tp_and(
        core, condition_for(prover, wanted == SURELY_FINITE ? SURELY_DEFINED : wanted, condition),
        tp_and(core, then, otherwise));
  }
  const bool is_opaque = expr->kind == TP_EXPR_READ && expr->tensor->body;
  if (wanted == MAYBE_DEFINED
          ? is_opaque ||
                (expr->kind == TP_EXPR_OP && tp_op_can_absorb(expr->op) && !tp_is_float(expr->type))
          : is_opaque || (wanted == SURELY_FINITE && tp_own_flags(expr) & TP_HAS_NON_FINITE))
    return tp_bool(core, wanted == MAYBE_DEFINED);
  const tp_expr *all = tp_bool(core, true);
  for (size_t i = 0; i < expr->arg_count; i++)
    all = tp_and(core, all, condition_for(prover, wanted, expr->args[i]));
  return all;
}

static const tp_expr *condition_for(tp_prover *prover, property wanted, const tp_expr *expr) {
  unsigned risks = TP_MAY_BE_UNDEFINED;
  if (wanted == SURELY_FINITE) risks |= TP_HAS_NON_FINITE;
  if (!(expr->flags & risks)) return tp_bool(prover->core, true);
  tp_check_stack(prover->core->ctx);
  const size_t key[] = {wanted, expr->id};
  tp_table_entry *entry = tp_table_entry_for(&prover->safe_conditions, key, sizeof key);
  if (!entry->value) entry->value = derive(prover, wanted, expr);
  return entry->value;
}

const tp_expr *tp_surely_defined(tp_prover *prover, const tp_expr *expr) {
  return condition_for(prover, SURELY_DEFINED, expr);
}

const tp_expr *tp_surely_finite(tp_prover *prover, const tp_expr *expr) {
  return prover->is_finite ? condition_for(prover, SURELY_FINITE, expr)
                           : tp_bool(prover->core, false);
}

const tp_expr *tp_maybe_defined(tp_prover *prover, const tp_expr *expr) {
  return condition_for(prover, MAYBE_DEFINED, expr);
}
