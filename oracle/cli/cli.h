/* What the commands share. They use the libraries through public headers only. */
#ifndef TP_CLI_CLI_H
#define TP_CLI_CLI_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <tileproof/context.h>
#include <tileproof/json.h>
#include <tileproof/verdict.h>

/* An exit status is one of the first six verdicts. Not every command proves or refutes. */
typedef tp_verdict cli_exit;
#define CLI_PASSED TP_PROVED
#define CLI_FAULT TP_REFUTED
#define CLI_BAD_INPUT TP_BAD_INPUT
#define CLI_TESTED TP_TESTED
#define CLI_UNSUPPORTED TP_NOT_MODELLED

/* One run of a command, with the options that every command has. */
typedef struct cli {
  tp_context *ctx;
  const char *command;
  bool json;
  uint64_t seed;
  uint32_t accepted; /* The TP_VERDICT_BIT() of each verdict that --accept names. */
  char **operands;   /* Arguments that are not options. */
  size_t operand_count;
  char **program; /* What follows `--`, ending in NULL, for a command that takes a program. */
} cli;

typedef struct cli_strings {
  const char **items; /* Freed by the command. */
  size_t count;
} cli_strings;

/* One of a command's own options. Exactly one pointer is set, and its target holds the default. */
typedef struct cli_option {
  const char *name;
  const char *value_name; /* NULL for a flag. */
  const char *help;
  bool *flag;
  const char **text;
  cli_strings *texts; /* May be repeated. */
  uint64_t *count;
  double *seconds;
} cli_option;

typedef struct cli_syntax {
  const char *usage;       /* "BEFORE AFTER" */
  const char *description; /* A paragraph, ending in a newline. */
  const char *example;
  const cli_option *options; /* Ends at a NULL name. */
  size_t min_operands, max_operands;
  bool takes_program;
} cli_syntax;

/* Fills `run` and the options' targets. Returns false, with the status to exit with, after
 * printing the help or a usage error. */
bool cli_parse(cli *run, const cli_syntax *syntax, int argc, char **argv, cli_exit *out_exit);

/* The one of two statuses that takes precedence: 1, 2, 5, 4, 3, 0. */
cli_exit cli_worse(cli_exit a, cli_exit b);
/* CLI_PASSED in place of a status that --accept names. */
cli_exit cli_accept(const cli *run, cli_exit status);

/* Report a failure that ends the command: on stderr, and with --json as an `error` object on
 * stdout too. They return the status to exit with. */
cli_exit cli_error(const cli *run, const char *format, ...) __attribute__((format(printf, 2, 3)));
cli_exit cli_library_error(const cli *run, tp_status status);

/* "file:line:column: label: message", then the excerpt. */
void cli_print_diagnostic(FILE *stream, const char *label, const tp_diagnostic *diagnostic);
/* Prints `object` after "schema" and "command", and releases it. */
void cli_print_json(const cli *run, json_t *object);

#endif
