/* Pairs of small integer functions, built in the core. Both compute one chain of stages, each stage
 * in a way of its own, and `after` may have a slip. They are exact, so evaluation is a fair judge.
 */
#ifndef TP_FUZZ_TARGETS_RULES_PAIRS_H
#define TP_FUZZ_TARGETS_RULES_PAIRS_H

#include "base/random.h"
#include "core/function.h"

/* The fuzzer's bytes, and random numbers once those are used up. */
typedef struct choices {
  const uint8_t *data;
  size_t size;
  tp_random random;
} choices;

int choose_below(choices *from, int limit);

/* Each takes a vector of n elements and an n x n matrix, and returns a vector. */
void build_pair(tp_core *core, choices *from, const tp_function *out_sides[2]);

#endif
