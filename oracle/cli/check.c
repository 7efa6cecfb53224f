#include "cli/arrays.h"
#include "cli/commands.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <tileproof/check.h>
#include <tileproof/signature.h>

static const char *verdict_name(tp_check_verdict verdict) {
  if (verdict == TP_CHECK_INCONCLUSIVE) return "inconclusive";
  return verdict == TP_CHECK_PASSED ? "passed" : "failed";
}

static json_t *json_result(const tp_result_check *found, const tp_array *actual, const char *path) {
  return json_pack(
      "{s:o, s:s, s:s, s:s, s:I, s:I, s:I, s:I, s:I, s:I, s:I, s:f, s:f, s:f, s:o*}", "file",
      tp_json_text(path), "verdict", verdict_name(found->verdict), "summary", found->summary,
      "details", found->details, "elements", (json_int_t)found->element_count, "wrong",
      (json_int_t)found->wrong_count, "exact", (json_int_t)found->exact_count, "wide",
      (json_int_t)found->wide_count, "unbounded", (json_int_t)found->unbounded_count, "undefined",
      (json_int_t)found->undefined_count, "inaccurate", (json_int_t)found->inaccurate_count,
      "worst_error", found->worst_error, "worst_ulps", fmin(found->worst_ulps, DBL_MAX),
      "worst_share", found->worst_share, "first_wrong",
      found->first_wrong ? tp_json_integers(found->first_wrong, tp_array_rank(actual)) : NULL);
}

static cli_exit report(const cli *run, const tp_func *func, const tp_check_report *checked,
                       const cli_arrays *actuals, const cli_strings *paths) {
  const tp_check_verdict verdict = tp_check_report_verdict(checked);
  json_t *results = run->json ? json_array() : NULL;
  for (size_t i = 0; i < actuals->count; i++) {
    const tp_result_check *found = tp_check_report_result(checked, i);
    if (results)
      json_array_append_new(results, json_result(found, actuals->items[i], paths->items[i]));
    else
      printf("%s: %s: %s\n%s", paths->items[i], verdict_name(found->verdict), found->summary,
             found->details);
  }
  if (results)
    cli_print_json(run, json_pack("{s:o, s:s, s:o}", "function", tp_json_text(tp_func_name(func)),
                                  "verdict", verdict_name(verdict), "results", results));
  else if (verdict == TP_CHECK_INCONCLUSIVE)
    puts("note: `tileproof inputs` writes inputs whose results need no bound");
  return (cli_exit)verdict;
}

static cli_exit check(const cli *run, const char *name, const cli_strings *input_paths,
                      const cli_strings *actual_paths) {
  tp_module *module = NULL;
  const tp_func *func = NULL;
  cli_arrays inputs = {0}, actuals = {0};
  tp_check_report *checked = NULL;
  cli_exit status = cli_open_function(run, name, &module, &func);
  if (status == CLI_PASSED)
    status = cli_read_arrays(run, input_paths, func, tp_func_argument_dtype, &inputs);
  if (status == CLI_PASSED)
    status = cli_read_arrays(run, actual_paths, func, tp_func_result_dtype, &actuals);
  if (status == CLI_PASSED) {
    const tp_status ran =
        tp_check(run->ctx, func, (const tp_array *const *)inputs.items, inputs.count,
                 (const tp_array *const *)actuals.items, actuals.count, &checked);
    status = ran == TP_OK ? report(run, func, checked, &actuals, actual_paths)
                          : cli_library_error(run, ran);
  }
  tp_check_report_destroy(checked);
  cli_destroy_arrays(&actuals);
  cli_destroy_arrays(&inputs);
  tp_module_destroy(module);
  return status;
}

cli_exit cli_check(cli *run, int argc, char **argv) {
  const char *name = NULL;
  cli_strings inputs = {0}, actuals = {0};
  const cli_option options[] = {
      {"function", "NAME", "the function, if the file has several", .text = &name},
      {"input", "FILE", "the next argument; may be repeated", .texts = &inputs},
      {"actual", "FILE", "the next result to judge; may be repeated", .texts = &actuals},
      {0}};
  const cli_syntax syntax = {
      .usage = "FILE.mlir",
      .description =
          "Judges another program's results with no tolerance to choose. They pass within a few\n"
          "times what real implementations lose on the same inputs, and fail beyond what any\n"
          "could. Between the two is status 3. Files are .npy, .npz or .safetensors, and\n"
          "FILE:NAME picks one array of several.\n",
      .example = "tileproof check matmul.mlir --input a.npy --input b.npy --actual c.npy",
      .options = options,
      .min_operands = 1,
      .max_operands = 1};
  cli_exit status;
  if (cli_parse(run, &syntax, argc, argv, &status))
    status = actuals.count
                 ? check(run, name, &inputs, &actuals)
                 : cli_error(run, "give --actual for each result; see tileproof check --help");
  free(inputs.items);
  free(actuals.items);
  return status;
}
