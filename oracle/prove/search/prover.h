/* The state of one proof attempt, and the questions that it puts to Z3.
 *
 * Throughout, `facts` is an i1 expression that is known to be true, and free variables are
 * universally quantified within their bounds. Every step may fail to prove what is true, and none
 * relies on a guess that Z3 has not checked. */
#ifndef TP_PROVE_SEARCH_PROVER_H
#define TP_PROVE_SEARCH_PROVER_H

#include "core/function.h"
#include "core/rewrite.h"
#include "smt/solver.h"

/* Laws that IEEE arithmetic does not have, which a proof must list if it uses them. */
typedef enum tp_law {
  TP_LAW_FINITE = 1 << 0,
  TP_LAW_REORDER = 1 << 1,
  TP_LAW_ZERO_SIGN = 1 << 2,
  TP_LAW_ALGEBRA = 1 << 3,
  TP_LAW_SHIFT = 1 << 4,
  TP_LAW_LOG2E = 1 << 5,
  TP_LAW_FOLDED = 1 << 6,
  TP_LAW_INDEX = 1 << 7,
  TP_LAW_FASTMATH = 1 << 8,
  TP_LAW_NO_RACE = 1 << 9,
} tp_law;

/* Where a proof got stuck. Its models are worth a trial. */
typedef struct tp_lead {
  const tp_expr *formula;
  const tp_expr *term; /* Reads the elements that matter there. May be NULL. */
  size_t result;
  const tp_expr *const *index;       /* Into that result. May be NULL. */
  const tp_requirement *requirement; /* Of `after`. May be NULL. */
} tp_lead;

typedef struct tp_prover {
  tp_core *core;
  tp_solver *solver;
  bool is_finite;         /* Inputs are finite, and the sign of a zero does not matter. */
  bool uses_algebra;      /* Products may be distributed over sums. */
  bool unrolls;           /* Short loops without a summary are unrolled. */
  const tp_expr *assumed; /* What the requirements of `before` say about sizes. */
  unsigned laws;
  const char *obstacle; /* Why the latest step failed. */

  tp_lead goal; /* What is being proved, for new leads. */
  TP_LIST(tp_lead) leads;
  TP_LIST(struct tp_induction *) inductions;
  struct tp_evaluator *evaluator; /* For expressions without arguments. */
  tp_rewriter expansion;
  tp_table answers, refinements, summaries, safe_conditions, inputs_read;
} tp_prover;

void tp_prover_init(tp_prover *prover, tp_core *core, tp_solver *solver, bool is_finite);

/* Whether Z3 shows that `goal` follows from `facts`. `purpose` names the obligation. */
bool tp_proves(tp_prover *prover, const tp_expr *facts, const tp_expr *goal, const char *purpose);
static inline bool tp_excludes(tp_prover *prover, const tp_expr *facts, const char *purpose) {
  return tp_proves(prover, facts, tp_bool(prover->core, false), purpose);
}

/* Finds values for which `formula` and the assumptions hold, for tp_model_value(). */
tp_answer tp_find_model(tp_prover *prover, const tp_expr *formula);
/* For an index or an integer. */
TP_MUST_USE bool tp_model_value(tp_prover *prover, const tp_expr *expr, int64_t *out_value);

/* Records why a step failed where `formula` holds. Returns false. */
bool tp_give_up(tp_prover *prover, const tp_expr *formula, const tp_expr *term,
                const char *obstacle);

/* A condition on indices alone: always defined, and cheap for Z3 to split on. */
bool tp_is_index_condition(tp_prover *prover, const tp_expr *condition);

/* Resolves the index selects outside reductions that `facts` decide. */
const tp_expr *tp_prune(tp_prover *prover, const tp_expr *facts, const tp_expr *expr);

/* Assumes that `condition` is true or false wherever `expr` selects on it. */
const tp_expr *tp_assume(tp_core *core, const tp_expr *expr, const tp_expr *condition, bool holds);

#endif
