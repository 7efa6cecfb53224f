#include "eval/value.h"

#include <math.h>
#include <string.h>

/* Covers the rounding of the bounds' own arithmetic. */
static const double SAFETY = 1 + 0x1p-40;
enum { NO_GRAIN = 2000 };

static const tp_value UNKNOWN = {.state = TP_VALUE_UNKNOWN};

static tp_value exactly(double real) {
  return (tp_value){.number.real = real};
}

static double low_end(const tp_value *value) {
  const double end = value->number.real - value->radius;
  return value->radius == 0 ? value->number.real : end - fabs(end) * 0x1p-52;
}

static double high_end(const tp_value *value) {
  const double end = value->number.real + value->radius;
  return value->radius == 0 ? value->number.real : end + fabs(end) * 0x1p-52;
}

/* Half a unit in the last place, in the format and in the double that holds the centre. */
static double unit_roundoff(const tp_float_format *format) {
  return tp_power_of_two(-format->precision) + 0x1p-53;
}

static tp_value within(const tp_float_format *format, double centre, double radius) {
  if (!(fabs(centre) + radius <= format->largest)) return UNKNOWN;
  return (tp_value){.number.real = centre, .radius = radius * SAFETY};
}

/* centre ± radius, and then `roundings` roundings to the format. */
static tp_value rounded(const tp_float_format *format, double centre, double radius,
                        double roundings) {
  const double smallest = tp_power_of_two(format->min_exponent - format->precision + 1);
  return within(format, centre,
                radius + roundings * ((fabs(centre) + radius) * unit_roundoff(format) + smallest));
}

static tp_value spanning(const tp_float_format *format, double a, double b, double roundings) {
  if (isnan(a) || isnan(b)) return isnan(a) && isnan(b) ? exactly(NAN) : UNKNOWN;
  if (a == b && isinf(a)) return exactly(format->specials == TP_SPECIALS_IEEE ? a : NAN);
  if (a == b && roundings == 0) return exactly(a);
  const double centre = a / 2 + b / 2, radius = fabs(a - b) / 2 + fabs(centre) * 0x1p-52;
  return rounded(format, centre, radius, roundings);
}

static int16_t grain_of(double real) {
  if (real == 0) return NO_GRAIN;
  uint64_t bits;
  memcpy(&bits, &real, sizeof bits);
  const int exponent = (int)(bits >> 52 & 0x7FF);
  return (int16_t)((exponent ? exponent : 1) - 1075 + __builtin_ctzll(bits | (uint64_t)1 << 52));
}

static tp_value as_sum(tp_value value) {
  if (value.term_count) return value;
  value.mass = fabs(value.number.real);
  value.term_radius = value.radius;
  value.term_count = value.mass > 0 || value.radius > 0;
  value.grain = grain_of(value.number.real);
  return value;
}

/* How far n terms can add up from their exact sum in any order, as a share of their mass. That is
 * (n - 1) u (Jeannerod and Rump, 2013), which says nothing of long sums in narrow formats. But an
 * addition is off by no more than its smaller operand, so with P bits of precision it never
 * increases the sum of the magnitudes to the power 1 - 1/P. By Hölder's inequality the result is
 * then at most n^(1 / (P - 1)) times the mass. */
static double drift_of(const tp_float_format *format, uint32_t count) {
  const double share = (count - 1) * unit_roundoff(format);
  if (share <= 2 || format->precision < 3) return share;
  return fmin(share, 1 + pow(count, 1.0 / (format->precision - 1)));
}

