/* Running both functions on one set of inputs, and comparing them. */
#ifndef TP_REFUTE_TRIAL_H
#define TP_REFUTE_TRIAL_H

#include "eval/evaluator.h"
#include "prove/search/prover.h"

#include <tileproof/verify.h>

/* A place to look at: an element of a result, or a point in the scope of a requirement. */
typedef struct tp_site {
  const tp_requirement *requirement;
  const int64_t *point; /* One value for each variable of its scope, innermost first. */
  size_t result;
  int64_t index[TP_MAX_RANK];
} tp_site;

typedef struct tp_counterexample {
  tp_fault fault;
  tp_input *inputs;
  tp_site site;
} tp_counterexample;

typedef struct tp_tester {
  tp_prover *prover;
  tp_core *core;
  const tp_function *sides[2];
  tp_evaluator evaluators[2];
  uint64_t seed;
  bool has_exponentials;
  tp_exprs constants; /* Those that index expressions hold: likely tile sizes and limits. */

  uint64_t trial_count, element_count;
  int64_t steps_spent;
  const tp_requirement *violated_before; /* The latest reason why inputs did not count. */
  tp_counterexample finding;
} tp_tester;

typedef enum tp_outcome {
  TP_AGREED,
  TP_DIFFERED,    /* tester->finding is set, and refers to the inputs. */
  TP_EXCLUDED,    /* `before` has undefined behaviour. */
  TP_UNFINISHED,  /* The steps ran out before anything was compared. */
  TP_UNDECIDABLE, /* Rounding or overflow hid every element. */
} tp_outcome;

void tp_tester_init(tp_tester *tester, tp_prover *prover, const tp_function *before,
                    const tp_function *after, uint64_t seed);

/* Steps for each side: `most` for the first element of a result, `usual` for all the others. */
typedef struct tp_effort {
  int64_t usual, most;
} tp_effort;

/* Looks at `first`, if given, and then at as many elements as the effort allows. */
tp_outcome tp_run_trial(tp_tester *tester, tp_input *inputs, const tp_site *first,
                        tp_effort effort);
/* Looks at `site` alone. */
tp_outcome tp_replay(tp_tester *tester, tp_input *inputs, const tp_site *site, tp_effort effort);

void tp_bind_point(tp_evaluator *evaluator, const tp_site *site);

#endif
