#ifndef TP_VERIFY_REPORT_H
#define TP_VERIFY_REPORT_H

#include "refute/trial.h"

struct tp_report {
  tp_arena storage;
  tp_verdict verdict;
  const tp_diagnostic *summary;
  const char *details;
  uint64_t trial_count, element_count, obligation_count;
  TP_LIST(const char *) assumptions;

  tp_fault fault;
  size_t input_count;
  tp_input *inputs;
  const char **input_names;
  size_t result, element_rank;
  int64_t element[TP_MAX_RANK];
  const char *values[2];
};

/* Each fills in the verdict, the summary and the details, in `storage`. */
void tp_report_proof(tp_report *report, tp_arena *storage, const tp_prover *prover, bool explains);
void tp_report_trials(tp_report *report, tp_arena *storage, const tp_tester *tester, tp_loc loc,
                      const char *obstacle);
void tp_report_finding(tp_report *report, tp_arena *storage, tp_tester *tester);

#endif
