/* Anything may replace a function that never defines an element, so a proof would say nothing. */
#include "refute/search.h"

static const tp_expr *has_elements(tp_prover *prover) {
  tp_core *core = prover->core;
  const tp_expr *any = tp_bool(core, false);
  for (size_t i = 0; i < prover->before->results.count; i++) {
    const tp_tensor *result = prover->before->results.items[i];
    const tp_expr *all = tp_bool(core, true);
    for (size_t d = 0; d < result->rank; d++)
      all = tp_and(core, all, tp_lt(core, tp_index(core, 0), tp_expand(prover, result->shape[d])));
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

void tp_refuse_vacuity(const tp_sizes *sizes) {
  const tp_tester *tester = sizes->tester;
  tp_prover *prover = tester->prover;
  const tp_function *before = prover->before;
  const tp_expr *is_not_empty = has_elements(prover);
  /* Sizes at which a trial found the requirements met are a model of what they say. */
  const bool is_plain = tp_is_true(is_not_empty) && sizes->valid.count;
  if (!is_plain && tp_find_model(prover, is_not_empty) == TP_UNSAT)
    tp_raise(prover->core->ctx, TP_INVALID_INPUT,
             tester->violated_before ? tester->violated_before->loc : before->loc,
             "@%s is defined only where its results are empty, so there is nothing to compare",
             before->name);
  if (tester->has_met_undefined && is_always_undefined(prover))
    tp_raise(prover->core->ctx, TP_INVALID_INPUT, before->result_locs.items[0],
             "@%s defines no element on any input, so there is nothing to compare", before->name);
}
