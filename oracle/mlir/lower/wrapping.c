/* Interval arithmetic on 128 bits, which also knows the bounds of loops and of sizes. */
#include "mlir/lower/wrapping.h"

#include "base/stack.h"
#include "core/rewrite.h"
#include "core/sum.h"

__extension__ typedef __int128 wide;

typedef struct {
  wide low, high;
} interval;

/* Stands for no bound. */
#define FAR ((wide)1 << 100)
static const interval ANYTHING = {-FAR, FAR}, ANY_INDEX = {INT64_MIN, INT64_MAX};

static wide smaller(wide a, wide b) {
  return a < b ? a : b;
}

static wide larger(wide a, wide b) {
  return a > b ? a : b;
}

static wide magnitude(wide value) {
  return larger(value, -value);
}

static interval hull(interval a, interval b) {
  return (interval){smaller(a.low, b.low), larger(a.high, b.high)};
}

static interval common(interval a, interval b) {
  return (interval){larger(a.low, b.low), smaller(a.high, b.high)};
}

static bool fits(interval range) {
  return range.low >= INT64_MIN && range.high <= INT64_MAX;
}

static interval plus(interval a, interval b) {
  return (interval){a.low <= -FAR || b.low <= -FAR ? -FAR : larger(a.low + b.low, -FAR),
                    a.high >= FAR || b.high >= FAR ? FAR : smaller(a.high + b.high, FAR)};
}

static interval corner(wide a, wide b) {
  if (a != 0 && magnitude(b) >= FAR / magnitude(a))
    return (a < 0) == (b < 0) ? (interval){INT64_MAX, FAR} : (interval){-FAR, INT64_MIN};
  return (interval){a * b, a * b};
}

static interval times(interval a, interval b) {
  return hull(hull(corner(a.low, b.low), corner(a.low, b.high)),
              hull(corner(a.high, b.low), corner(a.high, b.high)));
}

static interval exactly(wide value) {
  return (interval){value, value};
}

static interval core_bounds(const tp_expr *expr) {
  if (tp_is_constant(expr)) return exactly(expr->number.integer);
  return (interval){expr->low == INT64_MIN ? -FAR : expr->low,
                    expr->high == INT64_MAX ? FAR : expr->high};
}

/* The largest of the constant and the coefficients. */
static wide weight_of(const tp_expr *sum) {
  wide weight = magnitude(tp_constant_term(sum));
  for (size_t i = 0; i < tp_term_count(sum); i++)
    weight = larger(weight, magnitude(tp_term_at(sum, i).coefficient));
  return weight;
}

bool tp_is_light(const tp_expr *sum) {
  return weight_of(sum) < 1 << 30;
}

static interval range_of(tp_lowering *l, const tp_expr *expr);

static const tp_expr *extent_of(const tp_lowering *l, const tp_expr *variable) {
  for (const tp_scope *scope = l->function->scope; scope; scope = scope->outer)
    if (scope->variable == variable) return scope->extent;
  return NULL;
}

/* Products. The sizes of one argument multiply to no more than TP_MAX_ELEMENTS. */

/* A size s for which 0 <= expr <= s, or NULL. */
static const tp_expr *size_above(const tp_lowering *l, const tp_expr *expr) {
  tp_check_stack(l->ctx);
  if (expr->kind == TP_EXPR_SIZE) return expr;
  if (expr->kind == TP_EXPR_VARIABLE) {
    const tp_expr *extent = extent_of(l, expr);
    return extent ? size_above(l, extent) : NULL;
  }
  if (!tp_is_op(expr, TP_OP_FLOORDIV) || expr->args[1]->low < 1) return NULL;
  /* A size divided, and rounded either way. */
  const tp_expr *whole = expr->args[0];
  const bool is_size = tp_term_count(whole) == 1 && tp_term_at(whole, 0).coefficient == 1 &&
                       tp_constant_term(whole) >= 0 && tp_constant_term(whole) < expr->args[1]->low;
  return is_size ? size_above(l, tp_term_at(whole, 0).atom) : NULL;
}

