#ifndef TP_VERIFY_REPORT_H
#define TP_VERIFY_REPORT_H

#include "base/text.h"
#include "refute/lemmas.h"
#include "refute/replay.h"

/* For tests of the prover, a flag beside TP_VERIFY_*: no trial is run, so the verdict is TP_PROVED
 * or TP_UNDECIDED, and a proof is not searched for what it left out. */
#define TP_VERIFY_PROVER_ONLY ((uint64_t)1 << 32)

struct tp_report {
  tp_arena storage;
  tp_verdict verdict;
  const tp_diagnostic *summary;
  const char *details;
  uint64_t trial_count, element_count, obligation_count;
  tp_reach reach;
  size_t proved_op_count, op_count;
  TP_LIST(const char *) assumptions;

  tp_fault fault;
  size_t input_count;
  tp_input *inputs;
  const char **input_names;
  size_t result, element_rank;
  int64_t element[TP_MAX_RANK];
  const char *values[2];
  const tp_diagnostic *first_differences[2];
  const char *frontend_locations[2], *layer_texts[2];
  TP_LIST(tp_outline_entry) outline;
};

/* All that is known once the work on a pair has ended. */
typedef struct tp_conclusion {
  tp_report *report;
  tp_arena *storage; /* Of the report. */
  const tp_func *funcs[2];
  tp_tester *tester;
  const tp_parting *parting; /* May be NULL. */
  bool has_timed_out;        /* The clock, and no budget, ended a search. */
  tp_weak_lemmas weak_lemmas;
  bool is_unsearched; /* The proof rounds otherwise, and no element was within a trial's reach. */
  double deadline;    /* Past it, formulas are left out. */
} tp_conclusion;

/* Each fills in the verdict, the summary and the details. */
void tp_report_proof(const tp_conclusion *c, bool explains);
/* `obstacle` says why there is no proof. The verdict is "tested" if the trials have earned it. */
void tp_report_no_proof(const tp_conclusion *c, const char *obstacle);
void tp_report_finding(const tp_conclusion *c);

/* A size that 32 bits do not hold can be a counterexample, whose input would fill the memory. */
bool tp_report_input_is_huge(const tp_report *report, size_t argument);

#endif
