/* A tree of one associative op and its reductions, flattened into guarded terms. */
#ifndef TP_PROVE_RULES_PIECES_H
#define TP_PROVE_RULES_PIECES_H

#include "prove/search/witness.h"

typedef TP_LIST(tp_piece) tp_pieces;

/* Given `facts`, `expr` is `op` over all the terms of all the pieces. Their variables are new, no
 * term selects on an index outside its own reductions, and identities are left out. False if there
 * would be too many pieces. */
TP_MUST_USE bool tp_flatten(tp_prover *prover, const tp_expr *facts, tp_op op, const tp_expr *expr,
                            tp_pieces *out_pieces);

/* The condition of the first index select outside reductions, or NULL. */
const tp_expr *tp_inner_branch(tp_prover *prover, const tp_expr *expr);

/* Whether `expr` is a reduction, or joins one to other terms. */
bool tp_reduces_at_top(const tp_expr *expr);

#endif
