/* Guesses that Z3 then checks. A wrong one loses a proof, and never soundness. */
#ifndef TP_PROVE_SEARCH_WITNESS_H
#define TP_PROVE_SEARCH_WITNESS_H

#include "prove/search/prover.h"

/* `term` at each value of `variables` for which `guard` holds. */
typedef struct tp_piece {
  tp_exprs variables;
  const tp_expr *guard, *term;
} tp_piece;

/* Values for the variables of `to`, in those of `from`, at which both read the same elements.
 * Where a tensor is read several times, each `attempt` pairs the reads differently; the last pairs
 * the variables in order. NULL once the attempts are used up. */
const tp_expr *const *tp_guess_witness(tp_prover *prover, const tp_piece *from, const tp_piece *to,
                                       unsigned attempt);

/* Whether `values` of its variables belong to the piece. */
const tp_expr *tp_piece_contains(tp_core *core, const tp_piece *piece,
                                 const tp_expr *const *values);

/* Candidates for the largest value of `variable` at which `condition` holds. */
tp_exprs tp_guess_last(tp_prover *prover, const tp_expr *condition, const tp_expr *variable);

#endif
