/* The loop of an online softmax. */
#include "prove/rules/recurrence.h"
#include "prove/rules/shift.h"

typedef struct {
  const tp_recurrence *r;
  const tp_expr *found;
} maximum_search;

static tp_walk_step stop_at_summarized(void *user, const tp_expr *expr) {
  maximum_search *search = user;
  const tp_recurrence *r = search->r;
  if (expr->kind != TP_EXPR_READ || expr->tensor->loop != r->carried->loop ||
      !r->summaries[expr->tensor->position].value)
    return expr->flags & TP_HAS_CARRIED_READ ? TP_WALK_INTO : TP_WALK_PAST;
  search->found = expr;
  return TP_WALK_STOP;
}

/* A read of another of the loop's tensors, at this iteration and at an index that is fixed for the
 * element; or NULL. */
static const tp_expr *running_maximum(tp_recurrence *r) {
  maximum_search search = {r, NULL};
  if (!tp_walk(r->core, r->raw_update, stop_at_summarized, &search)) return NULL;
  const tp_expr *read = search.found;
  for (size_t i = 0; i < read->free_count; i++)
    if (!tp_uses(r->old, read->free[i])) return NULL;
  for (size_t i = 0; i < read->arg_count; i++) {
    const bool is_fixed =
        i < read->tensor->capture_count
            ? read->args[i] == r->old->args[i]
            : tp_is_pure(read->args[i]) && !tp_uses(read->args[i], r->carried->loop->counter);
    if (!is_fixed) return NULL;
  }
  return read;
}

/* Rescaling. Let each update be old * E(m - next) + term, where m is a running maximum, next is its
 * new value, and term * E(next) does not depend on next. Then old * E(m) grows by plain addition,
 * and the result is as if every iteration had subtracted the last maximum. In floats, next must be
 * the largest score so far, and finite or guarded: while it is minus infinity, every term is 0. */
bool tp_rule_rescaling(tp_recurrence *r) {
  tp_core *core = r->core;
  tp_step step = tp_begin_summary(r, TP_RULE_RESCALING);
  tp_rules *rules = step.rules;
  if (!tp_takes_floats_as_finite(rules) || !(r->raw_update->flags & TP_HAS_EXP)) return false;
  const tp_expr *maximum = running_maximum(r);
  tp_rescaling found;
  if (!maximum || !tp_find_rescaling(&step, r->facts, r->raw_update, r->old, maximum, &found))
    return false;

  const tp_tensor *running = maximum->tensor;
  const size_t counter_at = running->capture_count - 1;
  const tp_expr *next = tp_substitute(core, tp_expand_in(&step, r->expansion, running->body),
                                      running->params, maximum->args, maximum->arg_count);
  const tp_expr *first =
      tp_with_summaries(r, &step, tp_read_with(core, maximum, counter_at, tp_index(core, 0)));
  const tp_expr *term = found.added, *claimed = tp_unguarded(found.next_shift);
  if (tp_holds_old(r, term) ||
      tp_reads_other_state(r, tp_replace(core, term, found.next_shift, first)) ||
      !tp_demand(&step, r->facts, claimed, next) || !tp_demand(&step, r->facts, next, claimed))
    return false;
  next = tp_with_summaries(r, &step, next);
  const tp_expr *peak =
      tp_with_summaries(r, &step, tp_binary(core, TP_OP_MAXNUM, maximum, found.peak));
  /* A running maximum that starts at NaN would make the first rescaling NaN too. */
  const tp_expr *subtracted = tp_replace(core, found.next_shift, claimed, next);
  if (!tp_shows(&step, r->facts, tp_surely_finite(rules, subtracted), "finite-maximum") ||
      !tp_shows(&step, r->facts, tp_surely_finite(rules, r->initial), "finite-start") ||
      !tp_shows(&step, r->facts, tp_surely_score(rules, first), "finite-start") ||
      !tp_is_peak(&step, r->facts, next, peak))
    return false;

  tp_use_laws(&step, TP_LAW_FINITE | TP_LAW_SHIFT | TP_LAW_ALGEBRA);
  const tp_expr *last =
      tp_with_summaries(r, &step, tp_read_with(core, maximum, counter_at, r->iterations));
  last = tp_replace(core, found.next_shift, claimed, last);
  const tp_expr *decay =
      tp_unary(core, found.exponential, tp_add(core, first, tp_unary(core, TP_OP_NEG, last)));
  const tp_expr *sum =
      tp_over_iterations(r, &step, TP_OP_ADD, tp_replace(core, term, found.next_shift, last));
  const tp_expr *total = tp_add(core, tp_mul(core, r->initial, decay), sum);
  return tp_conclude_summary(
      r, &step, tp_select(core, tp_lt(core, tp_index(core, 0), r->iterations), total, r->initial));
}
