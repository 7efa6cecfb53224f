#include "eval/allowance.h"

#include "base/random.h"

#include <math.h>
#include <string.h>

enum {
  FEW_ROUNDINGS = 16,
  LONGEST_SCALAR_SUM = 8, /* A longer chain of additions is an unrolled reduction. */
  INHERITED = TP_TRAIT_ROUNDED | TP_TRAIT_FROM_INFINITY | TP_TRAIT_FROM_EXP,
};
/* What `afn` allows, relative to the result or to 1, and up to which magnitude that is judged. */
static const double APPROXIMATION = 0x1p-8, LARGEST_APPROXIMATED = 64;

static const tp_value UNKNOWN = {.state = TP_VALUE_UNKNOWN};
static const tp_arithmetic BOUNDS = {0};

/* One op on floats, while its result is worked out. */
typedef struct {
  const tp_latitude *latitude;
  tp_op op;
  tp_dtype type;
  const tp_float_format *format;
  unsigned arity;
  const tp_value *operands;
  tp_number numbers[TP_MAX_OPERANDS];
  double sways[TP_MAX_OPERANDS];
  unsigned traits; /* Those that the result inherits. */
  bool is_point, is_finite;
} step;

static double unit_of(const tp_float_format *format) {
  return tp_power_of_two(-format->precision);
}

static double smallest_of(const tp_float_format *format) {
  return tp_power_of_two(format->min_exponent - format->precision + 1);
}

static uint64_t bits_of(double real) {
  uint64_t bits;
  memcpy(&bits, &real, sizeof bits);
  return bits;
}

/* From 0.5 to 1.5, of either sign. */
static double weight_of(const tp_latitude *latitude, uint64_t identity) {
  const uint64_t bits = tp_mix(latitude->direction, identity);
  return (bits & 1 ? -1 : 1) * (0.5 + (double)(bits >> 40) * 0x1p-24);
}

/* A value that no arithmetic has touched sways by a rounding of the format that first uses it.
 * Constants of one magnitude sway together, so adding and subtracting one leaves no sway. */
static double sway_in(const tp_latitude *latitude, const tp_float_format *format,
                      const tp_value *value) {
  const double real = value->number.real;
  if (!isfinite(real)) return 0;
  if (value->traits & TP_TRAIT_COMPUTED) return value->sway;
  const double weight = value->sway != 0 ? value->sway : weight_of(latitude, bits_of(fabs(real)));
  return real * unit_of(format) * weight;
}

static double computed_sway(const tp_value *value) {
  return value->traits & TP_TRAIT_COMPUTED ? fabs(value->sway) : 0;
}

static bool is_constant(const tp_value *value) {
  return !(value->traits & TP_TRAIT_COMPUTED) && value->sway == 0;
}

/* A constant that fills its mantissa, such as 0.1, is taken for the rounding of another number. */
static bool is_rounded_constant(const tp_float_format *format, const tp_value *value) {
  const int spare_bits = 53 - format->precision * 2 / 3;
  return is_constant(value) && tp_zero_extend(bits_of(value->number.real), (unsigned)spare_bits);
}

static bool has_open_sign(const tp_value *value) {
  return value->number.real == 0 && value->traits & TP_TRAIT_OPEN_SIGN;
}

static step begin(const tp_latitude *latitude, tp_op op, tp_dtype type, const tp_value *operands) {
  step s = {.latitude = latitude,
            .op = op,
            .type = type,
            .format = tp_float_format_of(type),
            .arity = tp_op_info_of(op)->arity,
            .operands = operands,
            .is_point = true,
            .is_finite = true};
  for (unsigned i = 0; i < s.arity; i++) {
    s.numbers[i] = operands[i].number;
    s.sways[i] = sway_in(latitude, s.format, &operands[i]);
    s.traits |= operands[i].traits & INHERITED;
    if (is_rounded_constant(s.format, &operands[i])) s.traits |= TP_TRAIT_ROUNDED;
    s.is_point &= operands[i].radius == 0;
    s.is_finite &= isfinite(operands[i].number.real) != 0;
  }
  return s;
}

static tp_value finish(const step *s, tp_value result, double sway, unsigned traits) {
  if (result.state) return result;
  result.sway = isfinite(result.number.real) ? sway : 0;
  traits |= s->traits | TP_TRAIT_COMPUTED | (result.radius > 0 ? TP_TRAIT_ROUNDED : 0);
  result.traits = (uint16_t)(result.traits | traits);
  return result;
}

