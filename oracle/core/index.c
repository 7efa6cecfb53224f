/* The normal form of index arithmetic: sums over quotients, remainders, minima and maxima. */
#include "base/stack.h"
#include "core/node.h"
#include "core/sum.h"

static const tp_expr *node(tp_core *core, tp_op op, const tp_expr *a, const tp_expr *b) {
  return tp_op_node(core, op, tp_op_info_of(op)->is_predicate ? TP_I1 : TP_INDEX,
                    (const tp_expr *[]){a, b});
}

static int64_t floor_quotient(int64_t value, int64_t divisor) {
  return value / divisor - (value % divisor < 0);
}

/* whole = divisor * multiples + rest */
typedef struct {
  const tp_expr *multiples, *rest;
} division;

static division take_multiples(tp_core *core, const tp_expr *whole, int64_t divisor) {
  const int64_t constant = tp_constant_term(whole), remainder = constant % divisor;
  tp_sum multiples = {.core = core, .constant = floor_quotient(constant, divisor)};
  tp_sum rest = {.core = core, .constant = remainder < 0 ? remainder + divisor : remainder};
  for (size_t i = 0; i < tp_term_count(whole); i++) {
    const tp_term term = tp_term_at(whole, i);
    if (term.coefficient % divisor == 0)
      tp_sum_add(&multiples, term.atom, term.coefficient / divisor);
    else
      tp_sum_add(&rest, term.atom, term.coefficient);
  }
  return (division){tp_sum_finish(&multiples), tp_sum_finish(&rest)};
}

/* Whether the bounds of the rest leave one quotient only, which then joins the multiples. */
static bool settle(tp_core *core, division *parts, int64_t divisor) {
  const tp_expr *rest = parts->rest;
  const int64_t quotient = floor_quotient(rest->low, divisor);
  if (rest->low == INT64_MIN || rest->high == INT64_MAX ||
      quotient != floor_quotient(rest->high, divisor))
    return false;
  parts->multiples = tp_offset(core, parts->multiples, quotient);
  parts->rest = tp_add_scaled(core, rest, tp_index(core, quotient), -divisor);
  return true;
}

/* A factor of `divisor` that splits `whole` into multiples and a rest below it, or 0. */
static int64_t find_digit(tp_core *core, const tp_expr *whole, int64_t divisor, division *out) {
  for (size_t i = 0; i < tp_term_count(whole); i++) {
    const int64_t factor = tp_gcd(tp_term_at(whole, i).coefficient, divisor);
    if (factor == 1 || factor == divisor) continue;
    *out = take_multiples(core, whole, factor);
    if (settle(core, out, factor)) return factor;
  }
  return 0;
}

/* The constant c of `atom` = x `op` c, or 0. */
static int64_t constant_divisor(const tp_expr *atom, tp_op op) {
  return tp_is_op(atom, op) && tp_is_constant(atom->args[1]) ? atom->args[1]->number.integer : 0;
}

static const tp_expr *divide_rest(tp_core *core, const tp_expr *rest, int64_t divisor) {
  division digit;
  const int64_t factor = find_digit(core, rest, divisor, &digit);
  if (factor) return tp_floordiv(core, digit.multiples, tp_index(core, divisor / factor));
  const int64_t modulus = constant_divisor(rest, TP_OP_FLOORMOD);
  if (modulus > 0 && modulus % divisor == 0)
    return tp_mod(core, tp_floordiv(core, rest->args[0], tp_index(core, divisor)),
                  tp_index(core, modulus / divisor));
  if (tp_term_count(rest) == 1 && tp_term_at(rest, 0).coefficient == 1) {
    const tp_expr *atom = tp_term_at(rest, 0).atom;
    const int64_t inner = constant_divisor(atom, TP_OP_FLOORDIV);
    if (inner > 0 && inner <= INT32_MAX && divisor <= INT32_MAX)
      return tp_floordiv(core, tp_offset(core, atom->args[0], tp_constant_term(rest) * inner),
                         tp_index(core, inner * divisor));
  }
  return node(core, TP_OP_FLOORDIV, rest, tp_index(core, divisor));
}

static const tp_expr *remainder_of_rest(tp_core *core, const tp_expr *rest, int64_t divisor) {
  division digit;
  const int64_t factor = find_digit(core, rest, divisor, &digit);
  if (factor)
    return tp_add_scaled(core, digit.rest,
                         tp_mod(core, digit.multiples, tp_index(core, divisor / factor)), factor);
  const int64_t modulus = constant_divisor(rest, TP_OP_FLOORMOD);
  if (modulus > 0 && modulus % divisor == 0)
    return tp_mod(core, rest->args[0], tp_index(core, divisor));
  return node(core, TP_OP_FLOORMOD, rest, tp_index(core, divisor));
}