static bool multiplies_own_sizes(const tp_lowering *l, const tp_expr *product,
                                 const tp_tensor **owner, uint64_t *dims) {
  if (tp_is_op(product, TP_OP_MUL))
    return multiplies_own_sizes(l, product->args[0], owner, dims) &&
           multiplies_own_sizes(l, product->args[1], owner, dims);
  const tp_expr *size = size_above(l, product);
  if (!size || (*owner && *owner != size->tensor)) return false;
  const uint64_t dim = (uint64_t)1 << size->number.integer % 64;
  const bool is_new = !(*dims & dim);
  *owner = size->tensor;
  *dims |= dim;
  return is_new;
}

static interval op_range(tp_lowering *l, const tp_expr *expr) {
  if (expr->op >= TP_OP_CAST || expr->arg_count != 2) return ANY_INDEX;
  const interval a = range_of(l, expr->args[0]), b = range_of(l, expr->args[1]);
  const wide reach = larger(magnitude(a.low), magnitude(a.high));
  switch (expr->op) {
  case TP_OP_MUL:
    if (multiplies_own_sizes(l, expr, &(const tp_tensor *){NULL}, &(uint64_t){0}))
      return (interval){0, TP_MAX_ELEMENTS};
    return times(a, b);
  case TP_OP_MAX: return (interval){larger(a.low, b.low), larger(a.high, b.high)};
  case TP_OP_MIN: return (interval){smaller(a.low, b.low), smaller(a.high, b.high)};
  case TP_OP_FLOORDIV:
    if (b.low > 0 && reach < FAR)
      return (interval){smaller((a.low - b.low + 1) / b.low, 0), larger(a.high / b.low, 0)};
    return b.low >= 0 ? hull(a, exactly(0)) : (interval){-reach, reach};
  case TP_OP_FLOORMOD: return b.low > 0 ? (interval){0, b.high} : hull(hull(a, b), exactly(0));
  default: return ANY_INDEX; /* The core computes the others on 64 bits. */
  }
}

/* Sums. A multiple of a loop's induction value is bounded by that multiple of the loop's bounds,
 * which may cancel other terms, as in `upper - value`. */

typedef struct {
  const tp_expr *counter, *value, *lower, *upper;
  int64_t step;
} induction;

static interval range_by_loop(tp_lowering *l, const tp_expr *sum, const induction *loop) {
  tp_core *core = l->core;
  if (!tp_is_light(sum) || !tp_is_light(loop->value) || !tp_is_light(loop->upper)) return ANYTHING;
  int64_t factor = 0;
  for (size_t i = 0; i < tp_term_count(loop->value); i++) {
    const tp_term term = tp_term_at(loop->value, i);
    if (tp_uses(term.atom, loop->counter))
      factor = tp_coefficient(sum, term.atom) / term.coefficient;
  }
  if (factor == 0) return ANYTHING;
  const tp_expr *rest = tp_add_scaled(core, sum, loop->value, -factor);
  if (tp_uses(rest, loop->counter)) return ANYTHING;
  const tp_expr *last = tp_offset(core, loop->upper, -1);
  const interval own = common((interval){range_of(l, loop->lower).low, range_of(l, last).high},
                              (interval){INT64_MIN, INT64_MAX - loop->step});
  return common(plus(range_of(l, rest), times(own, exactly(factor))),
                hull(range_of(l, tp_add_scaled(core, rest, loop->lower, factor)),
                     range_of(l, tp_add_scaled(core, rest, last, factor))));
}

static interval sum_range(tp_lowering *l, const tp_expr *sum) {
  interval range = exactly(tp_constant_term(sum));
  for (size_t i = 0; i < tp_term_count(sum); i++) {
    const tp_term term = tp_term_at(sum, i);
    range = plus(range, times(range_of(l, term.atom), exactly(term.coefficient)));
  }
  return range;
}

