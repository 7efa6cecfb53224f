/* Inverting mixed-radix index expressions: from 32 * a + 2 * b + c = k, guess a = k / 32,
 * b = k % 32 / 2 and c = k % 2; and from k / 3 = a and k % 3 = b, guess k = 3 * a + b. */
#ifndef TP_PROVE_SEARCH_RADIX_H
#define TP_PROVE_SEARCH_RADIX_H

#include "core/expr.h"

typedef struct tp_equation {
  const tp_expr *unknown, *known;
} tp_equation;

typedef struct tp_radix_system {
  tp_core *core;
  tp_exprs unknowns;
  const tp_expr **values; /* NULL where no equation decides. */
  TP_LIST(tp_equation) equations, digits;
} tp_radix_system;

tp_radix_system tp_radix_begin(tp_core *core, tp_exprs unknowns);
void tp_radix_equate(tp_radix_system *system, const tp_expr *unknown, const tp_expr *known);
void tp_radix_solve(tp_radix_system *system);
/* `expr` with the values found so far. */
const tp_expr *tp_radix_apply(const tp_radix_system *system, const tp_expr *expr);

#endif
