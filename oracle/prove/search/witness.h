/* Guessing maps between the points of two pieces, and the iteration that owns an element. */
#ifndef TP_PROVE_SEARCH_WITNESS_H
#define TP_PROVE_SEARCH_WITNESS_H

#include "prove/search/prover.h"

/* Values for the variables of `to`, in those of `from`, at which both read the same elements.
 * Where a tensor is read several times, each `attempt` pairs the reads differently; the last pairs
 * the variables in order. NULL once the attempts are used up. */
const tp_expr *const *tp_guess_witness(tp_prover *prover, const tp_piece *from, const tp_piece *to,
                                       unsigned attempt);

/* Candidates for the largest value of `variable` at which `condition` holds. */
tp_exprs tp_guess_last(tp_prover *prover, const tp_expr *condition, const tp_expr *variable);

#endif
