#include "core/sum.h"

#include "base/stack.h"
#include "core/node.h"
#include "core/rewrite.h"

#include <string.h>

/* Larger products are left unexpanded. */
enum { MAX_PRODUCT_TERMS = 64, MAX_PRODUCT_FACTORS = 8, SHORT_SUM = 16 };

/* base + a * b */
static int64_t multiply_add(tp_core *core, int64_t base, int64_t a, int64_t b) {
  int64_t result;
  if (__builtin_mul_overflow(a, b, &result) || __builtin_add_overflow(base, result, &result))
    tp_raise(core->ctx, TP_UNSUPPORTED, core->loc, "index arithmetic passes 64 bits");
  return result;
}

int64_t tp_gcd(int64_t a, int64_t b) {
  uint64_t x = a < 0 ? 0 - (uint64_t)a : (uint64_t)a, y = b < 0 ? 0 - (uint64_t)b : (uint64_t)b;
  while (y) {
    const uint64_t rest = x % y;
    x = y;
    y = rest;
  }
  return x > INT64_MAX ? 1 : (int64_t)x;
}

int64_t tp_coefficient(const tp_expr *expr, const tp_expr *atom) {
  for (size_t i = 0; i < tp_term_count(expr); i++)
    if (tp_term_at(expr, i).atom == atom) return tp_term_at(expr, i).coefficient;
  return 0;
}

static size_t place_of(const tp_sum *sum, const tp_expr *atom) {
  size_t at = sum->terms.count;
  while (at > 0 && sum->terms.items[at - 1].atom->id >= atom->id) at--;
  return at;
}

static int64_t coefficient_in(const tp_sum *sum, const tp_expr *atom) {
  const size_t at = place_of(sum, atom);
  return at < sum->terms.count && sum->terms.items[at].atom == atom
             ? sum->terms.items[at].coefficient
             : 0;
}

static void add_term(tp_sum *sum, tp_term term, int64_t factor) {
  const size_t at = place_of(sum, term.atom), later = sum->terms.count - at;
  if (at >= sum->terms.count || sum->terms.items[at].atom != term.atom) {
    TP_PUSH(sum->core->arena, sum->terms, term);
    memmove(sum->terms.items + at + 1, sum->terms.items + at, later * sizeof term);
    sum->terms.items[at] = (tp_term){term.atom, 0};
  }
  tp_term *found = &sum->terms.items[at];
  found->coefficient = multiply_add(sum->core, found->coefficient, term.coefficient, factor);
  if (found->coefficient == 0) memmove(found, found + 1, (--sum->terms.count - at) * sizeof term);
}

void tp_sum_add(tp_sum *sum, const tp_expr *expr, int64_t factor) {
  expr = tp_narrowed(sum->core, expr);
  sum->constant = multiply_add(sum->core, sum->constant, tp_constant_term(expr), factor);
  for (size_t i = 0; i < tp_term_count(expr); i++) add_term(sum, tp_term_at(expr, i), factor);
}

/* Appends the factors of a product, by id. False if there are too many. */
static bool gather_factors(const tp_expr *product, const tp_expr **factors, size_t *count) {
  if (tp_is_op(product, TP_OP_MUL))
    return gather_factors(product->args[0], factors, count) &&
           gather_factors(product->args[1], factors, count);
  if (*count == MAX_PRODUCT_FACTORS) return false;
  size_t at = (*count)++;
  for (; at > 0 && factors[at - 1]->id > product->id; at--) factors[at] = factors[at - 1];
  factors[at] = product;
  return true;
}

/* Replaces w * (x % d) + w * d * (x / d) with w * x, where the term `low` is the first of those and
 * `remainder` the one of its factors. */
static bool recombine(tp_sum *sum, tp_term low, const tp_expr *const *factors, size_t count,
                      size_t remainder) {
  tp_core *core = sum->core;
  const tp_expr *whole = factors[remainder]->args[0], *divisor = factors[remainder]->args[1];
  const tp_expr *weight = tp_index(core, 1);
  for (size_t i = 0; i < count; i++)
    if (i != remainder) weight = tp_index_product(core, weight, factors[i]);
  const tp_expr *high = tp_index_product(core, tp_floordiv(core, whole, divisor), divisor);
  if (tp_term_count(high) != 1) return false;
  high = tp_index_product(core, high, weight);
  int64_t wanted;
  if (tp_term_count(high) != 1 ||
      __builtin_mul_overflow(tp_term_at(high, 0).coefficient, low.coefficient, &wanted) ||
      coefficient_in(sum, tp_term_at(high, 0).atom) != wanted)
    return false;
  tp_sum_add(sum, low.atom, -low.coefficient);
  tp_sum_add(sum, high, -low.coefficient);
  tp_sum_add(sum, tp_index_product(core, whole, weight), low.coefficient);
  return true;
}

static bool recombine_digits(tp_sum *sum) {
  for (size_t i = 0; sum->terms.count > 1 && i < sum->terms.count; i++) {
    const tp_term low = sum->terms.items[i];
    const tp_expr *factors[MAX_PRODUCT_FACTORS];
    size_t count = 0;
    if (low.coefficient == INT64_MIN || !gather_factors(low.atom, factors, &count)) continue;
    for (size_t at = 0; at < count; at++)
      if (tp_is_op(factors[at], TP_OP_FLOORMOD) && recombine(sum, low, factors, count, at))
        return true;
  }
  return false;
}

