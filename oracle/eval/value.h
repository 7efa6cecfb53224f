/* Values of scalar expressions, and arithmetic on them that bounds rounding. */
#ifndef TP_EVAL_VALUE_H
#define TP_EVAL_VALUE_H

#include "core/op.h"

/* How many half units in the last place a math library may be off. */
enum { TP_LIBM_ERROR = 8 };

typedef enum tp_value_state {
  TP_VALUE_KNOWN,
  TP_VALUE_UNDEFINED, /* Poison, which nothing absorbs, if `number.integer` is 1. */
  TP_VALUE_UNKNOWN,   /* Rounding decides it, or it overflows. It may also be undefined. */
} tp_value_state;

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
} tp_value;

/* Start from {0}, which bounds every rounding. */
typedef struct tp_arithmetic {
  bool executes;          /* Round each op as IEEE does, with no radius. */
  bool is_finite;         /* An op that leaves the finite numbers gives TP_VALUE_UNKNOWN. */
  bool underflows;        /* An exponential far below the smallest number is 0, as in floats. */
  bool zeros_have_signs;  /* A zero whose sign is open gets a radius. */
  bool doubts_absorption; /* A zero in the data times an undefined value may be poison. */
  /* 1 << type for each format whose rounding counts as meaning: in products [0], in sums [1]. */
  unsigned rounds_in[2];
  /* Narrowing a float, and multiplying floats of up to 16 bits, each count as a rounding that may
   * happen elsewhere or not at all: attention kernels differ in just those. */
  bool moves_narrowing;
} tp_arithmetic;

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
