/* Following functions through the dumps that MLIR's pass manager prints after each pass. */
#ifndef TP_HARNESS_PASSES_H
#define TP_HARNESS_PASSES_H

#include "harness/outcome.h"

typedef struct pass_dump {
  const char *pass; /* As on a command line: "cse". NULL for a state that no pass made. */
  const char *text;
  size_t line;       /* Of its heading in the log. */
  bool starts_input; /* What came before it belongs to another input. */
} pass_dump;

typedef TP_LIST(pass_dump) pass_log;

/* Appends the dumps in `text`, leaving out what lies between them. */
void pass_log_read(tp_arena *arena, const char *text, pass_log *log);

/* Runs `command`, which names its input, again with dumps. The log goes from `input` to `output`,
 * and is empty if the compiler prints no dumps. */
pass_log pass_log_record(tp_arena *arena, const command_line *command, const char *scratch,
                         double timeout_seconds, const char *input, const char *output);

/* Runs a command that fails again, and gives the last pass that it began, or NULL. */
const char *pass_that_fails(tp_arena *arena, const command_line *command, const char *scratch,
                            double timeout_seconds);

/* What the passes did to one function. */
typedef struct pass_trail {
  const char *function;
  size_t occurrence; /* Among the functions of that name in one dump. */
  size_t step_count; /* Comparisons made. */
  bool is_complete;  /* The steps reach the last dump. */
  outcome worst;     /* Proved only if every step is. */
  const char *pass;  /* Of the worst step; "a, b" where the state between them is unsupported. */
  const char *before, *after; /* The dumps around it. */
  size_t line;
} pass_trail;

typedef TP_LIST(pass_trail) pass_trails;

/* Compares each state of each function, or just of those named `only`, with the one before. */
pass_trails pass_log_follow(tp_arena *arena, const pass_log *log, const char *only,
                            const tp_verify_options *options);

#endif
