#include "cli/commands.h"
#include "cli/job.h"

#include <tileproof/gate.h>

static void print_and_annotate(void *user, const tp_result *result) {
  const cli *run = user;
  cli_print_result(user, result);
  /* The runner reads both streams, and with --json standard output is taken. */
  (void)fputs(result->annotation, run->json ? stderr : stdout);
}

cli_exit cli_gate(cli *run, int argc, char **argv) {
  tp_gate_request request = TP_GATE_REQUEST_INIT;
  tp_verify_options verify = TP_VERIFY_OPTIONS_INIT;
  bool follows_run_lines = false, updates_baseline = false, annotates = false, zeroes_empty = false;
  const cli_option options[] = {
      {"lit", NULL, "add the options of each file's RUN lines to the compiler's",
       .flag = &follows_run_lines},
      CLI_GATE_OPTIONS(request, verify, zeroes_empty),
      {"update-baseline", NULL, "record these outcomes in the baseline", .flag = &updates_baseline},
      {"jobs", "N", "files at a time (default: one per processor)", .count = &request.jobs},
      {"shard", "I/N", "take part I, from 1, of N disjoint parts of the files",
       .text = &request.shard},
      {"junit", "FILE", "write the results as JUnit XML", .text = &request.junit},
      {"github", NULL, "print GitHub Actions annotations", .flag = &annotates},
      {0}};
  const cli_syntax syntax = {
      .usage = "FILES_OR_DIRS -- COMPILER ARGS...",
      .description =
          "Runs the compiler on each .mlir file and verifies every function of what it prints.\n"
          "The path replaces {} or is appended. A refutation names the first pass at fault.\n",
      .example = "tileproof gate test/ --baseline gate.json -- mlir-opt --canonicalize --cse",
      .options = options,
      .min_operands = 1,
      .max_operands = SIZE_MAX,
      .takes_program = true};
  cli_exit status;
  if (!cli_parse(run, &syntax, argc, argv, &status)) return status;
  run->operands[run->operand_count] = NULL; /* The command's name has made room. */
  request.paths = (const char *const *)run->operands;
  request.flags =
      (follows_run_lines ? TP_GATE_LIT : 0) | (updates_baseline ? TP_GATE_UPDATE_BASELINE : 0);
  if (zeroes_empty) request.flags |= TP_GATE_ZERO_EMPTY;
  request.compiler = (const char *const *)run->program;
  tp_job_options job = cli_job_options(run, &verify);
  if (annotates) job.on_result = print_and_annotate;
  tp_results *results;
  cli_catch_interruptions(run);
  const tp_status ending = tp_gate(run->ctx, &request, &job, &results);
  return cli_finish_job(run, ending, results);
}
