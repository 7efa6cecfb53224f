#include "cli/cli.h"

#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <tileproof/verify.h>

enum { MAX_OPTIONS = 48, FIRST_OPTION = 256, OPERAND = 1 };

static void print_help(const cli *run, const cli_syntax *syntax, const cli_option *options,
                       size_t count) {
  printf("usage: tileproof %s [OPTIONS] %s\n\n%s\noptions:\n", run->command, syntax->usage,
         syntax->description);
  for (size_t i = 0; i < count; i++) {
    const char *value = options[i].value_name;
    const int width = printf("  --%s%s%s", options[i].name, value ? " " : "", value ? value : "");
    printf("%*s%s\n", width < 24 ? 26 - width : 2, "", options[i].help);
  }
  printf("\nexample:\n  %s\n", syntax->example);
}

static bool store(const cli *run, const cli_option *option, const char *value) {
  char *end = NULL;
  errno = 0;
  if (option->flag) {
    *option->flag = true;
  } else if (option->text) {
    *option->text = value;
  } else if (option->texts) {
    const char **items = realloc(option->texts->items, (option->texts->count + 1) * sizeof *items);
    if (!items) return cli_error(run, "out of memory"), false;
    items[option->texts->count++] = value;
    option->texts->items = items;
  } else if (option->count) {
    *option->count = strtoull(value, &end, 10);
    if (value[0] < '0' || value[0] > '9' || *end || errno)
      return cli_error(run, "--%s wants a whole number, not '%s'", option->name, value), false;
  } else if (option->seconds) {
    *option->seconds = strtod(value, &end);
    if (*end || !isfinite(*option->seconds) || *option->seconds <= 0)
      return cli_error(run, "--%s wants seconds above 0, not '%s'", option->name, value), false;
  }
  return true;
}

static bool store_accepted(cli *run, const char *list) {
  static const tp_verdict acceptable[] = {TP_TESTED, TP_NOT_MODELLED, TP_UNDECIDED};
  for (const char *at = list;; at++) {
    const size_t length = strcspn(at, ",");
    uint32_t named = 0;
    for (size_t i = 0; i < sizeof acceptable / sizeof *acceptable; i++) {
      const char *name = tp_verdict_name(acceptable[i]);
      if (length == strlen(name) && strncmp(at, name, length) == 0)
        named = TP_VERDICT_BIT(acceptable[i]);
    }
    if (!named)
      return cli_error(run, "--accept wants tested, unsupported or undecided, not '%s'", list),
             false;
    run->accepted |= named;
    at += length;
    if (!*at) return true;
  }
}

static bool check_operands(const cli *run, const cli_syntax *syntax) {
  if (run->operand_count >= syntax->min_operands && run->operand_count <= syntax->max_operands)
    return true;
  cli_error(run, "too %s arguments; usage: tileproof %s [OPTIONS] %s",
            run->operand_count < syntax->min_operands ? "few" : "many", run->command,
            syntax->usage);
  return false;
}

bool cli_parse(cli *run, const cli_syntax *syntax, int argc, char **argv, cli_exit *out_exit) {
  bool wants_help = false;
  const char *accepted = NULL;
  const cli_option common[] = {
      {"accept", "VERDICT", "exit with 0 on tested, unsupported or undecided; may be repeated",
       .text = &accepted},
      {"seed", "N", "seed of all random choices (default 1)", .count = &run->seed},
      {"json", NULL, "print one JSON object", .flag = &run->json},
      {"help", NULL, "print this text", .flag = &wants_help},
  };
  cli_option options[MAX_OPTIONS];
  size_t count = 0;
  for (const cli_option *own = syntax->options; own && own->name; own++) options[count++] = *own;
  for (size_t i = 0; i < sizeof common / sizeof *common; i++) options[count++] = common[i];
  struct option table[MAX_OPTIONS + 1] = {0};
  for (size_t i = 0; i < count; i++)
    table[i] = (struct option){options[i].name, options[i].flag ? no_argument : required_argument,
                               NULL, FIRST_OPTION + (int)i};

  /* Known early, so that a usage error is JSON too. */
  for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++)
    run->json |= strcmp(argv[i], "--json") == 0;
  run->seed = TP_DEFAULT_SEED;
  run->operands = argv; /* Operands move to the front, over arguments already read. */
  *out_exit = CLI_BAD_INPUT;
  for (int found, at = 1; (found = getopt_long(argc, argv, "-:h", table, NULL)) != -1;
       at = optind) {
    if (found == OPERAND)
      run->operands[run->operand_count++] = optarg;
    else if (found == 'h')
      wants_help = true;
    else if (found == ':')
      return cli_error(run, "%s wants a value", argv[at]), false;
    else if (found == '?')
      return cli_error(run, "unknown option %s; see tileproof %s --help", argv[at], run->command),
             false;
    else if (!store(run, &options[found - FIRST_OPTION], optarg) ||
             (accepted && !store_accepted(run, accepted)))
      return false;
  }
  if (syntax->takes_program)
    run->program = argv + optind;
  else
    while (optind < argc) run->operands[run->operand_count++] = argv[optind++];

  if (!wants_help && syntax->takes_program && !*run->program)
    return cli_error(run, "name the compiler after --; see tileproof %s --help", run->command),
           false;
  if (!wants_help) return check_operands(run, syntax);
  print_help(run, syntax, options, count);
  *out_exit = CLI_PASSED;
  return false;
}

cli_exit cli_worse(cli_exit a, cli_exit b) {
  return tp_verdict_worse(a, b);
}

cli_exit cli_accept(const cli *run, cli_exit status) {
  return run->accepted & TP_VERDICT_BIT(status) ? CLI_PASSED : status;
}
