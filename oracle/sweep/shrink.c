#include "sweep/shrink.h"

#include "sweep/family.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Shrinking stops after this much work. Crashes and hangs are charged for the time they take. */
static const double budget = 1.2e9, probe_cost = 3e5, crash_cost = 8e6, hang_cost = 1.5e8;
static const double short_hang_seconds = 0.25;
enum { REPEATS_FOR_RACES = 200 };

bool tp_probe(tp_prober *prober, tp_recipe *recipe, bool explains, tp_observation *out_seen) {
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
  return out_seen->finding == prober->finding && !memcmp(&progress->recipe, recipe, sizeof *recipe);
}

typedef struct {
  tp_prober prober;
  tp_failure best;
} shrinking;

static bool try_recipe(shrinking *state, tp_recipe recipe) {
  tp_observation seen;
  if (state->prober.spent > budget || !tp_probe(&state->prober, &recipe, false, &seen))
    return false;
  state->best.recipe = recipe;
  state->best.seen = seen;
  return true;
}

static bool try_value(shrinking *state, int param, int64_t value) {
  tp_recipe recipe = state->best.recipe;
  const int64_t before = recipe.of[param];
  recipe.of[param] = value;
  tp_recipe_conform(state->prober.runner->rig.problem.terms, &recipe);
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

static bool shrink_option(shrinking *state, int param) {
  const int64_t *value = &state->best.recipe.of[param], before = *value;
  if (!before) return false;
  if (try_value(state, param, 0)) return true;
  if (param == TP_P_FILL || param == TP_P_PATTERN || param == TP_P_REPEAT) return false;
  if (try_value(state, param, 1)) return true;
  while (*value >= TP_HUGE_GAP && param != TP_P_SEED && try_value(state, param, *value / 2))
    continue;
  return *value != before;
}

/* Most failures need none of these, and one probe can show it. */
static void try_plain_layouts(shrinking *state) {
  tp_recipe recipe = state->best.recipe;
  memset(&recipe.of[TP_P_LAYOUT], 0, (TP_P_SEED - TP_P_LAYOUT) * sizeof *recipe.of);
  try_recipe(state, recipe);
}

/* Against a guard page, a base is usually misaligned too. */
static void try_shifts_for_guards(shrinking *state) {
  for (tp_role role = 0; role < TP_ROLE_COUNT; role++) {
    tp_recipe recipe = state->best.recipe;
    if (recipe.of[TP_LAYOUT(role, TP_PLACE)] != TP_PLACE_END) continue;
    recipe.of[TP_LAYOUT(role, TP_PLACE)] = TP_PLACE_ALIGNED;
    recipe.of[TP_LAYOUT(role, TP_SHIFT)] = 1;
    try_recipe(state, recipe);
  }
}

static bool fails_every_time(shrinking *state, tp_recipe recipe) {
  for (int turn = 0; turn < 3; turn++)
    if (!try_recipe(state, recipe)) return false;
  return true;
}

/* A failure may have needed what earlier cases left behind, or luck. */
static bool reproduce(shrinking *state) {
  tp_recipe recipe = state->best.recipe;
  if (state->prober.finding == TP_FINDING_HANG) return true;
  if (fails_every_time(state, recipe)) return true;
  recipe.of[TP_P_DIRTY] = 1;
  if (fails_every_time(state, recipe)) return true;
  const double affordable =
      budget / 8 / (1 + state->prober.runner->rig.problem.terms->family->cost(&recipe));
  recipe.of[TP_P_REPEAT] = (int64_t)fmin(REPEATS_FOR_RACES, affordable);
  return try_recipe(state, recipe);
}

tp_failure tp_shrink(tp_runner *runner, const tp_failure *first) {
  shrinking state = {{.runner = runner, .finding = first->seen.finding}, *first};
  tp_runner_stop_child(runner); /* The kernel may have damaged it. */
  if (!reproduce(&state)) {
    state.best.is_intermittent = true;
    return state.best;
  }
  const bool needs_repeats = state.best.recipe.of[TP_P_REPEAT] > first->recipe.of[TP_P_REPEAT];
  try_plain_layouts(&state);
  for (bool has_shrunk = true; has_shrunk;) {
    has_shrunk = false;
    for (int param = 0; param < TP_PARAM_COUNT; param++) {
      if (param == TP_P_REPEAT && needs_repeats) continue;
      has_shrunk |= (param < TP_SIZE_PARAM_COUNT ? shrink_size : shrink_option)(&state, param);
    }
    try_shifts_for_guards(&state);
  }

  /* The replay line must work in a process that has run nothing else. */
  tp_runner_stop_child(runner);
  const tp_request alone = {.hang_seconds = runner->options.hang_seconds,
                            .recipe = state.best.recipe};
  state.best.is_intermittent =
      first->seen.finding != TP_FINDING_HANG && !tp_runner_ask(runner, &alone)->seen.finding;
  return state.best;
}
