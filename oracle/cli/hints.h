/* What `verify` is told about arguments: --input, --size and --range. */
#ifndef TP_CLI_HINTS_H
#define TP_CLI_HINTS_H

#include "cli/cli.h"

#include <tileproof/verify.h>

/* Start from {0}, let the options fill the three lists, and end with cli_release_hints(). */
typedef struct cli_hints {
  cli_strings samples, sizes, ranges;
  tp_input_hint *hints;
  struct cli_hint_storage *storage;
  size_t count;
} cli_hints;

/* Makes `hints` from the lists. False after reporting why not. */
bool cli_read_hints(const cli *run, cli_hints *given);
void cli_release_hints(cli_hints *given);

#endif
