/* Values of scalar expressions, and arithmetic on them that bounds rounding. */
#ifndef TP_EVAL_VALUE_H
#define TP_EVAL_VALUE_H

#include "core/op.h"

#include <math.h>
#include <string.h>

/* How many half units in the last place a math library may be off. */
enum { TP_LIBM_ERROR = 8 };

typedef enum tp_value_state {
  TP_VALUE_KNOWN,
  TP_VALUE_UNDEFINED, /* Poison, which nothing absorbs, if `number.integer` is 1. */
  TP_VALUE_UNKNOWN,   /* Rounding decides it, or it overflows. It may also be undefined. */
} tp_value_state;

enum {
  TP_TRAIT_COMPUTED = 1 << 0, /* By arithmetic. Otherwise `sway` is an input's weight, or 0. */
  TP_TRAIT_ROUNDED = 1 << 1,  /* Something was rounded on the way to it. */
  TP_TRAIT_FROM_INFINITY = 1 << 2,
  TP_TRAIT_FROM_EXP = 1 << 3,
  TP_TRAIT_OPEN_SIGN = 1 << 4,   /* If it is zero, either sign will do. */
  TP_TRAIT_ANY_ORDER = 1 << 5,   /* A sum with the terms of a reduction in it. */
  TP_TRAIT_ACCUMULATOR = 1 << 6, /* A loop carries it, so what is added to it is a term. */
  TP_TRAIT_SCALED = 1 << 7,      /* A product or a quotient. */
  TP_TRAIT_CLOSE = 1 << 8,       /* A condition that a few roundings could turn. */
  TP_TRAIT_ANY_PRODUCT = 1 << 9, /* A product with the factors of a reduction in it. */
};

/* Within `radius` of `number` lie both the value over the reals and what floats give, in every
 * order of summation, fused or not. Integers, infinities and NaN have no radius. */
typedef struct tp_value {
  tp_number number;
  double radius;
  /* A sum remembers its terms, so that the bound covers regrouping across ops. */
  double mass, term_radius; /* Totals of the terms' magnitudes and radii. */
  uint32_t term_count;      /* 0 unless this is a sum. */
  int16_t grain;            /* Every term is a multiple of 2 to this. */
  uint8_t state;
  uint16_t traits; /* These two are for eval/allowance.h. */
  double sway;
} tp_value;

/* Start from {0}, which bounds every rounding. */
typedef struct tp_arithmetic {
  bool executes;          /* Round each op as IEEE does, with no radius. */
  tp_dtype least_format;  /* If set, narrower floats are executed in this format. */
  bool doubts_absorption; /* A zero in the data times an undefined value may be poison. */
  bool doubts_nan_bits;   /* Even in an execution, the bits of a NaN are unknown. */
  /* Narrowing a float, and multiplying floats of up to 16 bits, each count as a rounding that may
   * happen elsewhere or not at all: attention kernels differ in just those. */
  bool moves_narrowing;
} tp_arithmetic;

/* The float format `least` if it is set and holds `type`; otherwise `type`. */
static inline tp_dtype tp_at_least(tp_dtype type, tp_dtype least) {
  return least && tp_is_float(type) && tp_float_holds(least, type) ? least : type;
}

static inline double tp_power_of_two(int exponent) {
  if (exponent < -1022 || exponent > 1023) return ldexp(1, exponent);
  const uint64_t bits = (uint64_t)(exponent + 1023) << 52;
  double power;
  memcpy(&power, &bits, sizeof power);
  return power;
}

static inline tp_value tp_exactly(tp_number number) {
  return (tp_value){.number = number};
}
static inline tp_value tp_no_value(tp_value_state state) {
  return (tp_value){.state = (uint8_t)state};
}

tp_value tp_value_apply(const tp_arithmetic *arithmetic, tp_op op, tp_dtype to, tp_dtype from,
                        const tp_value *operands);

/* Whether two known values cannot be the same number. NaN equals NaN. */
bool tp_values_differ(tp_dtype type, const tp_value *a, const tp_value *b, bool zeros_have_signs);

#endif
