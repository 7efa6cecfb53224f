/* Running a call of the harness as a command. */
#ifndef TP_CLI_JOB_H
#define TP_CLI_JOB_H

#include "cli/cli.h"

#include <tileproof/job.h>

/* Options with the command's seed and --accept, whose observer prints what it is told.
 * `verify` is borrowed. */
tp_job_options cli_job_options(cli *run, tp_verify_options *verify);
/* That observer's on_result(). */
void cli_print_result(void *run, const tp_result *result);

/* A bar on standard error, if that is a terminal. `user` is not used. */
void cli_show_progress(void *user, double fraction, const char *label);
void cli_clear_progress(void);

/* The options that `gate` and `stand-in` share, for a tp_gate_request and a tp_verify_options. */
/* clang-format off */
#define CLI_GATE_OPTIONS(request, verify, zeroes_empty)                                            \
  {"out", "DIR", "where failures are saved (default findings; Output/findings for stand-in)",      \
   .text = &(request).findings_folder},                                                            \
  {"baseline", "FILE", "fail only on what is worse than FILE says", .text = &(request).baseline},  \
  {"zero-empty", NULL, "take empty tensors as zeros where a function defines nothing else",        \
   .flag = &(zeroes_empty)},                                                                       \
  {"timeout", "SECONDS", "limit on verifying one function (default 20)",                           \
   .seconds = &(verify).timeout_seconds},                                                          \
  {"compile-timeout", "SECONDS", "a compiler that takes longer hangs (default 60)",                \
   .seconds = &(request).compile_seconds}
/* clang-format on */

/* Makes Ctrl-C and its like cancel the context, for a job that has processes and files to clear
 * away. cli_finish_job() then ends the command by that signal. */
void cli_catch_interruptions(cli *run);

/* Ends the command by the signal that was caught, if any. */
void cli_end_if_interrupted(void);

/* Prints the summary, the JSON or the failure, destroys the results, and gives the exit status. */
cli_exit cli_finish_job(const cli *run, tp_status status, tp_results *results);

#endif
