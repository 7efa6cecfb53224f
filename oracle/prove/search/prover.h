/* The search for a proof. It only proposes: whatever it gets wrong, the rules refuse. */
#ifndef TP_PROVE_SEARCH_PROVER_H
#define TP_PROVE_SEARCH_PROVER_H

#include "core/rewrite.h"
#include "prove/rules/expansion.h"
#include "smt/background.h"

/* Where a proof got stuck. Its models are worth a trial. */
typedef struct tp_lead {
  const tp_expr *formula;
  const tp_expr *term; /* Reads the elements that matter there. May be NULL. */
  size_t result;
  const tp_expr *const *index;       /* Into that result. May be NULL. */
  const tp_requirement *requirement; /* Of `after`. May be NULL. */
} tp_lead;

typedef TP_LIST(tp_lead) tp_leads;

/* An inner tensor of `after` and its counterpart. One that is open was not proved, but supposed, so
 * that the rest of the function could be checked. */
typedef struct tp_cut_point {
  tp_correspondence statement;
  bool is_open;
  unsigned laws;                /* Of this lemma, without those of the lemmas that it uses. */
  tp_loc before_loc, after_loc; /* The ops that make the two tensors. */
  /* If it is open: both elements, at statement.index, in terms of the cut points before it. */
  const tp_expr *before_formula, *after_formula;
} tp_cut_point;

typedef struct tp_prover {
  tp_core *core;
  tp_solver *solver;
  tp_rules *rules;
  const tp_function *before, *after;
  bool is_finite;        /* The laws of finite floats may be used. */
  tp_background assumed; /* What the requirements of `before` say about sizes. */

  /* What tp_prove_replacement() found. All but the theorem stay valid if it raises. */
  const tp_theorem *theorem;
  const char *obstacle; /* Why there is none, or NULL. */
  tp_loc stuck_at;
  tp_leads leads; /* After a proof: the cases in which Z3 needed real numbers. */
  tp_leads real_cases;
  TP_LIST(tp_cut_point) cut_points; /* In the order of `after`. Empty if none was needed. */
  size_t proved_count;              /* Of after->definitions. */
  void (*on_progress)(void *user, size_t done, size_t total); /* May be set. */
  void *user;

  /* The state of the search. */
  tp_expansion *expansion;
  bool is_cut;       /* The expansion has cuts, so that leads are not about the arguments. */
  bool uses_algebra; /* Products may be distributed over sums. */
  bool has_rescaled; /* A loop was an online softmax. */
  unsigned depth;    /* Of goals within goals. */
  tp_lead goal;      /* What is being proved, for new leads. */
  size_t next_twin; /* The requirement of `before` after the latest that one of `after` repeated. */
  tp_table proofs, inputs_read;
} tp_prover;

/* The functions have one signature, and the solver has their core. `prover` must not move. */
void tp_prover_init(tp_prover *prover, const tp_function *before, const tp_function *after,
                    tp_solver *solver, tp_float_inputs inputs);

/* Whether `after` is proved to refine `before`. Raises TP_TIMED_OUT if the core's budget runs out.
 */
bool tp_prove_replacement(tp_prover *prover);

/* `expr` in terms of the arguments alone, as far as its loops have summaries. */
const tp_expr *tp_expand(tp_prover *prover, const tp_expr *expr);
/* Starts a new expansion, without cuts. Call it after a raise, which may leave the old one half
 * made. */
void tp_forget_expansions(tp_prover *prover);
void tp_use_expansion(tp_prover *prover, tp_expansion_plan plan);

/* Finds values for which `formula` and the assumptions hold, for tp_model_value(). */
tp_answer tp_find_model(tp_prover *prover, const tp_expr *formula);
/* For an index or an integer. */
TP_MUST_USE bool tp_model_value(tp_prover *prover, const tp_expr *expr, int64_t *out_value);

/* Records why a step failed where `formula`, which may be NULL, holds. */
void tp_give_up(tp_prover *prover, const tp_expr *formula, const tp_expr *term,
                const char *obstacle);

/* Runs `body` with at most `steps` of the budget. False if those, or a limit on size, did not
 * suffice; the expansion is then to be replaced. */
bool tp_within_steps(tp_prover *prover, int64_t steps, void (*body)(void *), void *argument);

#endif
