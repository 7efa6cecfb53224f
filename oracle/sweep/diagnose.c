/* Whatever is left in a shrunk recipe is needed for the failure, so each such thing is a clue. The
 * cause lists the clues, the most telling first. */
#include "base/dtype.h"
#include "sweep/family.h"
#include "sweep/shrink.h"

#include <inttypes.h>
#include <math.h>

enum { WHOLE_TILES = 64, OTHER_SEEDS = 4 };
static const double affordable_cost = 3e7;

typedef struct {
  tp_prober prober;
  const tp_terms *terms;
  const tp_failure *failure;
  const int64_t *of;
  tp_text text;
} diagnosis;

#define CLUE(state, ...)                                                                           \
  (tp_append(&(state)->text, "%s", (state)->text.length ? "; " : ""),                              \
   tp_append(&(state)->text, __VA_ARGS__))

static bool is_affordable(const diagnosis *state, const tp_recipe *recipe) {
  return state->terms->family->cost(recipe) <= affordable_cost;
}

/* One number can fit a model by chance, so a model must hold for several seeds. */
static bool name_known_fault(diagnosis *state) {
  /* These fills say more than a model, which their zeros would fit by chance. */
  const int64_t fill = state->of[TP_P_FILL];
  if (state->terms->family == &tp_contraction_family
          ? fill >= TP_FILL_SUBNORMAL
          : fill == TP_FILL_SELECTION || fill >= TP_FILL_RISING)
    return false;
  uint64_t alive = UINT64_MAX;
  bool has_failed = false;
  for (int64_t other = 0;
       other <= (is_affordable(state, &state->failure->recipe) ? OTHER_SEEDS : 0); other++) {
    tp_recipe recipe = state->failure->recipe;
    tp_observation seen;
    recipe.of[TP_P_SEED] += other;
    if (!tp_probe(&state->prober, &recipe, true, &seen)) continue;
    alive &= seen.explanations;
    has_failed = true;
  }
  if (!has_failed || !alive) return false;
  CLUE(state, "%s", state->terms->family->explanation((unsigned)__builtin_ctzll(alive)));
  return true;
}

