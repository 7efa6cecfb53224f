#include "prove/rules/shift.h"

#include "base/stack.h"
#include "prove/rules/conditions.h"
#include "prove/rules/normal_form.h"
#include "prove/rules/scalar.h"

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
  tp_step *step;
  tp_core *core;
  const tp_expr *known_shift; /* If set, the only shift, which the caller shows to be finite. */
  tp_table done;
  tp_exprs shifts;
  size_t bare_count; /* Of exponentials without a shift. */
  bool must_be_safe;
} factoring;

static const tp_expr *larger(tp_core *core, const tp_expr *a, const tp_expr *b) {
  return a && b ? tp_binary(core, TP_OP_MAXNUM, a, b) : a ? a : b;
}

bool tp_is_peak(tp_step *step, const tp_expr *facts, const tp_expr *shift, const tp_expr *peak) {
  tp_core *core = step->core;
  const tp_expr *lowest = tp_real(core, shift->type, -tp_float_format_of(shift->type)->largest);
  return tp_demand(
      step, facts, tp_normalize(step->rules, larger(core, lowest, peak), TP_ALL_MAXIMA),
      tp_normalize(step->rules, larger(core, lowest, tp_unguarded(shift)), TP_ALL_MAXIMA));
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
    if (f->must_be_safe && !tp_is_peak(f->step, facts, part->shifts[i], part->peaks[i]))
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
    if (is_alike && tp_demand(f->step, facts, shift, known)) return known;
  }
  TP_PUSH(f->core->arena, f->shifts, shift);
  return shift;
}

static bool is_finite_shift(const factoring *f, const tp_expr *facts, const tp_expr *expr) {
  if (f->known_shift) return expr == f->known_shift;
  return tp_is_row_maximum(expr, 8) &&
         tp_shows(f->step, facts, tp_surely_finite(f->step->rules, expr), "finite-maximum");
}

/* A maximum that may be minus infinity cancels only in a division, whose divisor is then a sum over
 * a row that is masked whole. */
static bool is_shift(const factoring *f, const tp_expr *facts, const tp_expr *expr) {
  if (is_finite_shift(f, facts, expr)) return true;
  if (f->known_shift || !tp_is_row_maximum(expr, 8) ||
      !tp_shows(f->step, facts, tp_surely_score(f->step->rules, expr), "finite-maximum"))
    return false;
  tp_use_laws(f->step, TP_LAW_MASK);
  return true;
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
    if (!is_finite_shift(f, facts, minuend)) return result;
    const scaled earlier = {NULL, 1, {representative(f, facts, minuend)}, {1}, {NULL}, expr->op};
    result.value = tp_real(core, expr->type, 1);
    if (include(core, &result, &earlier, 1) && drop_cancelled(f, facts, &result)) return result;
  }
  f->bare_count++;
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
  const bool is_branch = tp_branch_of(core, expr);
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
        tp_shows(f->step, facts, tp_surely_finite(f->step->rules, (i ? a : b).value), "finite"))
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

/* A rounding is relative, so a scale passes through it, short of overflow and underflow. */
static scaled factor_conversion(factoring *f, const tp_expr *facts, const tp_expr *expr) {
  scaled result = factor(f, facts, expr->args[0]);
  if (result.count && !tp_float_holds(expr->type, expr->args[0]->type))
    tp_use_laws(f->step, TP_LAW_NARROWING);
  result.value = tp_convert(f->core, TP_OP_CAST, expr->type, result.value);
  return result;
}

static scaled factor_node(factoring *f, const tp_expr *facts, const tp_expr *expr) {
  scaled result;
  if (tp_is_op(expr, TP_OP_EXP) || tp_is_op(expr, TP_OP_EXP2))
    return factor_exponential(f, facts, expr);
  const bool is_pair =
      tp_is_float(expr->type) && (expr->kind == TP_EXPR_SELECT || tp_is_op(expr, TP_OP_ADD) ||
                                  tp_is_op(expr, TP_OP_MUL) || tp_is_op(expr, TP_OP_DIVF));
  if (is_pair && factor_pair(f, facts, expr, &result)) return result;
  if (tp_is_step(expr)) return (scaled){.value = expr};
  if (tp_is_op(expr, TP_OP_CAST) && tp_is_float(expr->args[0]->type))
    return factor_conversion(f, facts, expr);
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
    tp_spend(f->core, 1);
    const scaled result = factor_node(f, facts, expr);
    entry->value = TP_COPY_ARRAY(f->core->arena, scaled, &result, 1);
  }
  return *(const scaled *)entry->value;
}

/* Shifts. A goal holds if it holds once the shifts that cancel are taken out of both sides. Over
 * the reals a softmax needs no shift, but in floats it does. So each shift of `after` must be the
 * largest of the scores that it is subtracted from, and `after` may lack one only if `before` does.
 */
const tp_theorem *tp_rule_shift(tp_rules *rules, tp_goal goal) {
  tp_step step = tp_begin(rules, TP_RULE_SHIFT);
  factoring old = {.step = &step, .core = step.core, .done = {.arena = step.core->arena}},
            new = old;
  new.must_be_safe = true;
  const tp_expr *after = unscaled(&new, goal.facts, goal.after);
  if (after == goal.after) return NULL;
  const tp_expr *before = unscaled(&old, goal.facts, goal.before);
  if (new.bare_count > old.bare_count) return NULL;
  tp_use_laws(&step, TP_LAW_FINITE | TP_LAW_SHIFT | TP_LAW_ALGEBRA);
  return tp_demand(&step, goal.facts, tp_normalize(rules, before, TP_ROW_MAXIMA),
                   tp_normalize(rules, after, TP_ROW_MAXIMA))
             ? tp_conclude_step(&step, goal)
             : NULL;
}

bool tp_find_rescaling(tp_step *step, const tp_expr *facts, const tp_expr *update,
                       const tp_expr *old, const tp_expr *shift, tp_rescaling *out) {
  tp_core *core = step->core;
  /* The update is rescaled + added, and `old` occurs only in the product old * E(shift - next). */
  tp_exprs addends = {0};
  tp_collect_operands(core, update, TP_OP_ADD, &addends);
  const tp_expr *added = tp_identity(core, TP_OP_ADD, update->type), *rescale = NULL;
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

  factoring f = {.step = step,
                 .core = core,
                 .known_shift = difference->args[at]->args[0],
                 .done = {.arena = core->arena}};
  const scaled found = factor(&f, facts, added);
  *out = (tp_rescaling){added, f.known_shift, found.peaks[0], rescale->op};
  return found.count == 1 && found.powers[0] == -1 && found.exponential == rescale->op &&
         !tp_contains(core, found.value, f.known_shift);
}
