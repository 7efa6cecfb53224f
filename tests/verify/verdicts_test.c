/* Small functions whose verdicts follow from the definition: corpus/verdicts. */
#include "support/test.h"

#include <stdio.h>
#include <string.h>
#include <tileproof/verify.h>

static const char *verdict_of(tp_context *ctx, const tp_func *before, const tp_func *after,
                              uint64_t flags) {
  tp_verify_options options = TP_VERIFY_OPTIONS_INIT;
  options.flags = flags;
  options.timeout_seconds = 200;
  tp_report *report;
  const tp_status status = tp_verify(ctx, before, after, &options, &report);
  if (status == TP_UNSUPPORTED) return "unsupported";
  if (status != TP_OK)
    return status == TP_INVALID_INPUT ? "invalid"
                                      : tp_diagnostic_message(tp_context_diagnostic(ctx));
  const tp_verdict verdict = tp_report_verdict(report);
  tp_report_destroy(report);
  return tp_verdict_name(verdict);
}

static bool is_expected(const char *name, const char *expected, const char *found) {
  const bool agrees = strncmp(expected, found, strlen(found)) == 0;
  if (!agrees) print_error("@%s is %s\n", name, found);
  return agrees;
}

typedef struct {
  const char *name;
} topic;

static void gives_the_verdict_in_each_name(void **state) {
  char path[4096], original[256];
  (void)snprintf(path, sizeof path, "%s/verdicts/%s.mlir", TP_CORPUS,
                 ((const topic *)*state)->name);
  tp_context *ctx;
  tp_module *module;
  assert_int_equal(tp_context_create(&ctx), TP_OK);
  assert_int_equal(tp_module_read(ctx, path, &module), TP_OK);
  size_t compared = 0, wrong = 0;
  for (size_t i = 0; i < tp_module_func_count(module); i++) {
    const tp_func *after = tp_module_func(module, i);
    const char *name = tp_func_name(after), *dot = strchr(name, '.');
    if (!dot) continue;
    (void)snprintf(original, sizeof original, "%.*s", (int)(dot - name), name);
    const tp_func *before = tp_module_find(module, original);
    assert_non_null(before);
    compared++;
    wrong += !is_expected(name, dot + 1, verdict_of(ctx, before, after, 0));
    if (strstr(name, "unless_finite"))
      wrong += !is_expected(name, "proved", verdict_of(ctx, before, after, TP_VERIFY_FINITE));
  }
  tp_module_destroy(module);
  tp_context_destroy(ctx);
  assert_true(compared > 0);
  assert_int_equal(wrong, 0);
}

int main(void) {
  static const topic topics[] = {
      {"scalars"},  {"tensors"}, {"loops"}, {"softmax"}, {"promises"},   {"buffers"},
      {"edges"},    {"doubts"},  {"rows"},  {"iree"},    {"dispatches"}, {"backends"},
      {"launches"}, {"tiles"},   {"neon"},  {"unknown"}, {"threads"}};
  return RUN_ROWS(topics, gives_the_verdict_in_each_name);
}
