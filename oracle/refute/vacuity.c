#include "refute/vacuity.h"

#include "eval/requirements.h"
#include "prove/rules/conditions.h"

enum { STEPS = 1 << 20 };

/* Why inputs do not count. */
typedef struct {
  tp_loc loc;
  const char *violation;
} cause;

static const tp_expr *required_by_first(const tp_function *function, size_t count) {
  tp_function start = *function;
  start.requirements.count = count;
  const tp_exprs facts = tp_required_of_sizes(&start);
  const tp_expr *all = tp_bool(function->core, true);
  for (size_t i = 0; i < facts.count; i++) all = tp_and(function->core, all, facts.items[i]);
  return all;
}

static cause describe(tp_evaluator *evaluator, const tp_requirement *violated) {
  return (cause){violated->loc, tp_describe_violation(evaluator, violated)};
}

/* A trial may have broken a requirement that other sizes meet. The one to blame is the first that
 * cannot hold together with `wish` and those before it. It is shown at sizes that meet those. */
static cause find_cause(const tp_sizes *sizes, const tp_expr *wish) {
  tp_tester tester = *sizes->tester;
  tp_core *core = tester.core;
  tp_function start = *tester.sides[TP_BEFORE];
  tp_prover unassuming = *tester.prover;
  unassuming.assumed = tp_background_of(unassuming.core, wish);
  size_t met = 0, broken = start.requirements.count;
  if (!broken || tp_find_model(&unassuming, required_by_first(&start, broken)) != TP_UNSAT)
    return (cause){0};
  while (broken - met > 1) {
    const size_t middle = met + (broken - met) / 2;
    const bool is_broken =
        tp_find_model(&unassuming, required_by_first(&start, middle)) == TP_UNSAT;
    *(is_broken ? &broken : &met) = middle;
  }
  const tp_requirement *blamed = &start.requirements.items[met];
  start.requirements.count = met;
  tester.sides[TP_BEFORE] = &start;
  tester.prover = &unassuming;
  const tp_sizes free_sizes = tp_find_sizes(&tester);
  tp_evaluator *evaluator = &sizes->tester->second_opinion;
  evaluator->inputs =
      tp_inputs_where(&free_sizes, tp_and(core, wish, required_by_first(&start, met)));
  evaluator->latitude = NULL;
  evaluator->arithmetic.executes = true;
  if (!evaluator->inputs) return (cause){0};
  tp_evaluator_restart(evaluator, STEPS);
  return tp_check_requirement(evaluator, blamed) == TP_VIOLATED ? describe(evaluator, blamed)
                                                                : (cause){0};
}

void tp_refuse_never_defined(const tp_sizes *sizes) {
  tp_tester *tester = sizes->tester;
  const tp_function *before = tester->sides[TP_BEFORE];
  tp_context *ctx = tester->core->ctx;
  if (before->opaque_op)
    tp_raise(ctx, TP_UNSUPPORTED, before->opaque_loc, "%s is not supported", before->opaque_op);
  cause found = find_cause(sizes, tp_bool(tester->core, true));
  if (!found.violation) {
    tester->evaluators[TP_BEFORE].steps_left = STEPS;
    found = describe(&tester->evaluators[TP_BEFORE], tester->violated_before);
  }
  tp_raise(ctx, TP_INVALID_INPUT, found.loc, "@%s is undefined for every input: %s", before->name,
           found.violation);
}

static const tp_expr *has_elements(tp_prover *prover, bool expands) {
  tp_core *core = prover->core;
  const tp_expr *any = tp_bool(core, false);
  for (size_t i = 0; i < prover->before->results.count; i++) {
    const tp_tensor *result = prover->before->results.items[i];
    const tp_expr *all = tp_bool(core, true);
    for (size_t d = 0; d < result->rank; d++) {
      const tp_expr *size = expands ? tp_expand(prover, result->shape[d]) : result->shape[d];
      all = tp_and(core, all, tp_lt(core, tp_index(core, 0), size));
    }
    any = tp_or(core, any, all);
  }
  return any;
}

/* Whether results that are undefined throughout may replace those of `before`. */
static bool is_always_undefined(const tp_prover *prover) {
  tp_core *core = prover->core;
  tp_function hollow = {.core = core,
                        .name = prover->before->name,
                        .loc = prover->before->loc,
                        .arguments = prover->before->arguments,
                        .result_locs = prover->before->result_locs};
  for (size_t i = 0; i < prover->before->results.count; i++) {
    const tp_tensor *result = prover->before->results.items[i];
    TP_PUSH(core->arena, hollow.results,
            tp_splat(core, result->rank, result->shape, tp_undefined(core, result->type)));
  }
  tp_prover own;
  tp_prover_init(&own, prover->before, &hollow, prover->solver, TP_INPUTS_ANY);
  return tp_prove_replacement(&own);
}

static _Noreturn void refuse_emptiness(const tp_sizes *sizes) {
  tp_prover *prover = sizes->tester->prover;
  const tp_function *before = prover->before;
  const cause found = find_cause(sizes, has_elements(prover, false));
  if (found.violation)
    tp_raise(prover->core->ctx, TP_INVALID_INPUT, found.loc,
             "@%s is defined only where its results are empty; otherwise %s", before->name,
             found.violation);
  tp_raise(prover->core->ctx, TP_INVALID_INPUT, before->loc,
           "@%s is defined only where its results are empty, so there is nothing to compare",
           before->name);
}

void tp_refuse_vacuity(const tp_sizes *sizes) {
  const tp_tester *tester = sizes->tester;
  tp_prover *prover = tester->prover;
  const tp_function *before = prover->before;
  const tp_expr *is_not_empty = has_elements(prover, true);
  /* Sizes at which a trial found the requirements met are a model of what they say. */
  const bool is_plain = tp_is_true(is_not_empty) && sizes->valid.count;
  if (!is_plain && tp_find_model(prover, is_not_empty) == TP_UNSAT) refuse_emptiness(sizes);
  if (tester->has_met_undefined && is_always_undefined(prover))
    tp_raise(prover->core->ctx, TP_INVALID_INPUT, before->result_locs.items[0],
             "@%s defines no element on any input, so there is nothing to compare", before->name);
}
