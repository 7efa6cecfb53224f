/* The parts of the `layout` command. */
#ifndef TP_CLI_LAYOUT_H
#define TP_CLI_LAYOUT_H

#include "cli/cli.h"

#include <tileproof/layout.h>

/* The encoding of a matmul given as --einsum, --types and --sizes, each of which may be NULL.
 * Anything but CLI_PASSED has been reported. */
cli_exit cli_einsum_encoding(const cli *run, const char *einsum, const char *types,
                             const char *sizes, tp_encoding **out_encoding);

json_t *cli_layout_json(const tp_encoding *encoding, const tp_layout *layout);
/* `report` is from cli_layout_json(). */
void cli_print_layout(tp_context *ctx, const tp_layout *layout, const json_t *report);

#endif
