/* The soundness fuzz target on fixed inputs. It aborts with the pair if a verdict is wrong. */
#include "support/test.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void verdicts_agree_with_evaluation(void **state) {
  (void)state;
  for (uint8_t seed = 0; seed < 100; seed++) assert_int_equal(LLVMFuzzerTestOneInput(&seed, 1), 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(verdicts_agree_with_evaluation)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
