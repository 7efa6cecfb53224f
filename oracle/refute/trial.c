#include "refute/trial.h"

#include "base/random.h"
#include "eval/requirements.h"
#include "refute/sizes.h"

#include <string.h>

enum {
  MAX_EXHAUSTIVE = 1 << 16,
  DIRECTIONS = 8,        /* Of the sway, which must all fail to explain a difference. */
  MOST_EXPLAINED = 4,    /* Each costs several evaluations, so a trial ends after this many. */
  ENOUGH_ELEMENTS = 128, /* Spread over a result; or half of a smaller one. */
};
/* A comparison that allows more than this share of the value would miss most faults. */
static const double CLOSE_SHARE = 0.125;

typedef struct {
  tp_tester *tester;
  tp_evaluator *before, *after;
  tp_input *inputs;
  tp_effort effort;
  int64_t granted[2]; /* What steps_left was last set to. */
  uint64_t compared, hidden, explained, close;
  tp_reach reach;
  bool has_run_out;
} trial;

void tp_tester_init(tp_tester *tester) {
  tp_core *core = tester->core = tester->prover->core;
  tester->survey = tp_survey_pair(tester->sides[TP_BEFORE], tester->sides[TP_AFTER]);
  tester->evaluators[TP_BEFORE] = (tp_evaluator){
      .core = core, .arithmetic = {.doubts_absorption = true}, .latitude = &tester->latitude};
  tester->evaluators[TP_AFTER] = (tp_evaluator){
      .core = core,
      .arithmetic = {.executes = true, .doubts_nan_bits = tester->survey.carries_bits_in_floats}};
  tester->second_opinion = tester->evaluators[TP_BEFORE];
}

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
  t->tester->finding = (tp_counterexample){fault, t->inputs, *site, NULL};
  return TP_DIFFERED;
}

static bool is_about_sizes(const tp_requirement *requirement) {
  for (const tp_scope *scope = requirement->scope; scope; scope = scope->outer)
    if (!tp_is_pure(scope->guard ? scope->guard : scope->extent)) return false;
  return tp_is_pure(requirement->condition);
}

/* Z3 decides a scope too large to visit. */
static tp_outcome check_precondition(trial *t, const tp_requirement *requirement) {
  refill(t, t->effort.usual);
  tp_definedness found = tp_check_requirement(t->before, requirement);
  if (found == TP_MAYBE_DEFINED && !t->effort.repeats_sizes &&
      tp_holds_at_sizes(t->tester, t->inputs, requirement))
    return TP_AGREED;
  if (found == TP_MAYBE_DEFINED && t->before->steps_left < 0) {
    refill(t, t->effort.most);
    found = tp_check_requirement(t->before, requirement);
  }
  if (found == TP_VIOLATED) t->tester->violated_before = requirement;
  if (found != TP_MAYBE_DEFINED) return found == TP_VIOLATED ? TP_EXCLUDED : TP_AGREED;
  return t->before->steps_left < 0 ? TP_UNFINISHED : TP_UNDECIDABLE;
}

/* A refutation stands only if `before` is certainly defined. The cheap requirements go first. */
static tp_outcome check_before(trial *t) {
  const tp_function *before = t->tester->sides[TP_BEFORE];
  tp_outcome outcome = TP_AGREED;
  for (int reads_data = t->effort.repeats_sizes; reads_data < 2; reads_data++)
    for (size_t i = 0; i < before->requirements.count && outcome == TP_AGREED; i++)
      if (is_about_sizes(&before->requirements.items[i]) != reads_data)
        outcome = check_precondition(t, &before->requirements.items[i]);
  return outcome;
}

tp_site tp_site_of_violation(tp_evaluator *evaluator, const tp_requirement *requirement) {
  TP_LIST(int64_t) point = {0};
  for (const tp_scope *scope = requirement->scope; scope; scope = scope->outer)
    if (scope->variable)
      TP_PUSH(evaluator->core->arena, point, tp_bound_value(evaluator, scope->variable));
  return (tp_site){.requirement = requirement, .point = point.items};
}

void tp_bind_point(tp_evaluator *evaluator, const tp_site *site) {
  const int64_t *value = site->point;
  for (const tp_scope *scope = site->requirement->scope; scope; scope = scope->outer)
    if (scope->variable) tp_bind_variable(evaluator, scope->variable, *value++);
}

