#include "prove/rules/shift.h"

#include "base/stack.h"
#include "prove/rules/algebra.h"
#include "prove/rules/safety.h"
#include "prove/search/refine.h"

#include <math.h>

enum { MAX_SHIFTS = 4 };

/* value * E(shifts[0])^powers[0] * ... */
typedef struct {
  const tp_expr *value;
  size_t count;
  const tp_expr *shifts[MAX_SHIFTS];
  int powers[MAX_SHIFTS];
  const tp_expr *peaks[MAX_SHIFTS]; /* The largest of what each shift is subtracted from. */
  tp_op exponential;                /* TP_OP_EXP or TP_OP_EXP2, if there is a shift. */
} scaled;

typedef struct {
  tp_prover *prover;
  tp_core *core;
  const tp_expr *known_shift; /* If set, the only shift, which the caller shows to be finite. */
  tp_table done;
  tp_exprs shifts;
  bool must_be_safe, has_bare_exponential;
} factoring;

static bool is_maximum(const tp_expr *expr) {
  return (expr->kind == TP_EXPR_OP || expr->kind == TP_EXPR_REDUCE) &&
         (expr->op == TP_OP_MAX || expr->op == TP_OP_MAXNUM);
}

/* Goals for the leaves of a tree of maxima: each is harmless, and some is finite. */
typedef struct {
  const tp_expr *each, *some;
} leaves;

static leaves inspect(tp_prover *prover, const tp_expr *expr, bool ignores_nan) {
  tp_core *core = prover->core;
  tp_check_stack(core->ctx);
  tp_check_deadline(core);
  const tp_expr *yes = tp_bool(core, true), *no = tp_bool(core, false);
  if (tp_is_constant(expr) && !isfinite(expr->number.real))
    return (leaves){isnan(expr->number.real) ? tp_bool(core, ignores_nan)
                                             : tp_bool(core, expr->number.real < 0),
                    no};
  if (expr->kind == TP_EXPR_SELECT && tp_is_index_condition(prover, expr->args[0])) {
    const tp_expr *condition = expr->args[0];
    const leaves a = inspect(prover, expr->args[1], ignores_nan),
                 b = inspect(prover, expr->args[2], ignores_nan);
    return (leaves){tp_select(core, condition, a.each, b.each),
                    tp_select(core, condition, a.some, b.some)};
  }
  if (!is_maximum(expr)) return (leaves){tp_surely_finite(prover, expr), yes};

  const bool is_maxnum = expr->op == TP_OP_MAXNUM;
  leaves found;
  if (expr->kind == TP_EXPR_OP) {
    const leaves a = inspect(prover, expr->args[0], is_maxnum),
                 b = inspect(prover, expr->args[1], is_maxnum);
    found = (leaves){tp_and(core, a.each, b.each), tp_or(core, a.some, b.some)};
  } else {
    const tp_expr *variable = expr->args[0], *extent = expr->args[1], *zero = tp_index(core, 0);
    const leaves body = inspect(prover, expr->args[2], is_maxnum);
    found = (leaves){tp_and(core, tp_surely_defined(prover, extent),
                            tp_implies(core, tp_lt(core, variable, extent), body.each)),
                     tp_and(core, tp_lt(core, zero, extent),
                            tp_substitute(core, body.some, &variable, &zero, 1))};
  }
  if (is_maxnum && !ignores_nan) found.each = tp_and(core, found.each, found.some);
  return found;
}

const tp_expr *tp_finite_maximum(tp_prover *prover, const tp_expr *maximum) {
  const leaves found = inspect(prover, maximum, false);
  return tp_and(prover->core, found.each, found.some);
}

bool tp_is_below_infinity(tp_prover *prover, const tp_expr *expr) {
  return tp_proves(prover, tp_bool(prover->core, true), inspect(prover, expr, false).each,
                   "finite-start");
}

