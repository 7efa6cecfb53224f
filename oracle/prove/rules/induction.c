/* Two loops agree if they start alike and each iteration keeps them so. */
#include "core/loop.h"
#include "prove/rules/expand.h"
#include "prove/search/refine.h"

typedef struct {
  const tp_tensor *before, *after;
} carried_pair;

/* The hypothesis: at iteration `counter`, each pair agrees. Pairs join as the steps read them. */
typedef struct tp_induction {
  const tp_expr *before, *after; /* The reads that started it, for their captures. */
  const tp_expr *counter;
  TP_LIST(carried_pair) pairs;
} induction;

static bool is_current(const induction *proof, const tp_expr *read, const tp_expr *origin) {
  if (read->tensor->loop != origin->tensor->loop) return false;
  const size_t counter_at = read->tensor->capture_count - 1;
  for (size_t i = 0; i < counter_at; i++)
    if (read->args[i] != origin->args[i]) return false;
  return read->args[counter_at] == proof->counter;
}

static void include(tp_core *core, induction *proof, carried_pair pair) {
  for (size_t i = 0; i < proof->pairs.count; i++)
    if (proof->pairs.items[i].before == pair.before && proof->pairs.items[i].after == pair.after)
      return;
  TP_PUSH(core->arena, proof->pairs, pair);
}

/* `expr`, in the parameters of `carried`, at one index of the hypothesis. */
static const tp_expr *instance(tp_prover *prover, const induction *proof, const tp_expr *origin,
                               const tp_tensor *carried, const tp_expr *expr,
                               const tp_expr *const *index) {
  const size_t count = tp_param_count(carried), counter_at = carried->capture_count - 1;
  const tp_expr **args = TP_NEW_ARRAY(prover->core->arena, const tp_expr *, count);
  for (size_t i = 0; i < count; i++)
    args[i] = i < counter_at    ? origin->args[i]
              : i == counter_at ? proof->counter
                                : index[i - counter_at - 1];
  return tp_substitute(prover->core, expr, carried->params, args, count);
}

static bool pair_agrees(tp_prover *prover, const tp_expr *facts, const induction *proof,
                        carried_pair pair) {
  tp_core *core = prover->core;
  const tp_tensor *a = pair.before, *b = pair.after;
  const tp_expr **shape = TP_NEW_ARRAY(core->arena, const tp_expr *, a->rank);
  const tp_expr **index = tp_indices(core, a->rank, a->shape);
  for (size_t i = 0; i < a->rank; i++) {
    shape[i] = instance(prover, proof, proof->before, a, tp_expand(prover, a->shape[i]), index);
    if (!tp_refines(
            prover, facts, shape[i],
            instance(prover, proof, proof->after, b, tp_expand(prover, b->shape[i]), index)))
      return false;
  }
  facts = tp_and(core, facts, tp_in_bounds(core, a->rank, index, shape));
  const tp_expr *iterations = proof->before->args[a->capture_count - 1];
  return tp_refines(
             prover, facts,
             instance(prover, proof, proof->before, a, tp_expand(prover, a->initial), index),
             instance(prover, proof, proof->after, b, tp_expand(prover, b->initial), index)) &&
         tp_refines(prover, tp_and(core, facts, tp_lt(core, proof->counter, iterations)),
                    instance(prover, proof, proof->before, a, tp_step_of(prover, a), index),
                    instance(prover, proof, proof->after, b, tp_step_of(prover, b), index));
}

bool tp_loops_agree(tp_prover *prover, const tp_expr *facts, const tp_expr *before,
                    const tp_expr *after) {
  enum { MAX_NESTING = 16 };
  tp_core *core = prover->core;
  const carried_pair pair = {before->tensor, after->tensor};
  const size_t a = pair.before->capture_count - 1, b = pair.after->capture_count - 1;
  if (pair.before->rank != pair.after->rank || prover->inductions.count > MAX_NESTING) return false;
  for (size_t i = 0; i <= pair.before->rank; i++)
    if (!tp_refines(prover, facts, before->args[a + i], after->args[b + i])) return false;
  for (size_t i = 0; i < prover->inductions.count; i++) {
    induction *open = prover->inductions.items[i];
    if (!is_current(open, before, open->before) || !is_current(open, after, open->after)) continue;
    include(core, open, pair);
    return true;
  }

  induction *proof = TP_NEW(core->arena, induction);
  *proof =
      (induction){before,
                  after,
                  tp_variable(core, tp_binary(core, TP_OP_MAX, before->args[a], tp_index(core, 2))),
                  {0}};
  include(core, proof, pair);
  TP_PUSH(core->arena, prover->inductions, proof);
  bool holds = true;
  for (size_t i = 0; holds && i < proof->pairs.count; i++)
    holds = pair_agrees(prover, facts, proof, proof->pairs.items[i]);
  prover->inductions.count--;
  return holds || tp_give_up(prover, facts, NULL, "a loop has no closed form");
}
