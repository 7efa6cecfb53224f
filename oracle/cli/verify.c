#include "cli/commands.h"

cli_exit cli_verify(cli *run, int argc, char **argv) {
  static const cli_syntax syntax = {
      .usage = "BEFORE AFTER",
      .description = "Compares the functions that have the same name in two MLIR files.\n",
      .example = "tileproof verify before.mlir after.mlir",
      .min_operands = 2,
      .max_operands = 2};
  cli_exit status;
  if (!cli_parse(run, &syntax, argc, argv, &status)) return status;
  return cli_error(run, "this build has no prover");
}
