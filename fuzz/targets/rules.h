#ifndef TP_FUZZ_TARGETS_RULES_H
#define TP_FUZZ_TARGETS_RULES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct rules_outcome {
  bool is_proved;
  size_t spoiled_count, theorem_count, lemma_count;
} rules_outcome;

/* Aborts if a rule makes a false theorem. */
rules_outcome try_rules(const uint8_t *data, size_t size);

#endif
