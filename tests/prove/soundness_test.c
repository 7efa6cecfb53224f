/* The soundness fuzz target on fixed inputs. It aborts with the pair if a verdict is wrong. */
#include "support/test.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void verdicts_agree_with_evaluation(void **state) {
  (void)state;
  for (uint8_t seed = 0; seed < 100; seed++) assert_int_equal(LLVMFuzzerTestOneInput(&seed, 1), 0);
}

/* A product of reals on which nlsat, in Z3 4.8.12, runs on through every interrupt. */
static void a_nonlinear_query_ends(void **state) {
  (void)state;
  static const uint8_t plan[] = {0, 0, 0, 0xd8, 8, 0, 0xff, 0x10};
  assert_int_equal(LLVMFuzzerTestOneInput(plan, sizeof plan), 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(verdicts_agree_with_evaluation),
                                     cmocka_unit_test(a_nonlinear_query_ends)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
