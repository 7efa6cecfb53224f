#include "harness/outcome.h"

#include "base/dtype.h"
#include "base/path.h"
#include "verify/json.h"

#include <math.h>
#include <string.h>

const char input_name[] = "input", output_name[] = "output";

static const char *const names[OUTCOME_KIND_COUNT] = {
    "skipped",  "proved",         "tested", "unsupported", "bad-input",
    "rejected", "invalid-output", "hang",   "crash",       "refuted"};

const char *outcome_name(outcome_kind kind) {
  return names[kind];
}

outcome_kind outcome_named(const char *name) {
  outcome_kind kind = OUTCOME_SKIPPED;
  while (kind < OUTCOME_KIND_COUNT && (!name || strcmp(names[kind], name) != 0)) kind++;
  return kind;
}

bool outcome_is_finding(outcome_kind kind) {
  return kind >= OUTCOME_INVALID_OUTPUT;
}

cli_exit outcome_status(outcome_kind kind) {
  if (kind <= OUTCOME_PROVED) return CLI_PASSED;
  if (kind <= OUTCOME_UNSUPPORTED) return kind == OUTCOME_TESTED ? CLI_TESTED : CLI_UNSUPPORTED;
  return outcome_is_finding(kind) ? CLI_FAULT : CLI_BAD_INPUT;
}

/* A type without its parameters, or the first word of the form dialect.op, or NULL. */
static const char *op_named_in(tp_arena *arena, const char *message) {
  if (tp_starts_with(message, "the type ") && strchr(message, '<'))
    return tp_format(arena, "%.*s<...>", (int)strcspn(message, "<"), message);
  for (const char *at = message; *at; at++) {
    const size_t length = strspn(at, "abcdefghijklmnopqrstuvwxyz0123456789_.");
    const char *dot = memchr(at, '.', length);
    if (dot && dot > at && dot < at + length - 1 && *at >= 'a')
      return tp_strndup(arena, at, length);
    at += length ? length - 1 : 0;
  }
  return NULL;
}

outcome outcome_of(outcome_kind kind, const char *message) {
  return (outcome){.kind = kind, .message = message, .details = ""};
}

bool is_verifier_error(const char *message) {
  /* Most verifiers name their op. Those of returns, packs, slices and pads often do not. */
  static const char *const unnamed[] = {"doesn't match function result type",
                                        "does not dominate",
                                        "for the packed domain value",
                                        "not large enough to hold the packed data",
                                        "mismatch in inner tile sizes",
                                        "packed rank != ",
                                        "packed rank must equal",
                                        "invalid inner_dims_pos vector",
                                        "invalid outer_dims_perm vector",
                                        "invalid zero tile factor",
                                        "or a rank-reduced version",
                                        "out-of-bounds: ",
                                        "expected rank to be smaller or equal",
                                        "expected element type to be",
                                        "to be non-negative, but got",
                                        "does not match the inferred type"};
  for (size_t i = 0; i < TP_COUNT(unnamed); i++)
    if (strstr(message, unnamed[i])) return true;
  return strstr(message, "' op ") && !strstr(message, "'transform.");
}

outcome outcome_of_process(const process_result *result) {
  return outcome_of(result->ending == PROCESS_CRASHED ? OUTCOME_CRASH
                    : result->ending == PROCESS_HUNG  ? OUTCOME_HANG
                                                      : OUTCOME_REJECTED,
                    result->summary);
}

static outcome outcome_of_failure(tp_arena *arena, tp_status status) {
  const tp_diagnostic *failure = tp_context_diagnostic(arena->ctx);
  const bool is_in_output = strcmp(tp_diagnostic_file(failure), output_name) == 0;
  outcome result = outcome_of(status != TP_INVALID_INPUT ? OUTCOME_UNSUPPORTED
                              : is_in_output             ? OUTCOME_INVALID_OUTPUT
                                                         : OUTCOME_BAD_INPUT,
                              tp_strdup(arena, tp_diagnostic_message(failure)));
  result.is_in_input = strcmp(tp_diagnostic_file(failure), input_name) == 0;
  if (status == TP_UNSUPPORTED) result.op = op_named_in(arena, result.message);
  if (tp_diagnostic_line(failure))
    result.details = tp_format(arena, "  in the compiler's %s:\n%s", tp_diagnostic_file(failure),
                               tp_diagnostic_excerpt(failure));
  return result;
}

