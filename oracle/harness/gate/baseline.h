/* The outcomes that a team has accepted: {"format": 2, "files": {PATH: {NAME: ENTRY}}}. An entry is
 * an outcome, or for a failure an object that also says which failure it is. Format 1 had outcomes
 * only. Paths are relative to the baseline's folder, so it works in any checkout. */
#ifndef TP_HARNESS_GATE_BASELINE_H
#define TP_HARNESS_GATE_BASELINE_H

#include "verify/job.h"

typedef struct baseline {
  const char *path, *folder;
  json_t *root; /* NULL if there is no baseline. */
} baseline;

/* With `may_be_new`, a missing file is an empty baseline. The job holds it. */
baseline tp_baseline_open(tp_job *job, const char *path, bool may_be_new);

/* Sets "baseline" in each of one file's results, to "known", "improved", "lost-proof" or "new", and
 * "vague" where a failure passes only because its entry does not say which failure it is. */
void tp_baseline_compare(tp_arena *arena, const baseline *known, const char *file, json_t *results,
                         const tp_verify_options *options);

/* Replaces what is known about one file. */
void tp_baseline_record(tp_arena *arena, baseline *known, const char *file, const json_t *results);
/* Leaves out the files that no longer exist. */
void tp_baseline_write(tp_arena *arena, baseline *known);

#endif
