/* Questions to Z3, about core expressions.
 *
 * A formula is an i1 expression whose variables, sizes and reads stand for any values within their
 * bounds. Z3's work is counted in its own resource units, so an answer does not depend on the
 * machine's load, and is charged to the core. The core's deadline and cancellation hold even where
 * Z3 ignores them. An error from Z3 raises; it is never read as an answer. */
#ifndef TP_SMT_SOLVER_H
#define TP_SMT_SOLVER_H

#include "core/expr.h"

typedef enum tp_answer { TP_UNSAT, TP_SAT, TP_UNKNOWN } tp_answer;

/* What a query knows about floats. */
typedef enum tp_float_theory {
  TP_FLOATS_OPAQUE,      /* Only that equal operands give equal results. True of IEEE floats. */
  TP_FLOATS_REAL_OR_NAN, /* Each is a real number or a NaN, and nothing rounds. */
  TP_FLOATS_REAL,        /* Each is a real number. */
} tp_float_theory;

/* Start from {.core = core}, and call tp_solver_close() even after a raise. */
typedef struct tp_solver {
  tp_core *core;
  uint32_t query_units; /* The most work for one query; 0 for the default. */
  void (*on_unsat)(void *user, const char *purpose, const char *smtlib);
  void *user;

  uint64_t unsat_count;
  struct tp_session *session;   /* Made by the first query. */
  struct tp_sample_slot *slots; /* By expression id. */
  size_t slot_count;
  uint64_t sample_count;
} tp_solver;

void tp_solver_close(tp_solver *solver);

/* Whether `formula` can hold. An `unsat` is counted, and passed to `on_unsat` under `purpose`. */
tp_answer tp_solver_check(tp_solver *solver, const tp_expr *formula, tp_float_theory floats,
                          const char *purpose);

/* The same, with products and quotients of indices as unknown functions. So only `unsat` tells. */
tp_answer tp_solver_check_linear(tp_solver *solver, const tp_expr *formula, tp_float_theory floats,
                                 const char *purpose);

/* Looks for a model of `formula`. No proof rests on the answer. */
tp_answer tp_solver_search(tp_solver *solver, const tp_expr *formula, tp_float_theory floats);

/* Looks for a model of `formula` in which no values of `bound`, which are reads of scalar index
 * arguments, make `body` true. Both are linear conditions on indices. */
tp_answer tp_solver_search_unless(tp_solver *solver, const tp_expr *formula, const tp_exprs *bound,
                                  const tp_expr *body);

/* The value of `expr` in the latest search's model. False if there is none, or it does not fit. */
TP_MUST_USE bool tp_solver_integer(tp_solver *solver, const tp_expr *expr, int64_t *out_value);
/* Rounded to a double; NaN if the model says so. */
TP_MUST_USE bool tp_solver_real(tp_solver *solver, const tp_expr *expr, double *out_value);

#endif
