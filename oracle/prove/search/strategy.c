/* The order of work for a whole function. A shallow one is expanded down to its arguments, where
 * every failure is a lead for a counterexample. A deep one is cut into lemmas. */
#include "core/loop.h"
#include "prove/search/sweep.h"
#include "prove/search/tactics.h"

enum {
  SHALLOW_DEPTH = 6,
  SHALLOW_COUNT = 48,
  DIRECT_STEPS = 30000000,
  ROW_STEPS = 5000000,
  DOUBTFUL_STEPS = 1500000,
  UNCUT_STEPS = 200000
};

typedef struct {
  tp_prover *prover;
  tp_pairing pairing;
  const tp_theorem **requirements, **results;
  bool has_outgrown; /* The closed forms took all the steps that they were given. */
} obligations;

static const tp_theorem *prove_result(tp_prover *prover, size_t result) {
  prover->goal = (tp_lead){.result = result};
  return tp_rule_result(prover->expansion, result, &prover->goal.index);
}

static bool has_loop(const tp_graph *graph) {
  for (size_t i = 0; i < graph->vertices.count; i++)
    if (graph->vertices.items[i]->tensor->loop) return true;
  return false;
}

typedef bool loop_test(tp_core *core, const tp_loop *loop);

static const tp_loop *find_loop(const tp_function *function, loop_test *test) {
  for (size_t i = 0; i < function->loops.count; i++)
    if (test(function->core, function->loops.items[i])) return function->loops.items[i];
  return NULL;
}

/* As an online softmax carries its maximum, its sum and its accumulator. */
static bool carries_three_floats(tp_core *core, const tp_loop *loop) {
  (void)core;
  size_t count = 0;
  for (size_t i = 0; i < loop->count; i++) count += tp_is_float(loop->carried[i]->type);
  return count == 3;
}

static bool is_any_loop(tp_core *core, const tp_loop *loop) {
  (void)core, (void)loop;
  return true;
}

typedef struct {
  obligations *all;
  size_t position;
} open_requirement;

static void prove_requirement(void *argument) {
  const open_requirement *open = argument;
  open->all->requirements[open->position] = tp_prove_requirement(open->all->prover, open->position);
}

/* A cut hides what its tensor is made of, which `after` may compute again just for a requirement.
 */
static void prove_without_cuts(obligations *o, size_t position) {
  tp_forget_expansions(o->prover);
  tp_within_steps(o->prover, UNCUT_STEPS, prove_requirement, &(open_requirement){o, position});
  tp_cut_at_all_lemmas(&o->pairing);
}

static void prove_what_is_left(void *argument) {
  obligations *o = argument;
  tp_prover *prover = o->prover;
  const tp_function *after = prover->after;
  for (size_t i = 0; i < after->requirements.count; i++) {
    prover->stuck_at = after->requirements.items[i].loc;
    if (!o->requirements[i]) o->requirements[i] = tp_prove_requirement(prover, i);
    if (!o->requirements[i] && prover->is_cut) prove_without_cuts(o, i);
    if (!o->requirements[i]) return;
  }
  for (size_t i = 0; i < after->results.count; i++) {
    prover->stuck_at = after->result_locs.items[i];
    if (!o->results[i]) o->results[i] = prove_result(prover, i);
    if (!o->results[i]) return;
  }
  prover->theorem = tp_rule_function(prover->rules, o->requirements, o->results);
}

/* For a kind of loop whose closed form is large, and which most passes leave as it is. */
static void prove_in_step(obligations *o, loop_test *test, int64_t steps) {
  tp_prover *prover = o->prover;
  const tp_loop *old = find_loop(prover->before, test), *new = find_loop(prover->after, test);
  if (!old || !new || (tp_is_constant(old->trip_count) && old->trip_count != new->trip_count))
    return;
  tp_use_expansion(prover, (tp_expansion_plan){.keeps = test});
  tp_within_steps(prover, steps, prove_what_is_left, o);
  tp_forget_expansions(prover);
}

