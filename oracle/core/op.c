#include "core/op.h"

#include <math.h>
#include <string.h>

__extension__ typedef __int128 wide_signed;
__extension__ typedef unsigned __int128 wide_unsigned;

static double reciprocal_root(double value) {
  return 1 / sqrt(value);
}

#define PLAIN(text, count)                                                                         \
  { .name = (text), .arity = (count) }
#define COMMUTATIVE(text)                                                                          \
  { .name = (text), .arity = 2, .is_commutative = true }
#define PREDICATE(text, count)                                                                     \
  { .name = (text), .arity = (count), .is_predicate = true }
#define LIBM(function)                                                                             \
  { .name = #function, .arity = 1, .unary = (function) }

static const tp_op_info infos[TP_OP_COUNT] = {
    [TP_OP_ADD] = COMMUTATIVE("+"),
    [TP_OP_SUB] = PLAIN("-", 2),
    [TP_OP_MUL] = COMMUTATIVE("*"),
    [TP_OP_NEG] = PLAIN("-", 1),
    [TP_OP_ABS] = PLAIN("abs", 1),
    [TP_OP_MAX] = COMMUTATIVE("max"),
    [TP_OP_MIN] = COMMUTATIVE("min"),
    [TP_OP_EQ] = {.name = "==", .arity = 2, .is_commutative = true, .is_predicate = true},
    [TP_OP_LT] = PREDICATE("<", 2),
    [TP_OP_LE] = PREDICATE("<=", 2),
    [TP_OP_DIVS] = PLAIN("divsi", 2),
    [TP_OP_DIVU] = PLAIN("divui", 2),
    [TP_OP_REMS] = PLAIN("remsi", 2),
    [TP_OP_REMU] = PLAIN("remui", 2),
    [TP_OP_FLOORDIV] = PLAIN("/", 2),
    [TP_OP_FLOORMOD] = PLAIN("%", 2),
    [TP_OP_CEILDIV] = PLAIN("ceildiv", 2),
    [TP_OP_AND] = COMMUTATIVE("&"),
    [TP_OP_OR] = COMMUTATIVE("|"),
    [TP_OP_XOR] = COMMUTATIVE("^"),
    [TP_OP_SHL] = PLAIN("shl", 2),
    [TP_OP_SHRS] = PLAIN("shrsi", 2),
    [TP_OP_SHRU] = PLAIN("shrui", 2),
    [TP_OP_MAXU] = COMMUTATIVE("maxui"),
    [TP_OP_MINU] = COMMUTATIVE("minui"),
    [TP_OP_LTU] = PREDICATE("ult", 2),
    [TP_OP_LEU] = PREDICATE("ule", 2),
    [TP_OP_MULHIS] = COMMUTATIVE("mulhisi"),
    [TP_OP_MULHIU] = COMMUTATIVE("mulhiui"),
    [TP_OP_CTLZ] = PLAIN("ctlz", 1),
    [TP_OP_CTTZ] = PLAIN("cttz", 1),
    [TP_OP_CTPOP] = PLAIN("ctpop", 1),
    [TP_OP_DIVF] = PLAIN("/", 2),
    [TP_OP_REMF] = PLAIN("remf", 2),
    [TP_OP_MAXNUM] = COMMUTATIVE("maxnum"),
    [TP_OP_MINNUM] = COMMUTATIVE("minnum"),
    [TP_OP_COPYSIGN] = PLAIN("copysign", 2),
    [TP_OP_FMA] = PLAIN("fma", 3),
    [TP_OP_ISNAN] = PREDICATE("isnan", 1),
    [TP_OP_FLOOR] = PLAIN("floor", 1),
    [TP_OP_CEIL] = PLAIN("ceil", 1),
    [TP_OP_ROUND] = PLAIN("round", 1),
    [TP_OP_ROUNDEVEN] = PLAIN("roundeven", 1),
    [TP_OP_TRUNC] = PLAIN("trunc", 1),
    [TP_OP_SQRT] = PLAIN("sqrt", 1),
    [TP_OP_RSQRT] = {.name = "rsqrt", .arity = 1, .unary = reciprocal_root},
    [TP_OP_CBRT] = LIBM(cbrt),
    [TP_OP_POW] = {.name = "pow", .arity = 2, .binary = pow},
    [TP_OP_EXP] = LIBM(exp),
    [TP_OP_EXP2] = LIBM(exp2),
    [TP_OP_EXPM1] = LIBM(expm1),
    [TP_OP_LOG] = LIBM(log),
    [TP_OP_LOG2] = LIBM(log2),
    [TP_OP_LOG10] = LIBM(log10),
    [TP_OP_LOG1P] = LIBM(log1p),
    [TP_OP_SIN] = LIBM(sin),
    [TP_OP_COS] = LIBM(cos),
    [TP_OP_TAN] = LIBM(tan),
    [TP_OP_ASIN] = LIBM(asin),
    [TP_OP_ACOS] = LIBM(acos),
    [TP_OP_ATAN] = LIBM(atan),
    [TP_OP_ATAN2] = {.name = "atan2", .arity = 2, .binary = atan2},
    [TP_OP_SINH] = LIBM(sinh),
    [TP_OP_COSH] = LIBM(cosh),
    [TP_OP_TANH] = LIBM(tanh),
    [TP_OP_ASINH] = LIBM(asinh),
    [TP_OP_ACOSH] = LIBM(acosh),
    [TP_OP_ATANH] = LIBM(atanh),
    [TP_OP_ERF] = LIBM(erf),
    [TP_OP_ERFC] = LIBM(erfc),
    [TP_OP_SAME] = PREDICATE("same", 2),
    [TP_OP_CAST] = PLAIN("cast", 1),
    [TP_OP_CASTU] = PLAIN("castu", 1),
    [TP_OP_BITCAST] = PLAIN("bitcast", 1),
};

const tp_op_info *tp_op_info_of(tp_op op) {
  return &infos[op];
}

bool tp_op_can_reduce(tp_op op) {
  return infos[op].is_commutative && op != TP_OP_EQ && op != TP_OP_MULHIS && op != TP_OP_MULHIU;
}

tp_number tp_op_identity(tp_op op, tp_dtype type) {
  if (tp_is_float(type)) {
    const tp_float_format *format = tp_float_format_of(type);
    const double top = format->specials == TP_SPECIALS_IEEE ? INFINITY : format->largest;
    switch (op) {
    case TP_OP_ADD: return (tp_number){.real = tp_float_round(type, -0.0)};
    case TP_OP_MUL: return (tp_number){.real = 1};
    case TP_OP_MAX: return (tp_number){.real = -top};
    case TP_OP_MIN: return (tp_number){.real = top};
    default: return (tp_number){.real = NAN};
    }
  }
  const unsigned bits = tp_dtype_bits(type);
  const uint64_t sign = (uint64_t)1 << ((bits - 1) & 63);
  switch (op) {
  case TP_OP_MUL: return (tp_number){.integer = tp_sign_extend(1, bits)};
  case TP_OP_MAX: return (tp_number){.integer = tp_sign_extend(sign, bits)};
  case TP_OP_MIN: return (tp_number){.integer = tp_sign_extend(sign - 1, bits)};
  case TP_OP_AND:
  case TP_OP_MINU: return (tp_number){.integer = -1};
  default: return (tp_number){.integer = 0};
  }
}

static uint64_t divide_signed(tp_op op, int64_t a, int64_t b) {
  const bool wants_remainder = op == TP_OP_REMS || op == TP_OP_FLOORMOD;
  if (b == 0) return wants_remainder ? (uint64_t)a : 0;
  if (b == -1) return wants_remainder ? 0 : 0 - (uint64_t)a;
  const int64_t quotient = a / b, remainder = a % b;
  const bool is_negative = remainder != 0 && (remainder < 0) != (b < 0);
  switch (op) {
  case TP_OP_DIVS: return (uint64_t)quotient;
  case TP_OP_REMS: return (uint64_t)remainder;
  case TP_OP_FLOORDIV: return (uint64_t)(quotient - is_negative);
  case TP_OP_FLOORMOD: return (uint64_t)(is_negative ? remainder + b : remainder);
  default: return (uint64_t)(quotient + (remainder != 0 && !is_negative));
  }
}

static uint64_t compute_integer(tp_op op, unsigned bits, int64_t a, int64_t b) {
  const uint64_t ua = tp_zero_extend((uint64_t)a, bits), ub = tp_zero_extend((uint64_t)b, bits);
  switch (op) {
  case TP_OP_ADD: return ua + ub;
  case TP_OP_SUB: return ua - ub;
  case TP_OP_MUL: return ua * ub;
  case TP_OP_NEG: return 0 - ua;
  case TP_OP_ABS: return a < 0 ? 0 - ua : ua;
  case TP_OP_MAX: return a > b ? ua : ub;
  case TP_OP_MIN: return a < b ? ua : ub;
  case TP_OP_EQ: return a == b;
  case TP_OP_LT: return a < b;
  case TP_OP_LE: return a <= b;
  case TP_OP_DIVU: return ub ? ua / ub : 0;
  case TP_OP_REMU: return ub ? ua % ub : ua;
  case TP_OP_AND: return ua & ub;
  case TP_OP_OR: return ua | ub;
  case TP_OP_XOR: return ua ^ ub;
  case TP_OP_SHL: return ub < bits ? ua << ub : 0;
  case TP_OP_SHRS: return (uint64_t)(a >> (ub < bits ? ub : 63));
  case TP_OP_SHRU: return ub < bits ? ua >> ub : 0;
  case TP_OP_MAXU: return ua > ub ? ua : ub;
  case TP_OP_MINU: return ua < ub ? ua : ub;
  case TP_OP_LTU: return ua < ub;
  case TP_OP_LEU: return ua <= ub;
  case TP_OP_MULHIS: return (uint64_t)((wide_signed)a * b >> bits);
  case TP_OP_MULHIU: return (uint64_t)((wide_unsigned)ua * ub >> bits);
  case TP_OP_CTLZ: return ua ? (unsigned)__builtin_clzll(ua) - (64 - bits) : bits;
  case TP_OP_CTTZ: return ua ? (unsigned)__builtin_ctzll(ua) : bits;
  case TP_OP_CTPOP: return (unsigned)__builtin_popcountll(ua);
  default: return divide_signed(op, a, b);
  }
}

/* Unlike fmax() and fmin(), a NaN on either side wins and -0 orders below +0. */
static double extremum(bool wants_larger, double a, double b) {
  if (isnan(a) || isnan(b)) return NAN;
  const bool is_a_smaller = a == b ? signbit(a) != 0 : a < b;
  return is_a_smaller == wants_larger ? b : a;
}

/* a + b rounded to odd, so that rounding it again to a narrower type gives the nearest value. */
static double add_rounding_to_odd(double a, double b) {
  const double sum = a + b, part = sum - a, error = (a - (sum - part)) + (b - part);
  uint64_t bits;
  memcpy(&bits, &sum, sizeof bits);
  return !isfinite(sum) || error == 0 || bits & 1 ? sum : nextafter(sum, error * INFINITY);
}

static double compute_float(tp_op op, tp_dtype type, const tp_number *operands) {
  const double a = operands[0].real, b = infos[op].arity > 1 ? operands[1].real : 0;
  switch (op) {
  case TP_OP_ADD: return a + b;
  case TP_OP_SUB: return a - b;
  case TP_OP_MUL: return a * b;
  case TP_OP_DIVF: return a / b;
  case TP_OP_NEG: return -a;
  case TP_OP_ABS: return fabs(a);
  case TP_OP_MAX:
  case TP_OP_MIN: return extremum(op == TP_OP_MAX, a, b);
  case TP_OP_MAXNUM:
  case TP_OP_MINNUM: return isnan(a) ? b : isnan(b) ? a : extremum(op == TP_OP_MAXNUM, a, b);
  case TP_OP_EQ: return a == b;
  case TP_OP_LT: return a < b;
  case TP_OP_LE: return a <= b;
  case TP_OP_SAME: return (isnan(a) && isnan(b)) || (a == b && !signbit(a) == !signbit(b));
  case TP_OP_ISNAN: return isnan(a) != 0;
  case TP_OP_REMF: return fmod(a, b);
  case TP_OP_COPYSIGN: return copysign(a, b);
  case TP_OP_FMA:
    return type == TP_F64 ? fma(a, b, operands[2].real)
                          : add_rounding_to_odd(a * b, operands[2].real);
  case TP_OP_FLOOR: return floor(a);
  case TP_OP_CEIL: return ceil(a);
  case TP_OP_ROUND: return round(a);
  case TP_OP_ROUNDEVEN: return nearbyint(a);
  case TP_OP_TRUNC: return trunc(a);
  case TP_OP_SQRT: return sqrt(a);
  default: return infos[op].unary ? infos[op].unary(a) : infos[op].binary(a, b);
  }
}

static double integer_to_float(tp_dtype to, bool is_negative, uint64_t magnitude) {
  /* Bits that a double would round away become a sticky bit, to round only once. */
  if (to != TP_F64 && magnitude >> 53 && magnitude & 0x7FF)
    magnitude = (magnitude & ~(uint64_t)0x7FF) | 0x800;
  return tp_float_round(to, is_negative ? -(double)magnitude : (double)magnitude);
}

static uint64_t float_to_integer(bool is_signed, unsigned bits, double value) {
  const double whole = trunc(value), limit = ldexp(1, (int)bits - is_signed);
  if (!(whole < limit && whole >= (is_signed ? -limit : 0))) return 0;
  return is_signed ? (uint64_t)(int64_t)whole : (uint64_t)whole;
}

static tp_number convert(tp_op op, tp_dtype to, tp_dtype from, tp_number operand) {
  const bool is_signed = op == TP_OP_CAST;
  uint64_t bits;
  if (!tp_is_float(from)) {
    bits = (uint64_t)operand.integer;
    if (!is_signed) bits = tp_zero_extend(bits, tp_dtype_bits(from));
  } else if (op == TP_OP_BITCAST) {
    bits = tp_float_encode(from, operand.real);
  } else if (tp_is_float(to)) {
    return (tp_number){.real = tp_float_round(to, operand.real)};
  } else {
    bits = float_to_integer(is_signed, tp_dtype_bits(to), operand.real);
  }
  if (!tp_is_float(to)) return (tp_number){.integer = tp_sign_extend(bits, tp_dtype_bits(to))};
  if (op == TP_OP_BITCAST) return (tp_number){.real = tp_float_decode(to, bits)};
  const bool is_negative = is_signed && operand.integer < 0;
  return (tp_number){.real = integer_to_float(to, is_negative, is_negative ? 0 - bits : bits)};
}

tp_number tp_op_compute(tp_op op, tp_dtype to, tp_dtype from, const tp_number *operands) {
  if (op >= TP_OP_CAST) return convert(op, to, from, operands[0]);
  if (tp_is_float(from)) {
    const double result = compute_float(op, from, operands);
    return infos[op].is_predicate ? (tp_number){.integer = -(result != 0)}
                                  : (tp_number){.real = tp_float_round(to, result)};
  }
  const uint64_t result = compute_integer(op, tp_dtype_bits(from), operands[0].integer,
                                          infos[op].arity > 1 ? operands[1].integer : 0);
  return (tp_number){.integer = tp_sign_extend(result, tp_dtype_bits(to))};
}

static bool is_sum_exact(double a, double b) {
  const double sum = a + b, part = sum - a;
  return (a - (sum - part)) + (b - part) == 0;
}

/* Near underflow, the error of a product is itself rounded away. */
static bool is_product_exact(double a, double b, double product) {
  return a == 0 || b == 0 ? product == 0 : fabs(product) > 0x1p-900 && fma(a, b, -product) == 0;
}

bool tp_op_is_exact(tp_op op, tp_dtype to, tp_dtype from, const tp_number *operands) {
  if (!tp_is_float(from) || infos[op].is_predicate) return true;
  const double a = operands[0].real, b = infos[op].arity > 1 ? operands[1].real : 0;
  const double result = compute_float(op, from, operands);
  if (isnan(result)) return true;
  if (tp_float_round(to, result) != result) return false;
  if (!isfinite(a) || !isfinite(b)) return isinf(result) || result == 0 || !infos[op].unary;
  switch (op) {
  case TP_OP_ADD: return is_sum_exact(a, b);
  case TP_OP_SUB: return is_sum_exact(a, -b);
  case TP_OP_MUL: return is_product_exact(a, b, result);
  case TP_OP_DIVF: return b == 0 || is_product_exact(result, b, a);
  case TP_OP_SQRT: return is_product_exact(result, result, a);
  case TP_OP_FMA: return is_product_exact(a, b, a * b) && is_sum_exact(a * b, operands[2].real);
  case TP_OP_EXP:
  case TP_OP_EXP2: return a == 0;
  default: return !infos[op].unary && !infos[op].binary;
  }
}
