#include "sweep/shrink.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Shrinking stops after this much work. Crashes and hangs are charged for the time they take. */
static const double budget = 1.2e9, probe_cost = 3e5, crash_cost = 8e6, hang_cost = 1.5e8;
static const double short_hang_seconds = 0.25;
enum { REPEATS_FOR_RACES = 200 };

bool tp_probe(tp_prober *prober, tp_sweep_recipe *recipe, bool explains, tp_observation *out_seen) {
  tp_runner *runner = prober->runner;
  const tp_terms *terms = runner->rig.problem.terms;
  tp_recipe_conform(terms, recipe);
  const tp_request request = {
      .washes = prober->finding == TP_FINDING_WRONG_VALUE,
      .explains = explains,
      .hang_seconds = fmin(prober->finding == TP_FINDING_HANG ? short_hang_seconds : INFINITY,
                           runner->options.hang_seconds),
      .recipe = *recipe};
  const tp_progress *progress = tp_runner_ask(runner, &request);
  *out_seen = progress->seen;
  prober->spent +=
      probe_cost +
      terms->family->cost(recipe) * (double)(1 + request.washes + recipe->of[TP_P_REPEAT]) +
      (out_seen->finding == TP_FINDING_CRASH ? crash_cost : 0) +
      (out_seen->finding == TP_FINDING_HANG ? hang_cost : 0);
  return out_seen->finding == prober->finding;
}

typedef struct {
  tp_prober prober;
  const tp_terms *terms;
  const tp_form *known;
  size_t known_count;
  tp_failure best;
} shrinking;

static bool try_recipe(shrinking *state, tp_sweep_recipe recipe) {
  tp_observation seen;
  tp_recipe_conform(state->terms, &recipe);
  for (size_t i = 0; i < state->known_count; i++)
    if (tp_form_covers(state->terms, &state->known[i], &recipe)) return false;
  if (state->prober.spent > budget || !tp_probe(&state->prober, &recipe, false, &seen))
    return false;
  state->best.recipe = recipe;
  state->best.seen = seen;
  return true;
}

static bool try_value(shrinking *state, int param, int64_t value) {
  tp_sweep_recipe recipe = state->best.recipe;
  const int64_t before = recipe.of[param];
  recipe.of[param] = value;
  tp_recipe_conform(state->terms, &recipe);
  /* An empty size is a case of its own, which only 1 can simplify. */
  const bool is_simpler = before == 0 ? recipe.of[param] == 1 && param < TP_SIZE_PARAM_COUNT
                                      : llabs(recipe.of[param]) < llabs(before);
  return is_simpler && try_recipe(state, recipe);
}

static bool shrink_size(shrinking *state, int param) {
  const int64_t *size = &state->best.recipe.of[param], before = *size;
  if (try_value(state, param, 1)) return true;
  for (int64_t block = 4; block < *size; block *= 4) /* Keeps the remainder. */
    if (try_value(state, param, (*size - 1) % block + 1)) break;
  for (int64_t step = *size / 2; step > 0; step /= 2)
    while (*size > step && try_value(state, param, *size - step)) continue;
  for (int64_t small = 2; small < *size && small <= 9; small++) try_value(state, param, small);
  return *size != before;
}

/* An option may only seem to be needed, because it happened to bring the right data. */
static bool try_without(shrinking *state, int param) {
  enum { OTHER_SEEDS = 3 };
  tp_sweep_recipe recipe = state->best.recipe;
  recipe.of[param] = 0;
  tp_recipe_conform(state->terms, &recipe);
  if (param >= TP_FAMILY_PARAM_COUNT ||
      llabs(recipe.of[param]) >= llabs(state->best.recipe.of[param]) ||
      state->prober.finding != TP_FINDING_WRONG_VALUE)
    return false;
  for (int other = 1; other <= OTHER_SEEDS; other++) {
    recipe.of[TP_P_SEED] = other;
    if (try_recipe(state, recipe)) return true;
  }
  return false;
}

static bool shrink_option(shrinking *state, int param) {
  const int64_t *value = &state->best.recipe.of[param], before = *value;
  if (!before) return false;
  if (try_value(state, param, 0) || try_without(state, param)) return true;
  if (tp_is_choice(state->terms->family, param) || param == TP_P_REPEAT) return false;
  if (try_value(state, param, 1)) return true;
  while (*value >= TP_HUGE_GAP && param != TP_P_SEED && try_value(state, param, *value / 2))
    continue;
  return *value != before;
}

