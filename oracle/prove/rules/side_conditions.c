/* Showing that a claim follows from facts. Z3 is slow on products and quotients of sizes, so those
 * that the facts settle are taken out first. */
#include "base/stack.h"
#include "core/sum.h"
#include "prove/rules/conditions.h"
#include "prove/rules/kernel.h"
#include "prove/rules/products.h"
#include "smt/sample.h"

#include <string.h>

static const tp_expr *visit_aliasing(tp_rewriter *rewriter, const tp_expr *expr) {
  const tp_rules *rules = rewriter->user;
  if (!(expr->flags & TP_HAS_SIZE) || !rules->aliases.count) return expr;
  const tp_expr *alias = tp_table_get_at(&rules->aliases, expr);
  return alias ? tp_rewrite(rewriter, alias) : NULL;
}

const tp_expr *tp_with_aliases(tp_rules *rules, const tp_expr *expr) {
  return tp_rewrite(&rules->aliasing, expr);
}

/* If `fact` says that a size is a constant or an earlier size, that stands for it from now on. */
static void learn_alias(tp_rules *rules, const tp_expr *fact) {
  if (!tp_is_op(fact, TP_OP_EQ) || fact->args[0]->type != TP_INDEX || !tp_is_false(fact->args[1]))
    return;
  const tp_expr *sum = fact->args[0];
  const size_t count = tp_term_count(sum);
  if (count == 0) return;
  const tp_term last = tp_term_at(sum, count - 1);
  if (last.atom->kind != TP_EXPR_SIZE || (last.coefficient != 1 && last.coefficient != -1)) return;
  const tp_expr *value = tp_add_scaled(rules->core, last.atom, sum, -last.coefficient);
  if (value->kind != TP_EXPR_SIZE && !tp_is_constant(value)) return;
  tp_table_entry_at(&rules->aliases, last.atom)->value = value;
  rules->aliasing.done = (tp_table){0};
}

static bool is_nonlinear(tp_rules *rules, const tp_expr *expr) {
  if (expr->arg_count == 0) return false;
  tp_table_entry *entry = tp_table_entry_at(&rules->nonlinear, expr);
  if (!entry->value) {
    tp_check_stack(rules->core->ctx);
    bool found = (expr->type == TP_INDEX && tp_is_nonlinear_op(expr)) || tp_wrapped_operand(expr);
    for (size_t i = 0; i < expr->arg_count && !found; i++)
      found = is_nonlinear(rules, expr->args[i]);
    entry->value = tp_bool(rules->core, found);
  }
  return tp_is_true(entry->value);
}

/* After a cut, a computed tensor is still read only where its lemma does not reach. */
static bool may_simplify(tp_rules *rules, const tp_expr *expr) {
  return expr->flags & TP_HAS_COMPUTED_READ || is_nonlinear(rules, expr);
}

/* The conjuncts that are linear. */
static const tp_expr *linear_part(tp_rules *rules, const tp_expr *facts) {
  if (!is_nonlinear(rules, facts)) return facts;
  if (!tp_is_op(facts, TP_OP_AND)) return tp_bool(rules->core, true);
  tp_spend(rules->core, 1);
  return tp_and(rules->core, linear_part(rules, facts->args[0]),
                linear_part(rules, facts->args[1]));
}

/* Whether `claim` is one of the conjuncts of `facts`. */
static bool is_stated(const tp_expr *facts, const tp_expr *claim, size_t *budget) {
  if (facts == claim) return true;
  if (!tp_is_op(facts, TP_OP_AND) || facts->id < claim->id || *budget == 0) return false;
  --*budget;
  return is_stated(facts->args[0], claim, budget) || is_stated(facts->args[1], claim, budget);
}

/* `claim`, without the conjuncts that the facts or the assumptions state. */
static const tp_expr *unstated(tp_rules *rules, const tp_expr *facts, const tp_expr *claim,
                               size_t *budget) {
  if (tp_table_get_at(&rules->stated, claim) || is_stated(facts, claim, budget))
    return tp_bool(rules->core, true);
  if (!tp_is_op(claim, TP_OP_AND) || *budget == 0) return claim;
  --*budget;
  const tp_expr *first = unstated(rules, facts, claim->args[0], budget);
  return tp_and(rules->core, first, unstated(rules, facts, claim->args[1], budget));
}

typedef struct {
  tp_step *step;
  tp_float_theory floats;
  const tp_expr *facts;
  const tp_background *assumed;
  const char *purpose;
  bool is_optional; /* Not worth Z3's own search on products. */
} inquiry;

static tp_answer check(void *user, const tp_expr *formula) {
  const inquiry *q = user;
  return tp_solver_check(q->step->rules->solver, formula, q->floats, q->purpose);
}

