/* The fuzz target of the rules, on fixed inputs. It aborts if a rule makes a false theorem. */
#include "support/test.h"
#include "targets/rules.h"

#include <stdlib.h>

static void wrong_proposals_give_no_false_theorem(void **state) {
  (void)state;
  const char *wanted = getenv("TILEPROOF_SEEDS");
  const uint32_t count = wanted ? (uint32_t)strtoul(wanted, NULL, 10) : 120;
  size_t proved = 0, proved_though_spoiled = 0, theorems = 0, lemmas = 0;
  for (uint32_t seed = 0; seed < count; seed++) {
    const uint8_t bytes[] = {(uint8_t)(seed >> 16), (uint8_t)(seed >> 8), (uint8_t)seed};
    const rules_outcome outcome = try_rules(bytes, sizeof bytes);
    proved += outcome.is_proved;
    proved_though_spoiled += outcome.is_proved && outcome.spoiled_count;
    theorems += outcome.theorem_count;
    lemmas += outcome.lemma_count;
  }
  print_message("%zu of %u pairs proved, %zu despite wrong proposals; %zu goals and %zu lemmas\n",
                proved, count, proved_though_spoiled, theorems, lemmas);
  assert_true(proved > count / 5 && proved < count);
  assert_true(proved_though_spoiled > 0 && lemmas > 0 && theorems > count);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(wrong_proposals_give_no_false_theorem)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
