/* Putting one file through the compiler. */
#ifndef TP_HARNESS_GATE_FILE_H
#define TP_HARNESS_GATE_FILE_H

#include "harness/outcome.h"

typedef struct gate_settings {
  command_line compiler;
  bool follows_run_lines, zeroes_empty;
  const char *const *run_arguments; /* As in a tp_gate_request. */
  double compile_seconds;
  const tp_verify_options *options;
  const char *folder; /* For findings. */
} gate_settings;

/* An array with one result for each function and RUN line, as docs/gating.md describes them. For
 * the baseline, one that is refuted also has the canonical text of the "wrong" output, and one that
 * is skipped on purpose has "excused". */
json_t *tp_gate_check_file(tp_arena *arena, const gate_settings *settings, const char *path,
                           const char *scratch);

/* The result for a file of which no function could be checked. */
json_t *tp_gate_file_result(const char *path, outcome result);

#endif
