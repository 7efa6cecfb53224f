/* Holds verdicts to judges of their own. The input chooses a pair of functions that are equal or
 * nearly so: a tensor program and its twin, or a formula and a rewrite of it. */
#include "targets/soundness/soundness.h"
#include "base/table.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const uint64_t seed = tp_hash_bytes(data, size);
  if (size && data[0] & 0x80)
    (void)soundness_check_formulas((formula_family)(data[0] % FAMILY_COUNT), seed);
  else
    (void)soundness_check_twins(data, size);
  return 0;
}
