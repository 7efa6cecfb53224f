/* Every pair in corpus/pairs gets the verdict of its about.txt, and each refutation replays. */
#include "support/test.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tileproof/number.h>
#include <tileproof/run.h>
#include <tileproof/verify.h>

enum { MAX_INPUTS = 16, MAX_REPLAYED_ELEMENTS = 1 << 16 };

static bool has_line(const char *folder, const char *start) {
  char path[4096], line[256];
  (void)snprintf(path, sizeof path, "%sabout.txt", folder);
  FILE *file = fopen(path, "r");
  assert_non_null(file);
  bool is_found = false;
  while (!is_found && fgets(line, sizeof line, file))
    is_found = strncmp(line, start, strlen(start)) == 0;
  (void)fclose(file);
  return is_found;
}

static tp_module *read_side(tp_context *ctx, const char *folder, const char *side) {
  char path[4096];
  (void)snprintf(path, sizeof path, "%s%s.mlir", folder, side);
  tp_module *module;
  assert_int_equal(tp_module_read(ctx, path, &module), TP_OK);
  return module;
}

static bool is_small(const tp_report *report) {
  for (size_t i = 0; i < tp_report_input_count(report); i++) {
    size_t rank;
    const int64_t *shape = tp_report_input_shape(report, i, &rank);
    int64_t count = 1;
    for (size_t dim = 0; dim < rank; dim++) count *= shape[dim];
    if (count > MAX_REPLAYED_ELEMENTS) return false;
  }
  return true;
}

static bool differ_in(const tp_execution *before, const tp_execution *after, size_t result) {
  const tp_array *old = tp_execution_result(before, result),
                 *new = tp_execution_result(after, result);
  return tp_execution_undefined_count(after, result) > 0 ||
         tp_array_count(old) != tp_array_count(new) ||
         memcmp(tp_array_shape(old), tp_array_shape(new), tp_array_rank(old) * sizeof(int64_t)) !=
             0 ||
         memcmp(tp_array_data(old), tp_array_data(new),
                tp_array_count(old) * tp_dtype_size(tp_array_dtype(old))) != 0;
}

static bool differ(const tp_execution *before, const tp_execution *after, size_t result) {
  const size_t count = tp_execution_result_count(before);
  if (tp_execution_undefined_behaviour(after) || tp_execution_result_count(after) != count)
    return true;
  if (result < count) return differ_in(before, after, result);
  /* Two dispatches that write different bindings number their results differently. */
  bool found = false;
  for (size_t i = 0; i < count; i++) found |= differ_in(before, after, i);
  return found;
}

static void replay(tp_context *ctx, const tp_report *report, const tp_func *before,
                   const tp_func *after) {
  tp_array *inputs[MAX_INPUTS];
  const size_t count = tp_report_input_count(report);
  assert_true(count <= MAX_INPUTS);
  for (size_t i = 0; i < count; i++)
    assert_int_equal(tp_report_input(ctx, report, i, &inputs[i]), TP_OK);
  tp_execution *old, *new;
  assert_int_equal(tp_run(ctx, before, (const tp_array *const *)inputs, count, &old), TP_OK);
  assert_int_equal(tp_run(ctx, after, (const tp_array *const *)inputs, count, &new), TP_OK);
  assert_null(tp_execution_undefined_behaviour(old));
  assert_true(differ(old, new, tp_report_result(report)));
  tp_execution_destroy(old);
  tp_execution_destroy(new);
  for (size_t i = 0; i < count; i++) tp_array_destroy(inputs[i]);
}

static void gets_its_verdict(void **state) {
  const char *folder = *state;
  tp_context *ctx;
  assert_int_equal(tp_context_create(&ctx), TP_OK);
  tp_module *before = read_side(ctx, folder, "before"), *after = read_side(ctx, folder, "after");
  const tp_func *old = tp_module_func(before, 0), *new = tp_module_counterpart(after, old);
  assert_non_null(new);
  tp_verify_options options = TP_VERIFY_OPTIONS_INIT;
  options.timeout_seconds = 200;
  tp_report *report;
  assert_int_equal(tp_verify(ctx, old, new, &options, &report), TP_OK);
  assert_int_equal(tp_report_verdict(report),
                   has_line(folder, "expect: equal") ? TP_PROVED : TP_REFUTED);
  assert_true(tp_report_verdict(report) == TP_PROVED || tp_report_trial_count(report) > 0);
  /* The inputs have the types of `before`. */
  const bool can_run = !has_line(folder, "signature: ");
  if (tp_report_verdict(report) == TP_REFUTED && can_run && is_small(report))
    replay(ctx, report, old, new);
  tp_report_destroy(report);
  tp_module_destroy(before);
  tp_module_destroy(after);
  tp_context_destroy(ctx);
}

int main(void) {
  glob_t folders;
  if (glob(TP_CORPUS "/pairs/*/*/", 0, NULL, &folders) != 0) return 1;
  struct CMUnitTest *tests = calloc(folders.gl_pathc, sizeof *tests);
  for (size_t i = 0; tests && i < folders.gl_pathc; i++)
    tests[i] = (struct CMUnitTest){.name = folders.gl_pathv[i] + sizeof TP_CORPUS,
                                   .test_func = gets_its_verdict,
                                   .initial_state = folders.gl_pathv[i]};
  const int failures =
      tests ? _cmocka_run_group_tests("pairs", tests, folders.gl_pathc, NULL, NULL) : 1;
  free(tests);
  globfree(&folders);
  return failures != 0;
}
