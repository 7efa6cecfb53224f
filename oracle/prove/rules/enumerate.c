/* Constants that a compiler has folded or packed are compared element by element. */
#include "eval/evaluator.h"
#include "prove/rules/kernel.h"
#include "prove/rules/scalar.h"

#include <math.h>

/* A table is no smaller than its indices; a formula may be, and then Z3 does better. */
static const int64_t MAX_TABLE_POINTS = (int64_t)1 << 27, MAX_FORMULA_POINTS = 1 << 12;

enum {
  NEEDS_INPUTS = TP_HAS_SIZE | TP_HAS_ARGUMENT_READ | TP_HAS_COMPUTED_READ | TP_HAS_CARRIED_READ
};

static tp_exprs variables_of(tp_core *core, const tp_expr *before, const tp_expr *after) {
  tp_exprs variables = {0};
  for (size_t i = 0; i < before->free_count; i++) tp_exprs_add(core, &variables, before->free[i]);
  for (size_t i = 0; i < after->free_count; i++) tp_exprs_add(core, &variables, after->free[i]);
  return variables;
}

static bool can_enumerate(tp_core *core, const tp_expr *before, const tp_expr *after) {
  const unsigned flags = before->flags | after->flags;
  if (flags & NEEDS_INPUTS || (before->type == TP_INDEX && !(flags & TP_HAS_INPUT_READ)))
    return false;
  const int64_t limit = flags & TP_HAS_INPUT_READ ? MAX_TABLE_POINTS : MAX_FORMULA_POINTS;
  const tp_exprs variables = variables_of(core, before, after);
  int64_t points = 1;
  for (size_t i = 0; i < variables.count; i++) {
    if (variables.items[i]->high >= limit / points) return false;
    points *= variables.items[i]->high + 1;
  }
  return true;
}

/* The facts that can be evaluated from these variables alone. */
static const tp_expr *facts_about(tp_core *core, const tp_expr *facts, const tp_exprs *variables) {
  tp_exprs conjuncts = {0};
  tp_collect_operands(core, facts, TP_OP_AND, &conjuncts);
  const tp_expr *kept = tp_bool(core, true);
  for (size_t i = 0; i < conjuncts.count; i++) {
    const tp_expr *fact = conjuncts.items[i];
    bool is_usable = !(fact->flags & (NEEDS_INPUTS | TP_HAS_FLOAT));
    for (size_t v = 0; is_usable && v < fact->free_count; v++)
      is_usable = tp_exprs_contain(variables, fact->free[v]);
    if (is_usable) kept = tp_and(core, kept, fact);
  }
  return kept;
}

static tp_walk_step stop_at_rounding(void *user, const tp_expr *expr) {
  (void)user;
  if (!(expr->flags & TP_HAS_FLOAT)) return TP_WALK_PAST;
  const bool computes =
      expr->kind == TP_EXPR_REDUCE || (expr->kind == TP_EXPR_OP && expr->op < TP_OP_CAST);
  return computes && tp_is_float(expr->type) ? TP_WALK_STOP : TP_WALK_INTO;
}

static tp_walk_step stop_at_library_function(void *user, const tp_expr *expr) {
  (void)user;
  if (!(expr->flags & TP_HAS_FLOAT)) return TP_WALK_PAST;
  const tp_op_info *info = expr->kind == TP_EXPR_OP ? tp_op_info_of(expr->op) : NULL;
  return info && (info->unary || info->binary) && expr->op >= TP_OP_RSQRT ? TP_WALK_STOP
                                                                          : TP_WALK_INTO;
}

/* The relative gap between two right values. No standard fixes the last bits of exp or rsqrt, and
 * a narrow type gets them from f32. In 8 bits, the next number is another answer. */
static double leeway(tp_core *core, tp_goal goal) {
  if (!tp_is_float(goal.before->type) || tp_dtype_bits(goal.before->type) <= 8 ||
      (!tp_walk(core, goal.before, stop_at_library_function, NULL) &&
       !tp_walk(core, goal.after, stop_at_library_function, NULL)))
    return 0;
  const int precision = tp_float_format_of(goal.before->type)->precision;
  return ldexp(tp_dtype_bits(goal.before->type) < 32 ? 1 : 4, 1 - precision);
}

static bool agree_here(tp_evaluator *evaluator, tp_goal goal, double gap) {
  const tp_value applies = tp_evaluate(evaluator, goal.facts);
  if (!applies.state && !applies.number.integer) return true;
  const tp_value old = tp_evaluate(evaluator, goal.before),
                 new = tp_evaluate(evaluator, goal.after);
  if (old.state || new.state) return old.state == TP_VALUE_UNDEFINED;
  const double x = old.number.real, y = new.number.real;
  return !tp_values_differ(goal.before->type, &old, &new, true) ||
         (gap > 0 && isnormal(x) && fabs(x - y) <= gap * fabs(x));
}

