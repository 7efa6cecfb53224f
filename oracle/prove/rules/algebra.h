#ifndef TP_PROVE_RULES_ALGEBRA_H
#define TP_PROVE_RULES_ALGEBRA_H

#include "prove/search/prover.h"

/* One spelling for what is equal on finite numbers: a quotient is a product with a reciprocal, and
 * maxnum and minnum are max and min where no NaN can arise. */
const tp_expr *tp_normalize(tp_prover *prover, const tp_expr *expr);

#endif
