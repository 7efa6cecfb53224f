/* The rules of logic: cases, congruence, and a question to Z3. */
#include "prove/rules/scalar.h"

#include "prove/rules/conditions.h"
#include "prove/rules/kernel.h"

/* Anything refines an undefined value. So a select with an undefined arm is refined by whatever
 * refines its other arm. */
const tp_theorem *tp_rule_undefined(tp_rules *rules, tp_goal goal) {
  tp_step step = tp_begin(rules, TP_RULE_UNDEFINED);
  const tp_expr *before = goal.before;
  bool holds = before->kind == TP_EXPR_UNDEFINED;
  for (size_t arm = 1; before->kind == TP_EXPR_SELECT && arm <= 2 && !holds; arm++)
    holds = before->args[arm]->kind == TP_EXPR_UNDEFINED &&
            tp_demand(&step, goal.facts, before->args[3 - arm], goal.after);
  return holds ? tp_conclude_step(&step, goal) : NULL;
}

static bool holds_in_case(tp_step *step, tp_goal goal, const tp_expr *condition, bool holds) {
  return tp_demand(step, goal.facts, tp_assume(step->core, goal.before, condition, holds),
                   tp_assume(step->core, goal.after, condition, holds));
}

/* Cases. If `condition` is always defined, and the goal holds where it is true and where it is
 * false, then the goal holds. A case that the facts exclude needs no proof. */
const tp_theorem *tp_rule_cases(tp_rules *rules, tp_goal goal, const tp_expr *condition) {
  tp_step step = tp_begin(rules, TP_RULE_CASES);
  tp_core *core = step.core;
  if (condition->type != TP_I1 || condition->flags & TP_MAY_BE_UNDEFINED) return NULL;
  const tp_expr *opposite = tp_not(core, condition);
  bool holds;
  if (tp_shows(&step, goal.facts, condition, "branch")) {
    holds = holds_in_case(&step, goal, condition, true);
  } else if (tp_shows(&step, goal.facts, opposite, "branch")) {
    holds = holds_in_case(&step, goal, condition, false);
  } else {
    tp_goal then = goal, otherwise = goal;
    then.facts = tp_and(core, goal.facts, condition);
    otherwise.facts = tp_and(core, goal.facts, opposite);
    holds = holds_in_case(&step, then, condition, true) &&
            holds_in_case(&step, otherwise, condition, false);
  }
  return holds ? tp_conclude_step(&step, goal) : NULL;
}

static bool operands_refine(tp_step *step, tp_goal goal, size_t first, bool is_swapped) {
  for (size_t i = first; i < goal.before->arg_count; i++)
    if (!tp_demand(step, goal.facts, goal.before->args[i],
                   goal.after->args[is_swapped ? 1 - i : i]))
      return false;
  return true;
}

/* Congruence. One op, select or tensor refines itself on operands that refine; a commutative op
 * also on swapped ones. It does not carry a law that rounds through a step such as `floor`, or
 * through a comparison unless that chooses between arms that meet. */
const tp_theorem *tp_rule_congruence(tp_rules *rules, tp_goal goal, bool is_swapped) {
  tp_step step = tp_begin(rules, TP_RULE_CONGRUENCE);
  const tp_expr *before = goal.before, *after = goal.after;
  const bool applies =
      before->kind == TP_EXPR_OP || before->kind == TP_EXPR_SELECT || before->kind == TP_EXPR_READ;
  if (!applies || before->kind != after->kind || before->op != after->op ||
      before->type != after->type || before->tensor != after->tensor)
    return NULL;
  if (is_swapped && (before->kind != TP_EXPR_OP || !tp_op_info_of(before->op)->is_commutative))
    return NULL;
  if (before->kind == TP_EXPR_OP && !tp_keeps_absorption(&step, goal, before->op)) return NULL;
  const bool is_continuous = before->kind == TP_EXPR_SELECT && before->args[0] != after->args[0] &&
                             tp_is_op(after->args[0], before->args[0]->op) &&
                             tp_is_continuous_choice(step.core, before);
  if (is_continuous &&
      !operands_refine(&step, (tp_goal){goal.facts, before->args[0], after->args[0]}, 0, false))
    return NULL;
  if (!operands_refine(&step, goal, is_continuous, is_swapped)) return NULL;
  if ((tp_is_step(before) || tp_is_threshold(before)) &&
      step.draft.derivation.laws & TP_LAWS_THAT_ROUND)
    return NULL;
  return tp_conclude_step(&step, goal);
}

typedef struct {
  const tp_expr *from, *to;
  bool rounds;
} replacement;

static const tp_expr *visit_replacing(tp_rewriter *rewriter, const tp_expr *expr) {
  const replacement *given = rewriter->user;
  if (expr == given->from) return given->to;
  if (expr->kind == TP_EXPR_REDUCE || expr->id < given->from->id) return expr;
  if (!given->rounds) return NULL;
  const tp_expr *rewritten = tp_rewrite_choice(rewriter, expr);
  return !rewritten && (tp_is_step(expr) || tp_is_threshold(expr)) ? expr : rewritten;
}

/* Z3. The goal holds if Z3 finds no way for `before` to be defined while `after` is undefined or
 * different. Z3 cannot see into reductions and loops, so a part of `after` may first be replaced by
 * one that it refines. Floats are opaque, or failing that real numbers. */
const tp_theorem *tp_rule_solver(tp_rules *rules, tp_goal goal, const tp_expr *const *old_parts,
                                 const tp_expr *const *new_parts, size_t count) {
  tp_step step = tp_begin(rules, TP_RULE_SOLVER);
  tp_core *core = step.core;
  const tp_expr *after = goal.after;
  for (size_t i = 0; i < count; i++) {
    if (!tp_demand(&step, goal.facts, old_parts[i], new_parts[i])) return NULL;
    replacement given = {new_parts[i], old_parts[i],
                         step.draft.derivation.laws & TP_LAWS_THAT_ROUND};
    after =
        tp_rewrite(&(tp_rewriter){.core = core, .visit = visit_replacing, .user = &given}, after);
  }
  const bool is_float = tp_is_float(after->type);
  const tp_expr *facts = tp_and(core, goal.facts, tp_maybe_defined(rules, goal.before));
  const tp_expr *same = tp_binary(core, is_float ? TP_OP_SAME : TP_OP_EQ, goal.before, after);
  const tp_expr *claim = tp_and(core, tp_surely_defined(rules, after), same);
  facts = tp_with_preconditions(rules, facts, claim);
  const bool is_index = after->type == TP_INDEX;
  const char *purpose = is_index ? "same-index" : "same-value";
  if (tp_shows(&step, facts, claim, purpose)) return tp_conclude_step(&step, goal);

  const tp_float_theory reals =
      rules->inputs == TP_INPUTS_FINITE ? TP_FLOATS_REAL : TP_FLOATS_REAL_OR_NAN;
  tp_use_laws(&step, TP_LAW_FINITE | TP_LAW_ALGEBRA | TP_LAW_ZERO_SIGN);
  if (claim->flags & TP_HAS_FLOAT && tp_takes_floats_as_finite(rules) &&
      tp_shows_in(&step, reals, facts, claim, purpose))
    return tp_conclude_step(&step, goal);
  tp_obstacle(&step, tp_and(core, facts, tp_not(core, claim)), same,
              is_index ? "the two sides may read different elements"
                       : "two scalar expressions were not shown equal");
  return NULL;
}