/* A maximum over a row, not one of two scalars, which may be part of the score. */
static bool is_row_maximum(const tp_expr *expr, unsigned depth) {
  if (expr->kind == TP_EXPR_REDUCE) return is_maximum(expr);
  const size_t first = expr->kind == TP_EXPR_SELECT;
  return depth > 0 && (first || is_maximum(expr)) &&
         (is_row_maximum(expr->args[first], depth - 1) ||
          is_row_maximum(expr->args[first + 1], depth - 1));
}

static const tp_expr *larger(tp_core *core, const tp_expr *a, const tp_expr *b) {
  return a && b ? tp_binary(core, TP_OP_MAXNUM, a, b) : a ? a : b;
}

bool tp_is_peak(tp_prover *prover, const tp_expr *facts, const tp_expr *shift,
                const tp_expr *peak) {
  tp_core *core = prover->core;
  const tp_expr *lowest = tp_real(core, shift->type, -tp_float_format_of(shift->type)->largest);
  return tp_refines(prover, facts, tp_normalize(prover, larger(core, lowest, peak)),
                    tp_normalize(prover, larger(core, lowest, shift)));
}

static size_t place_of(const scaled *part, const tp_expr *shift) {
  size_t at = 0;
  while (at < part->count && part->shifts[at] != shift) at++;
  return at;
}

/* Multiplies `into` by the scale of `other` to the power `sign`; with 0, only takes its peaks. */
static bool include(tp_core *core, scaled *into, const scaled *other, int sign) {
  if (into->count && other->count && into->exponential != other->exponential) return false;
  for (size_t i = 0; i < other->count; i++) {
    const size_t at = place_of(into, other->shifts[i]);
    if (at == MAX_SHIFTS) return false;
    if (at == into->count) {
      into->shifts[into->count++] = other->shifts[i];
      into->powers[at] = 0;
      into->peaks[at] = NULL;
    }
    into->exponential = other->exponential;
    into->powers[at] += sign * other->powers[i];
    into->peaks[at] = larger(core, into->peaks[at], other->peaks[i]);
  }
  return true;
}

static bool drop_cancelled(const factoring *f, const tp_expr *facts, scaled *part) {
  for (size_t i = part->count; i-- > 0;) {
    if (part->powers[i] != 0) continue;
    if (f->must_be_safe && !tp_is_peak(f->prover, facts, part->shifts[i], part->peaks[i]))
      return false;
    part->count--;
    part->shifts[i] = part->shifts[part->count];
    part->powers[i] = part->powers[part->count];
    part->peaks[i] = part->peaks[part->count];
  }
  return true;
}

static scaled factor(factoring *f, const tp_expr *facts, const tp_expr *expr);

/* The one expression that stands for all shifts equal to this one. */
static const tp_expr *representative(factoring *f, const tp_expr *facts, const tp_expr *shift) {
  if (tp_exprs_contain(&f->shifts, shift)) return shift;
  for (size_t i = 0; i < f->shifts.count; i++) {
    const tp_expr *known = f->shifts.items[i];
    bool is_alike = known->type == shift->type && known->free_count == shift->free_count;
    for (size_t v = 0; is_alike && v < known->free_count; v++)
      is_alike = known->free[v] == shift->free[v];
    if (is_alike && tp_refines(f->prover, facts, shift, known)) return known;
  }
  TP_PUSH(f->core->arena, f->shifts, shift);
  return shift;
}

static bool is_shift(const factoring *f, const tp_expr *facts, const tp_expr *expr) {
  if (f->known_shift) return expr == f->known_shift;
  return is_row_maximum(expr, 8) &&
         tp_proves(f->prover, facts, tp_finite_maximum(f->prover, expr), "finite-maximum");
}