/* The result of a step, or of a rounding that is meaning. Its sway starts afresh. */
static tp_value settled(tp_value value) {
  if (value.state) return value;
  return (tp_value){.number = value.number,
                    .radius = value.radius,
                    .traits = value.traits & (INHERITED | TP_TRAIT_OPEN_SIGN)};
}

static bool is_pole(const step *s) {
  switch (s->op) {
  case TP_OP_DIVF: return s->numbers[1].real == 0;
  case TP_OP_POW: return s->numbers[0].real == 0;
  case TP_OP_LOG:
  case TP_OP_LOG2:
  case TP_OP_LOG10:
  case TP_OP_LOG1P:
  case TP_OP_RSQRT:
  case TP_OP_ATANH: return true;
  default: return false;
  }
}

static bool overflows(const step *s, double result) {
  return s->is_finite && !isfinite(result) && !is_pole(s) &&
         !isnan(tp_op_compute(s->op, TP_F64, TP_F64, s->numbers).real);
}

/* As IEEE gives it. What underflows keeps a radius, since its digits are lost by no design. */
static tp_value literally(const step *s) {
  tp_value result = tp_exactly(tp_op_compute(s->op, s->type, s->type, s->numbers));
  const double magnitude = fabs(result.number.real);
  if (overflows(s, magnitude)) return UNKNOWN;
  if (!isfinite(magnitude) || tp_op_is_exact(s->op, s->type, s->type, s->numbers)) return result;
  const tp_op_info *info = tp_op_info_of(s->op);
  const double roundings = info->unary || info->binary ? TP_LIBM_ERROR : 0;
  const bool is_loose =
      s->latitude->skips_roundings || magnitude < tp_power_of_two(s->format->min_exponent);
  result.traits = TP_TRAIT_ROUNDED;
  result.radius =
      (roundings + is_loose) * (magnitude * unit_of(s->format) + smallest_of(s->format));
  return magnitude + result.radius <= s->format->largest ? result : UNKNOWN;
}

static tp_value bounded(const step *s) {
  const tp_value result = tp_value_apply(&BOUNDS, s->op, s->type, s->type, s->operands);
  if (result.state || overflows(s, result.number.real)) return UNKNOWN;
  return (tp_value){.number = result.number, .radius = result.radius};
}

/* Rounding is monotone, so the ends of an interval bound what lies between them. */
static tp_value rounded_span(tp_dtype type, double centre, double radius) {
  const double margin = radius > 0 ? radius + fabs(centre) * 0x1p-52 : 0;
  const double low = tp_float_round(type, centre - margin);
  const double high = tp_float_round(type, centre + margin);
  if (!isfinite(low) || !isfinite(high)) return UNKNOWN;
  if (low == high)
    return (tp_value){.number.real = low,
                      .traits = signbit(low) != signbit(high) ? TP_TRAIT_OPEN_SIGN : 0};
  const double middle = low / 2 + high / 2;
  return (tp_value){.number.real = middle, .radius = high / 2 - low / 2 + fabs(middle) * 0x1p-52};
}

/* Sums */

/* A product holds in `term_radius` what fusing it would change. */
static tp_value as_term(tp_value value, bool is_negated) {
  if (!value.term_count) value.radius += value.term_radius, value.term_radius = 0;
  if (is_negated) value.number.real = -value.number.real;
  return value;
}

/* A mask: the other operand's terms are all lost in it, in whichever order they are added. */
static bool absorbs(const step *s, const tp_value *large, const tp_value *small) {
  const double mass = small->term_count ? small->mass + small->term_radius
                                        : fabs(small->number.real) + small->radius;
  return large->radius == 0 && large->term_count < 2 && mass > 0 &&
         mass < fabs(large->number.real) * unit_of(s->format) / 4;
}

static tp_value scalar_sum(const step *s, const tp_value *terms, tp_value sum) {
  const tp_number numbers[] = {terms[0].number, terms[1].number};
  const double centre = numbers[0].real + numbers[1].real;
  const tp_value literal = rounded_span(s->type, centre, terms[0].radius + terms[1].radius);
  if (literal.state || sum.state) return literal;
  sum.term_radius += fabs(literal.number.real - centre);
  sum.number = literal.number;
  sum.radius = literal.radius;
  return sum;
}

