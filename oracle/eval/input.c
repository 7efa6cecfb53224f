#include "eval/input.h"

#include "base/random.h"
#include "core/op.h"

#include <math.h>

static tp_number from_integer(tp_dtype type, int64_t value) {
  if (tp_is_float(type)) return (tp_number){.real = tp_float_round(type, (double)value)};
  return tp_op_compute(TP_OP_CAST, type, TP_I64, &(tp_number){.integer = value});
}

static tp_number from_real(tp_dtype type, double value) {
  const double largest = tp_float_format_of(type)->largest;
  return (tp_number){.real = tp_float_round(type, fmax(fmin(value, largest), -largest))};
}

static tp_number extreme_integer(tp_dtype type, uint64_t bits) {
  const uint64_t top = (uint64_t)1 << ((tp_dtype_bits(type) - 1) & 63);
  const uint64_t extremes[] = {top, top - 1, top + 1, top / 2, UINT64_MAX, 0, 1, 2};
  return from_integer(type, (int64_t)extremes[bits % TP_COUNT(extremes)]);
}

static double uniform_of(uint64_t bits) {
  return (double)(int64_t)bits * 0x1p-63;
}

static tp_number any_magnitude(tp_dtype type, uint64_t bits, double mantissa) {
  const tp_float_format *format = tp_float_format_of(type);
  const uint64_t draw = tp_mix(bits, 1);
  if (!format) return from_integer(type, (int64_t)bits >> (63 - draw % tp_dtype_bits(type)));
  const int lowest = format->min_exponent - format->precision + 1;
  const int span = ilogb(format->largest) - lowest + 1;
  return from_real(type, ldexp(mantissa, lowest + (int)(draw % (uint64_t)span)));
}

static tp_number generate(tp_pattern pattern, tp_dtype type, uint64_t bits) {
  static const double specials[] = {NAN, INFINITY, -INFINITY, 0.0, -0.0, -0.0, 1, -1, 2, -2};
  const bool is_float = tp_is_float(type);
  /* Indices are mostly used to index, so they stay small and not negative. */
  if (type == TP_INDEX && pattern > TP_PATTERN_ONES && pattern < TP_PATTERN_UNIFORM)
    return from_integer(type, (int64_t)(bits >> 8) % (pattern == TP_PATTERN_SMALL ? 2 : 5));
  const int sign = bits & 1 ? -1 : 1;
  const int64_t draw = (int64_t)(bits >> 8);
  const double mantissa = sign * (1 + (double)(bits >> 12) * 0x1p-52);
  /* A scale has no sign and no zero. */
  if (type == TP_F8E8M0FNU && pattern < TP_PATTERN_BINADES && pattern != TP_PATTERN_SPECIALS)
    return from_real(type, pattern > TP_PATTERN_ONES ? ldexp(1, (int)(draw % 5) - 2) : 1);
  if (type == TP_I1 && pattern > TP_PATTERN_ONES) return from_integer(type, draw & 1);
  switch (pattern) {
  case TP_PATTERN_ZEROS: return from_integer(type, 0);
  case TP_PATTERN_ONES: return from_integer(type, 1);
  case TP_PATTERN_SIGNS: return from_integer(type, sign);
  case TP_PATTERN_SMALL: return from_integer(type, sign * (1 + draw % 4));
  case TP_PATTERN_POSITIVE: return from_integer(type, 1 + draw % 4);
  case TP_PATTERN_NEGATIVE: return from_integer(type, -1 - draw % 4);
  case TP_PATTERN_FRACTIONS:
    return is_float ? from_real(type, (double)(draw % 17 - 8) / 8)
                    : from_integer(type, draw % 17 - 8);
  case TP_PATTERN_LARGE:
    return is_float ? from_real(type, (double)(draw % 401 - 200))
                    : from_integer(type, draw % 401 - 200);
  case TP_PATTERN_DEEP:
    return is_float ? from_real(type, (double)(draw % 81 - 200))
                    : from_integer(type, draw % 81 - 200);
  case TP_PATTERN_ALL_BITS:
    return is_float ? from_real(type, ldexp(mantissa, (int)(bits >> 1 & 1) - 1))
                    : from_integer(type, (int64_t)bits);
  case TP_PATTERN_EXTREMES:
    return is_float ? from_real(type, ldexp(mantissa, (int)(bits >> 1 & 127) % 41 - 20))
                    : extreme_integer(type, bits >> 8);
  case TP_PATTERN_UNIFORM:
    return is_float ? from_real(type, uniform_of(bits)) : from_integer(type, (int64_t)bits);
  case TP_PATTERN_BINADES: return any_magnitude(type, bits, mantissa);
  case TP_PATTERN_SPECIALS: break;
  }
  return is_float ? (tp_number){.real = tp_float_round(type, specials[draw % 10])}
                  : extreme_integer(type, bits >> 8);
}