static interval derive_range(tp_lowering *l, const tp_expr *expr) {
  switch (expr->kind) {
  case TP_EXPR_SUM: return sum_range(l, expr);
  case TP_EXPR_OP: return op_range(l, expr);
  case TP_EXPR_SELECT: return hull(range_of(l, expr->args[1]), range_of(l, expr->args[2]));
  case TP_EXPR_UNDEFINED: return exactly(0);
  case TP_EXPR_VARIABLE: {
    const tp_expr *extent = extent_of(l, expr);
    return extent ? (interval){0, larger(range_of(l, extent).high, 0)} : ANYTHING;
  }
  case TP_EXPR_READ:
    if (expr->tensor->kind == TP_TENSOR_CARRIED) return ANYTHING;
    /* Within a body, the parameters mean something else than they may here. */
    if (!expr->tensor->body) return ANY_INDEX;
    return tp_table_get_at(&l->known_ranges, expr->tensor) ? ANY_INDEX : ANYTHING;
  case TP_EXPR_REDUCE:
    if (expr->op == TP_OP_ADD || expr->op == TP_OP_MUL) return ANYTHING;
    return hull(range_of(l, expr->args[2]), ANY_INDEX);
  default: return ANYTHING;
  }
}

/* What holds of a number within a scope. */
typedef struct {
  const tp_scope *scope;
  interval range;
} noted_range;

static interval range_of(tp_lowering *l, const tp_expr *expr) {
  interval range = core_bounds(expr);
  if (fits(range)) return range;
  const noted_range *noted = tp_table_get_at(&l->known_ranges, expr);
  if (noted && tp_scope_encloses(noted->scope, l->function->scope)) return noted->range;

  const void *key[] = {expr, l->function->scope};
  tp_table_entry *entry = tp_table_entry_for(&l->found_ranges, key, sizeof key);
  if (entry->value) return *(const interval *)entry->value;
  tp_check_stack(l->ctx);
  entry->value = &ANYTHING;
  range = common(range, derive_range(l, expr));
  /* The innermost loop only: its bounds bring in the others. */
  for (size_t i = expr->free_count; i-- > 0;) {
    const induction *loop = tp_table_get_at(&l->inductions, expr->free[i]);
    if (!loop || !extent_of(l, loop->counter)) continue;
    range = common(range, range_by_loop(l, expr, loop));
    break;
  }
  entry->value = TP_COPY_ARRAY(l->arena, interval, &range, 1);
  return range;
}

void tp_note_bound(tp_lowering *l, const tp_expr *index, int64_t most) {
  /* An op that breaks its rules goes on there, with any size. */
  if (fits(core_bounds(index)) || l->role == TP_ROLE_GUARDED_AFTER) return;
  tp_table_entry *entry = tp_table_entry_at(&l->known_ranges, index);
  const noted_range *old = entry->value, new = {l->function->scope, {0, most}};
  const bool is_tighter = old && most < old->range.high && old->scope == new.scope;
  if (!old || is_tighter || !tp_scope_encloses(old->scope, new.scope))
    entry->value = TP_COPY_ARRAY(l->arena, noted_range, &new, 1);
}

void tp_note_size(tp_lowering *l, const tp_expr *size) {
  tp_note_bound(l, size, TP_MAX_ELEMENTS);
}

void tp_presume_size(tp_lowering *l, const tp_expr *size) {
  const bool is_given =
      size->flags & TP_HAS_ARGUMENT_READ && range_of(l, size).high > TP_MAX_ELEMENTS;
  if (l->role == TP_ROLE_BEFORE && is_given)
    tp_require(l->function, tp_le(l->core, size, tp_index(l->core, TP_MAX_ELEMENTS)),
               "the size {} is more than any tensor has", size);
  tp_note_size(l, size);
}

void tp_note_induction(tp_lowering *l, const tp_expr *counter, const tp_expr *value,
                       const tp_expr *lower, const tp_expr *upper, int64_t step) {
  const induction loop = {counter, value, lower, upper, step};
  tp_table_entry_at(&l->inductions, counter)->value = TP_COPY_ARRAY(l->arena, induction, &loop, 1);
}