/* E(minuend - shift), where the minuend may be an earlier shift. */
static scaled factor_exponential(factoring *f, const tp_expr *facts, const tp_expr *expr) {
  tp_core *core = f->core;
  const tp_expr *difference = expr->args[0];
  for (size_t i = 0; tp_is_op(difference, TP_OP_ADD) && i < 2; i++) {
    const tp_expr *negation = difference->args[i], *minuend = difference->args[!i];
    if (!tp_is_op(negation, TP_OP_NEG) || !is_shift(f, facts, negation->args[0])) continue;
    scaled result = {tp_unary(core, expr->op, minuend),
                     1,
                     {representative(f, facts, negation->args[0])},
                     {-1},
                     {minuend},
                     expr->op};
    if (!is_shift(f, facts, minuend)) return result;
    const scaled earlier = {NULL, 1, {representative(f, facts, minuend)}, {1}, {NULL}, expr->op};
    result.value = tp_real(core, expr->type, 1);
    if (include(core, &result, &earlier, 1) && drop_cancelled(f, facts, &result)) return result;
  }
  f->has_bare_exponential = true;
  return (scaled){.value = expr};
}

/* Zero has every scale. */
static bool is_zero(const scaled *part) {
  return tp_is_constant(part->value) && part->value->number.real == 0;
}

/* The scale of two addends or two arms, if they have the same. */
static bool common_scale(tp_core *core, const scaled *a, const scaled *b, scaled *out) {
  *out = is_zero(a) && !is_zero(b) ? *b : *a;
  if (is_zero(a) || is_zero(b)) return true;
  scaled ratio = *a;
  if (!include(core, &ratio, b, -1)) return false;
  for (size_t i = 0; i < ratio.count; i++)
    if (ratio.powers[i] != 0) return false;
  return include(core, out, b, 0);
}

static void guard_peaks(tp_core *core, scaled *part, const tp_expr *guard) {
  for (size_t i = 0; i < part->count; i++)
    if (part->peaks[i])
      part->peaks[i] = tp_select(core, guard, part->peaks[i],
                                 tp_identity(core, TP_OP_MAXNUM, part->peaks[i]->type));
}

/* The value where the scale is 1, or else the expression as it was. */
static const tp_expr *unscaled(factoring *f, const tp_expr *facts, const tp_expr *expr) {
  const scaled found = factor(f, facts, expr);
  return found.count ? expr : found.value;
}

static bool factor_pair(factoring *f, const tp_expr *facts, const tp_expr *expr, scaled *out) {
  tp_core *core = f->core;
  const bool is_select = expr->kind == TP_EXPR_SELECT;
  const bool is_branch = is_select && tp_is_index_condition(f->prover, expr->args[0]);
  scaled a =
      factor(f, is_branch ? tp_and(core, facts, expr->args[0]) : facts, expr->args[is_select]);
  scaled b = factor(f, is_branch ? tp_and(core, facts, tp_not(core, expr->args[0])) : facts,
                    expr->args[is_select + 1]);
  if (is_select) {
    guard_peaks(core, &a, expr->args[0]);
    guard_peaks(core, &b, tp_not(core, expr->args[0]));
  }
  for (size_t i = 0; tp_is_op(expr, TP_OP_MUL) && i < 2; i++) {
    *out = (scaled){.value = (i ? b : a).value};
    if (is_zero(out) &&
        tp_proves(f->prover, facts, tp_surely_finite(f->prover, (i ? a : b).value), "finite"))
      return true;
  }
  *out = a;
  if (is_select || expr->op == TP_OP_ADD
          ? !common_scale(core, &a, &b, out)
          : !include(core, out, &b, expr->op == TP_OP_MUL ? 1 : -1) ||
                !drop_cancelled(f, facts, out))
    return false;
  out->value = is_select ? tp_select(core, expr->args[0], a.value, b.value)
                         : tp_binary(core, expr->op, a.value, b.value);
  return true;
}

static bool factor_sum(factoring *f, const tp_expr *facts, const tp_expr *expr, scaled *out) {
  const tp_expr *variable = expr->args[0], *extent = expr->args[1];
  *out = factor(f, tp_and(f->core, facts, tp_lt(f->core, variable, extent)), expr->args[2]);
  for (size_t i = 0; i < out->count; i++) {
    if (tp_uses(out->shifts[i], variable)) return false;
    if (out->peaks[i])
      out->peaks[i] = tp_reduce(f->core, TP_OP_MAXNUM, variable, extent, out->peaks[i]);
  }
  out->value = tp_reduce(f->core, TP_OP_ADD, variable, extent, out->value);
  return true;
}

