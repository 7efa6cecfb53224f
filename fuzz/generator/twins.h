/* Pairs of functions that are equal or nearly so, made without a compiler. Which of the two holds
 * is not known: a rewrite may pad with the wrong value, or a token may be changed afterwards. */
#ifndef TP_GENERATOR_TWINS_H
#define TP_GENERATOR_TWINS_H

#include "generator/builder.h"

typedef struct gen_twins {
  const char *before, *after;
  const gen_type *arguments; /* Of `before`. Rank -1 is a scalar. */
  size_t argument_count;
} gen_twins;

gen_twins gen_write_twins(tp_arena *arena, const gen_plan *plan);

#endif