const tp_module *module_set_parse(module_set *set, const char *name, const char *text,
                                  outcome *out_failure) {
  tp_module *module;
  const tp_status status = tp_module_parse(set->arena->ctx, name, text, strlen(text), &module);
  if (status == TP_OK)
    TP_PUSH(set->arena, set->modules, module);
  else
    *out_failure = outcome_of_failure(set->arena, status);
  return module;
}

void module_set_release(module_set *set) {
  while (set->modules.count) tp_module_destroy(set->modules.items[--set->modules.count]);
}

static json_t *nested_list(const tp_array *array, size_t dim, size_t *position) {
  const tp_dtype type = tp_array_dtype(array);
  if (dim == tp_array_rank(array)) {
    const tp_number number = tp_load(type, tp_array_data(array), (*position)++);
    if (type == TP_I1) return json_boolean(number.integer);
    if (!tp_is_float(type)) return json_integer(number.integer);
    return isfinite(number.real) ? json_real(number.real) : json_null();
  }
  json_t *list = json_array();
  for (int64_t i = 0; i < tp_array_shape(array)[dim]; i++)
    json_array_append_new(list, nested_list(array, dim + 1, position));
  return list;
}

static const char *inputs_text(tp_arena *arena, const tp_report *report) {
  enum { MAX_ELEMENTS = 4096 };
  json_t *inputs = json_array();
  size_t done = 0;
  for (tp_array *array; done < tp_report_input_count(report); done++) {
    size_t rank, position = 0;
    const int64_t *shape = tp_report_input_shape(report, done, &rank);
    double count = 1;
    for (size_t i = 0; i < rank; i++) count *= fmax((double)shape[i], 1);
    if (count > MAX_ELEMENTS || tp_report_input(arena->ctx, report, done, &array) != TP_OK) break;
    json_array_append_new(inputs, nested_list(array, 0, &position));
    tp_array_destroy(array);
  }
  const char *text = done == tp_report_input_count(report) ? tp_json_dump(arena, inputs, 0) : NULL;
  json_decref(inputs);
  return text;
}

outcome outcome_compare(tp_arena *arena, const tp_func *before, const tp_func *after,
                        const tp_verify_options *options) {
  if (!after && tp_func_is_private(before))
    return outcome_of(OUTCOME_SKIPPED, "the compiler removed this private function");
  if (!after) return outcome_of(OUTCOME_INVALID_OUTPUT, "the compiler's output lacks the function");
  tp_report *report;
  const tp_status status = tp_verify(arena->ctx, before, after, options, &report);
  if (status != TP_OK) {
    outcome failure = outcome_of_failure(arena, status);
    /* A compiler may change a private function's signature, together with its callers. */
    if (failure.kind == OUTCOME_INVALID_OUTPUT && tp_func_is_private(before))
      failure.kind = OUTCOME_UNSUPPORTED;
    return failure;
  }
  const tp_verdict verdict = tp_report_verdict(report);
  outcome result = outcome_of(verdict == TP_PROVED    ? OUTCOME_PROVED
                              : verdict == TP_REFUTED ? OUTCOME_REFUTED
                              : verdict == TP_TESTED  ? OUTCOME_TESTED
                                                      : OUTCOME_UNSUPPORTED,
                              tp_strdup(arena, tp_diagnostic_message(tp_report_summary(report))));

  if (verdict == TP_REFUTED) {
    result.details = tp_strdup(arena, tp_report_details(report));
    result.inputs = inputs_text(arena, report);
  }
  tp_report_destroy(report);
  return result;
}
