#include "cli/commands.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <tileproof/tileproof.h>

static const struct {
  const char *name, *job;
  cli_exit (*run)(cli *run, int argc, char **argv);
} commands[] = {
#define COMMAND(file, name, job) {name, job, cli_##file},
#include "cli/commands.def"
#undef COMMAND
};
enum { COMMAND_COUNT = sizeof commands / sizeof *commands };

static void print_overview(FILE *stream) {
  (void)fputs("usage: tileproof COMMAND [OPTIONS] ...\n\ncommands:\n", stream);
  for (size_t i = 0; i < COMMAND_COUNT; i++)
    (void)fprintf(stream, "  %-10s%s\n", commands[i].name, commands[i].job);
  (void)fputs("\nexit status:\n"
              "  0 proved or passed, 1 refuted or fault found, 2 bad input or usage,\n"
              "  3 tested but not proved, 4 unsupported, 5 undecided\n"
              "\nexample:\n"
              "  tileproof verify before.mlir after.mlir\n"
              "\n`tileproof COMMAND --help` describes a command.\n",
              stream);
}

static cli_exit dispatch(cli *run, int argc, char **argv) {
  if (argc < 2) return print_overview(stderr), CLI_BAD_INPUT;
  const char *name = argv[1];
  if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0)
    return print_overview(stdout), CLI_PASSED;
  if (strcmp(name, "--version") == 0) return printf("tileproof %s\n", tp_version()), CLI_PASSED;
  for (size_t i = 0; i < COMMAND_COUNT; i++) {
    if (strcmp(name, commands[i].name) != 0) continue;
    run->command = commands[i].name;
    return cli_accept(run, commands[i].run(run, argc - 1, argv + 1));
  }
  return cli_error(run, "unknown command '%s'; see tileproof --help", name);
}

int main(int argc, char **argv) {
  /* A closed pipe or a file size limit becomes a write error, which is reported. */
  (void)signal(SIGPIPE, SIG_IGN);
  (void)signal(SIGXFSZ, SIG_IGN);
  cli run = {0};
  if (tp_context_create(&run.ctx) != TP_OK) return (int)cli_error(&run, "out of memory");
  cli_exit status = dispatch(&run, argc, argv);
  tp_context_destroy(run.ctx);
  if (fflush(stdout) != 0 || ferror(stdout)) {
    run.json = false;
    status = cli_worse(status, cli_error(&run, "cannot write the output: %s", strerror(errno)));
  }
  return (int)status;
}
