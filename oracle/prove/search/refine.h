/* Proving that one expanded expression may replace another. */
#ifndef TP_PROVE_SEARCH_REFINE_H
#define TP_PROVE_SEARCH_REFINE_H

#include "prove/search/witness.h"

/* Whether, given `facts`, `after` is defined and equal to `before` wherever that is defined. */
bool tp_refines(tp_prover *prover, const tp_expr *facts, const tp_expr *before,
                const tp_expr *after);

/* As tp_refines(), by matching the terms of two trees of `op` and its reductions one to one. */
bool tp_terms_match(tp_prover *prover, const tp_expr *facts, tp_op op, const tp_expr *before,
                    const tp_expr *after);

/* As tp_refines(), for reads of two loops that have no summaries, by induction. */
bool tp_loops_agree(tp_prover *prover, const tp_expr *facts, const tp_expr *before,
                    const tp_expr *after);

/* One bit for each argument that `expr` reads, to tell which parts are worth comparing. */
uint64_t tp_inputs_read(tp_prover *prover, const tp_expr *expr);

#endif
