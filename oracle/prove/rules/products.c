/* Z3's own search on products is slow and erratic. Loops and layouts need two laws only: what a
 * quotient is, and that a product grows with one factor where the other is not negative. Here they
 * are stated for the terms at hand, which leaves linear arithmetic. */
#include "prove/rules/products.h"

#include "core/rewrite.h"
#include "core/sum.h"

enum { MAX_FACTORS = 24, MAX_MULTIPLES = 12, MAX_COEFFICIENT = 1 << 20 };

/* The sums by which one factor is multiplied. */
typedef struct {
  const tp_expr *factor;
  tp_exprs cofactors;
} multiples;

typedef struct {
  tp_core *core;
  const tp_expr *laws;
  TP_LIST(multiples) all;
} instantiation;

static void state(instantiation *s, const tp_expr *premise, const tp_expr *conclusion) {
  s->laws = tp_and(s->core, s->laws, tp_implies(s->core, premise, conclusion));
}

/* Its coefficients can be multiplied without an overflow. */
static bool is_light(const tp_expr *sum) {
  bool holds = tp_constant_term(sum) > -MAX_COEFFICIENT && tp_constant_term(sum) < MAX_COEFFICIENT;
  for (size_t i = 0; holds && i < tp_term_count(sum); i++)
    holds = tp_term_at(sum, i).coefficient > -MAX_COEFFICIENT &&
            tp_term_at(sum, i).coefficient < MAX_COEFFICIENT;
  return holds;
}

static bool is_usable(const tp_expr *expr) {
  return expr->type == TP_INDEX && !(expr->flags & (TP_MAY_BE_UNDEFINED | TP_HAS_REDUCE));
}

/* States what each quotient is, and writes each remainder with its quotient. */
static const tp_expr *visit_dividing(tp_rewriter *rewriter, const tp_expr *expr) {
  instantiation *s = rewriter->user;
  tp_core *core = s->core;
  if (expr->kind == TP_EXPR_REDUCE) return expr;
  expr = tp_rewrite_args(rewriter, expr);
  const bool divides = tp_is_op(expr, TP_OP_FLOORDIV) || tp_is_op(expr, TP_OP_FLOORMOD);
  if (!divides || !is_usable(expr) || !tp_is_nonlinear_op(expr) || !is_light(expr->args[0]) ||
      !is_light(expr->args[1]))
    return expr;
  const tp_expr *dividend = expr->args[0], *divisor = expr->args[1];
  const tp_expr *rest =
      tp_sub(core, dividend, tp_mul(core, tp_floordiv(core, dividend, divisor), divisor));
  state(s, tp_lt(core, tp_index(core, 0), divisor), tp_in_range(core, rest, divisor));
  return expr->op == TP_OP_FLOORMOD ? rest : expr;
}

/* With no factor common to its coefficients, and its first one positive. */
static const tp_expr *primitive(tp_core *core, const tp_expr *sum) {
  int64_t common = 0;
  for (size_t i = 0; i < tp_term_count(sum); i++)
    common = tp_gcd(common, tp_term_at(sum, i).coefficient);
  if (!common) return sum;
  return tp_floordiv(core, tp_term_at(sum, 0).coefficient < 0 ? tp_scale(core, sum, -1) : sum,
                     tp_index(core, common));
}

static void note_multiple(instantiation *s, const tp_expr *factor, const tp_expr *cofactor) {
  size_t at = 0;
  while (at < s->all.count && s->all.items[at].factor != factor) at++;
  if (at == MAX_FACTORS || tp_is_constant(cofactor) || !is_light(cofactor)) return;
  if (at == s->all.count) TP_PUSH(s->core->arena, s->all, (multiples){.factor = factor});
  tp_exprs *known = &s->all.items[at].cofactors;
  if (known->count < MAX_MULTIPLES) tp_exprs_add(s->core, known, primitive(s->core, cofactor));
}

/* What the terms of `sum` that have `factor` are without it. */
static const tp_expr *cofactor_in(tp_core *core, const tp_expr *sum, const tp_expr *factor) {
  const tp_expr *found = tp_index(core, 0);
  for (size_t i = 0; i < tp_term_count(sum); i++) {
    const tp_expr *rest = tp_cofactor(core, tp_term_at(sum, i).atom, factor);
    if (rest) found = tp_add_scaled(core, found, rest, tp_term_at(sum, i).coefficient);
  }
  return found;
}

static tp_walk_step note_products(void *user, const tp_expr *expr) {
  instantiation *s = user;
  if (expr->kind == TP_EXPR_REDUCE) return TP_WALK_PAST;
  for (size_t i = 0; is_usable(expr) && i < tp_term_count(expr); i++) {
    tp_exprs factors = {0};
    if (!tp_is_op(tp_term_at(expr, i).atom, TP_OP_MUL)) continue;
    tp_collect_operands(s->core, tp_term_at(expr, i).atom, TP_OP_MUL, &factors);
    for (size_t f = 0; f < factors.count; f++)
      if (factors.items[f]->kind != TP_EXPR_SUM)
        note_multiple(s, factors.items[f], cofactor_in(s->core, expr, factors.items[f]));
  }
  return TP_WALK_INTO;
}

/* Where y >= 0: x >= k gives x * y >= k * y, and x <= k gives x * y <= k * y. */
static void compare_at(instantiation *s, const tp_expr *x, const tp_expr *y, int64_t k) {
  tp_core *core = s->core;
  const tp_expr *product = tp_mul(core, x, y), *scaled = tp_scale(core, y, k);
  const tp_expr *applies = tp_le(core, tp_index(core, 0), y), *limit = tp_index(core, k);
  state(s, tp_and(core, applies, tp_le(core, limit, x)), tp_le(core, scaled, product));
  state(s, tp_and(core, applies, tp_le(core, x, limit)), tp_le(core, product, scaled));
}

static void state_growth(instantiation *s, const multiples *of) {
  tp_core *core = s->core;
  tp_exprs done = {0};
  for (size_t a = 0; a < of->cofactors.count; a++) {
    const tp_expr *x = of->cofactors.items[a];
    if (x->high > 1 && x->high <= UINT32_MAX) compare_at(s, x, of->factor, x->high);
    for (size_t b = 0; b <= a; b++) {
      const tp_expr *gap = b == a ? x : primitive(core, tp_sub(core, x, of->cofactors.items[b]));
      if (tp_is_constant(gap) || tp_exprs_contain(&done, gap)) continue;
      TP_PUSH(core->arena, done, gap);
      for (int64_t k = -1; k <= 1; k++) compare_at(s, gap, of->factor, k);
    }
  }
}

const tp_expr *tp_with_laws_of_products(tp_core *core, const tp_expr *formula) {
  instantiation s = {core, .laws = tp_bool(core, true)};
  formula = tp_rewrite(&(tp_rewriter){.core = core, .visit = visit_dividing, .user = &s}, formula);
  tp_walk(core, tp_and(core, s.laws, formula), note_products, &s);
  for (size_t i = 0; i < s.all.count; i++) state_growth(&s, &s.all.items[i]);
  return tp_and(core, formula, s.laws);
}
