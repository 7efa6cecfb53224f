#include "refute/search.h"

#include "base/random.h"

/* Steps for one side of one trial, and for all the trials of a search. */
enum {
  BRIEF_STEPS = 8000,
  BRIEF_TOTAL = 200000,
  WIDE_STEPS = 100000,
  WIDE_TOTAL = 20000000,
  THOROUGH_STEPS = 40000000,
};
/* In the core's steps: what a brief search may spend on finding sizes, once it has some. */
enum { BRIEF_SIZING = 100000 };
enum { BRIEF_TRIALS = 6, WIDE_TRIALS = 96, MAX_VALID_SIZES = 4, MANY_REDUCTIONS = 32 };

static const tp_input_style styles[] = {
    {.pattern = TP_PATTERN_SMALL},
    {.pattern = TP_PATTERN_ALL_BITS},
    {.natural_gain = 1},
    {.pattern = TP_PATTERN_SIGNS, .sparsity = 1},
    {.pattern = TP_PATTERN_NEGATIVE},
    {.pattern = TP_PATTERN_LARGE},
    {.pattern = TP_PATTERN_FRACTIONS},
    {.pattern = TP_PATTERN_POSITIVE},
    {.pattern = TP_PATTERN_ALL_BITS, .sparsity = 2},
    {.pattern = TP_PATTERN_EXTREMES},
    {.pattern = TP_PATTERN_SMALL, .is_mixed = true},
    {.pattern = TP_PATTERN_ALL_BITS, .sparsity = 1},
    {.pattern = TP_PATTERN_SIGNS, .sparsity = 3},
    {.pattern = TP_PATTERN_ALL_BITS, .sparsity = 4},
    {.pattern = TP_PATTERN_SMALL, .sparsity = 1, .is_mixed = true},
    {.pattern = TP_PATTERN_EXTREMES, .sparsity = 2},
    {.natural_gain = 4},
    {.pattern = TP_PATTERN_ONES},
    {.pattern = TP_PATTERN_ZEROS},
};

void tp_apply_style(const tp_tester *tester, tp_input *inputs, tp_input_style style,
                    uint64_t variation) {
  const size_t count = tester->sides[TP_BEFORE]->arguments.count;
  for (size_t i = 0; i < count; i++) {
    tp_input *input = &inputs[i];
    input->seed = tp_mix(tp_mix(tester->seed, variation), i);
    input->pattern =
        style.is_mixed ? (tp_pattern)(input->seed % TP_PATTERN_SPECIALS) : style.pattern;
    input->sparsity = input->rank ? style.sparsity : 0;
    input->scale = input->offset = 0;
    input->overlay.count = 0;
    input->limits = tester->given[i].limits;
    if (style.natural_gain > 0)
      tp_make_natural(&tester->survey.roles[i], style.natural_gain, inputs, i);
    /* A large scale on top of large scores would leave them inexact. */
    if (input->rank == 0 && tp_is_float(input->type) && style.pattern == TP_PATTERN_LARGE &&
        tester->survey.has_exponentials && count > 1)
      input->pattern = TP_PATTERN_POSITIVE;
  }
}

void tp_use_samples(const tp_tester *tester, tp_input *inputs) {
  for (size_t i = 0; i < tester->sides[TP_BEFORE]->arguments.count; i++) {
    const tp_array *sample = tester->given[i].sample;
    if (sample) inputs[i].elements = sample->data;
  }
}

static tp_input_style style_for(const tp_tester *tester, uint64_t round) {
  /* Rare outliers, and scores that are all far below zero, show a wrong maximum. */
  if (tester->survey.has_exponentials && round > BRIEF_TRIALS && round % 2)
    return round % 4 == 1
               ? (tp_input_style){.pattern = TP_PATTERN_LARGE,
                                  .sparsity = (unsigned)(round / 4 % 8) + 2}
               : (tp_input_style){.pattern = TP_PATTERN_DEEP, .is_mixed = round % 8 == 3};
  return styles[round % TP_COUNT(styles)];
}

/* Softmax is all but a choice of one key unless its scores are near 1. */
static bool is_ordinary(const tp_tester *tester, tp_input_style style) {
  if (style.natural_gain > 0) return true;
  return !style.sparsity && !style.is_mixed && !tester->survey.has_exponentials &&
         style.pattern >= TP_PATTERN_SIGNS && style.pattern <= TP_PATTERN_ALL_BITS;
}

static int64_t size_for(const tp_tester *tester, tp_random *random, uint64_t round, size_t group) {
  static const int64_t small[] = {3, 2, 5, 4, 7, 6}, past_tiles[] = {17, 35, 19, 9, 11, 13};
  const tp_exprs *tiles = &tester->survey.tile_sizes;
  switch (round < BRIEF_TRIALS ? round % 4 : 4 + round % 5) {
  case 0: return small[group % TP_COUNT(small)];
  case 1: return past_tiles[(group + round / 4) % TP_COUNT(past_tiles)];
  case 3: return 1;
  case 4: return tp_random_between(random, 0, 3);
  case 5: return tp_random_between(random, 1, 70);
  case 6:
    if (tiles->count && tp_random_between(random, 0, 1)) {
      const int64_t tile = tiles->items[tp_random_bits(random) % tiles->count]->number.integer;
      const int64_t multiple = (tile < 0 ? -tile : tile) * tp_random_between(random, 1, 2);
      return multiple + tp_random_between(random, -1, 1);
    }
    break;
  default: break;
  }
  return tp_random_between(random, round < BRIEF_TRIALS ? 2 : 1, 9);
}

