/* The constant factors of products. */
#ifndef TP_PROVE_RULES_CONSTANTS_H
#define TP_PROVE_RULES_CONSTANTS_H

#include "prove/rules/pieces.h"

/* Strikes out the constant factors of two products, if they multiply to the same number. */
void tp_cancel_constant_factors(tp_prover *prover, tp_pieces *before, tp_pieces *after);

/* exp(x * log(2)) for exp2(x); anything else as it is. */
const tp_expr *tp_in_base_e(tp_core *core, const tp_expr *expr);

#endif
