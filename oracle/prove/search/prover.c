#include "prove/search/prover.h"

#include "base/stack.h"

enum { MAX_LEADS = 64 };

void tp_prover_init(tp_prover *prover, tp_core *core, tp_solver *solver, bool is_finite) {
  const tp_table empty = {.arena = core->arena};
  *prover = (tp_prover){.core = core,
                        .solver = solver,
                        .is_finite = is_finite,
                        .assumed = tp_bool(core, true),
                        .answers = empty,
                        .refinements = empty,
                        .summaries = empty,
                        .safe_conditions = empty,
                        .inputs_read = empty};
}

static tp_float_theory floats_of(const tp_prover *prover) {
  return prover->is_finite ? TP_FLOATS_REAL : TP_FLOATS_OPAQUE;
}

/* Whether `goal` is one of the conjuncts of `facts`. */
static bool is_stated(const tp_expr *facts, const tp_expr *goal, size_t *budget) {
  if (facts == goal) return true;
  if (!tp_is_op(facts, TP_OP_AND) || facts->id < goal->id || *budget == 0) return false;
  --*budget;
  return is_stated(facts->args[0], goal, budget) || is_stated(facts->args[1], goal, budget);
}

bool tp_proves(tp_prover *prover, const tp_expr *facts, const tp_expr *goal, const char *purpose) {
  tp_core *core = prover->core;
  size_t budget = 256;
  if (is_stated(facts, goal, &budget)) return true;
  const tp_expr *formula = tp_and(core, prover->assumed, tp_and(core, facts, tp_not(core, goal)));
  if (tp_is_constant(formula)) return tp_is_false(formula);
  tp_table_entry *entry = tp_table_entry_at(&prover->answers, formula);
  if (!entry->value) {
    tp_check_deadline(core);
    entry->value = tp_bool(
        core, tp_solver_check(prover->solver, formula, floats_of(prover), purpose) != TP_UNSAT);
  }
  if (tp_is_true(entry->value)) return false;
  if (formula->flags & TP_HAS_FLOAT && prover->is_finite) prover->laws |= TP_LAW_ALGEBRA;
  return true;
}

tp_answer tp_find_model(tp_prover *prover, const tp_expr *formula) {
  formula = tp_and(prover->core, prover->assumed, formula);
  if (tp_is_false(formula)) return TP_UNSAT;
  return tp_solver_search(prover->solver, formula, floats_of(prover));
}

bool tp_model_value(tp_prover *prover, const tp_expr *expr, int64_t *out_value) {
  return tp_solver_integer(prover->solver, expr, out_value);
}

bool tp_give_up(tp_prover *prover, const tp_expr *formula, const tp_expr *term,
                const char *obstacle) {
  tp_lead lead = prover->goal;
  lead.formula = formula;
  lead.term = term;
  bool is_new = prover->leads.count < MAX_LEADS;
  for (size_t i = 0; is_new && i < prover->leads.count; i++)
    is_new = prover->leads.items[i].formula != formula;
  if (is_new) TP_PUSH(prover->core->arena, prover->leads, lead);
  prover->obstacle = obstacle;
  return false;
}

static tp_walk_step stop_at_data(void *user, const tp_expr *expr) {
  (void)user;
  if (expr->kind == TP_EXPR_READ && expr->arg_count && expr->type != TP_INDEX) return TP_WALK_STOP;
  return expr->flags & TP_HAS_INPUT_READ ? TP_WALK_INTO : TP_WALK_PAST;
}

bool tp_is_index_condition(tp_prover *prover, const tp_expr *condition) {
  return tp_is_pure(condition) ||
         (!(condition->flags &
            ~(unsigned)(TP_HAS_INPUT_READ | TP_HAS_ARGUMENT_READ | TP_HAS_SELECT | TP_HAS_SIZE)) &&
          !tp_walk(prover->core, condition, stop_at_data, NULL));
}

typedef struct {
  tp_prover *prover;
  const tp_expr *facts;
} pruning;

static const tp_expr *visit_pruning(tp_rewriter *rewriter, const tp_expr *expr) {
  const pruning *state = rewriter->user;
  tp_prover *prover = state->prover;
  tp_core *core = prover->core;
  if (!(expr->flags & TP_HAS_SELECT) || expr->kind == TP_EXPR_REDUCE) return expr;
  if (expr->kind != TP_EXPR_SELECT || !tp_is_index_condition(prover, expr->args[0])) return NULL;
  const tp_expr *condition = expr->args[0], *opposite = tp_not(core, condition);
  if (tp_proves(prover, state->facts, condition, "branch"))
    return tp_rewrite(rewriter, expr->args[1]);
  if (tp_proves(prover, state->facts, opposite, "branch"))
    return tp_rewrite(rewriter, expr->args[2]);
  const tp_expr *then = tp_prune(prover, tp_and(core, state->facts, condition), expr->args[1]);
  return tp_select(core, condition, then,
                   tp_prune(prover, tp_and(core, state->facts, opposite), expr->args[2]));
}

const tp_expr *tp_prune(tp_prover *prover, const tp_expr *facts, const tp_expr *expr) {
  tp_check_deadline(prover->core);
  pruning state = {prover, facts};
  return tp_rewrite(&(tp_rewriter){.core = prover->core, .visit = visit_pruning, .user = &state},
                    expr);
}

typedef struct {
  const tp_expr *condition;
  bool holds;
} assumption;

/* Reductions keep their identity, so that equal ones stay the same pointer. */
static const tp_expr *visit_assuming(tp_rewriter *rewriter, const tp_expr *expr) {
  const assumption *given = rewriter->user;
  if (!(expr->flags & TP_HAS_SELECT) || expr->kind == TP_EXPR_REDUCE) return expr;
  return expr->kind == TP_EXPR_SELECT && expr->args[0] == given->condition
             ? tp_rewrite(rewriter, expr->args[given->holds ? 1 : 2])
             : NULL;
}

const tp_expr *tp_assume(tp_core *core, const tp_expr *expr, const tp_expr *condition, bool holds) {
  assumption given = {condition, holds};
  return tp_rewrite(&(tp_rewriter){.core = core, .visit = visit_assuming, .user = &given}, expr);
}