static tp_value add(const tp_float_format *format, tp_value a, tp_value b) {
  a = as_sum(a);
  b = as_sum(b);
  const int16_t grain = (int16_t)(a.grain < b.grain ? a.grain : b.grain);
  const double mass = a.mass + b.mass, term_radius = a.term_radius + b.term_radius;
  if (a.term_count > UINT32_MAX - b.term_count || mass + term_radius > format->largest)
    return UNKNOWN;
  const uint32_t count = a.term_count + b.term_count;
  const bool is_exact =
      term_radius == 0 && (count < 2 || mass < tp_power_of_two(grain + format->precision));
  const double drift = is_exact ? 0 : drift_of(format, count) * (mass + term_radius);
  const double centre = a.number.real + b.number.real;
  const double radius = (term_radius + drift) * (1 + count * 0x1p-52);
  /* Softmax starts its maximum at the lowest number. Terms too small to add to that mass cannot
   * round it to infinity. */
  const bool absorbs = fmax(fabs(a.number.real), fabs(b.number.real)) == format->largest;
  tp_value sum = absorbs ? (tp_value){.number.real = centre, .radius = radius * SAFETY}
                         : within(format, centre, radius);
  sum.mass = mass;
  sum.term_radius = term_radius;
  sum.term_count = count;
  sum.grain = grain;
  return sum;
}

static tp_value negated(tp_value value) {
  value.number.real = -value.number.real;
  return value;
}

static bool is_zero(const tp_value *value) {
  return value->number.real == 0 && value->radius == 0;
}

/* A rounded log2(e), times any power of two, stands for the real one. */
static bool is_log2_e(tp_dtype type, const tp_value *value) {
  uint64_t bits;
  int exponent;
  memcpy(&bits, &value->number.real, sizeof bits);
  return (bits >> 48 & 0xF) == 7 && value->radius == 0 && tp_dtype_bits(type) > 8 &&
         2 * frexp(value->number.real, &exponent) == tp_float_round(type, M_LOG2E);
}

static tp_value multiply(tp_dtype type, const tp_value *a, const tp_value *b) {
  const bool has_log2_e = is_log2_e(type, a) || is_log2_e(type, b);
  const double x = a->number.real, y = b->number.real;
  if (is_zero(a) || is_zero(b) ||
      (a->radius == 0 && b->radius == 0 && !has_log2_e &&
       (type == TP_F32
            ? (float)(x * y) == x * y
            : tp_op_is_exact(TP_OP_MUL, type, type, (tp_number[]){a->number, b->number}))))
    return exactly(tp_float_round(type, x * y));
  return rounded(tp_float_format_of(type), x * y,
                 fabs(x) * b->radius + fabs(y) * a->radius + a->radius * b->radius, 1 + has_log2_e);
}

static bool straddles_zero(const tp_value *value) {
  return value->radius > 0 && low_end(value) <= 0 && high_end(value) >= 0;
}

/* For an op that is monotone in each operand over these intervals, its corners bound it. */
static tp_value from_corners(tp_op op, tp_dtype type, const tp_value *operands, double roundings) {
  const tp_float_format *format = tp_float_format_of(type);
  const tp_value *a = &operands[0], *b = &operands[tp_op_info_of(op)->arity - 1];
  double low = INFINITY, high = -INFINITY;
  unsigned nan_count = 0;
  for (unsigned corner = 0; corner < 4; corner++) {
    const tp_number ends[] = {{.real = corner & 1 ? high_end(a) : low_end(a)},
                              {.real = corner & 2 ? high_end(b) : low_end(b)}};
    const double result = tp_op_compute(op, TP_F64, TP_F64, ends).real;
    nan_count += isnan(result) != 0;
    low = fmin(low, result);
    high = fmax(high, result);
  }
  if (nan_count) return nan_count == 4 ? exactly(tp_float_round(type, NAN)) : UNKNOWN;
  /* An exponential overflows in every order; that is how a softmax without its shift fails. */
  if ((op == TP_OP_EXP || op == TP_OP_EXP2) && low > 2 * format->largest)
    return exactly(tp_float_round(type, INFINITY));
  return spanning(format, low, high, roundings);
}

static tp_value compare(tp_op op, tp_dtype type, const tp_value *operands) {
  const tp_value *a = &operands[0], *b = &operands[op != TP_OP_ISNAN];
  const bool is_inexact = a->radius > 0 || b->radius > 0;
  if (op != TP_OP_ISNAN && is_inexact && low_end(a) <= high_end(b) && low_end(b) <= high_end(a))
    return UNKNOWN;
  return tp_exactly(tp_op_compute(op, TP_I1, type, (tp_number[]){a->number, b->number}));
}

