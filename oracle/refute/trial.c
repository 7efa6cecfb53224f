#include "refute/trial.h"

#include "base/random.h"
#include "eval/requirements.h"
#include "refute/sizes.h"

#include <string.h>

enum { MAX_EXHAUSTIVE = 1 << 16 };

typedef struct {
  tp_tester *tester;
  tp_evaluator *before, *after;
  tp_input *inputs;
  tp_effort effort;
  int64_t granted[2]; /* What steps_left was last set to. */
  uint64_t compared, hidden;
  bool has_run_out;
} trial;

static void refill(trial *t, int64_t steps) {
  for (size_t side = 0; side < 2; side++) {
    t->tester->steps_spent += t->granted[side] - t->tester->evaluators[side].steps_left;
    /* What was cut short is remembered as unknown. */
    if (t->tester->evaluators[side].steps_left < 0)
      tp_evaluator_restart(&t->tester->evaluators[side], 0);
    t->granted[side] = t->tester->evaluators[side].steps_left = steps;
  }
}

static tp_outcome differ(trial *t, tp_fault fault, const tp_site *site) {
  t->tester->finding = (tp_counterexample){fault, t->inputs, *site};
  return TP_DIFFERED;
}

/* A refutation stands only if `before` is certainly defined. Z3 decides a scope too large to
 * visit. */
static tp_outcome check_before(trial *t) {
  const tp_function *before = t->tester->sides[TP_BEFORE];
  for (size_t i = 0; i < before->requirements.count; i++) {
    const tp_requirement *requirement = &before->requirements.items[i];
    refill(t, t->effort.usual);
    tp_definedness found = tp_check_requirement(t->before, requirement);
    if (found == TP_MAYBE_DEFINED && tp_holds_at_sizes(t->tester, t->inputs, requirement)) continue;
    if (found == TP_MAYBE_DEFINED && t->before->steps_left < 0) {

      refill(t, t->effort.most);
      found = tp_check_requirement(t->before, requirement);
    }
    if (found == TP_VIOLATED) {
      t->tester->violated_before = requirement;
      return TP_EXCLUDED;
    }
    if (found == TP_MAYBE_DEFINED)
      return t->before->steps_left < 0 ? TP_UNFINISHED : TP_UNDECIDABLE;
  }
  return TP_AGREED;
}

void tp_bind_point(tp_evaluator *evaluator, const tp_site *site) {
  const int64_t *value = site->point;
  for (const tp_scope *scope = site->requirement->scope; scope; scope = scope->outer)
    if (scope->variable) tp_bind_variable(evaluator, scope->variable, *value++);
}

static tp_outcome check_after(trial *t) {
  const tp_function *after = t->tester->sides[TP_AFTER];
  for (size_t i = 0; i < after->requirements.count; i++) {
    const tp_requirement *requirement = &after->requirements.items[i];
    refill(t, t->effort.usual);
    if (tp_check_requirement(t->after, requirement) != TP_VIOLATED) continue;
    TP_LIST(int64_t) point = {0};
    for (const tp_scope *scope = requirement->scope; scope; scope = scope->outer)
      if (scope->variable)
        TP_PUSH(t->tester->core->arena, point,
                tp_evaluate(t->after, scope->variable).number.integer);
    return differ(t, TP_FAULT_UNDEFINED_BEHAVIOUR,
                  &(tp_site){.requirement = requirement, .point = point.items});
  }
  return TP_AGREED;
}

static tp_outcome compare_element(trial *t, const tp_site *site) {
  const tp_tester *tester = t->tester;
  const tp_tensor *result = tester->sides[TP_BEFORE]->results.items[site->result];
  const tp_value old = tp_evaluate_element(t->before, result, site->index);
  const tp_value new =
      old.state ? old
                : tp_evaluate_element(
                      t->after, tester->sides[TP_AFTER]->results.items[site->result], site->index);
  t->has_run_out = t->before->steps_left < 0 || t->after->steps_left < 0;
  if (new.state == TP_VALUE_UNKNOWN) {
    t->hidden += !t->has_run_out;
    return TP_AGREED;
  }
  t->compared++;
  if (old.state) return TP_AGREED;
  if (new.state) return differ(t, TP_FAULT_UNDEFINED_VALUE, site);
  return tp_values_differ(result->type, &old, &new, !tester->prover->is_finite)
             ? differ(t, TP_FAULT_VALUE, site)
             : TP_AGREED;
}

/* On TP_AGREED, `shape` is that of both sides. */
static tp_outcome compare_shapes(trial *t, size_t result, int64_t *shape) {
  const tp_tensor *old = t->tester->sides[TP_BEFORE]->results.items[result];
  const tp_tensor *new = t->tester->sides[TP_AFTER]->results.items[result];
  int64_t other[TP_MAX_RANK];
  if (!tp_evaluate_shape(t->before, old, shape) || !tp_evaluate_shape(t->after, new, other))
    return t->before->steps_left < 0 || t->after->steps_left < 0 ? TP_UNFINISHED : TP_UNDECIDABLE;
  if (old->rank == new->rank && memcmp(shape, other, old->rank * sizeof *shape) == 0)
    return TP_AGREED;
  return differ(t, TP_FAULT_SHAPE, &(tp_site){.result = result});
}