const tp_expr *tp_unwrapped(tp_core *core, const tp_expr *index) {
  if (index->kind != TP_EXPR_SUM && !tp_wrapped_operand(index)) return index;
  if (!tp_is_light(index)) return index;
  tp_sum sum = {.core = core, .constant = tp_constant_term(index)};
  for (size_t i = 0; i < tp_term_count(index); i++) {
    const tp_term term = tp_term_at(index, i);
    const tp_expr *inner = tp_wrapped_operand(term.atom);
    const bool is_replaced = inner && weight_of(inner) < 1 << 24;
    tp_sum_add(&sum, is_replaced ? inner : term.atom, term.coefficient);
  }
  return tp_sum_finish(&sum);
}

void tp_note_digit(tp_lowering *l, const tp_expr *division, const tp_expr *digit) {
  if (tp_is_op(division, TP_OP_FLOORDIV) || tp_is_op(division, TP_OP_FLOORMOD))
    tp_table_entry_at(&l->digits, division)->value = digit;
}

static const tp_expr *visit_digits(tp_rewriter *rewriter, const tp_expr *expr) {
  if (!expr->free_count || !tp_is_pure(expr)) return expr;
  expr = tp_rewrite_args(rewriter, expr);
  const tp_expr *digit = tp_table_get_at(rewriter->user, expr);
  return digit ? digit : expr;
}

const tp_expr *tp_wrapped(tp_lowering *l, const tp_expr *value) {
  if (value->type == TP_INDEX && l->digits.count)
    value = tp_rewrite(&(tp_rewriter){.core = l->core, .visit = visit_digits, .user = &l->digits},
                       value);
  if (value->type != TP_INDEX || fits(range_of(l, value))) return value;
  value = tp_unwrapped(l->core, value);
  return fits(range_of(l, value)) ? value : tp_wrap_index(l->core, value);
}

const tp_tensor *tp_wrapped_elements(tp_lowering *l, const tp_tensor *tensor) {
  if (tensor->type != TP_INDEX || !tensor->body || tp_table_get_at(&l->known_ranges, tensor))
    return tensor;
  const tp_expr *const *index = tensor->params + tensor->capture_count;
  tp_enter_ranges(l, tensor->rank, index, tensor->shape);
  const tp_expr *element = tp_wrapped(l, tensor->body);
  tp_leave_ranges(l, tensor->rank);
  tensor = tp_computed(l->core, tensor->rank, tensor->shape, index, element);
  /* With captures, it may fit only in this scope. */
  if (!tensor->capture_count || tp_wrapped_operand(element))
    tp_table_entry_at(&l->known_ranges, tensor)->value = tensor;
  return tensor;
}

const tp_expr *tp_fits_index(tp_lowering *l, const tp_expr *index) {
  if (fits(range_of(l, index))) return tp_bool(l->core, true);
  return tp_eq(l->core, tp_wrap_index(l->core, index), index);
}

void tp_presume_fits(tp_lowering *l, const tp_expr *index) {
  TP_PRESUME(l, tp_fits_index(l, index), "an affine expression passes 64 bits");
}

static bool overflows_normal_form(tp_op op, const tp_expr *a, const tp_expr *b) {
  if (op == TP_OP_SHL)
    return tp_is_constant(b) && (uint64_t)b->number.integer < 63 &&
           weight_of(a) << b->number.integer > INT64_MAX;
  if (op != TP_OP_MUL) return weight_of(a) + weight_of(b) >= INT64_MAX;
  const bool adds_products = !tp_is_constant(a) && !tp_is_constant(b);
  return weight_of(a) * weight_of(b) > (adds_products ? INT64_MAX / 64 : INT64_MAX);
}

const tp_expr *tp_wrapping_binary(tp_core *core, tp_op op, const tp_expr *a, const tp_expr *b) {
  if (a->type != TP_INDEX || !overflows_normal_form(op, a, b)) return tp_binary(core, op, a, b);
  const tp_expr *bits = tp_binary(core, op, tp_convert(core, TP_OP_CAST, TP_I64, a),
                                  tp_convert(core, TP_OP_CAST, TP_I64, b));
  return tp_op_info_of(op)->is_predicate ? bits : tp_convert(core, TP_OP_CAST, TP_INDEX, bits);
}
