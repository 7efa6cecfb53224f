/* Facts that hold throughout, of which one query needs few. Z3 is told of one only once a model has
 * broken it. */
#ifndef TP_SMT_BACKGROUND_H
#define TP_SMT_BACKGROUND_H

#include "smt/solver.h"

typedef struct tp_background {
  const tp_expr *whole;
  const tp_expr *plain; /* Cheap ones, which go into every query. */
  tp_exprs others;
} tp_background;

tp_background tp_background_of(tp_core *core, const tp_expr *facts);

/* Leaves a model after TP_SAT. */
typedef tp_answer tp_asker(void *user, const tp_expr *formula);

/* Whether *formula, which includes the plain facts, can hold with the others. It gains those that
 * were needed. */
tp_answer tp_ask_against(tp_solver *solver, const tp_background *background,
                         const tp_expr **formula, tp_asker *ask, void *user);

#endif
