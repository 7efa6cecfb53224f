#include "cli/commands.h"
#include "cli/comparison.h"
#include "cli/dump.h"
#include "cli/evidence.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
  cli *run;
  cli_evidence evidence;
  json_t *functions;
  cli_exit status;
  size_t counts[TP_UNDECIDED + 1];
} tally;

static bool record(void *user, const cli_comparison *comparison) {
  tally *t = user;
  json_t *saved = cli_save_evidence(&t->evidence, comparison);
  t->counts[comparison->status]++;
  t->status = cli_worse(t->status, cli_accept(t->run, comparison->status));
  if (t->run->json) {
    json_t *object = cli_json_comparison(comparison);
    if (saved) json_object_set(object, "saved", saved);
    json_array_append_new(t->functions, object);
  } else {
    cli_print_comparison(comparison->status == CLI_BAD_INPUT ? stderr : stdout, comparison);
    if (saved) printf("  replay  %s\n", json_string_value(json_object_get(saved, "replay")));
  }
  json_decref(saved);
  return !t->evidence.has_failed && !ferror(stdout);
}

static void print_summary(const tally *t) {
  static const cli_exit order[] = {CLI_PASSED,      CLI_TESTED,   CLI_FAULT,
                                   CLI_UNSUPPORTED, TP_UNDECIDED, CLI_BAD_INPUT};
  json_t *counts = json_object();
  cli_exit worst = CLI_PASSED;
  for (size_t i = 0; i < sizeof order / sizeof *order; i++) {
    const size_t count = t->counts[order[i]];
    json_object_set_new(counts, cli_verdict_name(order[i]), json_integer((json_int_t)count));
    if (count) worst = cli_worse(worst, order[i]);
  }
  if (t->run->json) {
    cli_print_json(t->run, json_pack("{s:s, s:I, s:o, s:O}", "verdict", cli_verdict_name(worst),
                                     "seed", (json_int_t)t->run->seed, "counts", counts,
                                     "functions", t->functions));
    return;
  }
  json_decref(counts);
  if (t->counts[CLI_FAULT] && !t->evidence.save_folder)
    puts("note: --save DIR writes these inputs as .npy files for `tileproof run`");
  for (size_t i = 0, printed = 0; i < sizeof order / sizeof *order; i++)
    if (t->counts[order[i]])
      printf("%s%zu %s", printed++ ? ", " : "", t->counts[order[i]], cli_verdict_name(order[i]));
  printf(" (seed %" PRIu64 ")\n", t->run->seed);
}

static cli_exit compare_files(tally *t, const char *only, const tp_verify_options *options) {
  cli *run = t->run;
  const char *const *paths = t->evidence.paths;
  if (strcmp(paths[0], "-") == 0 && strcmp(paths[1], "-") == 0)
    return cli_error(run, "only one of the two files can be standard input");
  tp_module *before = NULL, *after = NULL;
  tp_status status = tp_module_read(run->ctx, paths[0], &before);
  if (status == TP_OK) status = tp_module_read(run->ctx, paths[1], &after);
  const size_t count =
      status == TP_OK ? cli_compare_modules(run->ctx, before, after, only, options, record, t) : 0;
  tp_module_destroy(before);
  tp_module_destroy(after);
  if (status != TP_OK) return cli_library_error(run, status);
  if (t->evidence.has_failed) return CLI_BAD_INPUT;
  if (count == 0)
    return only ? cli_error(run, "%s has no function @%s", paths[0], only)
                : cli_error(run, "%s has no function to compare", paths[0]);
  print_summary(t);
  return t->status;
}

cli_exit cli_verify(cli *run, int argc, char **argv) {
  tp_verify_options options = TP_VERIFY_OPTIONS_INIT;
  tally t = {.run = run, .evidence = {.run = run}};
  const char *only = NULL, *log = NULL;
  bool is_non_finite = false;
  const cli_option own[] = {
      {"function", "NAME", "compare this function only", .text = &only},
      {"timeout", "SECONDS", "the most time for each function (default 20)",
       .seconds = &options.timeout_seconds},
      {"non-finite", NULL, "let inputs be NaN, infinite or negative zero", .flag = &is_non_finite},
      {"save", "DIR", "write each counterexample as .npy files", .text = &t.evidence.save_folder},
      {"dump-smt", "DIR", "write each proved obligation as SMT-LIB",
       .text = &t.evidence.smt_folder},
      {"dump", "LOG", "check each pass of a --mlir-print-ir-after-all log; BEFORE is its input",
       .text = &log},
      {0}};
  const cli_syntax syntax = {
      .usage = "BEFORE AFTER, or --dump LOG [BEFORE]",
      .description =
          "Proves that each function of AFTER may replace the one of the same name in BEFORE,\n"
          "or finds inputs on which it may not. Either file may be - for standard input.\n",
      .example = "mlir-opt --canonicalize in.mlir | tileproof verify in.mlir -",
      .options = own,
      .max_operands = 2};
  cli_exit status;
  if (!cli_parse(run, &syntax, argc, argv, &status)) return status;
  if (log ? run->operand_count > 1 : run->operand_count < 2)
    return cli_error(run, "too %s arguments; usage: tileproof verify [OPTIONS] %s",
                     log ? "many" : "few", syntax.usage);
  if (only && only[0] == '@') only++;
  options.seed = run->seed;
  options.flags = is_non_finite ? TP_VERIFY_NON_FINITE : 0;
  options.on_obligation = t.evidence.smt_folder ? cli_save_obligation : NULL;
  options.user = &t.evidence;
  if (log)
    return cli_verify_dump(run,
                           &(cli_dump_request){log, run->operand_count ? run->operands[0] : NULL,
                                               only, t.evidence.save_folder, &options});
  t.evidence.paths = (const char *const *)run->operands;
  t.functions = json_array();
  status = compare_files(&t, only, &options);
  json_decref(t.functions);
  return status;
}
