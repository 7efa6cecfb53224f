#ifndef TP_PROVE_RULES_EXPAND_H
#define TP_PROVE_RULES_EXPAND_H

#include "prove/search/prover.h"

/* `expr` in terms of the inputs alone: reads of computed tensors become their bodies, and reads of
 * carried ones their summaries. A loop without a summary stays a read. Subtraction becomes the
 * addition of a negation. */
const tp_expr *tp_expand(tp_prover *prover, const tp_expr *expr);

/* The expanded body of a carried tensor, in its own parameters. What its loop carries stays a
 * read. */
const tp_expr *tp_step_of(tp_prover *prover, const tp_tensor *carried);

/* Drops all that tp_expand() remembers, which a raise may have left half made. */
void tp_forget_expansions(tp_prover *prover);
/* From now on, short loops without a summary are unrolled. False if that was so already. */
bool tp_begin_unrolling(tp_prover *prover);

#endif
