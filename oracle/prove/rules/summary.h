/* Closed forms for what a loop carries, found from one element of one iteration. */
#ifndef TP_PROVE_RULES_SUMMARY_H
#define TP_PROVE_RULES_SUMMARY_H

#include "core/loop.h"
#include "prove/search/prover.h"

/* `value` is the element after `iterations`, a variable that stands in for the counter among the
 * tensor's parameters. It is NULL if no closed form was found. */
typedef struct tp_summary {
  const tp_expr *iterations, *value;
} tp_summary;

/* One summary for each carried tensor, from their expanded bodies. */
const tp_summary *tp_summarize(tp_prover *prover, const tp_loop *loop, const tp_expr *const *steps);

/* The value of a read of the summarized tensor, or NULL. */
const tp_expr *tp_apply_summary(tp_core *core, const tp_summary *summary, const tp_expr *read);

#endif
