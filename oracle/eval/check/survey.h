/* What decides how a function's outputs can be judged. */
#ifndef TP_EVAL_CHECK_SURVEY_H
#define TP_EVAL_CHECK_SURVEY_H

#include "base/table.h"
#include "core/function.h"
#include "eval/value.h"

typedef struct tp_check_survey {
  /* For its bounds. One that takes exponentials, or has a cast with `contract`, may narrow
   * its floats in other places. */
  tp_arithmetic arithmetic;
  bool is_deep; /* So many sums follow each other that a bound would allow anything. */
  bool has_floats;
  bool has_steps; /* One rounding may decide a floor, a cast to an integer or the choice of one. */
  bool has_quotients;
  /* By address: the float sums, differences and totals that are then scaled or exponentiated. */
  tp_table scaled_sums;
} tp_check_survey;

/* Call it under tp_protect_deep(). */
tp_check_survey tp_check_survey_of(const tp_function *function);

#endif