const tp_expr *tp_sum_finish(tp_sum *sum) {
  tp_core *core = sum->core;
  tp_check_stack(core->ctx);
  while (recombine_digits(sum)) tp_check_deadline(core);
  const size_t count = sum->terms.count;
  if (count == 0) return tp_index(core, sum->constant);
  if (count == 1 && sum->constant == 0 && sum->terms.items[0].coefficient == 1)
    return sum->terms.items[0].atom;

  const tp_expr *short_atoms[SHORT_SUM], **atoms = short_atoms;
  int64_t short_coefficients[SHORT_SUM], *coefficients = short_coefficients;
  if (count > SHORT_SUM) {
    atoms = TP_NEW_ARRAY(core->arena, const tp_expr *, count);
    coefficients = TP_NEW_ARRAY(core->arena, int64_t, count);
  }
  for (size_t i = 0; i < count; i++) {
    atoms[i] = sum->terms.items[i].atom;
    coefficients[i] = sum->terms.items[i].coefficient;
    if (atoms[i]->kind == TP_EXPR_UNDEFINED) return atoms[i];
  }
  return tp_intern(core, (tp_expr){.kind = TP_EXPR_SUM,
                                   .type = TP_INDEX,
                                   .number.integer = sum->constant,
                                   .arg_count = count,
                                   .args = atoms,
                                   .coefficients = coefficients});
}

const tp_expr *tp_add_scaled(tp_core *core, const tp_expr *a, const tp_expr *b, int64_t factor) {
  tp_term room[SHORT_SUM];
  tp_sum sum = {.core = core, .terms = {room, 0, SHORT_SUM}};
  tp_sum_add(&sum, a, 1);
  tp_sum_add(&sum, b, factor);
  return tp_sum_finish(&sum);
}

const tp_expr *tp_scale(tp_core *core, const tp_expr *expr, int64_t factor) {
  return tp_add_scaled(core, tp_index(core, 0), expr, factor);
}

const tp_expr *tp_offset(tp_core *core, const tp_expr *expr, int64_t amount) {
  return tp_add_scaled(core, expr, tp_index(core, amount), 1);
}

static const tp_expr *plain_product(tp_core *core, const tp_expr *a, const tp_expr *b) {
  return tp_op_node(core, TP_OP_MUL, TP_INDEX, (const tp_expr *[]){a, b});
}

static const tp_expr *monomial(tp_core *core, const tp_expr *a, const tp_expr *b) {
  const tp_expr *factors[MAX_PRODUCT_FACTORS];
  size_t count = 0;
  if (!gather_factors(a, factors, &count) || !gather_factors(b, factors, &count))
    return plain_product(core, a, b);
  const tp_expr *product = factors[0];
  for (size_t i = 1; i < count; i++) product = plain_product(core, product, factors[i]);
  return product;
}

const tp_expr *tp_index_product(tp_core *core, const tp_expr *a, const tp_expr *b) {
  a = tp_narrowed(core, a);
  b = tp_narrowed(core, b);
  if (tp_is_constant(a)) return tp_scale(core, b, a->number.integer);
  if (tp_is_constant(b)) return tp_scale(core, a, b->number.integer);
  if (tp_term_count(a) * tp_term_count(b) > MAX_PRODUCT_TERMS) return plain_product(core, a, b);
  tp_sum sum = {.core = core};
  tp_sum_add(&sum, b, tp_constant_term(a));
  for (size_t i = 0; i < tp_term_count(a); i++) {
    const tp_term left = tp_term_at(a, i);
    add_term(&sum, left, tp_constant_term(b));
    for (size_t j = 0; j < tp_term_count(b); j++) {
      const tp_term right = tp_term_at(b, j);
      tp_sum_add(&sum, monomial(core, left.atom, right.atom),
                 multiply_add(core, 0, left.coefficient, right.coefficient));
    }
  }
  return tp_sum_finish(&sum);
}

/* False unless `product` is a constant times factors, which are appended. */
static bool split_product(tp_core *core, const tp_expr *product, int64_t *out_constant,
                          tp_exprs *out_factors) {
  *out_constant = tp_constant_term(product);
  if (tp_is_constant(product)) return true;
  if (tp_term_count(product) != 1 || *out_constant) return false;
  *out_constant = tp_term_at(product, 0).coefficient;
  tp_collect_operands(core, tp_term_at(product, 0).atom, TP_OP_MUL, out_factors);
  return true;
}

const tp_expr *tp_cofactor(tp_core *core, const tp_expr *dividend, const tp_expr *divisor) {
  if (dividend == divisor) return tp_index(core, 1);
  if (divisor == tp_index(core, 1)) return dividend;
  tp_exprs factors = {0}, wanted = {0};
  int64_t above, below;
  if (!split_product(core, dividend, &above, &factors) ||
      !split_product(core, divisor, &below, &wanted) || below <= 0 || above % below)
    return NULL;
  for (size_t i = 0; i < wanted.count; i++) {
    size_t at = 0;
    while (at < factors.count && factors.items[at] != wanted.items[i]) at++;
    if (at == factors.count) return NULL;
    factors.items[at] = factors.items[--factors.count];
  }
  const tp_expr *quotient = tp_index(core, above / below);
  for (size_t i = 0; i < factors.count; i++)
    quotient = tp_index_product(core, quotient, factors.items[i]);
  return quotient;
}
