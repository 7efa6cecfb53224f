/* A normal form: an ordered sum of multiples of atoms, and a constant. An atom is a dim, a symbol,
 * a quotient by a constant, or an operation that involves a symbol. A remainder is held as
 * x - c * (x floordiv c), so that it cancels, and is put back together at the end. */
#include "maps/affine/algebra.h"

/* A result whose form passes these, or overflows, is left as it was. */
enum { MAX_ADDENDS = 128, MAX_WORK = 1 << 20 };

typedef struct range {
  bool is_known;
  int64_t low, high;
} range;

typedef struct form form;

typedef struct addend {
  const tp_affine_expr *atom;
  int64_t factor;
  range values;         /* Of the atom. */
  const form *dividend; /* Of a `floordiv` by a constant. */
} addend;

struct form {
  TP_LIST(addend) addends;
  int64_t constant;
};

typedef struct simplifier {
  tp_arena *arena;
  const int64_t *sizes;
  size_t work_left;
  bool gave_up;
} simplifier;

static int64_t checked(simplifier *s, tp_affine_kind kind, int64_t left, int64_t right) {
  int64_t value;
  if (tp_affine_apply(kind, left, right, &value)) return value;
  s->gave_up = true;
  return 0;
}

static form single(simplifier *s, addend only) {
  form result = {0};
  s->gave_up |= !tp_affine_fits(only.atom, &s->work_left);
  if (!s->gave_up) TP_PUSH(s->arena, result.addends, only);
  return result;
}

/* a + factor * b */
static form add_multiple(simplifier *s, form a, int64_t factor, form b) {
  const size_t most = a.addends.count + b.addends.count;
  s->gave_up |= most > s->work_left || most > MAX_ADDENDS;
  if (s->gave_up) return (form){0};
  s->work_left -= most;
  form sum = {.constant = checked(s, TP_AFFINE_ADD, a.constant,
                                  checked(s, TP_AFFINE_MUL, factor, b.constant))};
  sum.addends.items = TP_NEW_ARRAY(s->arena, addend, most);
  for (size_t i = 0, j = 0; i < a.addends.count || j < b.addends.count;) {
    const int order = i == a.addends.count ? 1
                      : j == b.addends.count
                          ? -1
                          : tp_affine_compare(a.addends.items[i].atom, b.addends.items[j].atom);
    addend next = order <= 0 ? a.addends.items[i] : b.addends.items[j];
    const int64_t from_a = order <= 0 ? a.addends.items[i++].factor : 0;
    const int64_t from_b = order >= 0 ? b.addends.items[j++].factor : 0;
    next.factor = checked(s, TP_AFFINE_ADD, from_a, checked(s, TP_AFFINE_MUL, factor, from_b));
    if (next.factor) sum.addends.items[sum.addends.count++] = next;
  }
  return sum;
}

static range range_of(form sum) {
  range total = {true, sum.constant, sum.constant};
  for (size_t i = 0; i < sum.addends.count && total.is_known; i++) {
    const addend *a = &sum.addends.items[i];
    int64_t at_low, at_high;
    total.is_known =
        a->values.is_known && tp_affine_apply(TP_AFFINE_MUL, a->factor, a->values.low, &at_low) &&
        tp_affine_apply(TP_AFFINE_MUL, a->factor, a->values.high, &at_high) &&
        tp_affine_apply(TP_AFFINE_ADD, total.low, a->factor > 0 ? at_low : at_high, &total.low) &&
        tp_affine_apply(TP_AFFINE_ADD, total.high, a->factor > 0 ? at_high : at_low, &total.high);
  }
  return total;
}

static const tp_affine_expr *expression_of(simplifier *s, form sum);

/* Puts `mod` back wherever that leaves fewer addends. Outer quotients sort after inner ones. */
static form restore_remainders(simplifier *s, form sum) {
  for (size_t i = sum.addends.count; i-- > 0 && !s->gave_up;) {
    const addend quotient = sum.addends.items[i];
    const int64_t divisor = quotient.dividend ? quotient.atom->right->value : 0;
    if (!divisor || quotient.factor % divisor != 0) continue;
    const addend remainder = {
        tp_affine_binary(s->arena, TP_AFFINE_MOD, quotient.atom->left, quotient.atom->right),
        1,
        {true, 0, divisor - 1},
        NULL};
    const int64_t times = -quotient.factor / divisor;
    form other = add_multiple(s, sum, -1, single(s, quotient));
    other = add_multiple(s, other, -times, *quotient.dividend);
    other = add_multiple(s, other, times, single(s, remainder));
    if (other.addends.count >= sum.addends.count) continue;
    sum = other;
    i = sum.addends.count;
  }
  return sum;
}