/* Concludes `stated` if `goal`, which reads no argument, holds at every point. */
static const tp_theorem *enumerate(tp_step *step, tp_goal stated, tp_goal goal) {
  tp_rules *rules = step->rules;
  tp_core *core = step->core;
  const tp_expr *before = goal.before, *after = goal.after;
  if (!rules->evaluator) {
    rules->evaluator = TP_NEW(core->arena, tp_evaluator);
    *rules->evaluator = (tp_evaluator){.core = core, .arithmetic = {.executes = true}};
  }
  tp_evaluator_restart(rules->evaluator, INT64_MAX);
  const tp_exprs variables = variables_of(core, before, after);
  const tp_goal narrowed = {facts_about(core, goal.facts, &variables), before, after};
  const double gap = leeway(core, goal);
  int64_t *point = TP_NEW_ARRAY(core->arena, int64_t, variables.count);
  int64_t *extents = TP_NEW_ARRAY(core->arena, int64_t, variables.count);
  for (size_t i = 0; i < variables.count; i++) extents[i] = variables.items[i]->high + 1;
  do {
    for (size_t i = 0; i < variables.count; i++)
      tp_bind_variable(rules->evaluator, variables.items[i], point[i]);
    if (agree_here(rules->evaluator, narrowed, gap)) continue;
    const tp_expr *here = goal.facts;
    for (size_t i = 0; i < variables.count; i++)
      here = tp_and(core, here, tp_eq(core, variables.items[i], tp_index(core, point[i])));
    tp_obstacle(step, here, NULL, "two constants differ");
    return NULL;
  } while (tp_next_index(point, extents, variables.count));
  if (tp_walk(core, before, stop_at_rounding, NULL) || tp_walk(core, after, stop_at_rounding, NULL))
    tp_use_laws(step, TP_LAW_FOLDED);
  return tp_conclude_step(step, stated);
}

typedef struct {
  tp_core *core;
  int64_t points;
  bool is_usable;
  tp_table patterns; /* By the read. */
} exhaustion;

/* Each element of an argument that is read becomes the bits of a new variable. */
static const tp_expr *visit_exhausting(tp_rewriter *rewriter, const tp_expr *expr) {
  enum { MAX_BITS = 16 };
  exhaustion *e = rewriter->user;
  if (!(expr->flags & TP_HAS_ARGUMENT_READ)) return expr;
  if (expr->kind != TP_EXPR_READ || expr->tensor->kind != TP_TENSOR_ARGUMENT) return NULL;
  tp_table_entry *known = tp_table_entry_at(&e->patterns, expr);
  if (known->value) return known->value;
  const unsigned bits = tp_dtype_bits(expr->type);
  for (size_t i = 0; i < expr->arg_count; i++) e->is_usable &= tp_is_pure(expr->args[i]);
  e->is_usable &= bits <= MAX_BITS && e->points << bits <= 1 << MAX_BITS;
  if (!e->is_usable) return expr;
  e->points <<= bits;
  const tp_expr *pattern = tp_convert(e->core, TP_OP_CAST, TP_INT(bits),
                                      tp_variable(e->core, tp_index(e->core, (int64_t)1 << bits)));
  return known->value = tp_is_float(expr->type)
                            ? tp_convert(e->core, TP_OP_BITCAST, expr->type, pattern)
                            : pattern;
}

/* Exhaustion. Two expressions that read few bits of the arguments, and call no function whose last
 * bits are open, agree if they evaluate alike on every pattern of those bits. */
const tp_theorem *tp_rule_exhaustion(tp_rules *rules, tp_goal goal) {
  tp_step step = tp_begin(rules, TP_RULE_ENUMERATION);
  tp_core *core = step.core;
  const unsigned flags = goal.before->flags | goal.after->flags;
  if (flags & (TP_HAS_REDUCE | TP_HAS_SIZE | TP_HAS_COMPUTED_READ | TP_HAS_CARRIED_READ) ||
      tp_walk(core, goal.before, stop_at_library_function, NULL) ||
      tp_walk(core, goal.after, stop_at_library_function, NULL))
    return NULL;
  exhaustion e = {core, 1, true, {.arena = core->arena}};
  tp_rewriter rewriter = {.core = core, .visit = visit_exhausting, .user = &e};
  const tp_expr *before = tp_rewrite(&rewriter, goal.before),
                *after = tp_rewrite(&rewriter, goal.after);
  const tp_exprs variables = variables_of(core, before, after);
  double points = 1;
  for (size_t i = 0; i < variables.count; i++) points *= (double)variables.items[i]->high + 1;
  if (!e.is_usable || points > (double)e.points) return NULL;
  return enumerate(&step, goal, (tp_goal){tp_bool(core, true), before, after});
}

/* Enumeration. Two expressions that are made of constants and tables of them agree if they evaluate
 * alike at every value of their variables that the facts allow. */
const tp_theorem *tp_rule_enumeration(tp_rules *rules, tp_goal goal) {
  tp_step step = tp_begin(rules, TP_RULE_ENUMERATION);
  return can_enumerate(step.core, goal.before, goal.after) ? enumerate(&step, goal, goal) : NULL;
}
