/* Running both functions on one set of inputs, and comparing them element by element.
 *
 * `after` is executed as `run` would. `before` is evaluated for all that it allows. */
#ifndef TP_REFUTE_TRIAL_H
#define TP_REFUTE_TRIAL_H

#include "eval/evaluator.h"
#include "prove/search/prover.h"
#include "refute/survey.h"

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
  /* Set where both functions were evaluated whole, and one element alone may be out of reach. */
  const struct tp_whole_evidence *whole;
} tp_counterexample;

/* How much of the results one trial compared closely enough to show a fault. */
typedef struct tp_reach {
  uint64_t reached, total;
  bool is_enough; /* Of each result: for the verdict "tested". */
} tp_reach;

/* What the user says about one argument. */
typedef struct tp_given {
  const tp_array *sample;
  const int64_t *shape; /* NULL, or with TP_DYNAMIC where any size will do. */
  tp_limits limits;
} tp_given;

typedef struct tp_tester {
  /* The caller sets these, and then calls tp_tester_init(). */
  tp_prover *prover;
  const tp_function *sides[2];
  uint64_t seed;
  bool has_finite_inputs;
  bool skips_nans;       /* Where `before` gives one, since a later layer may bring it back. */
  const tp_given *given; /* One for each argument. */
  void (*on_progress)(void *user, double fraction, const char *label); /* May be NULL. */
  void *user;

  tp_core *core;
  tp_survey survey;
  tp_latitude latitude;
  tp_evaluator evaluators[2], second_opinion;

  uint64_t trial_count, element_count;
  int64_t steps_spent;
  tp_reach reach;                          /* The best so far. */
  bool has_met_defined, has_met_undefined; /* Elements of `before`. */
  bool has_run_out;                        /* The latest trial had too few steps for one element. */
  const tp_requirement *violated_before;   /* The latest reason why inputs did not count. */
  const tp_requirement *passed_limit;      /* One of `after` that has made a trial say nothing. */
  tp_counterexample finding;
} tp_tester;

typedef enum tp_outcome {
  TP_AGREED,
  TP_DIFFERED,    /* tester->finding is set, and refers to the inputs. */
  TP_EXCLUDED,    /* `before` has undefined behaviour. */
  TP_UNFINISHED,  /* The steps ran out before anything was compared. */
  TP_UNDECIDABLE, /* Rounding or overflow hid every element. */
} tp_outcome;

void tp_tester_init(tp_tester *tester);

typedef struct tp_effort {
  int64_t usual, most; /* Steps for each side: `most` for a result's first element, then `usual`. */
  bool is_ordinary;    /* The inputs are dense and moderate, so what is reached counts. */
  bool repeats_sizes;  /* An earlier trial checked these sizes. This one starts anywhere. */
} tp_effort;

/* Looks at `first`, if given, and then at as many elements as the effort allows. */
tp_outcome tp_run_trial(tp_tester *tester, tp_input *inputs, const tp_site *first,
                        tp_effort effort);
/* Looks at `site` alone. */
tp_outcome tp_replay(tp_tester *tester, tp_input *inputs, const tp_site *site, tp_effort effort);

/* Adds a result of `count` elements, of which `reached` were compared closely. */
void tp_extend_reach(tp_reach *reach, uint64_t reached, uint64_t count);
void tp_keep_best_reach(tp_tester *tester, tp_reach reach);

/* The site of a requirement that the evaluator has just found violated, and the reverse. */
tp_site tp_site_of_violation(tp_evaluator *evaluator, const tp_requirement *requirement);
void tp_bind_point(tp_evaluator *evaluator, const tp_site *site);

#endif