static int64_t *sizes_for_round(const tp_sizes *sizes, uint64_t round) {
  const tp_tester *tester = sizes->tester;
  tp_random random = {.seed = tp_mix(tester->seed, round)};
  int64_t *values = TP_NEW_ARRAY(tester->core->arena, int64_t, sizes->group_count);
  for (size_t group = 0; group < sizes->group_count; group++)
    values[group] = size_for(tester, &random, round, group);
  return values;
}

static void fill(const tp_tester *tester, tp_input *inputs, tp_input_style style, uint64_t round) {
  tp_apply_style(tester, inputs, style, round);
  if (style.natural_gain > 0) tp_use_samples(tester, inputs);
}

/* Inputs for which `before` is undefined get one more try, at other sizes or within its tables. */
static tp_outcome run_round(tp_sizes *sizes, uint64_t round, tp_input_style style,
                            tp_effort effort) {
  tp_tester *tester = sizes->tester;
  int64_t *values = sizes_for_round(sizes, round);
  tp_input *inputs = tp_inputs_of_sizes(sizes, values);
  if (!inputs) return TP_EXCLUDED;
  effort.is_ordinary = is_ordinary(tester, style);
  fill(tester, inputs, style, round);
  tp_outcome outcome = tp_run_trial(tester, inputs, NULL, effort);
  if (outcome == TP_EXCLUDED) {
    tp_input *adjusted = tp_adjusted_inputs(sizes, values);
    if (adjusted) fill(tester, inputs = adjusted, style, round);
    for (size_t i = 0; i < tester->sides[TP_BEFORE]->arguments.count; i++)
      if (!inputs[i].chosen.count) tp_limit_to_table(&tester->survey.roles[i], inputs, &inputs[i]);
    outcome = tp_run_trial(tester, inputs, NULL, effort);
  }
  const size_t wanted = sizes->group_count ? MAX_VALID_SIZES : 1;
  if (outcome != TP_EXCLUDED && sizes->valid.count < wanted)
    TP_PUSH(tester->core->arena, sizes->valid, values);
  return outcome;
}

void tp_search_briefly(tp_sizes *sizes) {
  const tp_tester *tester = sizes->tester;
  const tp_effort effort = {.usual = BRIEF_STEPS, .most = BRIEF_TOTAL / 2};
  bool has_samples = false;
  for (size_t i = 0; i < tester->sides[TP_BEFORE]->arguments.count; i++)
    has_samples |= tester->given[i].sample != NULL;
  if (has_samples &&
      run_round(sizes, 0, (tp_input_style){.natural_gain = 1}, effort) == TP_UNFINISHED)
    return;
  const int64_t sizing_limit = tester->core->steps + BRIEF_SIZING;
  for (uint64_t round = 0; round < TP_COUNT(styles) && !tester->finding.fault; round++) {
    const bool is_enough = round >= BRIEF_TRIALS || tester->core->steps > sizing_limit;
    if (tester->steps_spent > BRIEF_TOTAL || (is_enough && tester->has_met_defined)) return;
    if (run_round(sizes, round, styles[round], effort) == TP_UNFINISHED) return;
  }
}

bool tp_is_plainly_deep(const tp_tester *tester) {
  return tester->has_run_out && tester->survey.reduction_count > MANY_REDUCTIONS;
}

bool tp_are_elements_affordable(tp_sizes *sizes) {
  const tp_tester *tester = sizes->tester;
  if (tester->trial_count) return true;
  if (tp_is_plainly_deep(tester)) return false;
  const tp_effort effort = {.usual = WIDE_STEPS, .most = WIDE_TOTAL};
  return run_round(sizes, 0, styles[0], effort) != TP_UNFINISHED;
}

void tp_search_widely(tp_sizes *sizes) {
  const tp_tester *tester = sizes->tester;
  const int64_t limit = tester->steps_spent + WIDE_TOTAL;
  for (uint64_t round = 1;
       round < WIDE_TRIALS && !tester->finding.fault && tester->steps_spent < limit; round++)
    run_round(sizes, round, style_for(tester, round),
              (tp_effort){.usual = WIDE_STEPS, .most = WIDE_TOTAL});
}

void tp_search_thoroughly(tp_sizes *sizes) {
  static const tp_input_style ordinary[] = {
      {.natural_gain = 4}, {.pattern = TP_PATTERN_POSITIVE}, {.pattern = TP_PATTERN_SIGNS}};
  tp_tester *tester = sizes->tester;
  const tp_effort effort = {.usual = THOROUGH_STEPS, .most = THOROUGH_STEPS};
  for (size_t i = 0; i < TP_COUNT(ordinary) && !tester->finding.fault && !tester->reach.is_enough;
       i++)
    if (is_ordinary(tester, ordinary[i]) &&
        run_round(sizes, 1, ordinary[i], effort) == TP_UNFINISHED)
      return;
}
