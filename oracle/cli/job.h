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

/* Makes Ctrl-C and its like cancel the context, for a job that has processes and files to clear
 * away. cli_finish_job() then ends the command by that signal. */
void cli_catch_interruptions(cli *run);

/* Prints the summary, the JSON or the failure, destroys the results, and gives the exit status. */
cli_exit cli_finish_job(const cli *run, tp_status status, tp_results *results);

#endif
