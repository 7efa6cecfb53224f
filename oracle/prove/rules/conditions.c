/* Definedness and finiteness, by recursion on an expression. */
#include "prove/rules/conditions.h"

#include "base/stack.h"
#include "prove/rules/kernel.h"

#include <math.h>

/* A score is finite or minus infinity; a lenient one, which maxnum takes, may also be NaN.
 * HAS_NUMBER is of scores only, and says that the score is finite. */
typedef enum { DEFINED, FINITE, SCORE, LENIENT_SCORE, HAS_NUMBER, MAYBE_DEFINED } property;

static const tp_expr *condition_for(tp_rules *rules, property wanted, const tp_expr *expr);

static const tp_expr *of_all_operands(tp_rules *rules, property wanted, const tp_expr *expr) {
  const tp_expr *all = tp_bool(rules->core, true);
  for (size_t i = 0; i < expr->arg_count; i++)
    all = tp_and(rules->core, all, condition_for(rules, wanted, expr->args[i]));
  return all;
}

static const tp_expr *of_all_terms(tp_rules *rules, property wanted, const tp_expr *expr) {
  if (expr->kind != TP_EXPR_REDUCE) return of_all_operands(rules, wanted, expr);
  tp_core *core = rules->core;
  const tp_expr *extent = expr->args[1];
  return tp_and(core, condition_for(rules, DEFINED, extent),
                tp_implies(core, tp_lt(core, expr->args[0], extent),
                           condition_for(rules, wanted, expr->args[2])));
}

/* Of a reduction, only the first term is looked at. */
static const tp_expr *some_term_has_number(tp_rules *rules, const tp_expr *expr) {
  tp_core *core = rules->core;
  if (expr->kind == TP_EXPR_OP)
    return tp_or(core, condition_for(rules, HAS_NUMBER, expr->args[0]),
                 condition_for(rules, HAS_NUMBER, expr->args[1]));
  const tp_expr *zero = tp_index(core, 0);
  const tp_expr *first = tp_substitute(core, expr->args[2], &expr->args[0], &zero, 1);
  return tp_and(core, tp_lt(core, zero, expr->args[1]), condition_for(rules, HAS_NUMBER, first));
}

/* A maximum of scores is a score, and finite if one of them is. */
static const tp_expr *of_maximum(tp_rules *rules, property wanted, const tp_expr *expr) {
  if (wanted == HAS_NUMBER) return some_term_has_number(rules, expr);
  const bool ignores_nan = expr->op == TP_OP_MAXNUM;
  const tp_expr *each = of_all_terms(rules, ignores_nan ? LENIENT_SCORE : SCORE, expr);
  const bool needs_number = wanted == FINITE || (wanted == SCORE && ignores_nan);
  return needs_number ? tp_and(rules->core, each, some_term_has_number(rules, expr)) : each;
}

static bool is_positive_constant(const tp_expr *expr) {
  return tp_is_constant(expr) && expr->number.real > 0 && isfinite(expr->number.real);
}

/* Scores stay scores when they are added, scaled up or down, or put in a format with infinities. */
static bool keeps_scores(const tp_expr *expr) {
  if (expr->kind != TP_EXPR_OP || !tp_is_float(expr->args[0]->type)) return false;
  if (expr->op == TP_OP_MUL || expr->op == TP_OP_DIVF) return is_positive_constant(expr->args[1]);
  return expr->op == TP_OP_ADD ||
         (expr->op == TP_OP_CAST && tp_float_format_of(expr->type)->specials == TP_SPECIALS_IEEE);
}

static const tp_expr *of_float(tp_rules *rules, property wanted, const tp_expr *expr) {
  tp_core *core = rules->core;
  const bool is_score = wanted == SCORE || wanted == LENIENT_SCORE;
  if (tp_is_constant(expr))
    return tp_bool(core, isnan(expr->number.real) ? wanted == LENIENT_SCORE
                                                  : is_score && expr->number.real < 0);
  const bool combines = expr->kind == TP_EXPR_OP || expr->kind == TP_EXPR_REDUCE;
  if (combines && (expr->op == TP_OP_MAX || expr->op == TP_OP_MAXNUM))
    return of_maximum(rules, wanted, expr);
  if (is_score && keeps_scores(expr)) return of_all_operands(rules, SCORE, expr);
  if (tp_is_op(expr, TP_OP_EXP) || tp_is_op(expr, TP_OP_EXP2))
    return of_all_operands(rules, SCORE, expr);
  if (!(tp_own_flags(expr) & TP_HAS_NON_FINITE)) return of_all_terms(rules, FINITE, expr);
  if (expr->kind != TP_EXPR_REDUCE) return tp_bool(core, false);
  /* A minimum, which is infinite only if it is empty. */
  return tp_and(core, of_all_terms(rules, FINITE, expr),
                tp_lt(core, tp_index(core, 0), expr->args[1]));
}

static bool is_minus_infinity(const tp_expr *expr) {
  return tp_is_constant(expr) && expr->number.real == -INFINITY;
}

const tp_expr *tp_unguarded(const tp_expr *expr) {
  if (expr->kind != TP_EXPR_SELECT || !tp_is_float(expr->type)) return expr;
  const tp_expr *test = expr->args[0];
  const bool keeps_if_true = tp_is_op(test, TP_OP_LT);
  if (!keeps_if_true && !tp_is_op(test, TP_OP_EQ)) return expr;
  const tp_expr *kept = expr->args[keeps_if_true ? 1 : 2],
                *other = expr->args[keeps_if_true ? 2 : 1];
  const bool is_guard = test->args[keeps_if_true] == kept &&
                        is_minus_infinity(test->args[!keeps_if_true]) && tp_is_constant(other) &&
                        isfinite(other->number.real);
  return is_guard ? kept : expr;
}

