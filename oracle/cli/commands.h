#ifndef TP_CLI_COMMANDS_H
#define TP_CLI_COMMANDS_H

#include "cli/cli.h"

/* argv[0] is the command's name. main() applies --accept to the status returned. */
#define COMMAND(file, name, job) cli_exit cli_##file(cli *run, int argc, char **argv);
#include "cli/commands.def"
#undef COMMAND

#endif
