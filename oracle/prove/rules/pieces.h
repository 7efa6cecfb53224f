/* A tree of one associative op and its reductions, flattened into guarded terms. */
#ifndef TP_PROVE_RULES_PIECES_H
#define TP_PROVE_RULES_PIECES_H

#include "prove/rules/kernel.h"
#include "prove/rules/matching.h"

/* Given `facts` and the laws that this adds to `step`, `expr` is `op` over all the terms of all the
 * pieces. Their variables are new, no term selects on an index outside its own reductions, and
 * identities are left out. With `distributes`, products of sums are multiplied out. False if there
 * would be too many pieces. */
TP_MUST_USE bool tp_flatten(tp_step *step, const tp_expr *facts, tp_op op, bool distributes,
                            const tp_expr *expr, tp_pieces *out_pieces);

/* Strikes out the constant factors of two products, if they multiply to the same number. */
void tp_cancel_constant_factors(tp_step *step, tp_pieces *before, tp_pieces *after);

#endif
