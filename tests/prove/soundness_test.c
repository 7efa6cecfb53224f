/* The soundness fuzz target on fixed inputs. It aborts with the pair if a verdict is wrong, and a
 * verdict that is never given is never wrong: so enough pairs must be proved, and refuted. */
#include "support/test.h"
#include "targets/soundness/soundness.h"

#include <stdlib.h>

typedef struct {
  const char *name;
  formula_family family; /* FAMILY_COUNT for twins. */
  unsigned count, least_proved, least_refuted;
} batch;

/* TP_TEST_SEED=N runs other pairs, for which the counts are not checked. */
static void verdicts_agree_with_the_judge(void **state) {
  const batch *own = *state;
  const char *given = getenv("TP_TEST_SEED");
  const uint64_t first = given ? strtoull(given, NULL, 10) * own->count : 0;
  unsigned counts[TP_UNDECIDED + 1] = {0};
  for (uint64_t seed = first; seed < first + own->count; seed++) {
    const uint8_t bytes[] = {(uint8_t)(seed >> 16), (uint8_t)(seed >> 8), (uint8_t)seed};
    counts[own->family == FAMILY_COUNT ? soundness_check_twins(bytes, sizeof bytes)
                                       : soundness_check_formulas(own->family, seed)]++;
  }
  print_message("%u proved, %u refuted, %u tested, of %u\n", counts[TP_PROVED], counts[TP_REFUTED],
                counts[TP_TESTED], own->count);
  assert_true(given || counts[TP_PROVED] >= own->least_proved);
  assert_true(given || counts[TP_REFUTED] >= own->least_refuted);
}

/* A product of reals on which nlsat, in Z3 4.8.12, runs on through every interrupt. */
static void a_nonlinear_query_ends(void **state) {
  (void)state;
  static const uint8_t plan[] = {0, 0, 0, 0xd8, 8, 0, 0xff, 0x10};
  assert_int_not_equal(soundness_check_twins(plan, sizeof plan), TP_UNDECIDED);
}

int main(void) {
  static const batch batches[] = {{"twins", FAMILY_COUNT, 80, 36, 14},
                                  {"algebra", FAMILY_ALGEBRA, 40, 12, 10},
                                  {"softmax", FAMILY_SOFTMAX, 24, 6, 9},
                                  {"integers", FAMILY_INTEGERS, 32, 10, 12},
                                  {"chains", FAMILY_CHAIN, 12, 3, 5}};
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_nonlinear_query_ends)};
  return RUN_ROWS(batches, verdicts_agree_with_the_judge) |
         cmocka_run_group_tests(tests, NULL, NULL);
}