/* Beyond a limit, what is computed is not what `after` gives. */
static tp_outcome check_limit(trial *t, const tp_requirement *limit) {
  refill(t, t->effort.usual);
  if (tp_check_requirement(t->after, limit) == TP_DEFINED) return TP_AGREED;
  return t->after->steps_left < 0 ? TP_UNFINISHED : TP_UNDECIDABLE;
}

/* Those on which `site` depends, which is all unless it is a requirement. */
static tp_outcome check_limits(trial *t, const tp_site *site) {
  const tp_function *after = t->tester->sides[TP_AFTER];
  tp_outcome outcome = TP_AGREED;
  for (size_t i = 0; i < after->requirements.count && outcome == TP_AGREED; i++) {
    const tp_requirement *requirement = &after->requirements.items[i];
    if (site && requirement == site->requirement) break;
    if (requirement->is_limit) outcome = check_limit(t, requirement);
  }
  return outcome;
}

static tp_outcome check_after(trial *t) {
  const tp_function *after = t->tester->sides[TP_AFTER];
  for (size_t i = 0; i < after->requirements.count; i++) {
    const tp_requirement *requirement = &after->requirements.items[i];
    const tp_outcome within = requirement->is_limit ? check_limit(t, requirement) : TP_AGREED;
    if (within == TP_UNDECIDABLE && !requirement->shown) t->tester->passed_limit = requirement;
    if (within != TP_AGREED) return within;
    if (requirement->is_limit || (t->effort.repeats_sizes && is_about_sizes(requirement))) continue;
    refill(t, t->effort.usual);
    if (tp_check_requirement(t->after, requirement) != TP_VIOLATED) continue;
    const tp_site site = tp_site_of_violation(t->after, requirement);
    return differ(t, TP_FAULT_UNDEFINED_BEHAVIOUR, &site);
  }
  return TP_AGREED;
}

/* Without a latitude, it executes. */
static tp_value ask_again(trial *t, tp_side side, const tp_site *site,
                          const tp_latitude *latitude) {
  tp_evaluator *evaluator = &t->tester->second_opinion;
  const int64_t steps = 4 * (t->effort.most + t->effort.usual);
  evaluator->inputs = t->inputs;
  evaluator->latitude = latitude;
  evaluator->arithmetic.executes = !latitude;
  evaluator->runs_forwards = t->before->runs_forwards;
  tp_evaluator_restart(evaluator, steps);
  const tp_value value = tp_evaluate_element(
      evaluator, t->tester->sides[side]->results.items[site->result], site->index);
  t->tester->steps_spent += steps - evaluator->steps_left;
  return value;
}

/* The first look at an element takes one direction, and takes `after` to be exact. */
static bool is_explained(trial *t, const tp_site *site, const tp_value *old, tp_number actual) {
  const tp_dtype type = t->tester->sides[TP_BEFORE]->results.items[site->result]->type;
  if (!t->tester->survey.has_floats) return false;
  /* A judge that would not allow `before` itself has missed one of its freedoms. */
  const tp_value executed = ask_again(t, TP_BEFORE, site, NULL);
  if (executed.state || !tp_allows(&t->tester->latitude, type, old, executed.number)) return true;
  const tp_value new = ask_again(t, TP_AFTER, site, &(tp_latitude){.has_strict_zeros = true});
  const bool are_zeros = tp_is_float(type) && old->number.real == 0 && actual.real == 0;
  if (are_zeros && (new.state || new.radius > 0 || new.traits &TP_TRAIT_OPEN_SIGN)) return true;
  const bool are_exact =
      tp_is_float(type) && !new.state && !((old->traits | new.traits) & TP_TRAIT_ROUNDED);
  tp_latitude latitude = t->tester->survey.latitude;
  latitude.presumes_rounding = true;
  for (; !are_exact && latitude.direction < DIRECTIONS; latitude.direction++) {
    const tp_value allowed = ask_again(t, TP_BEFORE, site, &latitude);
    if (allowed.state || tp_allows(&latitude, type, &allowed, actual)) return true;
  }
  return false;
}

