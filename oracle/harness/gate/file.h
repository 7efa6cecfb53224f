/* Putting one file through the compiler. */
#ifndef TP_HARNESS_GATE_FILE_H
#define TP_HARNESS_GATE_FILE_H

#include "cli/cli.h"
#include "harness/outcome.h"

typedef struct gate_settings {
  command_line compiler;
  bool follows_run_lines;
  double compile_seconds;
  tp_verify_options options;
  const char *folder; /* For findings. */
} gate_settings;

/* An array with one result for each function and RUN line, as docs/gating.md describes them. */
json_t *gate_check_file(tp_arena *arena, const gate_settings *settings, const char *path,
                        const char *scratch);

/* The result for a file of which no function could be checked. */
json_t *gate_file_result(const char *path, outcome result);

/* A result's text field, or "". */
const char *gate_field(const json_t *result, const char *name);

#endif
