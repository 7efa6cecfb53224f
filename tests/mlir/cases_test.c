/* Runs the functions in cases/. The line above each public one states what the op's documentation
 * says must happen:
 *
 *   // gives: 2x2: 1 2 3 ? | 7     the results, each with its shape; `?` is an undefined element
 *   // undefined: part of the message */
#include "base/dtype.h"
#include "mlir/reading.h"

#include <string.h>
#include <tileproof/run.h>

typedef struct {
  const char *name;
} case_file;

static const case_file files[] = {{"arith"},  {"attention"}, {"generic"}, {"iree"},
                                  {"loops"},  {"mlir16"},    {"mlir19"},  {"named"},
                                  {"tensor"}, {"vector"},    {"buffers"}};

/* A result does not say which elements are undefined. They are stored as 0, so `expected` tells
 * which zeros to print as `?`, and their number is checked. */
static void print_result(tp_text *text, const tp_execution *execution, size_t position,
                         const char *expected) {
  const tp_array *array = tp_execution_result(execution, position);
  const tp_dtype type = tp_array_dtype(array);
  const size_t rank = tp_array_rank(array);
  size_t undefined_count = tp_execution_undefined_count(execution, position);
  for (size_t d = 0; d < rank; d++)
    tp_append(text, "%s%lld%s", d ? "x" : " ", (long long)tp_array_shape(array)[d],
              d + 1 == rank ? ":" : "");
  for (size_t i = 0; i < tp_array_count(array); i++) {
    const tp_number element = tp_load(type, tp_array_data(array), i);
    if (undefined_count && element.integer == 0 && text->length < strlen(expected) &&
        expected[text->length + 1] == '?') {
      tp_append(text, " ?");
      undefined_count--;
    } else if (tp_is_float(type)) {
      tp_append(text, " %g", element.real);
    } else {
      tp_append(text, " %lld", type == TP_I1 ? element.integer != 0 : (long long)element.integer);
    }
  }
  if (undefined_count) tp_append(text, " and %zu more undefined", undefined_count);
}

static const char *comment_above(tp_arena *scratch, const char *text, size_t line) {
  for (size_t i = 2; i < line; i++) text = strchr(text, '\n') + 1;
  text = strstr(text, "// ") + 3;
  return tp_strndup(scratch, text, strcspn(text, "\r\n"));
}

static bool behaves_as_stated(tp_arena *scratch, const tp_func *func, const char *expected) {
  tp_execution *execution;
  tp_text actual = {.arena = scratch};
  bool agrees = false;
  if (tp_run(scratch->ctx, func, NULL, 0, &execution) != TP_OK) {
    tp_append(&actual, "%s", tp_diagnostic_message(tp_context_diagnostic(scratch->ctx)));
  } else if (tp_execution_undefined_behaviour(execution)) {
    static const char label[] = "undefined: ";
    tp_append(&actual, "%s", tp_diagnostic_message(tp_execution_undefined_behaviour(execution)));
    agrees = strstr(expected, label) == expected && strstr(actual.chars, expected + strlen(label));
  } else {
    for (size_t i = 0; i < tp_execution_result_count(execution); i++) {
      tp_append(&actual, "%s", i ? " |" : "gives:");
      print_result(&actual, execution, i, expected);
    }
    agrees = strcmp(tp_text_string(&actual), expected) == 0;
  }
  tp_execution_destroy(execution);
  if (!agrees)
    print_error("@%s\n  expected %s\n  but got  %s\n", tp_func_name(func), expected, actual.chars);
  return agrees;
}

static void check_cases(tp_arena *scratch, const char *text) {
  tp_module *module = parse_or_fail(scratch, text);
  size_t checked = 0, failed = 0;
  const tp_func *func;
  for (size_t i = 0; (func = tp_module_func(module, i)); i++) {
    if (tp_func_is_private(func)) continue;
    checked++;
    failed += !behaves_as_stated(scratch, func, comment_above(scratch, text, tp_func_line(func)));
  }
  tp_module_destroy(module);
  close_scratch(scratch);
  assert_true(checked > 0);
  assert_int_equal(failed, 0);
}

static const char *text_of(tp_arena *scratch, const case_file *file) {
  return read_repository_file(scratch, tp_format(scratch, "tests/mlir/cases/%s.mlir", file->name));
}

static void as_written(void **state) {
  tp_arena *scratch = open_scratch();
  check_cases(scratch, text_of(scratch, *state));
}

static void as_saved_on_windows(void **state) {
  tp_arena *scratch = open_scratch();
  tp_text saved = {.arena = scratch};
  tp_append(&saved, "\xEF\xBB\xBF");
  for (const char *c = text_of(scratch, *state); *c; c++)
    tp_append(&saved, "%s%c", *c == '\n' ? "\r" : "", *c);
  check_cases(scratch, saved.chars);
}

/* Cut anywhere, a file is either still whole functions or is refused with a position. */
static void cut_short(void **state) {
  tp_arena *scratch = open_scratch();
  const char *text = text_of(scratch, *state);
  size_t refused = 0, tried = 0;
  for (size_t size = 1, whole = strlen(text); size < whole; size += 13, tried++) {
    tp_module *module;
    const tp_status status = tp_module_parse(scratch->ctx, "cut.mlir", text, size, &module);
    tp_module_destroy(module);
    if (status == TP_OK) continue;
    assert_int_equal(status, TP_INVALID_INPUT);
    assert_true(tp_diagnostic_line(tp_context_diagnostic(scratch->ctx)) > 0);
    refused++;
  }
  close_scratch(scratch);
  assert_true(refused > tried / 2);
}

int main(void) {
  return RUN_ROWS(files, as_written) + RUN_ROWS(files, as_saved_on_windows) +
         RUN_ROWS(files, cut_short);
}
