#include "cli/commands.h"
#include "cli/hints.h"
#include "cli/job.h"

#include <tileproof/compare.h>

static cli_exit verify(cli *run, int argc, char **argv, cli_hints *given) {
  tp_verify_options options = TP_VERIFY_OPTIONS_INIT;
  tp_compare_request request = TP_COMPARE_REQUEST_INIT;
  const char *log = NULL;
  bool is_finite = false, is_non_finite = false, explains = false;
  const cli_option own[] = {
      {"function", "NAME", "compare this function only", .text = &request.function},
      {"timeout", "SECONDS", "the most time for each function (default 20)",
       .seconds = &options.timeout_seconds},
      {"finite", NULL, "promise that no input is NaN or infinite", .flag = &is_finite},
      {"non-finite", NULL, "prove by no law that fails for NaN or infinity",
       .flag = &is_non_finite},
      {"input", "[ARG=]FILE.npy", "a sample to try first; may be repeated",
       .texts = &given->samples},
      {"size", "ARG=2x128", "the sizes of an argument in every trial", .texts = &given->sizes},
      {"range", "ARG=LOW:HIGH", "the range of its elements in every trial",
       .texts = &given->ranges},
      {"html", "FILE", "write a page with the graph of each function", .text = &request.html},
      {"explain", NULL, "show each proof as a tree of rules", .flag = &explains},
      {"save", "DIR", "write each counterexample, and the layer at fault",
       .text = &request.save_folder},
      {"dump-smt", "DIR", "write each proved obligation as SMT-LIB", .text = &request.smt_folder},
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
  if (log && request.html) return cli_error(run, "--html does not go with --dump");
  if (is_finite && is_non_finite) return cli_error(run, "give --finite or --non-finite, not both");
  if (!cli_read_hints(run, given)) return CLI_BAD_INPUT;
  options.hints = given->hints;
  options.hint_count = given->count;
  options.flags = (is_non_finite ? TP_VERIFY_NON_FINITE : 0) | (explains ? TP_VERIFY_EXPLAIN : 0);
  if (is_finite) options.flags |= TP_VERIFY_FINITE;
  request.before = run->operand_count ? run->operands[0] : NULL;
  request.after = log ? log : run->operands[1];
  const tp_job_options job = cli_job_options(run, &options);
  tp_results *results;
  const tp_status ending = (log ? tp_compare_dump : tp_compare)(run->ctx, &request, &job, &results);
  return cli_finish_job(run, ending, results);
}

cli_exit cli_verify(cli *run, int argc, char **argv) {
  cli_hints given = {0};
  const cli_exit status = verify(run, argc, argv, &given);
  cli_release_hints(&given);
  return status;
}
