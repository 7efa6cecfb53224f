#include "refute/search.h"

#include "base/random.h"
#include "eval/requirements.h"

/* Steps for one side of one trial, and for all the trials of a search. */
enum { BRIEF_STEPS = 12000, BRIEF_TOTAL = 400000, WIDE_STEPS = 100000, WIDE_TOTAL = 30000000 };
enum { BRIEF_TRIALS = 8, WIDE_TRIALS = 96 };

static const tp_input_style recipes[] = {
    {TP_PATTERN_SMALL, 0, false},     {TP_PATTERN_ALL_BITS, 0, false},
    {TP_PATTERN_FRACTIONS, 0, false}, {TP_PATTERN_SIGNS, 1, false},
    {TP_PATTERN_POSITIVE, 0, false},  {TP_PATTERN_NEGATIVE, 0, false},
    {TP_PATTERN_LARGE, 0, false},     {TP_PATTERN_ALL_BITS, 2, false},
    {TP_PATTERN_EXTREMES, 0, false},  {TP_PATTERN_SMALL, 0, true},
    {TP_PATTERN_ALL_BITS, 1, false},  {TP_PATTERN_SIGNS, 3, false},
    {TP_PATTERN_ALL_BITS, 4, false},  {TP_PATTERN_SMALL, 1, true},
    {TP_PATTERN_EXTREMES, 2, false},  {TP_PATTERN_ONES, 0, false},
    {TP_PATTERN_ZEROS, 0, false}};

void tp_apply_style(const tp_tester *tester, tp_input *inputs, tp_input_style recipe,
                    uint64_t variation) {
  for (size_t i = 0; i < tester->sides[TP_BEFORE]->arguments.count; i++) {
    inputs[i].seed = tp_mix(tp_mix(tester->seed, variation), i);
    inputs[i].pattern =
        recipe.is_mixed ? (tp_pattern)(inputs[i].seed % TP_PATTERN_SPECIALS) : recipe.pattern;
    inputs[i].sparsity = inputs[i].rank ? recipe.sparsity : 0;
    /* A large scale on top of large scores would leave them inexact. */
    if (inputs[i].rank == 0 && tp_is_float(inputs[i].type) && recipe.pattern == TP_PATTERN_LARGE &&
        tester->has_exponentials && tester->sides[TP_BEFORE]->arguments.count > 1)
      inputs[i].pattern = TP_PATTERN_POSITIVE;
  }
}

static tp_input_style recipe_for(const tp_tester *tester, uint64_t round) {
  if (!tester->prover->is_finite && round % 3 == 2)
    return (tp_input_style){TP_PATTERN_SPECIALS, (unsigned)(round / 3 % 2), false};
  /* If only one trial is affordable, it must be the one that makes exponentials overflow. */
  if (tester->has_exponentials && round == 0) return (tp_input_style){TP_PATTERN_LARGE, 0, false};
  /* Rare outliers, and scores that are all far below zero, show a wrong maximum. */
  if (tester->has_exponentials && round > BRIEF_TRIALS && round % 2)
    return round % 4 == 1 ? (tp_input_style){TP_PATTERN_LARGE, (unsigned)(round / 4 % 8) + 2, false}
                          : (tp_input_style){TP_PATTERN_DEEP, 0, round % 8 == 3};
  return recipes[(round - tester->has_exponentials) % TP_COUNT(recipes)];
}

static int64_t size_for(const tp_tester *tester, tp_random *random, uint64_t round, size_t group) {
  static const int64_t small[] = {3, 2, 5, 4, 7, 6}, past_tiles[] = {17, 35, 19, 9, 11, 13};
  switch (round < BRIEF_TRIALS ? round % 4 : 4 + round % 5) {
  case 0: return small[group % TP_COUNT(small)];
  case 1: return past_tiles[(group + round / 4) % TP_COUNT(past_tiles)];
  case 2: return round == 2 ? 2 : 1;
  case 4: return tp_random_between(random, 0, 3);
  case 5: return tp_random_between(random, 1, 70);
  case 6:
    if (tester->constants.count && tp_random_between(random, 0, 1)) {
      const tp_expr *tile =
          tester->constants.items[tp_random_bits(random) % tester->constants.count];
      return tile->number.integer * tp_random_between(random, 1, 2) +
             tp_random_between(random, -1, 1);
    }
    break;
  default: break;
  }
  return tp_random_between(random, 1, 9);
}

