/* Closed forms for what a loop carries, found from one element of one iteration. */
#ifndef TP_PROVE_RULES_SUMMARY_H
#define TP_PROVE_RULES_SUMMARY_H

#include "prove/rules/theorem.h"

/* One element of one carried tensor, as a function of its old value. */
typedef struct tp_recurrence tp_recurrence;

/* The loop's counter. */
const tp_expr *tp_recurrence_counter(const tp_recurrence *recurrence);
/* The counter's last value among the iterations that have run. */
const tp_expr *tp_recurrence_latest(const tp_recurrence *recurrence);
/* False where the iteration leaves the element as it is. NULL if the update reads other state of
 * the loop, and only tp_rule_rescaling() can hold. An inner loop may do so if the plan splits rows.
 */
const tp_expr *tp_recurrence_touches(const tp_recurrence *recurrence);

/* Each gives the tensor its summary, or returns false. They state themselves in their files. */
bool tp_rule_owner(tp_recurrence *recurrence, const tp_expr *owner);
bool tp_rule_last_writer(tp_recurrence *recurrence, const tp_expr *writer);
bool tp_rule_accumulation(tp_recurrence *recurrence);
bool tp_rule_rescaling(tp_recurrence *recurrence);

#endif