static tp_value add_finite(const step *s, const tp_value *terms, bool is_reduction) {
  const unsigned traits = terms[0].traits | terms[1].traits;
  is_reduction |= (traits & TP_TRAIT_ACCUMULATOR) != 0 || s->latitude->regroups;
  for (size_t i = 0; i < 2 && !is_reduction && !s->latitude->skips_roundings; i++)
    if (absorbs(s, &terms[i], &terms[!i]))
      return (tp_value){.number = terms[i].number, .traits = TP_TRAIT_ROUNDED};

  tp_value sum = tp_value_apply(&BOUNDS, TP_OP_ADD, s->type, s->type, terms);
  const bool is_rounded = sum.state || sum.radius > 0;
  const bool has_any_order = is_reduction || traits & TP_TRAIT_ANY_ORDER ||
                             sum.term_count > LONGEST_SCALAR_SUM || s->latitude->skips_roundings;
  if (!has_any_order) sum = scalar_sum(s, terms, sum);
  sum.traits = (uint16_t)((traits & TP_TRAIT_ACCUMULATOR) | (is_rounded ? TP_TRAIT_ROUNDED : 0) |
                          (has_any_order ? TP_TRAIT_ANY_ORDER : 0));
  return sum;
}

static tp_value add(const step *s, bool is_reduction) {
  const bool subtracts = s->op == TP_OP_SUB;
  const tp_value terms[] = {as_term(s->operands[0], false), as_term(s->operands[1], subtracts)};
  const tp_value sum = s->is_finite ? add_finite(s, terms, is_reduction) : bounded(s);
  const bool fixes_sign = s->latitude->has_strict_zeros && !(sum.traits & TP_TRAIT_ANY_ORDER) &&
                          (is_constant(&terms[0]) || is_constant(&terms[1])) &&
                          !has_open_sign(&terms[0]) && !has_open_sign(&terms[1]);
  const tp_value result = finish(s, sum, s->sways[0] + (subtracts ? -s->sways[1] : s->sways[1]),
                                 fixes_sign ? 0 : TP_TRAIT_OPEN_SIGN);
  const bool is_pinned = s->latitude->pinned[1] >> s->type & 1;
  return is_pinned && !(sum.traits & TP_TRAIT_ANY_ORDER) ? settled(result) : result;
}

/* Products */

static unsigned sign_trait(const step *s) {
  for (unsigned i = 0; i < s->arity; i++) {
    const tp_value *operand = &s->operands[i];
    if (has_open_sign(operand) || operand->radius > fabs(operand->number.real) / 2)
      return TP_TRAIT_OPEN_SIGN;
  }
  return 0;
}

/* With the term of second order, which is all that the square of a zero has. */
static double sway_of_product(const step *s) {
  return s->sways[0] * s->numbers[1].real + s->sways[1] * s->numbers[0].real +
         FEW_ROUNDINGS * s->sways[0] * s->sways[1];
}

static tp_value multiply(const step *s) {
  tp_value product = s->is_point ? literally(s) : bounded(s);
  if (s->is_point && product.traits & TP_TRAIT_ROUNDED)
    product.term_radius = fabs(product.number.real) * unit_of(s->format);
  product = finish(s, product, sway_of_product(s), TP_TRAIT_SCALED | sign_trait(s));
  if (!(s->latitude->pinned[0] >> s->type & 1)) return product;
  /* Even then, a sum in this format may fuse it. */
  tp_value pinned = settled(product);
  pinned.term_radius = product.term_radius;
  return pinned;
}

/* In any order of a product, `mass` binades is the furthest that a part of it strays from 1. */
static tp_value multiply_in_any_order(const step *s) {
  double binades = 0;
  for (size_t i = 0; i < 2; i++) {
    const double factor = fabs(s->numbers[i].real);
    if (s->operands[i].traits & TP_TRAIT_ANY_PRODUCT)
      binades += s->operands[i].mass;
    else if (isnormal(factor))
      binades += fabs(log2(factor));
  }
  if (binades >= -s->format->min_exponent) return UNKNOWN;
  tp_value product =
      finish(s, bounded(s), sway_of_product(s), TP_TRAIT_ANY_PRODUCT | sign_trait(s));
  product.mass = binades;
  return product;
}

/* What a loop carries is multiplied by a factor of a reduction, unless softmax rescales it. */
static bool extends_product(const step *s) {
  const unsigned traits = s->operands[0].traits | s->operands[1].traits;
  return traits & TP_TRAIT_ANY_PRODUCT ||
         (traits & TP_TRAIT_ACCUMULATOR && !(traits & TP_TRAIT_FROM_EXP));
}