static const tp_expr *divide(tp_core *core, tp_op op, const tp_expr *a, const tp_expr *b) {
  const bool wants_quotient = op == TP_OP_FLOORDIV;
  if (!tp_is_constant(b)) return tp_is_false(a) ? a : node(core, op, a, b);
  const int64_t divisor = b->number.integer;
  if (divisor == 0) return wants_quotient ? b : a;
  if (divisor < 0) {
    const tp_expr *mirrored = divide(core, op, tp_scale(core, a, -1), tp_scale(core, b, -1));
    return wants_quotient ? mirrored : tp_scale(core, mirrored, -1);
  }
  division parts = take_multiples(core, a, divisor);
  if (settle(core, &parts, divisor)) return wants_quotient ? parts.multiples : parts.rest;
  return wants_quotient ? tp_add(core, parts.multiples, divide_rest(core, parts.rest, divisor))
                        : remainder_of_rest(core, parts.rest, divisor);
}

static int64_t common_factor(const tp_expr *sum) {
  int64_t factor = 0;
  for (size_t i = 0; i < tp_term_count(sum); i++)
    factor = tp_gcd(factor, tp_term_at(sum, i).coefficient);
  return factor ? factor : 1;
}

/* Comparisons are all `0 <= sum` or `sum == 0`, with no factor common to the coefficients. */
static const tp_expr *is_not_negative(tp_core *core, const tp_expr *sum) {
  if (sum->low >= 0 || sum->high < 0) return tp_bool(core, sum->low >= 0);
  return node(core, TP_OP_LE, tp_index(core, 0),
              take_multiples(core, sum, common_factor(sum)).multiples);
}

static const tp_expr *is_zero(tp_core *core, const tp_expr *sum) {
  if (tp_is_constant(sum)) return tp_bool(core, sum->number.integer == 0);
  const int64_t factor = common_factor(sum);
  if (sum->low > 0 || sum->high < 0 || tp_constant_term(sum) % factor) return tp_bool(core, false);
  sum = take_multiples(core, sum, factor).multiples;
  if (tp_term_count(sum) && tp_term_at(sum, 0).coefficient < 0) sum = tp_scale(core, sum, -1);
  return node(core, TP_OP_EQ, sum, tp_index(core, 0));
}

static const tp_expr *extremum(tp_core *core, tp_op op, const tp_expr *a, const tp_expr *b) {
  const bool wants_larger = op == TP_OP_MAX;
  if (a->low >= b->high) return wants_larger ? a : b;
  if (b->low >= a->high) return wants_larger ? b : a;
  const tp_number identity = tp_op_identity(op, TP_INDEX);
  if (a == tp_index(core, identity.integer) || b == tp_index(core, identity.integer))
    return node(core, op, a, b);
  const tp_expr *excess = tp_sub(core, a, b);
  if (excess->low >= 0) return wants_larger ? a : b;
  if (excess->high <= 0) return wants_larger ? b : a;
  return node(core, op, a, b);
}

static const tp_expr *times_sign(tp_core *core, const tp_expr *value, const tp_expr *signed_value) {
  return tp_select(core, is_not_negative(core, signed_value), value, tp_scale(core, value, -1));
}

static const tp_expr *divide_toward_zero(tp_core *core, tp_op op, const tp_expr *a,
                                         const tp_expr *b) {
  const tp_expr *magnitude = divide(core, op, times_sign(core, a, a), times_sign(core, b, b));
  const tp_expr *result = times_sign(core, magnitude, a);
  return op == TP_OP_FLOORDIV ? times_sign(core, result, b) : result;
}

/* As unsigned numbers, the negative ones are above all others. */
static const tp_expr *is_below_unsigned(tp_core *core, const tp_expr *a, const tp_expr *b) {
  const tp_expr *is_b_huge = tp_not(core, is_not_negative(core, b)), *below = tp_lt(core, a, b);
  return tp_select(core, is_not_negative(core, a), tp_or(core, is_b_huge, below),
                   tp_and(core, is_b_huge, below));
}