typedef struct {
  tp_arena *arena;
  tp_table seen;
  TP_LIST(const tp_tensor *) tensors;
} sources;

static tp_walk_step stop_at_undefined(void *user, const tp_expr *expr) {
  sources *found = user;
  if (expr->kind == TP_EXPR_UNDEFINED) return TP_WALK_STOP;
  if (expr->kind == TP_EXPR_READ && expr->tensor->body) {
    tp_table_entry *entry = tp_table_entry_at(&found->seen, expr->tensor);
    if (!entry->value) TP_PUSH(found->arena, found->tensors, entry->value = expr->tensor);
  }
  return expr->flags & TP_MAY_BE_UNDEFINED ? TP_WALK_INTO : TP_WALK_PAST;
}

/* Whether `read` is of a loop, and nothing that it is made of, however far back, is undefined. */
static bool is_defined_loop(tp_core *core, const tp_expr *read) {
  enum { MAX_TENSORS = 256 };
  sources found = {core->arena, .seen = {.arena = core->arena}};
  bool holds = read->tensor->loop && !tp_walk(core, read, stop_at_undefined, &found);
  for (size_t i = 0; holds && i < found.tensors.count; i++) {
    const tp_tensor *tensor = found.tensors.items[i];
    tp_spend(core, 1);
    holds = i < MAX_TENSORS && !tp_walk(core, tensor->body, stop_at_undefined, &found) &&
            !(tensor->loop && tp_walk(core, tensor->initial, stop_at_undefined, &found));
  }
  return holds;
}

static const tp_expr *derive(tp_rules *rules, property wanted, const tp_expr *expr) {
  tp_core *core = rules->core;
  if (expr->kind == TP_EXPR_UNDEFINED) return tp_bool(core, false);
  if (wanted == FINITE && tp_unguarded(expr) != expr)
    return condition_for(rules, SCORE, tp_unguarded(expr));
  if (expr->kind == TP_EXPR_SELECT) {
    const tp_expr *condition = expr->args[0];
    const tp_expr *then = tp_implies(core, condition, condition_for(rules, wanted, expr->args[1]));
    const tp_expr *otherwise = tp_or(core, condition, condition_for(rules, wanted, expr->args[2]));
    return tp_and(core, condition_for(rules, wanted == MAYBE_DEFINED ? wanted : DEFINED, condition),
                  tp_and(core, then, otherwise));
  }
  const bool is_opaque = expr->kind == TP_EXPR_READ && expr->tensor->body;
  if (wanted == MAYBE_DEFINED) {
    const bool may_absorb =
        expr->kind == TP_EXPR_OP && tp_op_can_absorb(expr->op) && !tp_is_float(expr->type);
    return is_opaque || may_absorb || expr->kind == TP_EXPR_REDUCE
               ? tp_bool(core, true)
               : of_all_operands(rules, wanted, expr);
  }
  if (is_opaque) return tp_bool(core, wanted == DEFINED && is_defined_loop(core, expr));
  return wanted == DEFINED ? of_all_terms(rules, wanted, expr) : of_float(rules, wanted, expr);
}

static const tp_expr *condition_for(tp_rules *rules, property wanted, const tp_expr *expr) {
  if (wanted != MAYBE_DEFINED && !tp_is_float(expr->type)) wanted = DEFINED;
  unsigned risks = TP_MAY_BE_UNDEFINED;
  if (wanted != DEFINED && wanted != MAYBE_DEFINED) risks |= TP_HAS_NON_FINITE;
  if (!(expr->flags & risks)) return tp_bool(rules->core, true);
  tp_check_stack(rules->core->ctx);
  const size_t key[] = {wanted, expr->id};
  tp_table_entry *entry = tp_table_entry_for(&rules->conditions, key, sizeof key);
  if (!entry->value) entry->value = derive(rules, wanted, expr);
  return entry->value;
}

const tp_expr *tp_surely_defined(tp_rules *rules, const tp_expr *expr) {
  return condition_for(rules, DEFINED, expr);
}

const tp_expr *tp_surely_finite(tp_rules *rules, const tp_expr *expr) {
  return condition_for(rules, FINITE, expr);
}

const tp_expr *tp_surely_score(tp_rules *rules, const tp_expr *expr) {
  return condition_for(rules, SCORE, expr);
}

const tp_expr *tp_maybe_defined(tp_rules *rules, const tp_expr *expr) {
  return condition_for(rules, MAYBE_DEFINED, expr);
}

static tp_walk_step stop_at_uninitialised(void *user, const tp_expr *expr) {
  (void)user;
  if (!(expr->flags & TP_MAY_BE_UNDEFINED) || tp_is_poison(expr)) return TP_WALK_PAST;
  const bool is_opaque = expr->kind == TP_EXPR_READ && expr->tensor->body;
  return is_opaque || expr->kind == TP_EXPR_UNDEFINED ? TP_WALK_STOP : TP_WALK_INTO;
}

bool tp_may_be_uninitialised(tp_core *core, const tp_expr *expr) {
  return tp_walk(core, expr, stop_at_uninitialised, NULL);
}

bool tp_keeps_absorption(tp_step *step, tp_goal goal, tp_op op) {
  return !tp_op_can_absorb(op) || tp_is_float(goal.before->type) ||
         !(goal.after->flags & TP_MAY_BE_POISON) ||
         !tp_may_be_uninitialised(step->core, goal.before) ||
         tp_shows(step, goal.facts, tp_surely_defined(step->rules, goal.before), "defined");
}
