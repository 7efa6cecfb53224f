/* Feeds the prover's rules wrong proposals, and holds every theorem that they still make to
 * evaluation.
 *
 * The linker's --wrap puts the functions below between the search and its guesses. They spoil maps,
 * owners and cuts, leave loops to induction, try rules at random, and answer a goal with the
 * theorem of another. No trial runs. */
#include "targets/rules.h"

#include "base/stack.h"
#include "core/sum.h"
#include "prove/rules/matching.h"
#include "prove/rules/scalar.h"
#include "prove/search/tactics.h"
#include "prove/search/witness.h"
#include "targets/rules/judge.h"
#include "targets/rules/pairs.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
  tp_prover prover; /* First, so that the wrappers find the rest from it. */
  tp_arena arena;
  tp_solver solver;
  choices from;
  judge judge;
  int spoiled_percent;
  const tp_theorem *earlier;
  tp_exprs variables; /* Those met so far, wherever they belong. */
  rules_outcome outcome;
} trial;

/* For the one wrapper that is not given the prover. */
static _Thread_local trial *current;

static bool spoils(trial *t) {
  const bool does = choose_below(&t->from, 100) < t->spoiled_percent;
  t->outcome.spoiled_count += does;
  return does;
}

static const tp_expr *any_variable(trial *t, const tp_exprs *near) {
  const tp_exprs *list = near->count && choose_below(&t->from, 4) ? near : &t->variables;
  return list->count ? list->items[choose_below(&t->from, (int)list->count)]
                     : tp_index(t->solver.core, 0);
}

static const tp_expr *spoil(trial *t, const tp_expr *index, const tp_exprs *near) {
  tp_core *core = t->solver.core;
  const tp_expr *size = t->prover.before->arguments.items[0]->shape[0];
  for (size_t i = 0; i < near->count; i++) tp_exprs_add(core, &t->variables, near->items[i]);
  switch (choose_below(&t->from, 9)) {
  case 0: return tp_offset(core, index, 1);
  case 1: return tp_offset(core, index, -1);
  case 2: return tp_floordiv(core, index, tp_index(core, 2));
  case 3: return tp_sub(core, tp_offset(core, size, -1), index);
  case 4: return tp_binary(core, TP_OP_MIN, index, tp_index(core, 1));
  case 5: return tp_index(core, choose_below(&t->from, 2));
  case 6: return tp_undefined(core, TP_INDEX);
  default: return any_variable(t, near);
  }
}