static tp_value convert(tp_op op, tp_dtype to, tp_dtype from, const tp_value *operand) {
  if (operand->radius == 0) {
    /* The sign of a zero and the bits of a NaN depend on the hardware and the order. */
    if (op == TP_OP_BITCAST && isnan(operand->number.real)) return UNKNOWN;
    return tp_exactly(tp_op_compute(op, to, from, &operand->number));
  }
  if (op == TP_OP_BITCAST) return UNKNOWN;
  const tp_number low = tp_op_compute(op, to, from, &(tp_number){.real = low_end(operand)});
  const tp_number high = tp_op_compute(op, to, from, &(tp_number){.real = high_end(operand)});
  if (tp_is_float(to)) return spanning(tp_float_format_of(to), low.real, high.real, 0);
  return low.integer == high.integer && operand->radius < 1 ? tp_exactly(low) : UNKNOWN;
}

static tp_value bound_inexact(tp_op op, tp_dtype type, const tp_value *operands, bool is_point) {
  const tp_float_format *format = tp_float_format_of(type);
  const tp_value *a = &operands[0], *b = &operands[tp_op_info_of(op)->arity - 1];
  switch (op) {
  case TP_OP_ABS: return within(format, fabs(a->number.real), a->radius);
  case TP_OP_COPYSIGN:
    return straddles_zero(b) ? UNKNOWN
                             : within(format, copysign(a->number.real, b->number.real), a->radius);
  case TP_OP_DIVF:
    if (straddles_zero(b) || (is_zero(b) && straddles_zero(a))) return UNKNOWN;
    return is_zero(a) ? exactly(a->number.real / b->number.real)
                      : from_corners(op, type, operands, 1);
  case TP_OP_SQRT: return from_corners(op, type, operands, 1);
  case TP_OP_SIN:
  case TP_OP_COS:
    return rounded(format, tp_op_info_of(op)->unary(a->number.real), a->radius, TP_LIBM_ERROR);
  case TP_OP_REMF: return UNKNOWN;
  case TP_OP_POW:
    if (!is_point && low_end(a) <= 0) return UNKNOWN;
    break;
  case TP_OP_TAN:
  case TP_OP_ATAN2:
    if (!is_point) return UNKNOWN;
    break;
  case TP_OP_COSH:
    if (straddles_zero(a)) return UNKNOWN;
    break;
  case TP_OP_ASIN:
  case TP_OP_ACOS:
  case TP_OP_ATANH:
    if (a->radius >= 1) return UNKNOWN;
    break;
  default: break;
  }
  const tp_op_info *info = tp_op_info_of(op);
  return from_corners(op, type, operands, info->unary || info->binary ? TP_LIBM_ERROR : 0);
}

static tp_value bound_float(const tp_arithmetic *arithmetic, tp_op op, tp_dtype type,
                            const tp_value *operands) {
  const tp_op_info *info = tp_op_info_of(op);
  const tp_float_format *format = tp_float_format_of(type);
  tp_number numbers[TP_MAX_OPERANDS] = {{0}};
  bool is_point = true, is_finite = true;
  for (unsigned i = 0; i < info->arity; i++) {
    numbers[i] = operands[i].number;
    is_point &= operands[i].radius == 0;
    is_finite &= isfinite(numbers[i].real) != 0;
  }
  const bool is_additive = op == TP_OP_ADD || op == TP_OP_SUB;
  if (op == TP_OP_MUL && arithmetic->moves_narrowing && format->bits <= 16 && is_point && is_finite)
    return rounded(format, numbers[0].real * numbers[1].real, 0, 1);
  if (op == TP_OP_NEG) return negated(operands[0]);
  if (op == TP_OP_COPYSIGN && isnan(numbers[1].real)) return UNKNOWN;
  if (op == TP_OP_FMA) {
    const tp_value terms[] = {bound_float(arithmetic, TP_OP_MUL, type, operands), operands[2]};
    return terms[0].state ? UNKNOWN : bound_float(arithmetic, TP_OP_ADD, type, terms);
  }
  if (is_additive || op == TP_OP_MUL) {
    if (is_finite)
      return op == TP_OP_MUL
                 ? multiply(type, &operands[0], &operands[1])
                 : add(format, operands[0], op == TP_OP_ADD ? operands[1] : negated(operands[1]));
    const tp_number result = tp_op_compute(op, type, type, numbers);
    const bool has_nan = isnan(numbers[0].real) || isnan(numbers[1].real);
    return op == TP_OP_MUL && !has_nan &&
                   (straddles_zero(&operands[0]) || straddles_zero(&operands[1]))
               ? UNKNOWN
               : tp_exactly(result);
  }
  if (is_point && tp_op_is_exact(op, type, type, numbers))
    return tp_exactly(tp_op_compute(op, type, type, numbers));
  return bound_inexact(op, type, operands, is_point);
}