static const tp_affine_expr *expression_of(simplifier *s, form sum) {
  tp_arena *arena = s->arena;
  sum = restore_remainders(s, sum);
  const tp_affine_expr *whole = NULL;
  for (size_t i = 0; i < sum.addends.count; i++) {
    const addend *a = &sum.addends.items[i];
    const tp_affine_expr *part =
        a->factor == 1
            ? a->atom
            : tp_affine_binary(arena, TP_AFFINE_MUL, a->atom, tp_affine_constant(arena, a->factor));
    whole = whole ? tp_affine_binary(arena, TP_AFFINE_ADD, whole, part) : part;
  }
  const tp_affine_expr *constant = tp_affine_constant(arena, sum.constant);
  if (!whole) return constant;
  return sum.constant ? tp_affine_binary(arena, TP_AFFINE_ADD, whole, constant) : whole;
}

/* `kind` is a floordiv or a ceildiv, and the divisor is positive. */
static form divide(simplifier *s, tp_affine_kind kind, form dividend, int64_t divisor) {
  form whole = {0}, rest = {.constant = checked(s, TP_AFFINE_MOD, dividend.constant, divisor)};
  whole.constant = checked(s, TP_AFFINE_FLOORDIV, dividend.constant, divisor);
  int64_t common = divisor;
  for (size_t i = 0; i < dividend.addends.count; i++) {
    addend a = dividend.addends.items[i];
    if (a.factor % divisor == 0) {
      a.factor /= divisor;
      TP_PUSH(s->arena, whole.addends, a);
    } else {
      common = tp_affine_gcd(common, a.factor);
      TP_PUSH(s->arena, rest.addends, a);
    }
  }
  for (size_t i = 0; i < rest.addends.count; i++) rest.addends.items[i].factor /= common;
  rest.constant = checked(s, kind, rest.constant, common);
  divisor /= common;

  range values = range_of(restore_remainders(s, rest));
  if (values.is_known)
    values = (range){true, checked(s, kind, values.low, divisor),
                     checked(s, kind, values.high, divisor)};
  if (values.is_known && values.low == values.high)
    return add_multiple(s, whole, 1, (form){.constant = values.low});
  const addend quotient = {
      tp_affine_binary(s->arena, kind, expression_of(s, rest),
                       tp_affine_constant(s->arena, divisor)),
      1, values, kind == TP_AFFINE_FLOORDIV ? TP_COPY_ARRAY(s->arena, form, &rest, 1) : NULL};
  return add_multiple(s, whole, 1, single(s, quotient));
}

static form form_of(simplifier *s, const tp_affine_expr *expr) {
  if (expr->kind == TP_AFFINE_CONSTANT) return (form){.constant = expr->value};
  if (!expr->left) {
    const int64_t size = s->sizes && expr->kind == TP_AFFINE_DIM ? s->sizes[expr->value] : 0;
    return single(s, (addend){expr, 1, {size > 0, 0, size > 0 ? size - 1 : 0}, NULL});
  }
  const form left = form_of(s, expr->left), right = form_of(s, expr->right);
  if (s->gave_up) return (form){0};
  if (expr->kind == TP_AFFINE_ADD) return add_multiple(s, left, 1, right);
  if (expr->kind == TP_AFFINE_MUL) {
    if (right.addends.count == 0) return add_multiple(s, (form){0}, right.constant, left);
    if (left.addends.count == 0) return add_multiple(s, (form){0}, left.constant, right);
  } else if (right.addends.count == 0 && right.constant > 0) {
    if (expr->kind != TP_AFFINE_MOD) return divide(s, expr->kind, left, right.constant);
    return add_multiple(s, left, -right.constant,
                        divide(s, TP_AFFINE_FLOORDIV, left, right.constant));
  }
  const tp_affine_expr *first = expression_of(s, left), *second = expression_of(s, right);
  const bool swaps = expr->kind == TP_AFFINE_MUL && !tp_affine_expr_dims(first) &&
                     (tp_affine_expr_dims(second) || tp_affine_compare(first, second) > 0);
  return single(s, (addend){.atom = tp_affine_binary(s->arena, expr->kind, swaps ? second : first,
                                                     swaps ? first : second),
                            .factor = 1});
}

const tp_affine_map *tp_affine_simplify(tp_arena *arena, const tp_affine_map *map,
                                        const int64_t *sizes) {
  const tp_affine_expr **results = TP_NEW_ARRAY(arena, const tp_affine_expr *, map->result_count);
  simplifier s = {arena, sizes, MAX_WORK, false};
  for (size_t i = 0; i < map->result_count; i++) {
    results[i] = map->results[i];
    if (!results[i]->left) continue;
    s.gave_up = false;
    const tp_affine_expr *simpler = expression_of(&s, form_of(&s, results[i]));
    size_t budget = TP_AFFINE_MAX_TERMS / TP_MAP_MAX_DIMS;
    if (!s.gave_up && tp_affine_fits(simpler, &budget)) results[i] = simpler;
  }
  return tp_affine_map_of(arena, map->dim_count, map->symbol_count, results, map->result_count);
}
