#include "cli/comparison.h"

#include <string.h>

size_t cli_compare_modules(tp_context *ctx, const tp_module *before, const tp_module *after,
                           const char *only, const tp_verify_options *options,
                           cli_comparison_handler *handle, void *user) {
  size_t count = 0;
  bool goes_on = true;
  for (size_t i = 0; goes_on && i < tp_module_func_count(before); i++) {
    const tp_func *old = tp_module_func(before, i), *new = tp_module_counterpart(after, old);
    if (only ? strcmp(tp_func_name(old), only) != 0 : !new &&tp_func_is_private(old)) continue;
    cli_comparison comparison = {.before = old, .status = CLI_BAD_INPUT};
    tp_report *report = NULL;
    const tp_status status = new ? tp_verify(ctx, old, new, options, &report) : TP_INVALID_INPUT;
    if (status == TP_OK)
      comparison = (cli_comparison){old, (cli_exit)tp_report_verdict(report), report,
                                    tp_report_summary(report)};
    else if (new)
      comparison = (cli_comparison){old, status == TP_UNSUPPORTED ? CLI_UNSUPPORTED : CLI_BAD_INPUT,
                                    NULL, tp_context_diagnostic(ctx)};
    goes_on = handle(user, &comparison);
    tp_report_destroy(report);
    count++;
  }
  return count;
}

const char *cli_verdict_name(cli_exit status) {
  return status == TP_BAD_INPUT ? "error" : tp_verdict_name(status);
}

void cli_print_comparison(FILE *stream, const cli_comparison *comparison) {
  const tp_diagnostic *diagnostic = comparison->diagnostic;
  if (!diagnostic)
    (void)fprintf(stream, "tileproof: error: @%s, defined on line %zu before, is missing after\n",
                  tp_func_name(comparison->before), tp_func_line(comparison->before));
  else if (comparison->status == CLI_PASSED)
    (void)fprintf(stream, "%s:%zu:%zu: proved: %s\n", tp_diagnostic_file(diagnostic),
                  tp_diagnostic_line(diagnostic), tp_diagnostic_column(diagnostic),
                  tp_diagnostic_message(diagnostic));
  else
    cli_print_diagnostic(stream, cli_verdict_name(comparison->status), diagnostic);
  if (comparison->report) (void)fputs(tp_report_details(comparison->report), stream);
}

static json_t *json_counterexample(const tp_report *report) {
  static const char *const faults[] = {"none", "value", "shape", "undefined-value",
                                       "undefined-behaviour"};
  json_t *inputs = json_array();
  size_t rank;
  for (size_t i = 0; i < tp_report_input_count(report); i++) {
    const int64_t *shape = tp_report_input_shape(report, i, &rank);
    json_array_append_new(inputs, json_pack("{s:o, s:o}", "name",
                                            cli_json_text(tp_report_input_name(report, i)), "shape",
                                            cli_json_integers(shape, rank)));
  }
  json_t *object =
      json_pack("{s:s, s:o}", "fault", faults[tp_report_fault(report)], "inputs", inputs);
  if (tp_report_fault(report) == TP_FAULT_UNDEFINED_BEHAVIOUR) return object;
  const int64_t *element = tp_report_element(report, &rank);
  json_object_update_new(object, json_pack("{s:I, s:o, s:s, s:s}", "result",
                                           (json_int_t)tp_report_result(report), "element",
                                           cli_json_integers(element, rank), "before",
                                           tp_report_value(report, TP_BEFORE), "after",
                                           tp_report_value(report, TP_AFTER)));
  return object;
}

json_t *cli_json_comparison(const cli_comparison *comparison) {
  const tp_report *report = comparison->report;
  json_t *object = json_pack("{s:o, s:s}", "name", cli_json_text(tp_func_name(comparison->before)),
                             "verdict", cli_verdict_name(comparison->status));
  json_object_update_new(object,
                         comparison->diagnostic
                             ? cli_json_diagnostic(comparison->diagnostic)
                             : json_pack("{s:s}", "message", "the function is missing after"));
  if (!report) return object;
  json_t *assumptions = json_array();
  for (size_t i = 0; tp_report_assumption(report, i); i++)
    json_array_append_new(assumptions, json_string(tp_report_assumption(report, i)));
  json_object_update_new(object,
                         json_pack("{s:o, s:o, s:I, s:I, s:I}", "details",
                                   cli_json_text(tp_report_details(report)), "assumptions",
                                   assumptions, "trials", (json_int_t)tp_report_trial_count(report),
                                   "elements", (json_int_t)tp_report_element_count(report),
                                   "obligations", (json_int_t)tp_report_obligation_count(report)));
  if (tp_report_fault(report))
    json_object_set_new(object, "counterexample", json_counterexample(report));
  return object;
}
