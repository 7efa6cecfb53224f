#ifndef TP_PROVE_RULES_NORMAL_FORM_H
#define TP_PROVE_RULES_NORMAL_FORM_H

#include "prove/rules/theorem.h"

/* Equals `expr` over finite numbers: a quotient is a product with a reciprocal, and maxnum and
 * minnum are max and min where no NaN can arise. What lies beneath a step stays as it is. */
const tp_expr *tp_normalize(tp_rules *rules, const tp_expr *expr);

/* log(2), not rounded. */
const tp_expr *tp_log_of_two(tp_core *core, tp_dtype type);

#endif