/* Most failures need none of these, and one probe can show it. */
static void try_plain_layouts(shrinking *state) {
  tp_sweep_recipe recipe = state->best.recipe;
  memset(&recipe.of[TP_P_LAYOUT], 0, (TP_P_SEED - TP_P_LAYOUT) * sizeof *recipe.of);
  try_recipe(state, recipe);
}

/* Against a guard page, a base is usually misaligned too. */
static void try_shifts_for_guards(shrinking *state) {
  for (tp_part role = 0; role < TP_ROLE_COUNT; role++) {
    tp_sweep_recipe recipe = state->best.recipe;
    if (recipe.of[TP_LAYOUT(role, TP_PLACE)] != TP_PLACE_END) continue;
    recipe.of[TP_LAYOUT(role, TP_PLACE)] = TP_PLACE_ALIGNED;
    recipe.of[TP_LAYOUT(role, TP_SHIFT)] = 1;
    try_recipe(state, recipe);
  }
}

static bool fails_every_time(shrinking *state, tp_sweep_recipe recipe) {
  for (int turn = 0; turn < 3; turn++)
    if (!try_recipe(state, recipe)) return false;
  return true;
}

/* A failure may have needed what earlier cases left behind, or luck. */
static bool reproduce(shrinking *state) {
  tp_sweep_recipe recipe = state->best.recipe;
  /* A call on NaNs is larger than its case, and that may be all that matters. */
  if (state->best.seen.is_in_prelude && recipe.of[TP_P_DIRTY] &&
      try_recipe(state, tp_recipe_of_prelude(state->terms, &recipe)))
    return true;
  if (state->prober.finding == TP_FINDING_HANG) return true;
  if (fails_every_time(state, recipe)) return true;
  recipe.of[TP_P_DIRTY] = 1;
  if (fails_every_time(state, recipe)) return true;
  const double affordable = budget / 8 / (1 + state->terms->family->cost(&recipe));
  recipe.of[TP_P_REPEAT] = (int64_t)fmin(REPEATS_FOR_RACES, affordable);
  return try_recipe(state, recipe);
}

static void shrink_fully(shrinking *state, bool needs_repeats) {
  try_plain_layouts(state);
  for (bool has_shrunk = true; has_shrunk;) {
    has_shrunk = false;
    for (int param = 0; param < TP_PARAM_COUNT; param++) {
      if (param == TP_P_REPEAT && needs_repeats) continue;
      has_shrunk |= (param < TP_SIZE_PARAM_COUNT ? shrink_size : shrink_option)(state, param);
    }
    try_shifts_for_guards(state);
  }
}

/* As its replay line will run: in a process that has run nothing else, with the whole time limit.
 */
static bool fails_alone(tp_runner *runner, tp_failure *failure) {
  const tp_request alone = {.hang_seconds = runner->options.hang_seconds,
                            .recipe = failure->recipe};
  tp_runner_stop_child(runner);
  const tp_observation *seen = &tp_runner_ask(runner, &alone)->seen;
  if (seen->finding != failure->seen.finding) return false;
  failure->seen = *seen;
  return true;
}

tp_failure tp_shrink(tp_prober *prober, const tp_failure *first, const tp_form *known,
                     size_t known_count) {
  tp_runner *runner = prober->runner;
  shrinking state = {.prober = *prober, .terms = runner->rig.problem.terms, .best = *first};
  tp_runner_stop_child(runner); /* The kernel may have damaged it. */
  const bool repeats = reproduce(&state);
  state.known = known, state.known_count = known_count;
  if (repeats)
    shrink_fully(&state, state.best.recipe.of[TP_P_REPEAT] > first->recipe.of[TP_P_REPEAT]);
  *prober = state.prober;

  /* Probes follow a call on zeros, and a dirty case has such a call of its own. */
  tp_failure candidates[] = {state.best, state.best, *first};
  candidates[1].recipe.of[TP_P_DIRTY] = 1;
  for (size_t i = repeats ? 0 : 2; i < TP_COUNT(candidates); i++)
    if (fails_alone(runner, &candidates[i])) return candidates[i];
  tp_failure unsteady = *first;
  unsteady.is_intermittent = true;
  return unsteady;
}
