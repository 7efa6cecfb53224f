/* Proposing a closed form for what a loop carries. */
#include "prove/search/tactics.h"
#include "prove/search/witness.h"

static bool summarize_plainly(tp_prover *prover, tp_recurrence *recurrence) {
  const tp_expr *touches = tp_recurrence_touches(recurrence);
  if (!touches) return false;
  tp_exprs guesses = tp_guess_last(prover, touches, tp_recurrence_counter(recurrence));
  if (tp_is_false(touches)) TP_PUSH(prover->core->arena, guesses, tp_index(prover->core, 0));
  for (size_t i = 0; i < guesses.count; i++)
    if (tp_rule_owner(recurrence, guesses.items[i])) return true;
  if (tp_rule_accumulation(recurrence)) return true;
  for (size_t i = 0; i < guesses.count; i++)
    if (tp_rule_last_writer(recurrence, guesses.items[i])) return true;
  return tp_rule_last_writer(recurrence, tp_recurrence_latest(recurrence));
}

void tp_find_summary(tp_prover *prover, tp_recurrence *recurrence) {
  prover->depth++; /* The goals of a summary are not about an element of a result. */
  if (tp_rule_rescaling(recurrence))
    prover->has_rescaled = true;
  else
    summarize_plainly(prover, recurrence);
  prover->depth--;
}
