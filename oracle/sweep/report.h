#ifndef TP_SWEEP_REPORT_H
#define TP_SWEEP_REPORT_H

#include "sweep/shrink.h"

struct tp_sweep_report {
  tp_arena storage;
  tp_finding finding;
  tp_tally tally;
  bool has_stages;
  const char *text, *contract, *evidence, *cause, *description, *map, *replay;
};

/* A report of a pass, in `arena`. */
tp_sweep_report *tp_sweep_report_new(tp_arena *arena, const tp_terms *terms, const tp_tally *tally);
/* `rig` holds the failure's recipe, built. */
void tp_sweep_report_fail(tp_sweep_report *report, tp_arena *arena, tp_rig *rig,
                          const tp_observation *seen, const char *cause);
/* Writes the text and hands the arena to the report. `first` is the failure before shrinking. */
void tp_sweep_report_finish(tp_sweep_report *report, tp_arena *arena, const tp_terms *terms,
                            const tp_sweep_options *options, const tp_failure *first);

#endif
