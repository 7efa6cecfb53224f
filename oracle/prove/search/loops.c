/* Proposing a closed form for what a loop carries. */
#include "prove/search/tactics.h"
#include "prove/search/witness.h"

enum { MAX_RUNS = 24 };

/* An iteration that writes several runs has a guess for each. Its owner is the first that hits. */
static const tp_expr *first_that_hits(tp_core *core, const tp_expr *touches, const tp_expr *counter,
                                      const tp_exprs *guesses) {
  const tp_expr *owner = guesses->items[guesses->count - 1];
  for (size_t i = guesses->count - 1; i-- > 0;) {
    const tp_expr *guess = guesses->items[i];
    const tp_expr *hits = tp_and(core, tp_in_range(core, guess, tp_index(core, counter->high + 1)),
                                 tp_substitute(core, touches, &counter, &guess, 1));
    owner = tp_select(core, hits, guess, owner);
  }
  return owner;
}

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
  if (tp_rule_last_writer(recurrence, tp_recurrence_latest(recurrence))) return true;
  const tp_expr *counter = tp_recurrence_counter(recurrence);
  return guesses.count > 1 && guesses.count <= MAX_RUNS && tp_is_small_bound(counter->high) &&
         tp_rule_owner(recurrence, first_that_hits(prover->core, touches, counter, &guesses));
}

void tp_find_summary(tp_prover *prover, tp_recurrence *recurrence) {
  prover->depth++; /* The goals of a summary are not about an element of a result. */
  if (tp_rule_rescaling(recurrence))
    prover->has_rescaled = true;
  else
    summarize_plainly(prover, recurrence);
  prover->depth--;
}