static tp_value divide(const step *s) {
  /* A NaN may stand for an infinite divisor that an infinite input caused. */
  const unsigned caused = TP_TRAIT_COMPUTED | TP_TRAIT_FROM_INFINITY;
  const bool may_be_nan = isinf(s->numbers[1].real) && (s->operands[1].traits & caused) == caused;
  if (has_open_sign(&s->operands[1]) || may_be_nan) return UNKNOWN;
  const tp_value quotient = s->is_point ? literally(s) : bounded(s);
  const double sway = (s->sways[0] - quotient.number.real * s->sways[1]) / s->numbers[1].real;
  return finish(s, quotient, sway, TP_TRAIT_SCALED | sign_trait(s));
}

/* An explicit fma rounds once, unless it is a step of a reduction. */
/* LLVM computes the fma of a narrower type in f32, and so rounds it twice. */
static tp_value fused_in_any_width(const step *s) {
  tp_value fused = literally(s);
  if (fused.state || !isfinite(fused.number.real) || tp_float_holds(s->type, TP_F32)) return fused;
  const double wide = tp_op_compute(TP_OP_FMA, TP_F32, TP_F32, s->numbers).real;
  const double gap = fabs(tp_float_round(s->type, wide) - fused.number.real);
  fused.radius = fmax(fused.radius, gap);
  return isfinite(gap) ? fused : UNKNOWN;
}

static tp_value multiply_add(const step *s) {
  step part = begin(s->latitude, TP_OP_MUL, s->type, s->operands);
  const double sway = sway_of_product(&part) + s->sways[2];
  const tp_value terms[] = {multiply(&part), s->operands[2]};
  tp_value sum = UNKNOWN;
  if (!terms[0].state) {
    part = begin(s->latitude, TP_OP_ADD, s->type, terms);
    sum = add(&part, false);
  }
  if (!s->is_point || sum.traits & TP_TRAIT_ANY_ORDER) return sum;
  const tp_value fused = fused_in_any_width(s);
  if (sum.state || fused.state) return finish(s, fused, sway, TP_TRAIT_OPEN_SIGN);
  sum.term_radius += sum.radius;
  sum.number = fused.number;
  sum.radius = fused.radius;
  return sum;
}

/* Other ops */

static bool is_close(tp_dtype type, const tp_value *a, const tp_value *b) {
  const double sway = computed_sway(a) + computed_sway(b);
  return tp_is_float(type) && sway > 0 &&
         fabs(a->number.real - b->number.real) <= FEW_ROUNDINGS * sway + a->radius + b->radius;
}

tp_value tp_allow_close_choice(tp_dtype type, tp_value taken, const tp_value *other) {
  if (taken.state || other->state || !is_close(type, &taken, other)) return taken;
  if (computed_sway(other) > computed_sway(&taken)) taken.sway = other->sway;
  taken.traits |= TP_TRAIT_COMPUTED | TP_TRAIT_OPEN_SIGN | (other->traits & INHERITED);
  return taken;
}

static tp_value extremum(const step *s) {
  const tp_value *operands = s->operands;
  const tp_number chosen = tp_op_compute(s->op, s->type, s->type, s->numbers);
  const size_t at = bits_of(chosen.real) != bits_of(s->numbers[0].real) &&
                    !(isnan(chosen.real) && isnan(s->numbers[0].real));
  tp_value result = s->is_point ? tp_exactly(chosen) : bounded(s);
  if (result.state) return result;
  result.sway = operands[at].sway;
  result.traits = (uint16_t)(s->traits | (operands[at].traits & TP_TRAIT_COMPUTED));
  const bool may_give_either = (s->op == TP_OP_MAXNUM || s->op == TP_OP_MINNUM) &&
                               bits_of(s->numbers[0].real) == bits_of(-s->numbers[1].real);
  if (may_give_either || has_open_sign(&operands[0]) || has_open_sign(&operands[1]))
    result.traits |= TP_TRAIT_OPEN_SIGN;
  return tp_allow_close_choice(s->type, result, &operands[!at]);
}

static tp_value with_sign(const step *s) {
  const tp_value *operand = &s->operands[0];
  if (s->op == TP_OP_COPYSIGN && (has_open_sign(&s->operands[1]) || isnan(s->numbers[1].real)))
    return UNKNOWN;
  const tp_value bound = bounded(s);
  if (bound.state) return bound;
  tp_value result = s->op == TP_OP_NEG ? *operand : settled(*operand);
  const bool flips = !signbit(bound.number.real) != !signbit(operand->number.real);
  result.number = bound.number;
  result.traits |= operand->traits & TP_TRAIT_COMPUTED;
  result.sway = flips && operand->traits & TP_TRAIT_COMPUTED ? -operand->sway : operand->sway;
  if (s->op != TP_OP_NEG) result.traits &= (uint16_t)~TP_TRAIT_OPEN_SIGN;
  return result;
}

