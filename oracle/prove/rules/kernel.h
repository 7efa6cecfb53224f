/* What the rules are written with. Only this folder may include it. */
#ifndef TP_PROVE_RULES_KERNEL_H
#define TP_PROVE_RULES_KERNEL_H

#include "core/rewrite.h"
#include "prove/rules/theorem.h"
#include "smt/background.h"

struct tp_rules {
  tp_core *core;
  tp_solver *solver;
  const tp_function *before, *after;
  tp_float_inputs inputs;
  tp_tactics tactics;
  /* Sizes that `before` requires to be equal have one alias, which stands for all of them. */
  const tp_expr *assumed;
  tp_background aliased_assumed, linear_assumed;
  tp_rewriter aliasing;
  tp_table aliases, stated, nonlinear, simplified;
  struct tp_evaluator *evaluator; /* For expressions without arguments. */
  tp_table answers, conditions, origins, stand_ins, lemma_proofs, tensors_of_before, preconditions;
};

struct tp_theorem {
  tp_derivation derivation;
  const void *subject;  /* The requirement or the result that it is about, if it is. */
  unsigned recent_laws; /* Those of its laws that no later lemma about a reduction has covered. */
  /* It holds only within these: inductions that are still open, and expansions. */
  TP_LIST(const void *) contexts;
};

/* One application of a rule, which gathers premises and laws until it is concluded. */
typedef struct tp_step {
  tp_rules *rules;
  tp_core *core;
  tp_theorem draft;
} tp_step;

static inline tp_step tp_begin(tp_rules *rules, tp_rule rule) {
  return (tp_step){rules, rules->core, {.derivation.rule = rule}};
}

static inline bool tp_takes_floats_as_finite(const tp_rules *rules) {
  return rules->inputs != TP_INPUTS_ANY;
}

void tp_use_laws(tp_step *step, unsigned laws);
/* `premise` may be NULL. */
void tp_use(tp_step *step, const tp_theorem *premise);
void tp_enter_context(tp_step *step, const void *context);
void tp_leave_context(tp_step *step, const void *context);

/* Sets up what is assumed, and the aliases. */
void tp_assume_sizes(tp_rules *rules);
const tp_expr *tp_with_aliases(tp_rules *rules, const tp_expr *expr);
void tp_assume_preconditions(tp_rules *rules);
/* `facts`, and what `before` requires of the elements that `claim` reads. */
const tp_expr *tp_with_preconditions(tp_rules *rules, const tp_expr *facts, const tp_expr *claim);
/* As tp_simplified(), for expressions with aliases. */
const tp_expr *tp_simplify_given(tp_step *step, const tp_expr *facts, const tp_expr *expr);

/* A side condition: whether `claim` follows from `facts`, as by tp_follows(). */
bool tp_shows(tp_step *step, const tp_expr *facts, const tp_expr *claim, const char *purpose);
/* The same, taking floats as `floats` says. The caller accounts for that. */
bool tp_shows_in(tp_step *step, tp_float_theory floats, const tp_expr *facts, const tp_expr *claim,
                 const char *purpose);
/* A premise: whether the search returns a theorem of just this goal. */
bool tp_demand(tp_step *step, const tp_expr *facts, const tp_expr *before, const tp_expr *after);

/* NULL if the step used a law that the inputs do not allow. */
const tp_theorem *tp_conclude_step(tp_step *step, tp_goal goal);

/* An integer zero times uninitialised memory is zero, and times poison it is poison. So operands of
 * `op` that refine give a result that refines only if this holds too. */
bool tp_keeps_absorption(tp_step *step, tp_goal goal, tp_op op);
/* False only if `expr` is poison wherever it is undefined. */
bool tp_may_be_uninitialised(tp_core *core, const tp_expr *expr);

/* Tells the search why a step failed. Returns false. */
bool tp_obstacle(tp_step *step, const tp_expr *formula, const tp_expr *term, const char *why);

#endif
