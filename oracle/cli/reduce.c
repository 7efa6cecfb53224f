#include "cli/commands.h"
#include "cli/job.h"

#include <tileproof/fuzz.h>

cli_exit cli_reduce(cli *run, int argc, char **argv) {
  tp_reduce_request request = TP_REDUCE_REQUEST_INIT;
  tp_verify_options verify = TP_VERIFY_OPTIONS_INIT;
  verify.timeout_seconds = TP_REDUCE_TIMEOUT_SECONDS;
  bool keeps_unproved = false;
  const cli_option options[] = {
      {"out", "DIR", "also save the case as a finding, in a new or empty folder",
       .text = &request.folder},
      {"schedule", "FILE", "a transform schedule to apply, and to shrink too",
       .text = &request.schedule},
      {"unproved", NULL, "also shrink a case that is only tested, or unsupported",
       .flag = &keeps_unproved},
      {"time", "SECONDS", "settle for the smallest case by then (default 600)",
       .seconds = &request.seconds},
      {"timeout", "SECONDS", "limit on verifying one function (default 2)",
       .seconds = &verify.timeout_seconds},
      {"compile-timeout", "SECONDS", "a compiler that takes longer hangs (default 10)",
       .seconds = &request.compile_seconds},
      {0}};
  const cli_syntax syntax = {
      .usage = "FILE_OR_FINDING -- COMPILER ARGS...",
      .description =
          "Shrinks a file that the compiler miscompiles, crashes or hangs on, and the compiler's\n"
          "options, and prints the result. The status is 1, or 2 if nothing fails.\n",
      .example = "tileproof reduce model.mlir --out small -- mlir-opt --cse "
                 "--linalg-specialize-generic-ops",
      .options = options,
      .min_operands = 1,
      .max_operands = 1,
      .takes_program = true};
  cli_exit status;
  if (!cli_parse(run, &syntax, argc, argv, &status)) return status;
  request.path = run->operands[0];
  request.flags = keeps_unproved ? TP_REDUCE_UNPROVED : 0;
  request.compiler = (const char *const *)run->program;
  const tp_job_options job = cli_job_options(run, &verify);
  tp_results *results;
  cli_catch_interruptions(run);
  const tp_status ending = tp_reduce_case(run->ctx, &request, &job, &results);
  return cli_finish_job(run, ending, results);
}
