/* A Z3 context and solver, with a deadline, and with errors turned into tp_raise(). */
#ifndef TP_SMT_SOLVER_H
#define TP_SMT_SOLVER_H

#include "base/context.h"
#include "smt/watchdog.h"

#include <z3.h>

typedef enum tp_answer { TP_UNSAT, TP_SAT, TP_UNKNOWN } tp_answer;

/* Start from {.ctx = ctx, .deadline = ...}, and call tp_solver_close() even after a raise. */
typedef struct tp_solver {
  tp_context *ctx;
  double deadline;      /* On tp_now(). */
  double query_seconds; /* The most that one query may take; 0 for no limit. */
  void (*on_unsat)(void *user, const char *purpose, const char *smtlib);
  void *user;
  bool has_reals; /* Of the next query. */

  Z3_context z3;                     /* Terms live until tp_solver_close(). */
  Z3_solver for_integers, for_reals; /* Each is made by its first query. */
  Z3_model model;
  tp_watchdog watchdog;
  uint64_t unsat_count;
} tp_solver;

void tp_solver_open(tp_solver *solver);
void tp_solver_close(tp_solver *solver);

/* Returns `term`, or raises if the Z3 call that made it failed. */
Z3_ast tp_solver_checked(tp_solver *solver, Z3_ast term);

/* Whether `formula` can hold. Each query stands alone. `purpose` names it for `on_unsat`. */
tp_answer tp_solver_check(tp_solver *solver, Z3_ast formula, const char *purpose, bool wants_model);

/* NULL if the tactic fails or passes the deadline. */
Z3_apply_result tp_solver_apply(tp_solver *solver, Z3_tactic tactic, Z3_goal goal);

/* Looks for a model. An `unsat` is not reported, as no proof rests on it. */
tp_answer tp_solver_search(tp_solver *solver, Z3_ast formula);

/* An integer or bit-vector term in the latest model. False if it does not fit. */
TP_MUST_USE bool tp_solver_value(tp_solver *solver, Z3_ast term, int64_t *out_value);
/* A real term in the latest model, rounded. False if it is not rational. */
TP_MUST_USE bool tp_solver_real(tp_solver *solver, Z3_ast term, double *out_value);

#endif
