/* Comparing two modules function by function, and printing what was found. */
#ifndef TP_CLI_COMPARISON_H
#define TP_CLI_COMPARISON_H

#include "cli/cli.h"

#include <tileproof/verify.h>

/* What became of one function. */
typedef struct cli_comparison {
  const tp_func *before;
  cli_exit status;
  const tp_report *report;         /* NULL for bad input and unsupported functions. */
  const tp_diagnostic *diagnostic; /* NULL if the function is missing from `after`. */
} cli_comparison;

/* The comparison is valid during the call only. Returns false to stop. */
typedef bool cli_comparison_handler(void *user, const cli_comparison *comparison);

/* Calls `handle` for each function of `before`, or for the one named `only`. A private function
 * that `after` lacks is passed over, since a compiler may inline it; a public one is bad input.
 * Returns how many were handled. */
size_t cli_compare_modules(tp_context *ctx, const tp_module *before, const tp_module *after,
                           const char *only, const tp_verify_options *options,
                           cli_comparison_handler *handle, void *user);

/* "proved", "refuted", "error", "tested", "unsupported" or "undecided" */
const char *cli_verdict_name(cli_exit status);
void cli_print_comparison(FILE *stream, const cli_comparison *comparison);
json_t *cli_json_comparison(const cli_comparison *comparison);

#endif
