/* A report as JSON. */
#include "verify/json.h"

static json_t *json_counterexample(const tp_report *report) {
  static const char *const faults[] = {"none", "value", "shape", "undefined-value",
                                       "undefined-behaviour"};
  json_t *inputs = json_array();
  size_t rank;
  for (size_t i = 0; i < tp_report_input_count(report); i++) {
    const int64_t *shape = tp_report_input_shape(report, i, &rank);
    json_array_append_new(inputs, json_pack("{s:o, s:o}", "name",
                                            tp_json_text(tp_report_input_name(report, i)), "shape",
                                            tp_json_integers(shape, rank)));
  }
  json_t *object =
      json_pack("{s:s, s:o}", "fault", faults[tp_report_fault(report)], "inputs", inputs);
  if (tp_report_fault(report) == TP_FAULT_UNDEFINED_BEHAVIOUR) return object;
  const int64_t *element = tp_report_element(report, &rank);
  json_object_update_new(object, json_pack("{s:I, s:o, s:s, s:s}", "result",
                                           (json_int_t)tp_report_result(report), "element",
                                           tp_json_integers(element, rank), "before",
                                           tp_report_value(report, TP_BEFORE), "after",
                                           tp_report_value(report, TP_AFTER)));
  return object;
}

json_t *tp_json_report(const tp_report *report) {
  json_t *object = json_pack("{s:s}", "verdict", tp_verdict_name(tp_report_verdict(report)));
  json_object_update_new(object, tp_json_diagnostic(tp_report_summary(report)));
  json_t *assumptions = json_array();
  for (size_t i = 0; tp_report_assumption(report, i); i++)
    json_array_append_new(assumptions, tp_json_text(tp_report_assumption(report, i)));
  json_object_update_new(object,
                         json_pack("{s:o, s:o, s:I, s:I, s:I}", "details",
                                   tp_json_text(tp_report_details(report)), "assumptions",
                                   assumptions, "trials", (json_int_t)tp_report_trial_count(report),
                                   "elements", (json_int_t)tp_report_element_count(report),
                                   "obligations", (json_int_t)tp_report_obligation_count(report)));
  if (tp_report_fault(report))
    json_object_set_new(object, "counterexample", json_counterexample(report));
  return object;
}
