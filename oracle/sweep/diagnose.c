/* Whatever is left in a shrunk recipe is needed for the failure, so each such thing is a clue. */
#include "sweep/diagnose.h"

#include <inttypes.h>
#include <math.h>

enum { OTHER_SEEDS = 4 };
static const double affordable_cost = 3e7;

static bool is_affordable(const tp_diagnosis *state, const tp_sweep_recipe *recipe) {
  return state->terms->family->cost(recipe) <= affordable_cost;
}

static bool needs(const tp_diagnosis *state, int param) {
  return state->of[param] != state->terms->simplest.of[param];
}

/* One number can fit a model by chance, so a model must hold for several seeds. */
bool tp_name_known_fault(tp_diagnosis *state) {
  const tp_family *family = state->terms->family;
  if (family->fills[state->of[TP_P_FILL]].outranks_models) return false;
  uint64_t alive = UINT64_MAX;
  bool has_failed = false;
  for (int64_t other = 0;
       other <= (is_affordable(state, &state->failure->recipe) ? OTHER_SEEDS : 0); other++) {
    tp_sweep_recipe recipe = state->failure->recipe;
    tp_observation seen;
    recipe.of[TP_P_SEED] += other;
    if (!tp_probe(&state->prober, &recipe, true, &seen)) continue;
    alive &= seen.explanations;
    has_failed = true;
  }
  if (!has_failed || !alive) return false;
  TP_CLUE(state, "%s", family->explanation((unsigned)__builtin_ctzll(alive)));
  return true;
}

int tp_bits_kept(tp_diagnosis *state, int64_t fill) {
  tp_sweep_recipe recipe = state->failure->recipe;
  tp_observation seen;
  recipe.of[TP_P_FILL] = fill;
  if (!is_affordable(state, &recipe) || !tp_probe(&state->prober, &recipe, false, &seen) ||
      recipe.of[TP_P_FILL] != fill)
    return -1;
  int bits = 0;
  double error = 0;
  for (int other = 0; other < 16; other++, recipe.of[TP_P_SEED]++) {
    if (other > 2 && state->terms->family->cost(&recipe) > affordable_cost / 32) break;
    /* A narrower type also overflows and underflows, which says nothing about its bits. */
    if (!tp_probe(&state->prober, &recipe, false, &seen) || seen.worst_error > 0.5) continue;
    if (seen.most_bits > bits) bits = seen.most_bits;
    error = fmax(error, seen.worst_error);
  }
  return bits > 1 && error <= ldexp(1, 1 - bits) ? bits - 1 : -1;
}

static void name_wrong_values(tp_diagnosis *state) {
  const tp_family *family = state->terms->family;
  const tp_observation *seen = &state->failure->seen;
  const int64_t *of = state->of;
  const size_t before = state->text.length;
  if (of[TP_P_NAN_OUTPUT] || seen->add_old_output)
    TP_CLUE(state, "%s",
            family->old_output_clue ? family->old_output_clue : "the old output is read");
  if (of[TP_P_NAN_GAPS]) TP_CLUE(state, "memory outside the inputs is read and multiplied by zero");
  if (of[TP_P_DIRTY])
    TP_CLUE(state, "scratch memory or state left by an earlier call is used uninitialised");
  if (state->text.length != before) return;

  const bool tries_models = !seen->are_stale || family->models_explain_stale_outputs;
  /* So small an error fits too many models. */
  if (seen->are_marginal)
    TP_CLUE(state, "it is a little less accurate than the contract's types allow");
  else if (tries_models &&
           ((family->first_clues && family->first_clues(state)) || tp_name_known_fault(state)))
    return;
  if (seen->are_stale) TP_CLUE(state, "outputs are never written");
  if (!tries_models) return;
  if (family->last_clues) family->last_clues(state);
  const char *clue = family->fills[of[TP_P_FILL]].clue;
  if (of[TP_P_FILL])
    TP_CLUE(state, "%s", clue ? clue : "small whole numbers pass: an intermediate is too narrow");
}

static void name_layout(tp_diagnosis *state, tp_part role) {
  const int64_t *layout = &state->of[TP_LAYOUT(role, 0)];
  const char *name = state->terms->family->operands[role].name;
  const int64_t row_gap = layout[TP_ROW_GAP] + layout[TP_ROW_ROUND];
  const int64_t gap = row_gap > layout[TP_BATCH_GAP] ? row_gap : layout[TP_BATCH_GAP];
  const char *transposed = state->terms->family->transposed_clue;
  const bool is_crash = state->prober.finding == TP_FINDING_CRASH;
  if (gap >= TP_HUGE_GAP / 2)
    TP_CLUE(state, "a stride of %" PRId64 " in %s overflows a narrow index", gap, name);
  else if (gap)
    TP_CLUE(state, "%s's %s stride is mishandled when it is padded", name,
            row_gap ? "row" : "batch");
  if (layout[TP_INNER_GAP]) TP_CLUE(state, "%s is assumed to have an inner stride of 1", name);
  if (layout[TP_INTERLEAVED]) TP_CLUE(state, "%s's batches are assumed to be outermost", name);
  if (layout[TP_SHIFT]) TP_CLUE(state, "%s is assumed to be aligned", name);
  if (layout[TP_PLACE] && is_crash)
    TP_CLUE(state, "memory %s of %s is accessed",
            layout[TP_PLACE] == TP_PLACE_END ? "past the end" : "before the start", name);
  else if (layout[TP_PLACE])
    TP_CLUE(state, "it depends on the address of %s", name);
  if (layout[TP_BROADCAST]) TP_CLUE(state, "it needs %s broadcast", name);
  if (layout[TP_TRANSPOSED] && !state->terms->least.of[TP_LAYOUT(role, TP_TRANSPOSED)])
    TP_CLUE(state, "it needs %s stored %s", name, transposed ? transposed : "column by column");
}

