/* From a shrunk failure to its likely cause. */
#ifndef TP_SWEEP_DIAGNOSE_H
#define TP_SWEEP_DIAGNOSE_H

#include "sweep/shrink.h"

typedef struct tp_diagnosis {
  tp_prober prober;
  const tp_terms *terms;
  const tp_failure *failure;
  const int64_t *of; /* Its recipe. */

  tp_text text;       /* The clues, the most telling first, with "; " between them. */
  size_t main_length; /* Of those that are not about sizes. */
  unsigned tails;     /* As in a tp_form. */
} tp_diagnosis;

/* Runs more cases to tell causes apart. */
tp_diagnosis tp_diagnose(tp_arena *arena, tp_runner *runner, const tp_failure *failure);

/* For the families' own clues. */

#define TP_CLUE(state, ...)                                                                        \
  (tp_append(&(state)->text, "%s", (state)->text.length ? "; " : ""),                              \
   tp_append(&(state)->text, __VA_ARGS__))

/* Adds the family's first model that fits, if one does. */
bool tp_name_known_fault(tp_diagnosis *state);
/* The fraction bits that survive a fill of single full mantissas; -1 if the fault is not that. */
int tp_bits_kept(tp_diagnosis *state, int64_t fill);

#endif
