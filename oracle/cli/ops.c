#include "cli/commands.h"

#include <tileproof/module.h>

cli_exit cli_ops(cli *run, int argc, char **argv) {
  const cli_syntax syntax = {
      .usage = "",
      .description = "Lists the MLIR ops that tileproof models, one on each line. A function that\n"
                     "holds any other op is reported as unsupported.\n",
      .example = "tileproof ops | grep linalg.conv",
      .options = (const cli_option[]){{0}},
  };
  cli_exit status;
  if (!cli_parse(run, &syntax, argc, argv, &status)) return status;
  json_t *names = run->json ? json_array() : NULL;
  const char *name;
  for (size_t i = 0; (name = tp_supported_op(i)); i++) {
    if (run->json)
      json_array_append_new(names, json_string(name));
    else
      puts(name);
  }
  if (run->json) cli_print_json(run, json_pack("{so}", "ops", names));
  return CLI_PASSED;
}