static bool is_empty(const int64_t *shape, size_t rank) {
  for (size_t i = 0; i < rank; i++)
    if (shape[i] == 0) return true;
  return false;
}

/* The first and the last element, and then all others in a scattered order; in a large result,
 * random ones that favour the edges. */
static void choose_element(tp_random *random, const int64_t *shape, size_t rank, int64_t count,
                           int64_t step, int64_t *index) {
  enum { PRIME_STRIDE = 1000003 };
  int64_t position =
      count > 2 && step > 1 && count <= MAX_EXHAUSTIVE ? 1 + step * PRIME_STRIDE % (count - 2) : 0;
  for (size_t i = rank; i-- > 0; position /= shape[i]) {
    const int64_t last = shape[i] - 1, choice = tp_random_between(random, 0, 5);
    index[i] = step < 2                  ? step * last
               : count <= MAX_EXHAUSTIVE ? position % shape[i]
               : choice < 2              ? choice * last
                                         : tp_random_between(random, 0, last);
  }
}

static tp_outcome compare_result(trial *t, size_t result, const tp_site *first,
                                 bool is_first_only) {
  const size_t rank = t->tester->sides[TP_BEFORE]->results.items[result]->rank;
  int64_t shape[TP_MAX_RANK], count;
  tp_outcome outcome = compare_shapes(t, result, shape);
  if (outcome != TP_AGREED || is_empty(shape, rank)) return outcome;
  if (!tp_count_elements(shape, rank, &count)) count = INT64_MAX;
  tp_site site = {.result = result};
  if (first && !first->requirement && first->result == result) {
    for (size_t i = 0; i < rank; i++)
      site.index[i] = first->index[i] < 0          ? 0
                      : first->index[i] < shape[i] ? first->index[i]
                                                   : shape[i] - 1;
  }
  outcome = compare_element(t, &site);
  refill(t, t->effort.usual);
  tp_random random = {.seed = tp_mix(t->tester->seed, t->tester->trial_count)};
  for (int64_t step = 0; !is_first_only && step < count && outcome == TP_AGREED && !t->has_run_out;
       step++) {
    choose_element(&random, shape, rank, count, step, site.index);
    if (step > 0 || first) outcome = compare_element(t, &site);
  }
  return outcome;
}

static tp_outcome compare(trial *t, const tp_site *first, bool is_first_only) {
  tp_outcome outcome = check_before(t);
  if (outcome != TP_AGREED) return outcome;
  if (first && first->requirement) {
    refill(t, t->effort.most);
    tp_bind_point(t->after, first);
    if (tp_is_violated_here(t->after, first->requirement))
      return differ(t, TP_FAULT_UNDEFINED_BEHAVIOUR, first);
    if (is_first_only) return TP_AGREED;
  }
  if (!is_first_only) outcome = check_after(t);
  bool is_unfinished = false;
  for (size_t i = 0; outcome == TP_AGREED && i < t->tester->sides[TP_BEFORE]->results.count; i++) {
    if (is_first_only && first && i != first->result) continue;
    const uint64_t seen = t->compared + t->hidden;
    t->has_run_out = false;
    refill(t, t->effort.most);
    outcome = compare_result(t, i, first, is_first_only);
    is_unfinished |= t->has_run_out && seen == t->compared + t->hidden;
  }
  if (outcome != TP_AGREED) return outcome;
  return is_unfinished ? TP_UNFINISHED : t->hidden && !t->compared ? TP_UNDECIDABLE : TP_AGREED;
}

static trial begin(tp_tester *tester, tp_input *inputs, tp_effort effort) {
  tp_check_deadline(tester->core);
  for (size_t side = 0; side < 2; side++) {
    tester->evaluators[side].inputs = inputs;
    tp_evaluator_restart(&tester->evaluators[side], 0);
  }
  return (trial){.tester = tester,
                 .before = &tester->evaluators[TP_BEFORE],
                 .after = &tester->evaluators[TP_AFTER],
                 .inputs = inputs,
                 .effort = effort};
}

tp_outcome tp_run_trial(tp_tester *tester, tp_input *inputs, const tp_site *first,
                        tp_effort effort) {
  trial t = begin(tester, inputs, effort);
  const tp_outcome outcome = compare(&t, first, false);
  refill(&t, 0);
  tester->trial_count += outcome == TP_AGREED || outcome == TP_DIFFERED;
  tester->element_count += t.compared;
  return outcome;
}

tp_outcome tp_replay(tp_tester *tester, tp_input *inputs, const tp_site *site, tp_effort effort) {
  trial t = begin(tester, inputs, effort);
  const tp_outcome outcome = compare(&t, site, true);
  refill(&t, 0);
  return outcome;
}
