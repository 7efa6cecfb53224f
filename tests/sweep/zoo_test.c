/* The default sweep against the zoo: every fault is found and named, and no correct kernel is. */
#include "kernels/zoo.h"
#include "support/test.h"

#include <stdlib.h>
#include <string.h>
#include <tileproof/sweep.h>

enum { MAX_KERNELS = 256 };

/* TILEPROOF_SEEDS=100 TILEPROOF_EFFORT=1 gives each correct kernel a hundred whole sweeps. */
static double setting(const char *name, double usual) {
  const char *text = getenv(name);
  return text ? strtod(text, NULL) : usual;
}

static tp_sweep_report *sweep(tp_context *ctx, const zoo_kernel *kernel,
                              const tp_sweep_options *options) {
  tp_sweep_report *report;
  if (tp_sweep(ctx, kernel->contract, kernel->run, (void *)kernel, options, &report) != TP_OK)
    fail_msg("%s", tp_diagnostic_message(tp_context_diagnostic(ctx)));
  return report;
}

static tp_finding replay(tp_context *ctx, const zoo_kernel *kernel, const char *line) {
  tp_sweep_options options = TP_SWEEP_OPTIONS_INIT;
  options.flags = TP_SWEEP_ISOLATE;
  options.replay = line;
  tp_sweep_report *report = sweep(ctx, kernel, &options);
  const tp_finding finding = tp_sweep_finding(report);
  tp_sweep_report_destroy(report);
  return finding;
}

static void is_caught_and_named(void **state) {
  const zoo_kernel *kernel = *state;
  tp_context *ctx;
  assert_int_equal(tp_context_create(&ctx), TP_OK);
  tp_sweep_options options = TP_SWEEP_OPTIONS_INIT;
  options.flags = TP_SWEEP_ISOLATE;
  options.max_findings = 1;
  /* A sample reaches the late stages sooner. The whole sweep decides where that is not enough. */
  options.effort = setting("TILEPROOF_EFFORT", 0.08);
  tp_sweep_report *report = sweep(ctx, kernel, &options);
  if (options.effort < 1 &&
      (!tp_sweep_finding(report) || !strstr(tp_sweep_cause(report), kernel->cause))) {
    tp_sweep_report_destroy(report);
    options.effort = 1;
    report = sweep(ctx, kernel, &options);
  }
  if (!tp_sweep_finding(report) || !strstr(tp_sweep_cause(report), kernel->cause))
    fail_msg("expected \"%s\", but: %s", kernel->cause, tp_sweep_text(report));

  /* The case fails because of the fault: the same code without it passes. */
  zoo_kernel mended = *kernel;
  mended.variant = 0;
  assert_int_equal(replay(ctx, &mended, tp_sweep_replay(report)), TP_FINDING_NONE);
  if (!strstr(kernel->cause, "race"))
    assert_int_equal(replay(ctx, kernel, tp_sweep_replay(report)), tp_sweep_finding(report));
  tp_sweep_report_destroy(report);
  tp_context_destroy(ctx);
}

static void raises_no_alarm(void **state) {
  const zoo_kernel *kernel = *state;
  tp_sweep_options options = TP_SWEEP_OPTIONS_INIT;
  options.effort = setting("TILEPROOF_EFFORT", 0.004);
  const uint64_t seeds = (uint64_t)setting("TILEPROOF_SEEDS", 1);
  for (options.seed = 1; options.seed <= seeds; options.seed++) {
    char text[4096];
    if (!tp_sweep_passes(kernel->contract, kernel->run, (void *)kernel, &options, text,
                         sizeof text))
      fail_msg("%s", text);
  }
}

int main(int argc, char **argv) {
  static struct CMUnitTest tests[MAX_KERNELS];
  size_t count = 0;
  for (const zoo_kernel *kernel; (kernel = zoo_kernel_at(count)); count++)
    tests[count] =
        (struct CMUnitTest){.name = kernel->name,
                            .test_func = kernel->kind ? is_caught_and_named : raises_no_alarm,
                            .initial_state = (void *)kernel};
  if (argc > 1) cmocka_set_test_filter(argv[1]);
  return _cmocka_run_group_tests("zoo", tests, count, NULL, NULL);
}