/* `plain` where neither operand is negative; elsewhere only the bits tell. */
static const tp_expr *unless_negative(tp_core *core, tp_op op, const tp_expr *a, const tp_expr *b,
                                      const tp_expr *plain) {
  return tp_select(core, tp_and(core, is_not_negative(core, a), is_not_negative(core, b)), plain,
                   node(core, op, a, b));
}

static const tp_expr *bitwise(tp_core *core, tp_op op, const tp_expr *a, const tp_expr *b) {
  if (op == TP_OP_AND && tp_is_constant(a)) return bitwise(core, op, b, a);
  const int64_t amount = tp_is_constant(b) ? b->number.integer : -1;
  if (op == TP_OP_AND && amount >= 0 && amount < INT64_MAX && (amount & (amount + 1)) == 0)
    return tp_mod(core, a, tp_index(core, amount + 1));
  if (op == TP_OP_AND || amount < 0 || amount > 62) return node(core, op, a, b);
  const tp_expr *power = tp_index(core, (int64_t)1 << amount);
  if (op == TP_OP_SHL) return tp_mul(core, a, power);
  const tp_expr *shifted = tp_floordiv(core, a, power);
  return op == TP_OP_SHRS ? shifted : unless_negative(core, op, a, b, shifted);
}

static bool can_overflow(tp_op op) {
  return op == TP_OP_ADD || op == TP_OP_SUB || op == TP_OP_MUL || op == TP_OP_NEG ||
         op == TP_OP_ABS || op == TP_OP_SHL;
}

const tp_expr *tp_apply_index(tp_core *core, tp_op op, const tp_expr *const *operands) {
  tp_check_stack(core->ctx);
  const tp_op_info *info = tp_op_info_of(op);
  const tp_expr *a = tp_narrowed(core, operands[0]);
  const tp_expr *b = tp_narrowed(core, operands[info->arity - 1]);
  if (tp_is_constant(a) && tp_is_constant(b) && !can_overflow(op)) {
    const tp_dtype type = info->is_predicate ? TP_I1 : TP_INDEX;
    return tp_constant(core, type,
                       tp_op_compute(op, type, TP_INDEX, (tp_number[]){a->number, b->number}));
  }
  switch (op) {
  case TP_OP_ADD: return tp_add_scaled(core, a, b, 1);
  case TP_OP_SUB: return tp_add_scaled(core, a, b, -1);
  case TP_OP_MUL: return tp_index_product(core, a, b);
  case TP_OP_NEG: return tp_scale(core, a, -1);
  case TP_OP_ABS: return times_sign(core, a, a);
  case TP_OP_MAX:
  case TP_OP_MIN: return extremum(core, op, a, b);
  case TP_OP_EQ: return is_zero(core, tp_sub(core, a, b));
  case TP_OP_LE: return is_not_negative(core, tp_sub(core, b, a));
  case TP_OP_LT: return is_not_negative(core, tp_offset(core, tp_sub(core, b, a), -1));
  case TP_OP_LTU: return is_below_unsigned(core, a, b);
  case TP_OP_LEU: return tp_not(core, is_below_unsigned(core, b, a));
  case TP_OP_MAXU: return tp_select(core, is_below_unsigned(core, a, b), b, a);
  case TP_OP_MINU: return tp_select(core, is_below_unsigned(core, a, b), a, b);
  case TP_OP_FLOORDIV:
  case TP_OP_FLOORMOD: return divide(core, op, a, b);
  case TP_OP_CEILDIV:
    if (b->low >= 0) return tp_floordiv(core, tp_offset(core, tp_add(core, a, b), -1), b);
    return tp_scale(core, tp_floordiv(core, tp_scale(core, a, -1), b), -1);
  case TP_OP_DIVS: return divide_toward_zero(core, TP_OP_FLOORDIV, a, b);
  case TP_OP_REMS: return divide_toward_zero(core, TP_OP_FLOORMOD, a, b);
  case TP_OP_DIVU: return unless_negative(core, op, a, b, tp_floordiv(core, a, b));
  case TP_OP_REMU:
    /* A power of two divides 2^64, so the sign makes no difference. */
    if (tp_is_constant(b) && b->low > 0 && __builtin_popcountll((uint64_t)b->number.integer) == 1)
      return tp_mod(core, a, b);
    return unless_negative(core, op, a, b, tp_mod(core, a, b));
  case TP_OP_AND:
  case TP_OP_SHL:
  case TP_OP_SHRS:
  case TP_OP_SHRU: return bitwise(core, op, a, b);
  default: return node(core, op, a, b);
  }
}