static void prove_directly(obligations *o) {
  tp_prover *prover = o->prover;
  prove_in_step(o, tp_is_strided, ROW_STEPS);
  if (prover->theorem) return;
  o->has_outgrown = !tp_within_steps(prover, DIRECT_STEPS, prove_what_is_left, o);
  if (o->has_outgrown || prover->theorem) return;
  if (!has_loop(&o->pairing.before) && !has_loop(&o->pairing.after)) return;
  tp_use_expansion(prover, (tp_expansion_plan){.splits_rows = true});
  tp_within_steps(prover, ROW_STEPS, prove_what_is_left, o);
  if (prover->theorem) return;
  tp_use_expansion(prover, (tp_expansion_plan){.unrolls = true});
  tp_within_steps(prover, DIRECT_STEPS, prove_what_is_left, o);
}

static bool are_results_proved(const obligations *o) {
  for (size_t i = 0; i < o->prover->after->results.count; i++)
    if (!o->results[i]) return false;
  return true;
}

static bool are_outputs_near(tp_pairing *pairing) {
  const tp_graph *graphs[] = {&pairing->before, &pairing->after};
  for (size_t side = 0; side < TP_COUNT(graphs); side++) {
    for (size_t i = 0; i < graphs[side]->outputs.count; i++) {
      tp_vertex *output = graphs[side]->outputs.items[i];
      if (!output->lemma && tp_open_cone(pairing, output).is_too_large) return false;
    }
  }
  return true;
}

static void prove_by_lemmas(obligations *o) {
  tp_prover *prover = o->prover;
  tp_sweep_state *sweep = tp_sweep_lemmas(&o->pairing);
  do {
    /* Results that lie far beyond the last lemmas are not worth expanding. */
    if (!tp_report_lemmas(sweep) || !are_outputs_near(&o->pairing)) continue;
    tp_cut_at_all_lemmas(&o->pairing);
    tp_within_steps(prover, tp_has_credible_suspect(sweep) ? DOUBTFUL_STEPS : DIRECT_STEPS,
                    prove_what_is_left, o);
    tp_forget_expansions(prover);
  } while (!are_results_proved(o) && tp_open_first_suspect(sweep));
}

static bool is_shallow(const tp_graph *graph) {
  return graph->depth <= SHALLOW_DEPTH && graph->computing_count <= SHALLOW_COUNT;
}

static bool has_same_results(const tp_function *before, const tp_function *after) {
  for (size_t i = 0; i < after->results.count; i++)
    if (before->results.items[i] != after->results.items[i]) return false;
  return true;
}

bool tp_prove_replacement(tp_prover *prover) {
  tp_arena *arena = prover->core->arena;
  const tp_function *before = prover->before, *after = prover->after;
  TP_ASSERT(before->results.count == after->results.count);
  obligations o = {.prover = prover,
                   .pairing = {prover, tp_graph_of(before), tp_graph_of(after), {.arena = arena}},
                   .requirements =
                       TP_NEW_ARRAY(arena, const tp_theorem *, after->requirements.count),
                   .results = TP_NEW_ARRAY(arena, const tp_theorem *, after->results.count)};
  const bool is_small = is_shallow(&o.pairing.before) && is_shallow(&o.pairing.after);
  prove_in_step(&o, carries_three_floats, DIRECT_STEPS);
  if (!prover->theorem && (is_small || has_same_results(before, after))) prove_directly(&o);
  if (!prover->theorem && o.pairing.after.computing_count > 1) {
    const char *obstacle = prover->obstacle;
    const tp_loc stuck_at = prover->stuck_at;
    prove_by_lemmas(&o);
    if (!prover->theorem && !prover->obstacle) {
      prover->obstacle = obstacle;
      prover->stuck_at = stuck_at;
    }
  }
  if (!prover->theorem && o.has_outgrown && before->loops.count == after->loops.count)
    prove_in_step(&o, is_any_loop, DIRECT_STEPS);
  tp_forget_expansions(prover);
  if (!prover->theorem) return false;
  prover->proved_count = after->definitions.count;
  prover->leads = prover->real_cases;
  return true;
}