static _Noreturn void refuse_undefined(tp_tester *tester) {
  const tp_requirement *violated = tester->violated_before;
  tester->evaluators[TP_BEFORE].steps_left = BRIEF_TOTAL;
  tp_raise(tester->core->ctx, TP_INVALID_INPUT, violated->loc,
           "@%s is undefined for every input: %s", tester->sides[TP_BEFORE]->name,
           tp_describe_violation(&tester->evaluators[TP_BEFORE], violated));
}

typedef struct {
  tp_core *core;
  tp_input *inputs;
  tp_prover *prover;
} scalar_choice;

static tp_walk_step choose_scalar(void *user, const tp_expr *expr) {
  const scalar_choice *choice = user;
  int64_t value;
  if (expr->kind == TP_EXPR_READ && expr->arg_count == 0 &&
      expr->tensor->kind == TP_TENSOR_ARGUMENT && tp_model_value(choice->prover, expr, &value))
    tp_input_choose(choice->core->arena, &choice->inputs[expr->tensor->position], 0,
                    (tp_number){.integer = value});
  return expr->flags & TP_HAS_INPUT_READ ? TP_WALK_INTO : TP_WALK_PAST;
}

static void run_round(const tp_sizes *sizes, uint64_t round, tp_effort effort) {
  tp_tester *tester = sizes->tester;
  tp_prover *prover = tester->prover;
  tp_random random = {.seed = tp_mix(tester->seed, round)};
  int64_t *values = TP_NEW_ARRAY(tester->core->arena, int64_t, sizes->group_count);
  for (size_t group = 0; group < sizes->group_count; group++)
    values[group] = size_for(tester, &random, round, group);
  tp_input *inputs = tp_inputs_of_sizes(sizes, values);
  if (!inputs) return;
  tp_apply_style(tester, inputs, recipe_for(tester, round), round);
  if (tp_run_trial(tester, inputs, NULL, effort) != TP_EXCLUDED) return;

  const tp_requirement *violated = tester->violated_before;
  const tp_expr *holds = tp_expand(prover, violated->condition);
  const tp_expr *scope = tp_expand(prover, tp_scope_condition(tester->core, violated->scope));
  if (!((holds->flags | scope->flags) & (TP_HAS_SIZE | TP_HAS_ARGUMENT_READ | TP_HAS_CARRIED_READ)))
    refuse_undefined(tester);
  if (!tp_is_on_indices(prover->core, violated->condition)) return;
  const tp_answer answer = tp_adjust_sizes(sizes, values);
  if (answer == TP_UNSAT) refuse_undefined(tester);
  inputs = answer == TP_SAT ? tp_inputs_of_sizes(sizes, values) : NULL;
  if (!inputs) return;
  tp_walk(tester->core, prover->assumed, choose_scalar,
          &(scalar_choice){tester->core, inputs, prover});
  tp_apply_style(tester, inputs, recipe_for(tester, round), round);
  tp_run_trial(tester, inputs, NULL, effort);
}

void tp_search_briefly(const tp_sizes *sizes) {
  const tp_tester *tester = sizes->tester;
  for (uint64_t round = 0; round < TP_COUNT(recipes) && !tester->finding.fault; round++) {
    if (tester->trial_count && (round >= BRIEF_TRIALS || tester->steps_spent > BRIEF_TOTAL)) return;
    run_round(sizes, round,
              (tp_effort){BRIEF_STEPS, tester->trial_count ? BRIEF_TOTAL / 4 : INT32_MAX});
  }
}

void tp_search_widely(const tp_sizes *sizes) {
  const tp_tester *tester = sizes->tester;
  const int64_t limit = tester->steps_spent + WIDE_TOTAL;
  for (uint64_t round = 1;
       round < WIDE_TRIALS && !tester->finding.fault && tester->steps_spent < limit; round++)
    run_round(sizes, round, (tp_effort){WIDE_STEPS, WIDE_TOTAL});
}