static tp_answer check_by_laws(void *user, const tp_expr *formula) {
  const inquiry *q = user;
  return tp_solver_check_linear(q->step->rules->solver,
                                tp_with_laws_of_products(q->step->core, formula), q->floats,
                                q->purpose);
}

static bool is_impossible(inquiry q, const tp_expr *formula) {
  tp_rules *rules = q.step->rules;
  tp_core *core = rules->core;
  /* What is assumed is about inputs, and does not bear on variables alone. */
  const tp_background nothing = {tp_bool(core, true), .plain = tp_bool(core, true)},
                      *assumed =
                          formula->flags & (TP_HAS_SIZE | TP_HAS_INPUT_READ) ? q.assumed : &nothing;
  if (tp_holds_at_a_sample(rules->solver, tp_and(core, assumed->whole, formula))) return false;
  formula = tp_and(core, assumed->plain, formula);
  if (is_nonlinear(rules, formula)) {
    const bool is_shown =
        tp_ask_against(rules->solver, assumed, &formula, check_by_laws, &q) == TP_UNSAT;
    if (is_shown || q.is_optional) return is_shown;
  }
  return tp_ask_against(rules->solver, assumed, &formula, check, &q) == TP_UNSAT;
}

static bool ask(const inquiry *q, const tp_expr *claim) {
  tp_rules *rules = q->step->rules;
  tp_core *core = rules->core;
  size_t budget = 1024;
  const tp_expr *failure =
      tp_and(core, q->facts, tp_not(core, unstated(rules, q->facts, claim, &budget)));
  if (tp_is_constant(failure)) return tp_is_false(failure);
  const size_t key[] = {failure->id, q->assumed->whole->id, q->floats, q->is_optional};
  tp_table_entry *entry = tp_table_entry_for(&rules->answers, key, sizeof key);
  if (!entry->value) entry->value = tp_bool(core, is_impossible(*q, failure));
  q->step->draft.derivation.query_count += tp_is_true(entry->value);
  return tp_is_true(entry->value);
}

/* Whether 0 <= rest < divisor. A remainder by it is, wherever it is positive. */
static bool is_remainder(const inquiry *q, const tp_expr *rest, const tp_expr *divisor) {
  tp_core *core = q->step->core;
  if (tp_is_op(rest, TP_OP_FLOORMOD) && rest->args[1] == divisor) rest = tp_index(core, 0);
  return ask(q, tp_in_range(core, rest, divisor));
}

/* (q * d + r) / d is q, and the remainder r, where 0 <= r < d. */
static const tp_expr *divide_out(const inquiry *q, const tp_expr *division) {
  tp_core *core = q->step->core;
  const tp_expr *dividend = division->args[0], *divisor = division->args[1];
  const tp_expr *quotient = tp_index(core, 0);
  for (size_t i = 0; i < tp_term_count(dividend); i++) {
    const tp_term term = tp_term_at(dividend, i);
    const tp_expr *part = tp_cofactor(core, tp_scale(core, term.atom, term.coefficient), divisor);
    if (part) quotient = tp_add(core, quotient, part);
  }
  const tp_expr *rest = tp_sub(core, dividend, tp_mul(core, quotient, divisor));
  if (!is_remainder(q, rest, divisor)) return division;
  return division->op == TP_OP_FLOORDIV ? quotient : rest;
}

/* `expr` is evaluated only where `condition` holds. Facts about a variable that it binds anew are
 * void. */
static const tp_expr *simplify_where(const inquiry *q, const tp_expr *condition,
                                     const tp_expr *expr, const tp_expr *bound) {
  tp_core *core = q->step->core;
  if (!may_simplify(q->step->rules, expr)) return expr;
  const tp_expr *facts = bound ? tp_weaken(core, q->facts, bound) : q->facts;
  if (tp_is_on_indices(core, condition))
    facts = tp_and(core, facts, tp_simplify_given(q->step, facts, condition));
  return tp_simplify_given(q->step, facts, expr);
}