static const tp_expr *const *spoil_map(trial *t, const tp_expr *const *map, size_t count,
                                       const tp_exprs *near) {
  const tp_expr **spoiled = TP_COPY_ARRAY(&t->arena, const tp_expr *, map, count);
  const size_t at = count ? (size_t)choose_below(&t->from, (int)count) : 0;
  if (count) spoiled[at] = spoil(t, map[at], near);
  return spoiled;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
__typeof__(tp_guess_witness) __real_tp_guess_witness, __wrap_tp_guess_witness;
__typeof__(tp_guess_last) __real_tp_guess_last, __wrap_tp_guess_last;
__typeof__(tp_find_summary) __real_tp_find_summary, __wrap_tp_find_summary;
__typeof__(tp_prove_goal) __real_tp_prove_goal, __wrap_tp_prove_goal;
__typeof__(tp_rule_lemma) __real_tp_rule_lemma, __wrap_tp_rule_lemma;

const tp_expr *const *__wrap_tp_guess_witness(tp_prover *prover, const tp_piece *from,
                                              const tp_piece *to, unsigned attempt) {
  trial *t = (trial *)prover;
  const tp_expr *const *map = __real_tp_guess_witness(prover, from, to, attempt);
  return map && spoils(t) ? spoil_map(t, map, to->variables.count, &from->variables) : map;
}

tp_exprs __wrap_tp_guess_last(tp_prover *prover, const tp_expr *condition,
                              const tp_expr *variable) {
  trial *t = (trial *)prover;
  const tp_exprs guesses = __real_tp_guess_last(prover, condition, variable);
  if (!spoils(t)) return guesses;
  const tp_exprs near = {(const tp_expr **)condition->free, condition->free_count, 0};
  tp_exprs spoiled = {0};
  TP_PUSH(&t->arena, spoiled, spoil(t, guesses.count ? guesses.items[0] : variable, &near));
  for (size_t i = 0; i < guesses.count; i++) TP_PUSH(&t->arena, spoiled, guesses.items[i]);
  return spoiled;
}

void __wrap_tp_find_summary(tp_prover *prover, tp_recurrence *recurrence) {
  trial *t = (trial *)prover;
  const tp_expr *latest = tp_recurrence_latest(recurrence);
  if (!spoils(t))
    __real_tp_find_summary(prover, recurrence);
  else if (choose_below(&t->from, 2))
    tp_rule_last_writer(recurrence, tp_offset(prover->core, latest, -choose_below(&t->from, 2)));
}

const tp_lemma *__wrap_tp_rule_lemma(tp_expansion *expansion, const tp_tensor *before,
                                     const tp_tensor *after, const tp_expr *const *map) {
  trial *t = current;
  const tp_exprs near = {(const tp_expr **)tp_dimensions_of(after), after->rank, 0};
  if (map && spoils(t)) map = spoil_map(t, map, before->rank, &near);
  const tp_lemma *lemma = __real_tp_rule_lemma(expansion, before, after, map);
  if (lemma && !tp_derivation_of(tp_lemma_theorem(lemma))->is_conditional)
    judge_lemma(&t->judge, tp_lemma_statement(lemma));
  t->outcome.lemma_count += lemma != NULL;
  return lemma;
}

static const tp_expr *const *any_map(trial *t, const tp_piece *from, const tp_piece *to) {
  const tp_expr *const *map = __real_tp_guess_witness(&t->prover, from, to, 0);
  return choose_below(&t->from, 2) ? spoil_map(t, map, to->variables.count, &from->variables) : map;
}

static const tp_theorem *match_at_random(trial *t, tp_goal goal) {
  static const tp_op ops[] = {TP_OP_ADD, TP_OP_MAX, TP_OP_XOR, TP_OP_MUL, TP_OP_SUB};
  const tp_op op =
      choose_below(&t->from, 2) ? goal.before->op : ops[choose_below(&t->from, TP_COUNT(ops))];
  tp_matching *m = tp_matching_begin(t->prover.rules, goal, op, choose_below(&t->from, 2));
  if (!m) return NULL;
  const int olds = (int)tp_matching_count(m, TP_BEFORE), news = (int)tp_matching_count(m, TP_AFTER);
  for (int move = 0; move < 6 && olds && news; move++) {
    const size_t old = (size_t)choose_below(&t->from, olds),
                 new = (size_t)choose_below(&t->from, news);
    const tp_piece *p = tp_matching_whole(m, TP_BEFORE, old),
                   *q = tp_matching_whole(m, TP_AFTER, new);
    const tp_expr *const *there = any_map(t, p, q), *const *back = any_map(t, q, p);
    if (move < 3)
      tp_matching_pair(m, old, new, there, back);
    else if (move % 2)
      tp_matching_cover(m, TP_BEFORE, old, new, there);
    else
      tp_matching_cover(m, TP_AFTER, new, old, back);
  }
  return tp_rule_matching(m);
}

static const tp_theorem *any_rule(trial *t, tp_goal goal) {
  tp_rules *rules = t->prover.rules;
  tp_core *core = t->solver.core;
  const tp_exprs near = {(const tp_expr **)goal.after->free, goal.after->free_count, 0};
  switch (choose_below(&t->from, 9)) {
  case 0: return t->earlier;
  case 1: return tp_rule_undefined(rules, goal);
  case 2: return tp_rule_congruence(rules, goal, choose_below(&t->from, 2));
  case 3: return tp_rule_solver(rules, goal, NULL, NULL, 0);
  case 4: return tp_rule_hypothesis(t->prover.expansion, goal);
  case 5: return tp_rule_induction(t->prover.expansion, goal);
  case 6:
    return tp_rule_cases(rules, goal,
                         tp_le(core, spoil(t, any_variable(t, &near), &near), tp_index(core, 1)));
  default: return match_at_random(t, goal);
  }
}

const tp_theorem *__wrap_tp_prove_goal(tp_prover *prover, tp_goal goal) {
  trial *t = (trial *)prover;
  tp_check_stack(prover->core->ctx);
  tp_spend(prover->core, 100);
  const tp_theorem *proof = spoils(t) ? any_rule(t, goal) : NULL;
  if (!proof) proof = __real_tp_prove_goal(prover, goal);
  if (!proof) return NULL;
  judge_goal(&t->judge, tp_derivation_of(proof)->goal);
  t->outcome.theorem_count++;
  return t->earlier = proof;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void run(void *argument) {
  enum { STEPS = 400000, QUERY_UNITS = 30000 };
  static const int percents[] = {0, 5, 15, 40};
  trial *t = current = argument;
  tp_core *core = tp_core_create(&t->arena);
  t->solver = (tp_solver){.core = core, .query_units = QUERY_UNITS};
  t->judge.evaluator.core = core;
  t->spoiled_percent = percents[choose_below(&t->from, TP_COUNT(percents))];
  build_pair(core, &t->from, t->judge.sides);
  core->step_limit = STEPS;
  tp_prover_init(&t->prover, t->judge.sides[0], t->judge.sides[1], &t->solver, TP_INPUTS_ANY);
  judge_expansion(&t->judge, t->prover.expansion, t->judge.sides[1]->results.items[0]);
  t->outcome.is_proved = tp_prove_replacement(&t->prover);
  core->step_limit = INT64_MAX;
  if (t->outcome.is_proved) judge_function(&t->judge);
}

rules_outcome try_rules(const uint8_t *data, size_t size) {
  tp_context *ctx;
  if (tp_context_create(&ctx) != TP_OK) abort();
  uint64_t seed = 0;
  for (size_t i = 0; i < sizeof(uint32_t) && size; i++, size--) seed = seed << 8 | *data++;
  trial t = {.arena = {.ctx = ctx}, .from = {data, size, {.seed = seed}}};
  const tp_status status = tp_protect_deep(ctx, run, &t);
  if (status != TP_OK && status != TP_TIMED_OUT && status != TP_UNSUPPORTED) {
    (void)fprintf(stderr, "%s\n", tp_diagnostic_message(tp_context_diagnostic(ctx)));
    abort();
  }
  tp_solver_close(&t.solver);
  tp_arena_release(&t.arena);
  tp_context_destroy(ctx);
  return t.outcome;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  try_rules(data, size);
  return 0;
}
