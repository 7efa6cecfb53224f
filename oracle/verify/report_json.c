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

static json_t *json_first_difference(const tp_report *report) {
  json_t *sides = json_object();
  for (tp_side side = TP_BEFORE; side <= TP_AFTER; side++) {
    const tp_diagnostic *place = tp_report_first_difference(report, side);
    if (!place) continue;
    json_t *object = tp_json_diagnostic(place);
    tp_json_set_text(object, "frontend_location", tp_report_frontend_location(report, side));
    json_object_set_new(sides, side == TP_BEFORE ? "before" : "after", object);
  }
  return sides;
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
  uint64_t result_elements;
  size_t ops;
  const uint64_t reached = tp_report_reached_count(report, &result_elements);
  const size_t proved = tp_report_proved_op_count(report, &ops);
  json_object_update_new(
      object, json_pack("{s:I, s:I, s:I, s:I}", "reached", (json_int_t)reached, "result_elements",
                        (json_int_t)(result_elements > INT64_MAX ? INT64_MAX : result_elements),
                        "proved_ops", (json_int_t)proved, "ops", (json_int_t)ops));
  if (tp_report_first_difference(report, TP_AFTER))
    json_object_set_new(object, "first_difference", json_first_difference(report));
  if (tp_report_fault(report))
    json_object_set_new(object, "counterexample", json_counterexample(report));
  return object;
}
