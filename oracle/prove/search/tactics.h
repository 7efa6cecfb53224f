/* Which rule to try, and with what proposal. */
#ifndef TP_PROVE_SEARCH_TACTICS_H
#define TP_PROVE_SEARCH_TACTICS_H

#include "prove/rules/summary.h"
#include "prove/search/prover.h"

/* goals.c. The first goal about an element is tried by every route, those that assume least first.
 */
const tp_theorem *tp_prove_goal(tp_prover *prover, tp_goal goal);
/* One bit for each argument that `expr` reads, to tell which parts are worth comparing. */
uint64_t tp_inputs_read(tp_prover *prover, const tp_expr *expr);

/* terms.c */
const tp_theorem *tp_match_terms(tp_prover *prover, tp_goal goal, tp_op op);

/* loops.c */
void tp_find_summary(tp_prover *prover, tp_recurrence *recurrence);

/* requirements.c. For the requirement of `after` that has this number. */
const tp_theorem *tp_prove_requirement(tp_prover *prover, size_t requirement);

#endif
