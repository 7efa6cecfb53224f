#include "cli/commands.h"
#include "cli/job.h"

#include <tileproof/fuzz.h>

cli_exit cli_fuzz(cli *run, int argc, char **argv) {
  tp_fuzz_request request = TP_FUZZ_REQUEST_INIT;
  tp_verify_options verify = TP_VERIFY_OPTIONS_INIT;
  verify.timeout_seconds = TP_FUZZ_TIMEOUT_SECONDS;
  bool wants_schedules = false, verifies_all = false, keeps_unproved = false;
  bool is_affine = false, has_memrefs = false, is_in_place = false;
  const cli_option options[] = {
      {"time", "SECONDS", "stop after this long (default 60)", .seconds = &request.seconds},
      {"count", "N", "stop after this many functions, if that comes first",
       .count = &request.count},
      {"out", "DIR", "the campaign's folder, resumed if it exists (default findings)",
       .text = &request.folder},
      {"schedules", NULL, "give each function a transform schedule", .flag = &wants_schedules},
      {"affine", NULL, "generate loop nests of the affine dialect", .flag = &is_affine},
      {"memrefs", NULL, "generate scf loops, views and vectors on memrefs", .flag = &has_memrefs},
      {"in-place", NULL, "generate tensor programs that tempt bufferization", .flag = &is_in_place},
      {"jobs", "N", "batches at a time; 0 for one per processor (default 1)",
       .count = &request.jobs},
      {"shard", "I/N", "take part I, from 1, of N disjoint parts of the functions",
       .text = &request.shard},
      {"timeout", "SECONDS", "limit on verifying one function (default 1)",
       .seconds = &verify.timeout_seconds},
      {"compile-timeout", "SECONDS", "a compiler that takes longer hangs (default 10)",
       .seconds = &request.compile_seconds},
      {"verify-all", NULL, "also verify the functions that the compiler leaves unchanged",
       .flag = &verifies_all},
      {"keep-unproved", NULL, "save the pairs with no proof, or a slow one, in DIR/unproved",
       .flag = &keeps_unproved},
      {0}};
  const cli_syntax syntax = {
      .usage = "-- COMPILER ARGS...",
      .description =
          "Generates functions, compiles them and verifies the result. Each miscompile is shrunk "
          "and\n"
          "saved as a folder in DIR. The input's path replaces {} or is appended, and the "
          "compiler\n"
          "prints its result. The status is 1 if DIR holds a miscompile for this command.\n",
      .example =
          "tileproof fuzz --time 40 --out findings -- mlir-opt --linalg-specialize-generic-ops",
      .options = options,
      .takes_program = true};
  cli_exit status;
  if (!cli_parse(run, &syntax, argc, argv, &status)) return status;
  request.flags = (wants_schedules ? TP_FUZZ_SCHEDULES : 0) | (is_affine ? TP_FUZZ_AFFINE : 0) |
                  (has_memrefs ? TP_FUZZ_MEMREFS : 0) | (is_in_place ? TP_FUZZ_IN_PLACE : 0) |
                  (verifies_all ? TP_FUZZ_VERIFY_ALL : 0) |
                  (keeps_unproved ? TP_FUZZ_KEEP_UNPROVED : 0);
  request.compiler = (const char *const *)run->program;
  const tp_job_options job = cli_job_options(run, &verify);
  tp_results *results;
  cli_catch_interruptions(run);
  const tp_status ending = tp_fuzz(run->ctx, &request, &job, &results);
  return cli_finish_job(run, ending, results);
}
