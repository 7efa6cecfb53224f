/* From a failing case to the simplest one that fails in the same way, and to its likely cause. */
#ifndef TP_SWEEP_SHRINK_H
#define TP_SWEEP_SHRINK_H

#include "sweep/runner.h"

typedef struct tp_failure {
  tp_recipe recipe;
  tp_observation seen;
  bool is_intermittent; /* The recipe alone did not make it fail again. */
} tp_failure;

/* Start from {.runner = runner, .finding = finding}. */
typedef struct tp_prober {
  tp_runner *runner;
  tp_finding finding;
  double spent; /* In multiply-adds, so that the result does not depend on the machine's speed. */
} tp_prober;

/* Conforms and runs a recipe. True if it gives the prober's finding. */
bool tp_probe(tp_prober *prober, tp_recipe *recipe, bool explains, tp_observation *out_seen);

tp_failure tp_shrink(tp_runner *runner, const tp_failure *first);

/* Runs more cases to tell causes apart. */
const char *tp_diagnose(tp_arena *arena, tp_runner *runner, const tp_failure *failure);

#endif
