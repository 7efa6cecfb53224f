/* Sorting a sweep's failing cases into distinct faults. */
#ifndef TP_SWEEP_TRIAGE_H
#define TP_SWEEP_TRIAGE_H

#include "sweep/report.h"

enum { TP_MAX_FAULTS = 64 };

/* Start from {.arena = arena, .runner = runner, .report = report}. */
typedef struct tp_triage {
  tp_arena *arena;
  tp_runner *runner;
  tp_sweep_report *report;

  /* For each of the report's faults. */
  tp_form forms[TP_MAX_FAULTS];
  const char *causes[TP_MAX_FAULTS]; /* Without sizes. Variants of one fault share it. */

  size_t new_count; /* Faults that are neither waived nor variants. */
  size_t shrink_count;
  double spent_shrinking, spent_comparing;
  bool is_over; /* Nothing would be learnt by going on. */
} tp_triage;

/* Shrinks and diagnoses a failure, and adds it to the report unless it is there. `history` is the
 * request that met it, with its own number as the last; or NULL. */
void tp_triage_study(tp_triage *triage, const tp_failure *failure, const tp_request *history);
/* The same, after cheaper ways to tell that it is a fault that has been seen. */
void tp_triage_sort(tp_triage *triage, const tp_failure *failure, const tp_request *history);

/* Reads a replay line that names a stretch of a sweep. False for any other line. */
bool tp_read_stretch(const char *line, tp_request *request, uint64_t *out_seed, double *out_effort);
/* Replay lines count the effort in these parts. */
#define TP_EFFORT_PARTS 1e6

#endif
