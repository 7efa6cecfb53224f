/* The obligations of a whole function: defined behaviour, shapes, and elements. */
#ifndef TP_PROVE_RULES_REPLACEMENT_H
#define TP_PROVE_RULES_REPLACEMENT_H

#include "prove/search/prover.h"

/* Sets prover->assumed from what `before` requires of sizes and scalar arguments. */
void tp_assume_requirements(tp_prover *prover, const tp_function *before);

/* On failure, prover->obstacle says why and *out_loc where. */
bool tp_prove_replacement(tp_prover *prover, const tp_function *before, const tp_function *after,
                          tp_loc *out_loc);

#endif
