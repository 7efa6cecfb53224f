/* Conditions under which a value is defined, or finite. */
#ifndef TP_PROVE_RULES_SAFETY_H
#define TP_PROVE_RULES_SAFETY_H

#include "prove/search/prover.h"

/* Implies that `expr` is defined. The variables of reductions become free in it, so use it as a
 * goal only, never as a fact. */
const tp_expr *tp_surely_defined(tp_prover *prover, const tp_expr *expr);
/* As tp_surely_defined(), and neither infinite nor NaN, given finite inputs. */
const tp_expr *tp_surely_finite(tp_prover *prover, const tp_expr *expr);
/* Follows from `expr` being defined. */
const tp_expr *tp_maybe_defined(tp_prover *prover, const tp_expr *expr);

#endif
