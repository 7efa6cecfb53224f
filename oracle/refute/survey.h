/* What trials need to know about the two functions. */
#ifndef TP_REFUTE_SURVEY_H
#define TP_REFUTE_SURVEY_H

#include "eval/allowance.h"
#include "eval/roles.h"

typedef struct tp_survey {
  bool has_floats, has_exponentials, has_reductions;
  size_t reduction_count;   /* In both. */
  bool is_after_narrower;   /* It rounds to a format that is coarser than `before` uses there. */
  unsigned formats;         /* 1 << type for each float format that occurs. */
  tp_exprs tile_sizes;      /* Small constants of index expressions. */
  tp_exprs reals, integers; /* Other constants. */
  tp_latitude latitude;     /* What `before` leaves open. */
  const tp_argument_role *roles; /* Of the arguments, in `before`. */
  /* `after` may pass an integer through a NaN, whose sign and payload the evaluators drop. */
  bool carries_bits_in_floats;
} tp_survey;

tp_survey tp_survey_pair(const tp_function *before, const tp_function *after);

#endif
