/* The outcomes that a team has accepted: {"format": 1, "files": {PATH: {NAME: OUTCOME}}}.
 * Paths are relative to the baseline's folder, so it works from anywhere and in any checkout. */
#ifndef TP_HARNESS_GATE_BASELINE_H
#define TP_HARNESS_GATE_BASELINE_H

#include "harness/gate/file.h"

typedef struct baseline {
  const char *path, *folder;
  json_t *root; /* NULL if there is no baseline. Released by the caller. */
} baseline;

/* With `may_be_new`, a missing file is an empty baseline. */
void baseline_open(tp_arena *arena, baseline *known, const char *path, bool may_be_new);

/* Sets "baseline" in each of one file's results, to "known", "improved", "lost-proof" or "new". */
void baseline_compare(tp_arena *arena, const baseline *known, const char *file, json_t *results);

/* Replaces what is known about one file. */
void baseline_record(tp_arena *arena, baseline *known, const char *file, const json_t *results);
/* Leaves out the files that no longer exist. */
void baseline_write(tp_arena *arena, baseline *known);

/* What one result adds to the exit status, before --accept. */
cli_exit gate_status(const json_t *result);

#endif
