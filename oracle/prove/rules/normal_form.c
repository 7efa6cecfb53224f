/* One spelling for what is equal on finite numbers. */
#include "prove/rules/normal_form.h"

#include "prove/rules/conditions.h"
#include "prove/rules/kernel.h"
#include "prove/rules/scalar.h"

#include <math.h>

static bool is_extremum(const tp_expr *expr, tp_op op) {
  return (expr->kind == TP_EXPR_OP || expr->kind == TP_EXPR_REDUCE) && expr->op == op;
}

/* The operands of a select, an op or a reduction that are values of its own type. */
static size_t first_value(const tp_expr *expr) {
  return expr->kind == TP_EXPR_REDUCE ? 2 : expr->kind == TP_EXPR_SELECT;
}

static bool is_maximum(const tp_expr *expr) {
  return is_extremum(expr, TP_OP_MAX) || is_extremum(expr, TP_OP_MAXNUM);
}

bool tp_is_row_maximum(const tp_expr *expr, unsigned depth) {
  if (expr->kind == TP_EXPR_REDUCE) return is_maximum(expr);
  const size_t first = first_value(expr);
  return depth > 0 && (first || is_maximum(expr)) &&
         (tp_is_row_maximum(expr->args[first], depth - 1) ||
          tp_is_row_maximum(expr->args[first + 1], depth - 1));
}

/* Given TP_LAW_FINITE. */
static bool is_never_nan(tp_rules *rules, const tp_expr *expr, unsigned depth) {
  if (!(expr->flags & (TP_HAS_NON_FINITE | TP_HAS_CARRIED_READ))) return true;
  if (tp_is_constant(expr)) return !isnan(expr->number.real);
  if (tp_is_true(tp_surely_score(rules, expr))) return true;
  bool holds = depth > 0 && (expr->kind == TP_EXPR_SELECT || is_extremum(expr, TP_OP_MAX) ||
                             is_extremum(expr, TP_OP_MIN));
  for (size_t i = first_value(expr); holds && i < expr->arg_count; i++)
    holds = is_never_nan(rules, expr->args[i], depth - 1);
  return holds;
}

static const tp_expr *has_terms(tp_core *core, const tp_expr *reduction) {
  return tp_lt(core, tp_index(core, 0), reduction->args[1]);
}

/* A tree of `lenient` (maxnum) as one of `strict` (max), with the identity where it was NaN. NULL
 * if a leaf may be NaN. */
static const tp_expr *without_nan(tp_rules *rules, const tp_expr *expr, tp_op lenient, tp_op strict,
                                  unsigned depth) {
  tp_core *core = rules->core;
  if (tp_is_constant(expr) && isnan(expr->number.real))
    return tp_identity(core, strict, expr->type);
  if (!is_extremum(expr, lenient) && is_never_nan(rules, expr, depth)) return expr;
  if (depth == 0 || (expr->kind != TP_EXPR_SELECT && !is_extremum(expr, lenient))) return NULL;
  const tp_expr *args[3] = {expr->args[0], expr->args[1]};
  for (size_t i = first_value(expr); i < expr->arg_count; i++)
    if (!(args[i] = without_nan(rules, expr->args[i], lenient, strict, depth - 1))) return NULL;
  if (expr->kind == TP_EXPR_SELECT) {
    const bool guards_emptiness = args[1]->kind == TP_EXPR_REDUCE && args[1]->op == strict &&
                                  args[0] == has_terms(core, args[1]) &&
                                  args[2] == tp_identity(core, strict, expr->type);
    return guards_emptiness ? args[1] : tp_select(core, args[0], args[1], args[2]);
  }
  return expr->kind == TP_EXPR_OP ? tp_apply(core, strict, args)
                                  : tp_reduce(core, strict, args[0], args[1], args[2]);
}

typedef struct {
  tp_rules *rules;
  tp_maxima maxima;
} normalizing;