/* By differences over a few sways, each way. NaN if that leaves the function's domain. */
static double sway_of_function(const step *s) {
  const double centre = tp_op_compute(s->op, TP_F64, TP_F64, s->numbers).real;
  double reach = FEW_ROUNDINGS, largest = 0;
  /* Differences of doubles need a longer step than a few of their roundings. */
  if (s->type == TP_F64 && fabs(s->sways[0]) < fabs(s->numbers[0].real) * 0x1p-40) reach *= 0x1p10;
  for (int way = -1; way <= 1; way += 2) {
    tp_number moved[TP_MAX_OPERANDS] = {{0}};
    bool is_computed = false;
    for (unsigned i = 0; i < s->arity; i++) {
      /* A negative base has whole powers only. */
      const bool stays = s->op == TP_OP_POW && i == 1 && s->numbers[0].real <= 0;
      moved[i].real = s->numbers[i].real + (stays ? 0 : way * reach * s->sways[i]);
      is_computed |= computed_sway(&s->operands[i]) > 0;
    }
    const double there = tp_op_compute(s->op, TP_F64, TP_F64, moved).real;
    if (is_computed && !isnan(there) != !isnan(centre)) return NAN;
    const double sway = way * (there - centre) / reach;
    if (fabs(sway) > fabs(largest)) largest = sway;
  }
  return largest;
}

static tp_value function_of(const step *s) {
  const tp_op_info *info = tp_op_info_of(s->op);
  const bool sees_signs = s->op == TP_OP_RSQRT || info->binary;
  if (sees_signs && (has_open_sign(&s->operands[0]) || has_open_sign(&s->operands[s->arity - 1])))
    return UNKNOWN;
  tp_value result = s->is_point ? literally(s) : bounded(s);
  const double sway = result.state ? 0 : sway_of_function(s);
  if (isnan(sway)) return UNKNOWN;
  if (s->latitude->approximates && (info->unary || info->binary || s->op == TP_OP_SQRT)) {
    if (!isfinite(result.number.real) || !(fabs(s->numbers[0].real) <= LARGEST_APPROXIMATED))
      return UNKNOWN;
    result.radius += APPROXIMATION * (fabs(result.number.real) + 1);
  }
  const bool is_exponential = s->op == TP_OP_EXP || s->op == TP_OP_EXP2;
  return finish(s, result, sway, sign_trait(s) | (is_exponential ? TP_TRAIT_FROM_EXP : 0));
}

static tp_value apply_to_floats(const step *s) {
  switch (s->op) {
  case TP_OP_ADD:
  case TP_OP_SUB: return add(s, false);
  case TP_OP_MUL: return extends_product(s) ? multiply_in_any_order(s) : multiply(s);
  case TP_OP_DIVF: return divide(s);
  case TP_OP_FMA: return multiply_add(s);
  case TP_OP_MAX:
  case TP_OP_MIN:
  case TP_OP_MAXNUM:
  case TP_OP_MINNUM: return extremum(s);
  case TP_OP_NEG:
  case TP_OP_ABS:
  case TP_OP_COPYSIGN: return with_sign(s);
  case TP_OP_FLOOR:
  case TP_OP_CEIL:
  case TP_OP_ROUND:
  case TP_OP_ROUNDEVEN:
  case TP_OP_TRUNC:
  case TP_OP_REMF: return settled(finish(s, bounded(s), 0, sign_trait(s)));
  default: return function_of(s);
  }
}

/* A narrowing is no step: a few roundings before it may move it to the next number. */
static tp_value narrow(const tp_latitude *latitude, tp_dtype to, tp_dtype from,
                       const tp_value *operand) {
  const tp_float_format *format = tp_float_format_of(to);
  const double real = operand->number.real;
  if (!isfinite(real))
    return (tp_value){.number.real = tp_float_round(to, real),
                      .traits = operand->traits & INHERITED};
  tp_value result = rounded_span(to, real, tp_allowed_distance(latitude, from, operand));
  if (result.state) return result;
  result.traits |= operand->traits & (INHERITED | TP_TRAIT_OPEN_SIGN);
  if (result.number.real != real) result.traits |= TP_TRAIT_ROUNDED;
  const bool is_rescaled = operand->traits & (TP_TRAIT_FROM_EXP | TP_TRAIT_SCALED);
  if (!latitude->skips_roundings && !(is_rescaled && latitude->movable >> to & 1)) return result;
  if (real != 0) result.radius += 2 * fabs(real) * unit_of(format) + smallest_of(format);
  result.sway = sway_in(latitude, format, &result);
  result.traits |= TP_TRAIT_COMPUTED;
  return result;
}