static bool is_close(const tp_latitude *latitude, tp_dtype type, const tp_value *value) {
  if (!tp_is_float(type) || !isfinite(value->number.real)) return true;
  const double distance = tp_allowed_distance(latitude, type, value);
  return distance <= CLOSE_SHARE * fabs(value->number.real) || distance < 0x1p-10;
}

static tp_outcome compare_element(trial *t, const tp_site *site) {
  tp_tester *tester = t->tester;
  const tp_tensor *result = tester->sides[TP_BEFORE]->results.items[site->result];
  const tp_value old = tp_evaluate_element(t->before, result, site->index);
  const tp_value new =
      old.state ? old
                : tp_evaluate_element(
                      t->after, tester->sides[TP_AFTER]->results.items[site->result], site->index);
  t->has_run_out = t->before->steps_left < 0 || t->after->steps_left < 0;
  tester->has_met_defined |= !old.state;
  tester->has_met_undefined |= old.state == TP_VALUE_UNDEFINED;
  if (new.state == TP_VALUE_UNKNOWN) {
    t->hidden += !t->has_run_out;
    return TP_AGREED;
  }
  t->compared++;
  t->close += old.state || is_close(&tester->latitude, result->type, &old);
  if (old.state) return TP_AGREED;
  if (new.state) return differ(t, TP_FAULT_UNDEFINED_VALUE, site);
  if (tester->skips_nans && tp_is_float(result->type) && isnan(old.number.real)) return TP_AGREED;
  if (tp_allows(&tester->latitude, result->type, &old, new.number)) return TP_AGREED;
  if (!is_explained(t, site, &old, new.number)) return differ(t, TP_FAULT_VALUE, site);
  tester->latitude.presumes_rounding = true;
  t->has_run_out = ++t->explained == MOST_EXPLAINED;
  return TP_AGREED;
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
  const uint64_t close = t->close;
  tp_random random = {.seed = tp_mix(t->tester->seed, (uint64_t)t->tester->steps_spent)};
  tp_site site = {.result = result};
  const bool is_given = first && !first->requirement && first->result == result;
  for (size_t i = 0; i < rank; i++) {
    if (is_given && first->index[i] > 0)
      site.index[i] = first->index[i] < shape[i] ? first->index[i] : shape[i] - 1;
    if (t->effort.repeats_sizes) site.index[i] = tp_random_between(&random, 0, shape[i] - 1);
  }
  outcome = compare_element(t, &site);
  const bool goes_on = !is_first_only && count > 1;
  const bool has_done_first = !first && !t->effort.repeats_sizes;
  refill(t, t->effort.usual);
  for (int64_t step = has_done_first;
       goes_on && step < count && outcome == TP_AGREED && !t->has_run_out; step++) {
    choose_element(&random, shape, rank, count, step, site.index);
    outcome = compare_element(t, &site);
  }
  tp_extend_reach(&t->reach, t->close - close, (uint64_t)count);
  return outcome;
}

void tp_extend_reach(tp_reach *reach, uint64_t reached, uint64_t count) {
  if (reached > count) reached = count;
  const bool is_enough = reached >= ENOUGH_ELEMENTS || 2 * reached >= count;
  reach->is_enough = is_enough && (reach->is_enough || !reach->total);
  reach->reached += reached;
  reach->total = count > UINT64_MAX - reach->total ? UINT64_MAX : reach->total + count;
}

void tp_keep_best_reach(tp_tester *tester, tp_reach reach) {
  const tp_reach *best = &tester->reach;
  if (reach.is_enough == best->is_enough ? reach.reached > best->reached : reach.is_enough)
    tester->reach = reach;
}

static tp_outcome compare(trial *t, const tp_site *first, bool is_first_only) {
  tp_outcome outcome = check_before(t);
  const bool skips_ahead = is_first_only || (first && first->requirement);
  if (outcome == TP_AGREED && skips_ahead) outcome = check_limits(t, first);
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
  tester->latitude = tester->survey.latitude;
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
  tester->has_run_out = outcome == TP_UNFINISHED;
  if (outcome == TP_AGREED && effort.is_ordinary) tp_keep_best_reach(tester, t.reach);
  return outcome;
}

tp_outcome tp_replay(tp_tester *tester, tp_input *inputs, const tp_site *site, tp_effort effort) {
  trial t = begin(tester, inputs, effort);
  const tp_outcome outcome = compare(&t, site, true);
  refill(&t, 0);
  return outcome;
}
