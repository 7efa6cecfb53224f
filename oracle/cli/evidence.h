/* The files that `verify` leaves: counterexamples, and obligations for another solver. */
#ifndef TP_CLI_EVIDENCE_H
#define TP_CLI_EVIDENCE_H

#include "cli/comparison.h"

typedef struct cli_evidence {
  cli *run;
  const char *const *paths;             /* Before and after. */
  const char *save_folder, *smt_folder; /* NULL where nothing is wanted. */
  size_t saved_count, obligation_count;
  bool has_failed; /* The error has been reported. */
} cli_evidence;

/* A tp_verify_options.on_obligation, whose user is the cli_evidence. */
void cli_save_obligation(void *user, const char *purpose, const char *smtlib);

/* Returns what it wrote as counterexample.json, or NULL. */
json_t *cli_save_evidence(cli_evidence *evidence, const cli_comparison *comparison);

#endif
