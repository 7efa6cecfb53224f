/* Arithmetic in a narrow float against the same in a wide one, rounded at the end. */
#include "base/stack.h"
#include "prove/rules/kernel.h"
#include "prove/rules/scalar.h"

/* The operand of a cast that rounds to fewer than half its digits, or NULL. */
static const tp_expr *wide_operand(const tp_expr *cast) {
  if (!tp_is_op(cast, TP_OP_CAST)) return NULL;
  const tp_dtype narrow = cast->type, wide = cast->args[0]->type;
  if (!tp_is_float(narrow) || (wide != TP_F32 && wide != TP_F64)) return NULL;
  return tp_float_format_of(wide)->precision >= 2 * tp_float_format_of(narrow)->precision + 2
             ? cast->args[0]
             : NULL;
}

static const tp_expr *extended(tp_core *core, tp_dtype wide, const tp_expr *expr) {
  if (tp_is_op(expr, TP_OP_NEG))
    return tp_unary(core, TP_OP_NEG, tp_convert(core, TP_OP_CAST, wide, expr->args[0]));
  return tp_convert(core, TP_OP_CAST, wide, expr);
}

static const tp_expr *applied_in(tp_core *core, tp_dtype wide, const tp_expr *expr) {
  const tp_expr *operands[TP_MAX_OPERANDS] = {0};
  for (size_t i = 0; i < expr->arg_count; i++) operands[i] = extended(core, wide, expr->args[i]);
  return tp_apply(core, expr->op, operands);
}

static bool may_round_twice(const tp_expr *expr) {
  const tp_op op = expr->op;
  return expr->kind == TP_EXPR_OP &&
         (op <= TP_OP_MIN || op == TP_OP_DIVF || op == TP_OP_MAXNUM || op == TP_OP_MINNUM ||
          (op >= TP_OP_FLOOR && op <= TP_OP_SQRT));
}

/* Double rounding. One sum, product, quotient or square root of numbers of p digits rounds the same
 * through 2p + 2 digits as directly (Figueroa, 1995). So does an op that needs no rounding. */
const tp_theorem *tp_rule_double_rounding(tp_rules *rules, tp_goal goal) {
  tp_step step = tp_begin(rules, TP_RULE_WIDENING);
  const bool is_after_wide = wide_operand(goal.after) != NULL;
  const tp_expr *wide = wide_operand(is_after_wide ? goal.after : goal.before),
                *narrow = is_after_wide ? goal.before : goal.after;
  if (!wide || !may_round_twice(narrow)) return NULL;
  const tp_expr *through =
      tp_convert(step.core, TP_OP_CAST, narrow->type, applied_in(step.core, wide->type, narrow));
  const bool holds = is_after_wide ? tp_demand(&step, goal.facts, through, goal.after)
                                   : tp_demand(&step, goal.facts, goal.before, through);
  return holds ? tp_conclude_step(&step, goal) : NULL;
}

static bool holds_sum(tp_core *core, const tp_expr *expr) {
  if (expr->kind == TP_EXPR_REDUCE || !(expr->flags & TP_HAS_REDUCE))
    return expr->kind == TP_EXPR_REDUCE && expr->op == TP_OP_ADD;
  tp_check_stack(core->ctx);
  tp_spend(core, 1);
  const size_t first = expr->kind == TP_EXPR_SELECT;
  return (first || tp_is_op(expr, TP_OP_ADD)) &&
         (holds_sum(core, expr->args[first]) || holds_sum(core, expr->args[first + 1]));
}

typedef struct {
  tp_core *core;
  tp_dtype wide;
  bool fuses;
} accumulator;

static const tp_expr *summed_in(const accumulator *in, const tp_expr *expr, bool is_term) {
  tp_core *core = in->core;
  const tp_expr *const *args = expr->args;
  tp_check_stack(core->ctx);
  tp_spend(core, 1);
  if (expr->kind == TP_EXPR_SELECT && (is_term || holds_sum(core, expr))) {
    const tp_expr *then = summed_in(in, args[1], is_term);
    return tp_select(core, args[0], then, summed_in(in, args[2], is_term));
  }
  if (!holds_sum(core, expr))
    return is_term && in->fuses && tp_is_op(expr, TP_OP_MUL) ? applied_in(core, in->wide, expr)
                                                             : extended(core, in->wide, expr);
  if (expr->kind == TP_EXPR_REDUCE)
    return tp_reduce(core, TP_OP_ADD, args[0], args[1], summed_in(in, args[2], true));
  const tp_expr *first = summed_in(in, args[0], is_term);
  return tp_add(core, first, summed_in(in, args[1], is_term));
}

/* A wider accumulator. A sum may be taken in a wider type, with its products rounded or not, and
 * rounded once. That is nearer to the exact sum than the bound on any order of the narrow one. */
const tp_theorem *tp_rule_wider_sum(tp_rules *rules, tp_goal goal, bool fuses) {
  tp_step step = tp_begin(rules, TP_RULE_WIDENING);
  const tp_expr *wide = wide_operand(goal.after);
  if (!wide || !holds_sum(step.core, goal.before)) return NULL;
  tp_use_laws(&step, TP_LAW_REORDER | TP_LAW_WIDER_SUM);
  const accumulator in = {step.core, wide->type, fuses};
  return tp_demand(&step, goal.facts, summed_in(&in, goal.before, false), wide)
             ? tp_conclude_step(&step, goal)
             : NULL;
}