static tp_value convert_float(const tp_latitude *latitude, tp_op op, tp_dtype to, tp_dtype from,
                              const tp_value *operand) {
  if (op == TP_OP_BITCAST && has_open_sign(operand)) return UNKNOWN;
  if (op == TP_OP_BITCAST || !tp_is_float(to))
    return tp_value_apply(&BOUNDS, op, to, from, operand);
  if (!tp_float_holds(to, from)) return narrow(latitude, to, from, operand);
  tp_value wide = settled(*operand);
  wide.sway = operand->sway;
  wide.traits |= operand->traits & TP_TRAIT_COMPUTED;
  return wide;
}

tp_value tp_allow_op(const tp_latitude *latitude, tp_op op, tp_dtype to, tp_dtype from,
                     const tp_value *operands) {
  if (tp_is_float(from) && op >= TP_OP_CAST) return convert_float(latitude, op, to, from, operands);
  if (tp_is_float(from) && to == from) {
    const step s = begin(latitude, op, from, operands);
    return apply_to_floats(&s);
  }
  tp_value result = tp_value_apply(&BOUNDS, op, to, from, operands);
  const tp_value *last = &operands[tp_op_info_of(op)->arity - 1];
  if (to == TP_I1 &&
      (is_close(from, operands, last) || (operands->traits | last->traits) & TP_TRAIT_CLOSE))
    result.traits = TP_TRAIT_CLOSE;
  return result;
}

tp_value tp_allow_fold(const tp_latitude *latitude, tp_op op, tp_dtype type,
                       const tp_value *operands) {
  const step s = begin(latitude, op, type, operands);
  if (op == TP_OP_ADD) return add(&s, true);
  return op == TP_OP_MUL ? multiply_in_any_order(&s) : extremum(&s);
}

tp_value tp_allow_input(const tp_latitude *latitude, tp_number number, uint64_t identity) {
  return (tp_value){.number = number,
                    .sway = weight_of(latitude, identity),
                    .traits = isinf(number.real) ? TP_TRAIT_FROM_INFINITY : 0};
}

double tp_allowed_distance(const tp_latitude *latitude, tp_dtype type, const tp_value *value) {
  const bool is_rounded = latitude->presumes_rounding || value->traits & TP_TRAIT_ROUNDED;
  if (!is_rounded || !(value->traits & TP_TRAIT_COMPUTED)) return value->radius;
  const tp_float_format *format = tp_float_format_of(type);
  const double sway = fmax(fabs(value->sway), fabs(value->number.real) * unit_of(format));
  return isnan(value->sway) ? INFINITY
                            : value->radius + FEW_ROUNDINGS * (sway + smallest_of(format));
}

bool tp_allows(const tp_latitude *latitude, tp_dtype type, const tp_value *value,
               tp_number actual) {
  if (!tp_is_float(type)) return value->number.integer == actual.integer;
  const double expected = value->number.real, given = actual.real;
  /* Regrouping moves overflows about, and with them infinities and NaNs. */
  if (latitude->regroups && !(isfinite(expected) && isfinite(given)) &&
      value->traits & TP_TRAIT_COMPUTED)
    return true;
  if (!isfinite(expected)) {
    const bool stands_in = value->traits & TP_TRAIT_FROM_INFINITY && !isfinite(given) &&
                           value->traits & TP_TRAIT_COMPUTED && isnan(expected) != isnan(given);
    return stands_in || (isnan(expected) ? isnan(given) : expected == given);
  }
  const double distance = tp_allowed_distance(latitude, type, value);
  /* At the very top of the range, a few roundings decide whether a value overflows. */
  const double largest = tp_float_format_of(type)->largest, toward = copysign(1, given) * expected;
  if (!isfinite(given))
    return isinf(given) && toward > largest / FEW_ROUNDINGS && toward + distance > largest;
  if (expected == 0 && given == 0 && value->radius == 0)
    return latitude->ignores_zero_signs || has_open_sign(value) ||
           !signbit(expected) == !signbit(given);
  return fabs(given - expected) <= distance;
}