/* The fraction bits that survive a fill of single full mantissas; -1 if the fault is not that. */
static int bits_kept(diagnosis *state, tp_fill fill) {
  tp_recipe recipe = state->failure->recipe;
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

static bool name_lost_precision(diagnosis *state) {
  static const struct {
    tp_fill fill;
    const char *name;
  } subjects[] = {{TP_FILL_MANTISSA_A, "A"},
                  {TP_FILL_MANTISSA_B, "B"},
                  {TP_FILL_MANTISSA_ALPHA, "alpha"},
                  {TP_FILL_MANTISSA_BETA, "beta"},
                  {TP_FILL_MANTISSA_C, "the old C"}};
  if (state->terms->family != &tp_contraction_family || state->of[TP_P_FILL] == TP_FILL_SMALL ||
      !tp_is_float(state->terms->contract.c_type))
    return false;
  size_t named = 0;
  for (size_t i = 0; i < TP_COUNT(subjects); i++) {
    if (i >= 2 && (named || state->of[TP_P_FILL] != subjects[i].fill)) continue;
    const int bits = bits_kept(state, subjects[i].fill);
    if (bits < 0) continue;
    CLUE(state, "only %d mantissa bits of %s are used", bits, subjects[i].name);
    named++;
  }
  if (named == 2 && !name_known_fault(state)) CLUE(state, "a narrow accumulator would do that too");
  return named;
}

static void name_fill(diagnosis *state) {
  static const char *const clues[TP_FILL_COUNT] = {
      [TP_FILL_SPARSE] = "zeros in the inputs are mishandled",
      [TP_FILL_SUBNORMAL] = "subnormal numbers are flushed to zero",
      [TP_FILL_NAN] =
          "a NaN in one input spreads too little, or too far by being multiplied by zero",
      [TP_FILL_INFINITY] =
          "an infinity in one input is lost, or spreads by being multiplied by zero",
      [TP_FILL_FRACTIONS] = "values that use the whole mantissa lose precision",
      [TP_FILL_SELECTION] =
          "it needs one dominant key: check the maximum, and the values' precision",
      [TP_FILL_MEAN] = "it needs equal scores",
      [TP_FILL_RISING] = "scores that rise sharply are mishandled: check the running maximum",
      [TP_FILL_SHIFTED] = "scores far from 0 are mishandled: check the maximum that is subtracted",
      [TP_FILL_LARGE_VALUES] = "large values overflow a narrow accumulator"};
  const int64_t fill = state->of[TP_P_FILL];
  if (fill != TP_FILL_SMALL)
    CLUE(state, "%s",
         clues[fill] ? clues[fill] : "small whole numbers pass: an intermediate is too narrow");
}

static void name_wrong_values(diagnosis *state) {
  const tp_observation *seen = &state->failure->seen;
  const int64_t *of = state->of;
  const bool is_contraction = state->terms->family == &tp_contraction_family;
  const size_t before = state->text.length;
  if (of[TP_P_NAN_OUTPUT] || (seen->add_old_output && !of[TP_P_BETA] && !seen->are_untouched))
    CLUE(state, "%s", is_contraction ? "C is read when beta is 0" : "the old output is read");
  if (of[TP_P_NAN_GAPS]) CLUE(state, "memory outside the inputs is read and multiplied by zero");
  if (of[TP_P_DIRTY])
    CLUE(state, "scratch memory or state left by an earlier call is used uninitialised");
  if (state->text.length != before) return;

  const bool is_stale = seen->are_untouched && !of[TP_P_BETA];
  if (is_stale && state->terms->family != &tp_packing_family) {
    CLUE(state, "outputs are never written");
    return;
  }
  if (name_lost_precision(state) || name_known_fault(state)) return;
  if (is_stale) CLUE(state, "outputs are never written");
  if (seen->are_not_finite && (of[TP_P_PATTERN] || of[TP_P_CAUSAL]))
    CLUE(state, "hidden keys give NaN: exp(-inf - -inf) when a row's leading block is all masked");
  name_fill(state);
}

static void name_layout(diagnosis *state, tp_role role) {
  const int64_t *layout = &state->of[TP_LAYOUT(role, 0)];
  const char *name = state->terms->family->operand_names[role];
  const int64_t row_gap = layout[TP_ROW_GAP] + layout[TP_ROW_ROUND];
  const int64_t gap = row_gap > layout[TP_BATCH_GAP] ? row_gap : layout[TP_BATCH_GAP];
  const bool is_crash = state->prober.finding == TP_FINDING_CRASH;
  if (gap >= TP_HUGE_GAP / 2)
    CLUE(state, "a stride of %" PRId64 " in %s overflows a narrow index", gap, name);
  else if (gap)
    CLUE(state, "%s's %s stride is mishandled when it is padded", name, row_gap ? "row" : "batch");
  if (layout[TP_INNER_GAP]) CLUE(state, "%s is assumed to have an inner stride of 1", name);
  if (layout[TP_INTERLEAVED]) CLUE(state, "%s's batches are assumed to be outermost", name);
  if (layout[TP_SHIFT]) CLUE(state, "%s is assumed to be aligned", name);
  if (layout[TP_PLACE] && is_crash)
    CLUE(state, "memory %s of %s is accessed",
         layout[TP_PLACE] == TP_PLACE_END ? "past the end" : "before the start", name);
  else if (layout[TP_PLACE])
    CLUE(state, "it depends on the address of %s", name);
  if (layout[TP_BROADCAST]) CLUE(state, "it needs %s broadcast", name);
  if (layout[TP_TRANSPOSED]) CLUE(state, "it needs %s stored column by column", name);
}

static void name_options(diagnosis *state) {
  static const int options[] = {TP_P_ALPHA, TP_P_BETA,    TP_P_A_ZERO, TP_P_B_ZERO, TP_P_OFFSET,
                                TP_P_MASK,  TP_P_PATTERN, TP_P_CAUSAL, TP_P_SCALE,  TP_P_PADDING};
  size_t named = 0;
  for (size_t i = 0; i < TP_COUNT(options); i++) {
    const int param = options[i];
    if (!state->of[param] ||
        (param == TP_P_BETA && tp_terms_have(state->terms, TP_ALWAYS_ACCUMULATES)))
      continue;
    if (named++)
      tp_append(&state->text, ", ");
    else
      CLUE(state, "it needs ");
    tp_append_param(&state->text, param, state->of[param]);
  }
  bool needs_tiles = false;
  for (int param = TP_P_TILE; param < TP_SIZE_PARAM_COUNT; param++)
    needs_tiles |=
        state->of[param] > 1 && state->of[param] > tp_fit_size(state->terms, param, 1, 1);
  if (needs_tiles) CLUE(state, "it needs tiles this large: check the layout within a tile");
  for (int param = TP_P_BATCH; param <= TP_P_GROUP; param++)
    if (state->of[param] > 1 && state->of[param] > tp_fit_size(state->terms, param, 1, 1))
      CLUE(state, "it needs several %s",
           param == TP_P_BATCH   ? "batches"
           : param == TP_P_HEADS ? "heads"
                                 : "heads in a group");
}

static void name_size(diagnosis *state, const tp_swept_size *swept) {
  const int64_t size = state->of[swept->param];
  tp_recipe recipe = state->failure->recipe;
  tp_observation seen;
  if (size == 0) {
    CLUE(state, "it needs %s empty", swept->name);
    return;
  }
  recipe.of[swept->param] = 1;
  tp_recipe_conform(state->terms, &recipe);
  const bool is_least = recipe.of[swept->param] == size;
  recipe = state->failure->recipe;
  recipe.of[swept->param] = (size + WHOLE_TILES - 1) / WHOLE_TILES * WHOLE_TILES;
  bool is_tail = size % WHOLE_TILES && state->prober.finding != TP_FINDING_HANG &&
                 is_affordable(state, &recipe);
  for (int other = 0; is_tail && other < OTHER_SEEDS; other++, recipe.of[TP_P_SEED]++)
    is_tail = !tp_probe(&state->prober, &recipe, false, &seen) && !seen.finding;
  /* Data that is hard to hit may be missed in the larger case by chance. */
  if (is_tail && state->of[TP_P_FILL] == TP_FILL_SMALL)
    CLUE(state, "it is in the tail of %s: %" PRId64 " fails, and whole tiles pass", swept->name,
         size);
  else if (!is_least)
    CLUE(state, "it needs %s to reach %" PRId64, swept->name, size);
}

const char *tp_diagnose(tp_arena *arena, tp_runner *runner, const tp_failure *failure) {
  static const char *const kinds[] = {
      [TP_FINDING_STRAY_WRITE] = "stores reach outside the output",
      [TP_FINDING_INPUT_CHANGED] = "an input is used as scratch space",
      [TP_FINDING_NOT_REPEATABLE] = "a race, or state kept between calls",
      [TP_FINDING_CALLER_STATE] = "the calling convention is broken",
      [TP_FINDING_ERROR_STATUS] = "the contract allows more than the kernel accepts",
      [TP_FINDING_HANG] = "a loop never ends, or a deadlock"};
  diagnosis state = {.prober = {.runner = runner, .finding = failure->seen.finding},
                     .terms = runner->rig.problem.terms,
                     .failure = failure,
                     .of = failure->recipe.of,
                     .text = {.arena = arena}};
  if (failure->is_intermittent || (state.of[TP_P_REPEAT] && !kinds[failure->seen.finding]))
    return "the same call does not always fail: a race, or state kept between calls";
  if (kinds[failure->seen.finding]) CLUE(&state, "%s", kinds[failure->seen.finding]);
  if (failure->seen.finding == TP_FINDING_WRONG_VALUE) name_wrong_values(&state);
  for (tp_role role = 0; role < TP_ROLE_COUNT; role++) name_layout(&state, role);
  name_options(&state);
  for (size_t i = 0; i < state.terms->family->size_count; i++)
    name_size(&state, &state.terms->family->sizes[i]);
  return state.text.length ? state.text.chars : "even the simplest case fails";
}