static const tp_expr *visit_normalizing(tp_rewriter *rewriter, const tp_expr *expr) {
  enum { DEPTH = 10 };
  const normalizing *n = rewriter->user;
  tp_rules *rules = n->rules;
  tp_core *core = rules->core;
  if (!(expr->flags & TP_HAS_FLOAT) || tp_is_step(expr) || tp_is_threshold(expr)) return expr;
  const tp_expr *choice = tp_rewrite_choice(rewriter, expr);
  if (choice) return choice;
  expr = tp_rewrite_args(rewriter, expr);
  if (tp_is_op(expr, TP_OP_DIVF))
    return tp_mul(core, expr->args[0],
                  tp_binary(core, TP_OP_DIVF, tp_real(core, expr->type, 1), expr->args[1]));
  if (!is_extremum(expr, TP_OP_MAXNUM) && !is_extremum(expr, TP_OP_MINNUM)) return expr;
  const bool may_ignore_nan = n->maxima == TP_ALL_MAXIMA || rules->inputs == TP_INPUTS_FINITE ||
                              !(expr->flags & TP_HAS_ARGUMENT_READ) ||
                              (n->maxima == TP_ROW_MAXIMA && tp_is_row_maximum(expr, DEPTH));
  if (!may_ignore_nan) return expr;
  const bool has_a_number = is_never_nan(rules, expr->args[first_value(expr)], DEPTH) ||
                            is_never_nan(rules, expr->args[expr->arg_count - 1], DEPTH);
  const tp_op op = expr->op == TP_OP_MAXNUM ? TP_OP_MAX : TP_OP_MIN;
  const tp_expr *strict = has_a_number ? without_nan(rules, expr, expr->op, op, DEPTH) : NULL;
  if (!strict || expr->kind != TP_EXPR_REDUCE) return strict ? strict : expr;
  return tp_select(core, has_terms(core, expr), strict, tp_identity(core, expr->op, expr->type));
}

const tp_expr *tp_normalize(tp_rules *rules, const tp_expr *expr, tp_maxima maxima) {
  normalizing n = {rules, maxima};
  return tp_rewrite(&(tp_rewriter){.core = rules->core, .visit = visit_normalizing, .user = &n},
                    expr);
}

/* Normal form. Over finite numbers, a goal holds if it holds of the two sides' normal forms. */
const tp_theorem *tp_rule_normal_form(tp_rules *rules, tp_goal goal) {
  tp_step step = tp_begin(rules, TP_RULE_NORMAL_FORM);
  const tp_maxima maxima = goal.before->flags & TP_HAS_EXP ? TP_ROW_MAXIMA : TP_NO_MAXIMA;
  const tp_expr *before = tp_normalize(rules, goal.before, maxima);
  const tp_expr *after = tp_normalize(rules, goal.after, maxima);
  tp_use_laws(&step, TP_LAW_FINITE | TP_LAW_ALGEBRA);
  return tp_demand(&step, goal.facts, before, after) ? tp_conclude_step(&step, goal) : NULL;
}

const tp_expr *tp_log_of_two(tp_core *core, tp_dtype type) {
  return tp_unary(core, TP_OP_LOG, tp_real(core, type, 2));
}

static const tp_expr *in_base_e(tp_core *core, const tp_expr *expr) {
  if (!tp_is_op(expr, TP_OP_EXP2)) return expr;
  return tp_unary(core, TP_OP_EXP, tp_mul(core, expr->args[0], tp_log_of_two(core, expr->type)));
}

/* Change of base. exp2(x) is exp(x * log(2)). */
const tp_theorem *tp_rule_base_e(tp_rules *rules, tp_goal goal) {
  tp_step step = tp_begin(rules, TP_RULE_BASE);
  const tp_expr *before = in_base_e(step.core, goal.before),
                *after = in_base_e(step.core, goal.after);
  tp_use_laws(&step, TP_LAW_FINITE | TP_LAW_ALGEBRA);
  return tp_demand(&step, goal.facts, before, after) ? tp_conclude_step(&step, goal) : NULL;
}