static bool is_covered(const tp_input *input, int64_t position, uint64_t bits) {
  const tp_overlay *overlay = &input->overlay;
  if (tp_zero_extend(tp_mix(bits, 2), overlay->rarity)) return false;
  if (!overlay->end) return true;
  for (size_t d = input->rank - 1; d > overlay->dim; d--) position /= input->shape[d];
  position %= input->shape[overlay->dim];
  return position >= overlay->first && position < overlay->end;
}

static tp_number confine_real(tp_dtype type, const tp_limits *limits, double real) {
  if (real >= limits->low && real <= limits->high) return (tp_number){.real = real};
  const double half = limits->high / 2 - limits->low / 2, middle = limits->low + half;
  const double folded = isfinite(real) && half > 0 ? middle + remainder(real, 2 * half) : middle;
  double rounded = from_real(type, isinf(real) ? middle + copysign(half, real) : folded).real;
  if (rounded < limits->low || rounded > limits->high) rounded = from_real(type, middle).real;
  return (tp_number){.real = rounded};
}

static tp_number confine(const tp_input *input, tp_number number) {
  const tp_limits *limits = &input->limits;
  if (tp_is_float(input->type)) return confine_real(input->type, limits, number.real);
  const int64_t low = (int64_t)fmax(ceil(limits->low), -0x1p62);
  const int64_t high = (int64_t)fmin(floor(limits->high), 0x1p62);
  /* Limits above the signed range are meant for an unsigned reading. */
  const unsigned bits = tp_dtype_bits(input->type);
  const uint64_t own =
      low < 0 ? (uint64_t)number.integer : tp_zero_extend((uint64_t)number.integer, bits);
  const uint64_t span = (uint64_t)high - (uint64_t)low + 1;
  return from_integer(input->type, (int64_t)((uint64_t)low + (own - (uint64_t)low) % span));
}

static tp_number generated_element(const tp_input *input, int64_t position) {
  const uint64_t bits = tp_mix(input->seed, (uint64_t)position);
  if (input->overlay.count && is_covered(input, position, bits))
    return input->overlay.values[tp_mix(bits, 3) % input->overlay.count];
  if (input->sparsity && tp_zero_extend(tp_mix(bits, 0), input->sparsity)) return (tp_number){0};
  const tp_number number = generate(input->pattern, input->type, bits);
  if (input->scale == 0 || !tp_is_float(input->type)) return number;
  return from_real(input->type, input->offset + input->scale * number.real);
}

static tp_number drawn_element(const tp_input *input, int64_t position) {
  const tp_number *chosen = tp_table_get(&input->chosen, &position, sizeof position);
  if (chosen) return input->limits.binds_chosen ? confine(input, *chosen) : *chosen;
  const tp_number number = generated_element(input, position);
  return input->limits.is_set ? confine(input, number) : number;
}

/* The storage formats lack NaN, or zero and a sign, so what is drawn for any float may not fit. */
tp_number tp_input_element(const tp_input *input, int64_t position) {
  if (input->elements) return tp_load(input->type, input->elements, (size_t)position);
  const tp_number number = drawn_element(input, position);
  if (!tp_is_storage_only(input->type)) return number;
  const double real = input->type == TP_F8E8M0FNU && number.real == 0 ? 1 : number.real;
  return (tp_number){.real = tp_float_decode(input->type, tp_float_encode(input->type, real))};
}

bool tp_input_is_plain(const tp_input *input) {
  return !input->elements && !input->sparsity && input->scale == 0 && !input->overlay.count &&
         !input->limits.is_set;
}

tp_number *tp_input_choose(tp_arena *arena, tp_input *input, int64_t position, tp_number value) {
  input->chosen.arena = arena;
  tp_number *slot = TP_COPY_ARRAY(arena, tp_number, &value, 1);
  tp_table_entry *entry = tp_table_entry_for(&input->chosen, &position, sizeof position);
  if (!entry->value) TP_PUSH(arena, input->chosen_positions, position);
  entry->value = slot;
  return slot;
}

void tp_input_store(const tp_input *input, tp_dtype storage, void *elements) {
  int64_t count;
  if (!tp_count_elements(input->shape, input->rank, &count)) return;
  /* The weights of a model: the same numbers as below, several times as fast. */
  const bool is_weight = input->pattern == TP_PATTERN_UNIFORM && input->type == TP_F32 &&
                         storage == TP_F32 && input->scale > 0 && input->scale < 0x1p64 &&
                         fabs(input->offset) < 0x1p64 && !input->elements && !input->sparsity &&
                         !input->overlay.count && !input->limits.is_set && !input->chosen.count;
  for (int64_t i = 0; is_weight && i < count; i++) {
    const float uniform = (float)uniform_of(tp_mix(input->seed, (uint64_t)i));
    ((float *)elements)[i] = (float)(input->offset + input->scale * uniform);
  }
  for (int64_t i = 0; !is_weight && i < count; i++)
    tp_store(storage, elements, (size_t)i, tp_input_element(input, i));
}
