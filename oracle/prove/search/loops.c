/* Proposing a closed form for what a loop carries. */
#include "core/rewrite.h"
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

typedef struct {
  const tp_expr *counter;
  int64_t reached; /* The largest number that the digits found can make. */
  int64_t period;  /* The weight of the lowest digit that has not been found. */
} digit_search;

static tp_walk_step add_digit(void *user, const tp_expr *expr) {
  digit_search *search = user;
  if (!tp_uses(expr, search->counter)) return TP_WALK_PAST;
  const tp_expr *whole = tp_is_op(expr, TP_OP_FLOORMOD) ? expr->args[0] : expr;
  const bool is_divided = tp_is_op(whole, TP_OP_FLOORDIV) && tp_is_constant(whole->args[1]);
  if ((is_divided ? whole->args[0] : whole) != search->counter || !tp_is_small_bound(expr->high))
    return TP_WALK_INTO;
  const int64_t weight = is_divided ? whole->args[1]->low : 1;
  if (weight < 1 || weight > search->counter->high || expr->high < 1) return TP_WALK_PAST;
  if (search->reached < search->counter->high) search->reached += expr->high * weight;
  if (weight == search->period) search->period *= expr->high + 1;
  return TP_WALK_PAST;
}

/* Iterations that differ only in a run of digits which `touches` ignores all write the element, as
 * GPU threads may. `first` is the earliest of them. */
static bool has_last_of_many(tp_core *core, tp_recurrence *recurrence, const tp_expr *first) {
  digit_search search = {tp_recurrence_counter(recurrence), 0, 1};
  if (!tp_is_small_bound(search.counter->high)) return false;
  for (int64_t period = 0; period != search.period;) {
    period = search.period;
    search.reached = 0;
    tp_walk(core, tp_recurrence_touches(recurrence), add_digit, &search);
  }
  if (search.reached == 0 || search.reached >= search.counter->high) return false;
  const tp_expr *latest = tp_recurrence_latest(recurrence),
                *since = tp_mod(core, tp_sub(core, latest, first), tp_index(core, search.period)),
                *last = tp_add(core, first, tp_index(core, search.counter->high - search.reached));
  return tp_rule_last_writer(recurrence,
                             tp_binary(core, TP_OP_MIN, last, tp_sub(core, latest, since)));
}

typedef struct {
  tp_core *core;
  const tp_expr *counter, *owner;
} cycle_search;

static tp_walk_step stop_at_cycle(void *user, const tp_expr *expr) {
  cycle_search *search = user;
  if (!tp_uses(expr, search->counter)) return TP_WALK_PAST;
  const bool divides = tp_is_op(expr, TP_OP_FLOORDIV) || tp_is_op(expr, TP_OP_FLOORMOD);
  if (!divides || !tp_is_constant(expr->args[1]) || expr->args[1]->low <= search->counter->high)
    return TP_WALK_INTO;
  const tp_expr *position = tp_add(search->core, expr->args[0], search->counter);
  if (tp_uses(position, search->counter) || !position->free_count) return TP_WALK_INTO;
  /* Not as a remainder, so that the quotient cancels once this stands for the counter. */
  const tp_expr *round = tp_floordiv(search->core, position, expr->args[1]);
  search->owner = tp_sub(search->core, position, tp_mul(search->core, round, expr->args[1]));
  return TP_WALK_STOP;
}

/* Where an inner loop runs from the counter in steps of n, it reaches position p in iteration
 * (p - counter) / n. The counter is then p % n. NULL if there is no such loop. */
static const tp_expr *owner_in_cycle(tp_core *core, const tp_recurrence *recurrence) {
  cycle_search search = {core, tp_recurrence_counter(recurrence), NULL};
  tp_walk(core, tp_recurrence_touches(recurrence), stop_at_cycle, &search);
  return search.owner;
}

static bool summarize_plainly(tp_prover *prover, tp_recurrence *recurrence) {
  const tp_expr *touches = tp_recurrence_touches(recurrence);
  if (!touches) return false;
  const tp_expr *cyclic = owner_in_cycle(prover->core, recurrence);
  if (cyclic && tp_rule_owner(recurrence, cyclic)) return true;
  tp_exprs guesses = tp_guess_last(prover, touches, tp_recurrence_counter(recurrence));
  if (tp_is_false(touches)) TP_PUSH(prover->core->arena, guesses, tp_index(prover->core, 0));
  for (size_t i = 0; i < guesses.count; i++)
    if (tp_rule_owner(recurrence, guesses.items[i])) return true;
  if (tp_rule_accumulation(recurrence)) return true;
  for (size_t i = 0; i < guesses.count; i++)
    if (tp_rule_last_writer(recurrence, guesses.items[i])) return true;
  if (tp_rule_last_writer(recurrence, tp_recurrence_latest(recurrence))) return true;
  const tp_expr *counter = tp_recurrence_counter(recurrence);
  for (size_t i = 0; i < guesses.count; i++)
    if (has_last_of_many(prover->core, recurrence, guesses.items[i])) return true;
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