static void name_options(tp_diagnosis *state) {
  const tp_param_info *params = state->terms->family->params;
  size_t named = 0;
  for (int param = TP_FIRST_OPTION; param < TP_FAMILY_PARAM_COUNT; param++) {
    if (!needs(state, param) || params[param].clue) continue;
    if (named++)
      tp_append(&state->text, ", ");
    else
      TP_CLUE(state, "it needs ");
    tp_append_param(&state->text, state->terms, param, state->of[param]);
  }
  for (int param = TP_FIRST_OPTION; param < TP_FAMILY_PARAM_COUNT; param++)
    if (needs(state, param) && params[param].clue && *params[param].clue)
      TP_CLUE(state, "%s", params[param].clue);
}

/* Sizes that are not swept. A clue that several share is given once. */
static void name_other_sizes(tp_diagnosis *state) {
  const char *latest = NULL;
  for (int param = 0; param < TP_SIZE_PARAM_COUNT; param++) {
    const char *clue = state->terms->family->params[param].clue;
    if (!clue || clue == latest || state->of[param] <= state->terms->simplest.of[param]) continue;
    TP_CLUE(state, "%s", latest = clue);
    if (state->of[param] > 3) tp_append(&state->text, " (%" PRId64 ")", state->of[param]);
  }
}

static void name_size(tp_diagnosis *state, const tp_swept_size *swept) {
  const int64_t size = state->of[swept->param];
  tp_sweep_recipe recipe = state->failure->recipe;
  tp_observation seen;
  if (size == 0) {
    TP_CLUE(state, "it needs %s empty", swept->name);
    return;
  }
  recipe.of[swept->param] = 1;
  tp_recipe_conform(state->terms, &recipe);
  const bool is_least = recipe.of[swept->param] == size;
  recipe = state->failure->recipe;
  recipe.of[swept->param] = (size + TP_WHOLE_TILES - 1) / TP_WHOLE_TILES * TP_WHOLE_TILES;
  /* Data that is hard to hit may be missed in the larger case by chance. */
  bool is_tail = size % TP_WHOLE_TILES && state->prober.finding != TP_FINDING_HANG &&
                 !state->of[TP_P_FILL] && is_affordable(state, &recipe);
  for (int other = 0; is_tail && other < OTHER_SEEDS; other++, recipe.of[TP_P_SEED]++)
    is_tail = !tp_probe(&state->prober, &recipe, false, &seen) && !seen.finding;
  state->tails |= (unsigned)is_tail << swept->param;
  if (is_tail)
    TP_CLUE(state, "it is in the tail of %s: %" PRId64 " fails, and whole tiles pass", swept->name,
            size);
  else if (!is_least)
    TP_CLUE(state, "it needs %s to reach %" PRId64, swept->name, size);
}

tp_diagnosis tp_diagnose(tp_arena *arena, tp_runner *runner, const tp_failure *failure) {
  static const char *const kinds[] = {
      [TP_FINDING_STRAY_WRITE] = "stores reach outside the output",
      [TP_FINDING_INPUT_CHANGED] = "an input is used as scratch space",
      [TP_FINDING_NOT_REPEATABLE] = "a race, or state kept between calls",
      [TP_FINDING_CALLER_STATE] = "the calling convention is broken",
      [TP_FINDING_ERROR_STATUS] = "the contract allows more than the kernel accepts",
      [TP_FINDING_HANG] = "a loop never ends, or a deadlock"};
  const tp_finding finding = failure->seen.finding;
  tp_diagnosis state = {.prober = {.runner = runner, .finding = finding},
                        .terms = runner->rig.problem.terms,
                        .failure = failure,
                        .of = failure->recipe.of,
                        .text = {.arena = arena}};
  if (failure->is_intermittent || (state.of[TP_P_REPEAT] && !kinds[finding])) {
    TP_CLUE(&state, "the same call does not always fail: a race, or state kept between calls");
    state.main_length = state.text.length;
    return state;
  }
  if (failure->seen.is_in_prelude && state.of[TP_P_DIRTY])
    TP_CLUE(&state, "it needs inputs that hold one value throughout, NaN where the types allow");
  if (kinds[finding]) TP_CLUE(&state, "%s", kinds[finding]);
  if (finding == TP_FINDING_WRONG_VALUE)
    name_wrong_values(&state);
  else if (state.of[TP_P_FILL])
    TP_CLUE(&state, "it needs fill=%s", state.terms->family->fills[state.of[TP_P_FILL]].name);
  for (tp_part role = 0; role < TP_ROLE_COUNT; role++) name_layout(&state, role);
  name_options(&state);
  state.main_length = state.text.length;
  name_other_sizes(&state);
  for (size_t i = 0; i < state.terms->family->size_count; i++)
    name_size(&state, &state.terms->family->sizes[i]);
  if (!state.text.length) TP_CLUE(&state, "even the simplest case fails");
  return state;
}
