#ifndef TP_SWEEP_REPORT_H
#define TP_SWEEP_REPORT_H

#include "sweep/shrink.h"

typedef struct tp_reported_fault {
  tp_kernel_fault fault;
  const char *first_map; /* Before shrinking; NULL where that changed nothing. */
} tp_reported_fault;

struct tp_sweep_report {
  tp_arena storage;
  const char *text, *contract;
  TP_LIST(tp_reported_fault) faults;
  tp_case_tally tally;
  tp_case_list schedule; /* Has no stages if only one case was asked for. */
  uint64_t unsorted;     /* Failing cases for whose cause there was no more time. */
  bool is_cut_short;
};

/* A report of a pass, in `arena`. */
tp_sweep_report *tp_sweep_report_new(tp_arena *arena, const tp_terms *terms);
/* Adds a fault whose key is its finding. `rig` holds the failure's recipe, built. The result lasts
 * until the next is added. */
tp_reported_fault *tp_sweep_report_add(tp_sweep_report *report, tp_arena *arena, tp_rig *rig,
                                       const tp_observation *seen, const char *cause);
/* Writes the text and hands the arena to the report. */
void tp_sweep_report_finish(tp_sweep_report *report, tp_arena *arena);

#endif
