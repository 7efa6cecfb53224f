/* From a failing case to the simplest one that fails in the same way. */
#ifndef TP_SWEEP_SHRINK_H
#define TP_SWEEP_SHRINK_H

#include "sweep/runner.h"

typedef struct tp_failure {
  tp_sweep_recipe recipe;
  tp_observation seen;
  bool is_intermittent; /* The recipe alone, in a new process, did not fail in that way. */
} tp_failure;

/* Start from {.runner = runner, .finding = finding}. */
typedef struct tp_prober {
  tp_runner *runner;
  tp_finding finding;
  double spent; /* In multiply-adds, so that the result does not depend on the machine's speed. */
} tp_prober;

/* Conforms and runs a recipe. True if it gives the prober's finding. */
bool tp_probe(tp_prober *prober, tp_sweep_recipe *recipe, bool explains, tp_observation *out_seen);

/* Never shrinks to a case that one of the `known` forms covers, which would be another fault's. */
tp_failure tp_shrink(tp_prober *prober, const tp_failure *first, const tp_form *known,
                     size_t known_count);

#endif
