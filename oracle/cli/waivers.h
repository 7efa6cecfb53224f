/* The baseline of `tileproof test`: the faults that are known, by kernel. */
#ifndef TP_CLI_WAIVERS_H
#define TP_CLI_WAIVERS_H

#include "cli/cli.h"

#include <tileproof/sweep.h>

/* Start from {.path = path}, which may be NULL for no baseline. */
typedef struct cli_waivers {
  const char *path;
  json_t *kernels; /* An array of faults under each kernel's name. */
  tp_waiver *chosen;
} cli_waivers;

/* These return CLI_PASSED, or the status to exit with after reporting why. */
cli_exit cli_read_waivers(const cli *run, cli_waivers *waivers, bool may_be_missing);
cli_exit cli_write_waivers(const cli *run, const cli_waivers *waivers);

/* Puts one kernel's waivers in the options, until the next call. */
cli_exit cli_choose_waivers(const cli *run, cli_waivers *waivers, const char *kernel,
                            tp_sweep_options *options);
/* Makes the report's faults the kernel's waivers. */
void cli_record_waivers(cli_waivers *waivers, const char *kernel, const tp_sweep_report *report);
void cli_release_waivers(cli_waivers *waivers);

#endif
