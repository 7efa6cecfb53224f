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

static tp_number generate(tp_pattern pattern, tp_dtype type, uint64_t bits) {
  static const double specials[] = {NAN, INFINITY, -INFINITY, 0.0, -0.0, -0.0, 1, -1, 2, -2};
  const bool is_float = tp_is_float(type);
  /* Indices are mostly used to index, so they stay small and not negative. */
  if (type == TP_INDEX && pattern > TP_PATTERN_ONES)
    return from_integer(type, (int64_t)(bits >> 8) % (pattern == TP_PATTERN_SMALL ? 2 : 5));
  const int sign = bits & 1 ? -1 : 1;
  const int64_t draw = (int64_t)(bits >> 8);
  const double mantissa = sign * (1 + (double)(bits >> 12) * 0x1p-52);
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
  case TP_PATTERN_SPECIALS: break;
  }
  return is_float ? (tp_number){.real = tp_float_round(type, specials[draw % 10])}
                  : extreme_integer(type, bits >> 8);
}

tp_number tp_input_element(const tp_input *input, int64_t position) {
  if (input->elements) return tp_load(input->type, input->elements, (size_t)position);
  const tp_number *chosen = tp_table_get(&input->chosen, &position, sizeof position);
  if (chosen) return *chosen;
  const uint64_t bits = tp_mix(input->seed, (uint64_t)position);
  if (input->sparsity && tp_zero_extend(tp_mix(bits, 0), input->sparsity)) return (tp_number){0};
  return generate(input->pattern, input->type, bits);
}

tp_number *tp_input_choose(tp_arena *arena, tp_input *input, int64_t position, tp_number value) {
  input->chosen.arena = arena;
  tp_number *slot = TP_COPY_ARRAY(arena, tp_number, &value, 1);
  tp_table_entry *entry = tp_table_entry_for(&input->chosen, &position, sizeof position);
  if (!entry->value) TP_PUSH(arena, input->chosen_positions, position);
  entry->value = slot;
  return slot;
}

void tp_input_store(const tp_input *input, tp_array *array) {
  for (size_t i = 0; i < array->count; i++)
    tp_store(array->type, array->data, i, tp_input_element(input, (int64_t)i));
}