static const tp_expr *visit_simplifying(tp_rewriter *rewriter, const tp_expr *expr) {
  const inquiry *q = rewriter->user;
  tp_core *core = rewriter->core;
  if (!may_simplify(q->step->rules, expr)) return expr;
  const tp_expr *const *args = expr->args;
  if (expr->kind == TP_EXPR_REDUCE)
    return tp_reduce(core, expr->op, args[0], tp_rewrite(rewriter, args[1]),
                     simplify_where(q, tp_lt(core, args[0], args[1]), args[2], args[0]));
  if (tp_branch_of(core, expr)) {
    const tp_expr *condition = tp_rewrite(rewriter, args[0]);
    if (args[2]->flags & TP_HAS_COMPUTED_READ && ask(q, condition))
      return tp_rewrite(rewriter, args[1]);
    const tp_expr *then = simplify_where(q, args[0], args[1], NULL);
    return tp_select(core, condition, then,
                     simplify_where(q, tp_not(core, args[0]), args[2], NULL));
  }
  expr = tp_rewrite_args(rewriter, expr);
  const tp_expr *unwrapped = tp_wrapped_operand(expr);
  if (unwrapped && tp_is_on_indices(core, unwrapped)) {
    const tp_expr *limit = tp_index(core, INT64_MAX / 2);
    const tp_expr *fits = tp_and(core, tp_le(core, tp_scale(core, limit, -1), unwrapped),
                                 tp_le(core, unwrapped, limit));
    return ask(q, fits) ? unwrapped : expr;
  }
  const bool divides = tp_is_op(expr, TP_OP_FLOORDIV) || tp_is_op(expr, TP_OP_FLOORMOD);
  return divides && expr->type == TP_INDEX && tp_is_nonlinear_op(expr) &&
                 tp_is_on_indices(core, expr)
             ? divide_out(q, expr)
             : expr;
}

static inquiry linear_inquiry(tp_step *step, const tp_expr *facts, const char *purpose) {
  tp_rules *rules = step->rules;
  return (inquiry){step, TP_FLOATS_OPAQUE, linear_part(rules, facts), &rules->linear_assumed,
                   .purpose = purpose};
}

const tp_expr *tp_simplify_given(tp_step *step, const tp_expr *facts, const tp_expr *expr) {
  if (!may_simplify(step->rules, expr)) return expr;
  inquiry q = linear_inquiry(step, facts, "index-range");
  q.is_optional = true;
  const size_t key[] = {q.facts->id, expr->id};
  tp_table_entry *entry = tp_table_entry_for(&step->rules->simplified, key, sizeof key);
  if (!entry->value)
    entry->value = tp_rewrite(
        &(tp_rewriter){.core = step->core, .visit = visit_simplifying, .user = &q}, expr);
  return entry->value;
}

bool tp_shows_in(tp_step *step, tp_float_theory floats, const tp_expr *facts, const tp_expr *claim,
                 const char *purpose) {
  tp_rules *rules = step->rules;
  facts = tp_with_aliases(rules, facts);
  size_t budget = 256;
  claim = tp_simplify_given(step, facts,
                            unstated(rules, facts, tp_with_aliases(rules, claim), &budget));
  if (tp_is_true(claim)) return true;
  inquiry q = linear_inquiry(step, facts, purpose);
  q.floats = floats;
  q.is_optional = strcmp(purpose, "branch") == 0; /* Both arms are then looked at. */
  const bool has_more = q.facts != facts || q.assumed->whole != rules->aliased_assumed.whole;
  if (has_more && !is_nonlinear(rules, claim) && ask(&q, claim)) return true;
  /* The facts imply their simplified form, and their linear part. */
  if (q.facts != facts)
    q.facts = tp_and(step->core, q.facts, tp_simplify_given(step, facts, facts));
  q.assumed = &rules->aliased_assumed;
  return ask(&q, claim);
}

bool tp_shows(tp_step *step, const tp_expr *facts, const tp_expr *claim, const char *purpose) {
  return tp_shows_in(step, TP_FLOATS_OPAQUE, facts, claim, purpose);
}

bool tp_follows(tp_rules *rules, const tp_expr *facts, const tp_expr *claim, const char *purpose) {
  tp_step step = tp_begin(rules, TP_RULE_NONE);
  return tp_shows(&step, facts, claim, purpose);
}

const tp_expr *tp_simplified(tp_rules *rules, const tp_expr *facts, const tp_expr *expr) {
  tp_step step = tp_begin(rules, TP_RULE_NONE);
  return tp_simplify_given(&step, tp_with_aliases(rules, facts), tp_with_aliases(rules, expr));
}

void tp_assume_sizes(tp_rules *rules) {
  tp_core *core = rules->core;
  const tp_exprs facts = tp_required_of_sizes(rules->before);
  rules->aliasing = (tp_rewriter){.core = core, .visit = visit_aliasing, .user = rules};
  const tp_expr *aliased = rules->assumed = tp_bool(core, true);
  for (size_t i = 0; i < facts.count; i++) {
    rules->assumed = tp_and(core, rules->assumed, facts.items[i]);
    learn_alias(rules, tp_with_aliases(rules, facts.items[i]));
  }
  for (size_t i = 0; i < facts.count; i++) {
    const tp_expr *fact = tp_with_aliases(rules, facts.items[i]);
    tp_table_entry *entry = tp_table_entry_at(&rules->stated, fact);
    if (!entry->value) aliased = tp_and(core, aliased, entry->value = fact);
  }
  rules->aliased_assumed = tp_background_of(core, aliased);
  rules->linear_assumed = tp_background_of(core, linear_part(rules, aliased));
}
