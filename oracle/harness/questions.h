/* What running an MLIR compiler again, with more of MLIR's own options, can tell. A compiler that
 * lacks those options gives no answer. Each `command` names its input. */
#ifndef TP_HARNESS_QUESTIONS_H
#define TP_HARNESS_QUESTIONS_H

#include "harness/dumps.h"
#include "harness/process.h"

/* The last pass that a failing command begins, or NULL. */
const char *tp_pass_that_fails(tp_arena *arena, const command_line *command, process_limits limits);

/* Whether the error in `failure` is the verifier's complaint about what a pass made, and not that
 * pass's own: so it is if switching the verifier off makes it go away. */
bool tp_fails_in_verifier(tp_arena *arena, const command_line *command,
                          const process_result *failure, process_limits limits);

/* Whether the compiler of `command`, without its passes, takes `text` for valid. */
bool tp_compiler_reads(tp_arena *arena, const command_line *command, const char *text,
                       process_limits limits);

typedef struct generic_forms {
  const char *input, *output; /* Each NULL if the compiler does not print it. */
  bool runs_no_pass;
} generic_forms;

/* The input as the first pass finds it. It is taken from a dump, since the command may be a script
 * that runs passes whatever its options are. The output is given only if `wants_output`. */
generic_forms tp_ask_generic_forms(tp_arena *arena, const command_line *command, size_t input_size,
                                   bool wants_output, process_limits limits);

typedef struct dump_style {
  bool is_generic;
  bool shows_modules; /* Each dump is of the whole file. */
} dump_style;

/* Appends a dump for each pass that changes something, as far as the compiler gets. */
void tp_record_passes(tp_arena *arena, const command_line *command, dump_style style,
                      process_limits limits, pass_log *log);

/* The line of `COMPILER --version` that names it, or NULL. */
const char *tp_compiler_version(tp_arena *arena, const command_line *command, const char *scratch);

#endif
