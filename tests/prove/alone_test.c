/* With no trial to stop it, the prover proves none of the pairs in corpus/pairs that differ, unless
 * the proof lists a law of real numbers, whose limits are for the trials to find. */
#include "support/test.h"
#include "verify/explain.h"
#include "verify/report.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>

static bool expects_difference(const char *about) {
  char line[256];
  FILE *file = fopen(about, "r");
  assert_non_null(file);
  while (fgets(line, sizeof line, file) && strncmp(line, "expect: ", 8) != 0) continue;
  (void)fclose(file);
  return strncmp(line, "expect: differ", 14) == 0;
}

static bool lists_a_law_of_reals(const tp_report *report) {
  const tp_law_words *words;
  const char *assumption;
  for (size_t law = 0; (words = tp_law_words_at(law)); law++)
    for (size_t i = 0; (assumption = tp_report_assumption(report, i)); i++)
      if (words->law & (TP_LAW_FINITE | TP_LAWS_THAT_ROUND) &&
          strcmp(assumption, words->sentence) == 0)
        return true;
  return false;
}

typedef enum { UNPROVED, EXPLAINED, WRONG, OUTCOMES } outcome;

static outcome outcome_of(tp_context *ctx, const char *about) {
  tp_module *sides[2];
  for (size_t side = 0; side < 2; side++) {
    char path[4096];
    (void)snprintf(path, sizeof path, "%.*s%s.mlir", (int)(strlen(about) - strlen("about.txt")),
                   about, side ? "after" : "before");
    assert_int_equal(tp_module_read(ctx, path, &sides[side]), TP_OK);
  }
  const tp_func *old = tp_module_func(sides[0], 0);
  for (size_t i = 1; tp_func_is_private(old) && tp_module_func(sides[0], i); i++)
    old = tp_module_func(sides[0], i);
  tp_verify_options options = TP_VERIFY_OPTIONS_INIT;
  options.flags = TP_VERIFY_PROVER_ONLY;
  tp_report *report;
  assert_int_equal(tp_verify(ctx, old, tp_module_counterpart(sides[1], old), &options, &report),
                   TP_OK);
  assert_int_equal(tp_report_trial_count(report), 0);
  outcome found = UNPROVED;
  if (tp_report_verdict(report) == TP_PROVED) {
    found = lists_a_law_of_reals(report) ? EXPLAINED : WRONG;
    print_message("%s\n%s", about + sizeof TP_CORPUS, tp_report_details(report));
  }
  tp_report_destroy(report);
  tp_module_destroy(sides[0]);
  tp_module_destroy(sides[1]);
  return found;
}

static void no_differing_pair_is_proved(void **state) {
  (void)state;
  tp_context *ctx;
  glob_t abouts;
  assert_int_equal(tp_context_create(&ctx), TP_OK);
  assert_int_equal(glob(TP_CORPUS "/pairs/*/*/about.txt", 0, NULL, &abouts), 0);
  size_t counts[OUTCOMES] = {0};
  for (size_t i = 0; i < abouts.gl_pathc; i++)
    if (expects_difference(abouts.gl_pathv[i])) counts[outcome_of(ctx, abouts.gl_pathv[i])]++;
  globfree(&abouts);
  tp_context_destroy(ctx);
  print_message("%zu differing pairs have no proof, and %zu one by a law of real numbers\n",
                counts[UNPROVED], counts[EXPLAINED]);
  assert_true(counts[UNPROVED] > 0);
  assert_int_equal(counts[WRONG], 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(no_differing_pair_is_proved)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
