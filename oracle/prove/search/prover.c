#include "prove/search/prover.h"

#include "prove/search/tactics.h"

enum { MAX_LEADS = 64 };

static const tp_theorem *on_goal(void *user, tp_goal goal) {
  return tp_prove_goal(user, goal);
}

static void on_recurrence(void *user, tp_recurrence *recurrence) {
  tp_find_summary(user, recurrence);
}

static void on_obstacle(void *user, const tp_expr *formula, const tp_expr *term, const char *why) {
  tp_give_up(user, formula, term, why);
}

void tp_prover_init(tp_prover *prover, const tp_function *before, const tp_function *after,
                    tp_solver *solver, tp_float_inputs inputs) {
  tp_core *core = before->core;
  tp_rules *rules = tp_rules_create(before, after, solver, inputs,
                                    (tp_tactics){on_goal, on_recurrence, on_obstacle, prover});
  *prover = (tp_prover){.core = core,
                        .solver = solver,
                        .rules = rules,
                        .before = before,
                        .after = after,
                        .is_finite = inputs != TP_INPUTS_ANY,
                        .assumed = tp_background_of(core, tp_rules_assumed(rules)),
                        .stuck_at = after->loc,
                        .proofs = {.arena = core->arena},
                        .inputs_read = {.arena = core->arena}};
  tp_forget_expansions(prover);
}

void tp_use_expansion(tp_prover *prover, tp_expansion_plan plan) {
  prover->expansion = tp_expansion_create(prover->rules, plan);
  prover->is_cut = plan.cut;
  prover->uses_algebra = prover->has_rescaled = false;
  prover->depth = 0;
}

void tp_forget_expansions(tp_prover *prover) {
  tp_use_expansion(prover, (tp_expansion_plan){0});
}

const tp_expr *tp_expand(tp_prover *prover, const tp_expr *expr) {
  if (prover->is_cut) tp_forget_expansions(prover);
  return tp_expanded(prover->expansion, expr);
}

static tp_answer search(void *user, const tp_expr *formula) {
  const tp_prover *prover = user;
  if (tp_is_false(formula)) return TP_UNSAT;
  return tp_solver_search(prover->solver, formula,
                          prover->is_finite ? TP_FLOATS_REAL : TP_FLOATS_OPAQUE);
}

tp_answer tp_find_model(tp_prover *prover, const tp_expr *formula) {
  formula = tp_and(prover->core, prover->assumed.plain, formula);
  return tp_ask_against(prover->solver, &prover->assumed, &formula, search, prover);
}

bool tp_model_value(tp_prover *prover, const tp_expr *expr, int64_t *out_value) {
  return tp_solver_integer(prover->solver, expr, out_value);
}

void tp_give_up(tp_prover *prover, const tp_expr *formula, const tp_expr *term,
                const char *obstacle) {
  prover->obstacle = obstacle;
  /* Beyond a cut, only what a lead says of sizes is of use. */
  if (!formula || (prover->is_cut && (!tp_is_pure(formula) || !(formula->flags & TP_HAS_SIZE))))
    return;
  tp_lead lead = prover->goal;
  lead.formula = formula;
  lead.term = prover->is_cut ? NULL : term;
  bool is_new = prover->leads.count < MAX_LEADS;
  for (size_t i = 0; is_new && i < prover->leads.count; i++)
    is_new = prover->leads.items[i].formula != formula;
  if (is_new) TP_PUSH(prover->core->arena, prover->leads, lead);
}

bool tp_within_steps(tp_prover *prover, int64_t steps, void (*body)(void *), void *argument) {
  tp_core *core = prover->core;
  const int64_t limit = core->step_limit;
  if (steps < limit - core->steps) core->step_limit = core->steps + steps;
  const tp_status status = tp_protect(core->ctx, body, argument);
  core->step_limit = limit;
  if (status == TP_OK) return true;
  if (status != TP_TIMED_OUT && status != TP_UNSUPPORTED) tp_propagate(core->ctx, status);
  tp_check_deadline(core);
  tp_spend(core, 0);
  prover->obstacle = "the formulas grow too large";
  return false;
}
