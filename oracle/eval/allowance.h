/* What a function's value allows its replacement to give.
 *
 * Scalar arithmetic is done as IEEE does it, so what a function rounds away on purpose stays
 * rounded away. Two things widen the result:
 * - The radius covers what the function itself may give: every order of its reductions, each
 *   product fused or not, any math library.
 * - The sway is how far the value moves when every input and constant moves by one rounding. A law
 *   of real numbers that costs a few roundings stays within a few sways. One that loses digits does
 *   not, and a step such as `floor` passes no sway on. */
#ifndef TP_EVAL_ALLOWANCE_H
#define TP_EVAL_ALLOWANCE_H

#include "eval/value.h"

typedef struct tp_latitude {
  /* The sway is a derivative along one random direction, which may happen to be flat. So a
   * difference counts only once several directions have failed to explain it. */
  uint64_t direction;
  /* The replacement rounds, so even a value that is exact here may sway. */
  bool presumes_rounding;
  /* Adding a constant zero fixes the sign of a zero. It does so in a replacement, whereas in the
   * original it may be all that is left of a reduction. */
  bool has_strict_zeros;

  /* What fastmath flags allow. */
  bool skips_roundings, regroups, approximates, ignores_zero_signs;
  /* 1 << type for each format whose rounding is meaning, since the replacement does that work more
   * precisely: in products [0], in sums [1]. */
  unsigned pinned[2];
  /* 1 << type for each format to which the replacement rounds too, perhaps at another scale. */
  unsigned movable;
} tp_latitude;

/* An element of an argument. `identity` tells it from all others. */
tp_value tp_allow_input(const tp_latitude *latitude, tp_number number, uint64_t identity);
/* As tp_value_apply(), for known operands. Where the op may overflow, the value is unknown. */
tp_value tp_allow_op(const tp_latitude *latitude, tp_op op, tp_dtype to, tp_dtype from,
                     const tp_value *operands);
/* As tp_allow_op(), for one step of a reduction of floats: the total so far, and a term. */
tp_value tp_allow_fold(const tp_latitude *latitude, tp_op op, tp_dtype type,
                       const tp_value *operands);
/* A choice that a few roundings could turn. Where both arms are as close, it is no step. */
tp_value tp_allow_close_choice(tp_dtype type, tp_value taken, const tp_value *other);

/* How far from a known float the replacement's may lie. */
double tp_allowed_distance(const tp_latitude *latitude, tp_dtype type, const tp_value *value);
/* Whether the replacement may give `actual` for a known value. */
bool tp_allows(const tp_latitude *latitude, tp_dtype type, const tp_value *value, tp_number actual);

#endif