static scaled factor_node(factoring *f, const tp_expr *facts, const tp_expr *expr) {
  scaled result;
  if (tp_is_op(expr, TP_OP_EXP) || tp_is_op(expr, TP_OP_EXP2))
    return factor_exponential(f, facts, expr);
  const bool is_pair =
      tp_is_float(expr->type) && (expr->kind == TP_EXPR_SELECT || tp_is_op(expr, TP_OP_ADD) ||
                                  tp_is_op(expr, TP_OP_MUL) || tp_is_op(expr, TP_OP_DIVF));
  if (is_pair && factor_pair(f, facts, expr, &result)) return result;
  if (expr->kind == TP_EXPR_REDUCE)
    return expr->op == TP_OP_ADD && factor_sum(f, facts, expr, &result) ? result
                                                                        : (scaled){.value = expr};
  const tp_expr **args = TP_NEW_ARRAY(f->core->arena, const tp_expr *, expr->arg_count);
  for (size_t i = 0; i < expr->arg_count; i++) args[i] = unscaled(f, facts, expr->args[i]);
  return (scaled){.value = tp_rebuild(f->core, expr, args)};
}

static scaled factor(factoring *f, const tp_expr *facts, const tp_expr *expr) {
  if (!(expr->flags & TP_HAS_EXP)) return (scaled){.value = expr};
  const size_t key[] = {facts->id, expr->id};
  tp_table_entry *entry = tp_table_entry_for(&f->done, key, sizeof key);
  if (!entry->value) {
    tp_check_stack(f->core->ctx);
    tp_check_deadline(f->core);
    const scaled result = factor_node(f, facts, expr);
    entry->value = TP_COPY_ARRAY(f->core->arena, scaled, &result, 1);
  }
  return *(const scaled *)entry->value;
}

bool tp_cancel_shifts(tp_prover *prover, const tp_expr *facts, const tp_expr **before,
                      const tp_expr **after) {
  factoring old = {.prover = prover, .core = prover->core, .done = {.arena = prover->core->arena}},
            new = old;
  new.must_be_safe = true;
  const tp_expr *shifted = *after;
  *after = unscaled(&new, facts, shifted);
  if (*after == shifted) return false;
  *before = unscaled(&old, facts, *before);
  return !new.has_bare_exponential || old.has_bare_exponential;
}

bool tp_find_rescaling(tp_prover *prover, const tp_expr *facts, const tp_expr *step,
                       const tp_expr *old, const tp_expr *shift, tp_rescaling *out) {
  tp_core *core = prover->core;
  /* The step is rescaled + added, and `old` occurs only in the product old * E(shift - next). */
  tp_exprs addends = {0};
  tp_collect_operands(core, step, TP_OP_ADD, &addends);
  const tp_expr *added = tp_identity(core, TP_OP_ADD, step->type), *rescale = NULL;
  for (size_t i = 0; i < addends.count; i++) {
    const tp_expr *addend = addends.items[i];
    if (!rescale && tp_is_op(addend, TP_OP_MUL) &&
        (addend->args[0] == old || addend->args[1] == old))
      rescale = addend->args[addend->args[0] == old];
    else
      added = tp_add(core, added, addend);
  }
  if (!rescale || !(tp_is_op(rescale, TP_OP_EXP) || tp_is_op(rescale, TP_OP_EXP2))) return false;
  const tp_expr *difference = rescale->args[0];
  if (!tp_is_op(difference, TP_OP_ADD)) return false;
  const bool at = difference->args[0] == shift;
  if (difference->args[!at] != shift || !tp_is_op(difference->args[at], TP_OP_NEG)) return false;

  factoring f = {.prover = prover,
                 .core = core,
                 .known_shift = difference->args[at]->args[0],
                 .done = {.arena = core->arena}};
  const scaled found = factor(&f, facts, added);
  *out = (tp_rescaling){added, f.known_shift, found.peaks[0], rescale->op};
  return found.count == 1 && found.powers[0] == -1 && found.exponential == rescale->op &&
         !tp_contains(core, found.value, f.known_shift);
}