/* An element narrower than a byte is stored by clearing its bits and then setting some. It is
 * defined from then on, though its neighbours are not, which a value cannot say. */
static bool clears_one_element(tp_op op, tp_dtype type, const tp_value *mask) {
  if (op != TP_OP_AND || mask->state || tp_dtype_bits(type) < 8 || type == TP_INDEX) return false;
  const uint64_t cleared =
      ~(uint64_t)mask->number.integer & (UINT64_MAX >> (64 - tp_dtype_bits(type)));
  const uint64_t run = cleared ? cleared >> __builtin_ctzll(cleared) : 0;
  return run == 0x1 || run == 0x3 || run == 0xf;
}

static tp_value without_operand(tp_op op, tp_dtype from, const tp_value *operands, unsigned arity) {
  bool is_undefined = false, is_unknown = false;
  for (unsigned i = 0; i < arity; i++)
    if (operands[i].state == TP_VALUE_UNDEFINED && operands[i].number.integer) return operands[i];
  for (unsigned i = 0; i < arity; i++) {
    if (!operands[i].state && tp_op_absorbs(op, from, operands[i].number)) return operands[i];
    is_undefined |= operands[i].state == TP_VALUE_UNDEFINED;
    is_unknown |=
        operands[i].state == TP_VALUE_UNKNOWN || clears_one_element(op, from, &operands[i]);
  }
  const bool may_absorb = is_unknown && tp_op_can_absorb(op) && !tp_is_float(from);
  return is_undefined && !may_absorb ? tp_no_value(TP_VALUE_UNDEFINED) : UNKNOWN;
}

tp_value tp_value_apply(const tp_arithmetic *arithmetic, tp_op op, tp_dtype to, tp_dtype from,
                        const tp_value *operands) {
  const tp_op_info *info = tp_op_info_of(op);
  tp_number numbers[TP_MAX_OPERANDS] = {{0}};
  for (unsigned i = 0; i < info->arity; i++) {
    if (operands[i].state) return without_operand(op, from, operands, info->arity);
    numbers[i] = operands[i].number;
  }
  if (arithmetic->least_format && op != TP_OP_BITCAST) {
    to = tp_at_least(to, arithmetic->least_format);
    from = tp_at_least(from, arithmetic->least_format);
  }
  if (op == TP_OP_BITCAST && arithmetic->doubts_nan_bits && tp_is_float(from) &&
      isnan(numbers[0].real))
    return UNKNOWN;
  if (arithmetic->executes || !tp_is_float(from))
    return tp_exactly(tp_op_compute(op, to, from, numbers));
  if (op == TP_OP_CAST && arithmetic->moves_narrowing && tp_is_float(to) &&
      !tp_float_holds(to, from) && isfinite(numbers[0].real) && !is_zero(operands))
    return rounded(tp_float_format_of(to), numbers[0].real, operands[0].radius, 1);
  if (op >= TP_OP_CAST) return convert(op, to, from, operands);
  return info->is_predicate ? compare(op, from, operands)
                            : bound_float(arithmetic, op, from, operands);
}

bool tp_values_differ(tp_dtype type, const tp_value *a, const tp_value *b, bool zeros_have_signs) {
  if (!tp_is_float(type)) return a->number.integer != b->number.integer;
  const double x = a->number.real, y = b->number.real;
  if (isnan(x) || isnan(y)) return !isnan(x) || !isnan(y);
  if (zeros_have_signs && is_zero(a) && is_zero(b)) return !signbit(x) != !signbit(y);
  return high_end(a) < low_end(b) || high_end(b) < low_end(a);
}
