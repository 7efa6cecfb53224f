#ifndef TP_CLI_DUMP_H
#define TP_CLI_DUMP_H

#include "cli/cli.h"

#include <tileproof/verify.h>

typedef struct cli_dump_request {
  const char *log;
  const char *input;    /* What the first pass read, or NULL. */
  const char *function; /* The only one to follow, or NULL. */
  const char *folder;   /* For the pair around each pass at fault, or NULL. */
  const tp_verify_options *options;
} cli_dump_request;

/* `verify --dump`: checks each pass of a --mlir-print-ir-after-all log. */
cli_exit cli_verify_dump(cli *run, cli_dump_request *request);

#endif
