/* Making theorems: what travels from the premises of a step to its conclusion. */
#include "prove/rules/kernel.h"

const tp_derivation *tp_derivation_of(const tp_theorem *theorem) {
  return &theorem->derivation;
}

tp_rules *tp_rules_create(const tp_function *before, const tp_function *after, tp_solver *solver,
                          tp_float_inputs inputs, tp_tactics tactics) {
  tp_core *core = before->core;
  TP_ASSERT(after->core == core && solver->core == core);
  const tp_table empty = {.arena = core->arena};
  tp_rules *rules = TP_NEW(core->arena, tp_rules);
  *rules = (tp_rules){.core = core,
                      .solver = solver,
                      .before = before,
                      .after = after,
                      .inputs = inputs,
                      .tactics = tactics,
                      .aliases = empty,
                      .stated = empty,
                      .nonlinear = empty,
                      .simplified = empty,
                      .answers = empty,
                      .conditions = empty,
                      .origins = empty,
                      .stand_ins = empty,
                      .lemma_proofs = empty,
                      .tensors_of_before = empty,
                      .preconditions = empty};
  tp_assume_sizes(rules);
  tp_assume_preconditions(rules);
  return rules;
}

const tp_expr *tp_rules_assumed(const tp_rules *rules) {
  return rules->assumed;
}

void tp_use_laws(tp_step *step, unsigned laws) {
  step->draft.derivation.own_laws |= laws;
  step->draft.derivation.laws |= laws;
  step->draft.recent_laws |= laws;
}

void tp_enter_context(tp_step *step, const void *context) {
  for (size_t i = 0; i < step->draft.contexts.count; i++)
    if (step->draft.contexts.items[i] == context) return;
  TP_PUSH(step->core->arena, step->draft.contexts, context);
}

void tp_leave_context(tp_step *step, const void *context) {
  size_t kept = 0;
  for (size_t i = 0; i < step->draft.contexts.count; i++)
    if (step->draft.contexts.items[i] != context)
      step->draft.contexts.items[kept++] = step->draft.contexts.items[i];
  step->draft.contexts.count = kept;
}

void tp_use(tp_step *step, const tp_theorem *premise) {
  if (!premise) return;
  tp_theorem *draft = &step->draft;
  TP_PUSH(step->core->arena, draft->derivation.premises, premise);
  draft->derivation.laws |= premise->derivation.laws;
  draft->recent_laws |= premise->recent_laws;
  draft->derivation.is_conditional |= premise->derivation.is_conditional;
  for (size_t i = 0; i < premise->contexts.count; i++)
    tp_enter_context(step, premise->contexts.items[i]);
}

bool tp_demand(tp_step *step, const tp_expr *facts, const tp_expr *before, const tp_expr *after) {
  if (before->type != after->type) return false;
  if (before == after) return true;
  const tp_tactics *tactics = &step->rules->tactics;
  const tp_theorem *premise = tactics->prove(tactics->user, (tp_goal){facts, before, after});
  if (!premise) return false;
  const tp_goal *proved = &premise->derivation.goal;
  if (proved->facts != facts || proved->before != before || proved->after != after) return false;
  tp_use(step, premise);
  return true;
}

const tp_theorem *tp_conclude_step(tp_step *step, tp_goal goal) {
  tp_arena *arena = step->core->arena;
  if (step->draft.derivation.laws & ~(unsigned)TP_LAWS_OF_ALL_FLOATS &&
      !tp_takes_floats_as_finite(step->rules))
    return NULL;
  tp_theorem *theorem = TP_COPY_ARRAY(arena, tp_theorem, &step->draft, 1);
  theorem->contexts.items =
      TP_COPY_ARRAY(arena, const void *, theorem->contexts.items, theorem->contexts.count);
  theorem->derivation.goal = goal;
  const tp_tensor *origin = goal.after ? tp_table_get_at(&step->rules->origins, goal.after) : NULL;
  if (origin) theorem->derivation.loc = origin->loc;
  return theorem;
}

bool tp_obstacle(tp_step *step, const tp_expr *formula, const tp_expr *term, const char *why) {
  const tp_tactics *tactics = &step->rules->tactics;
  tactics->on_obstacle(tactics->user, formula, term, why);
  return false;
}
