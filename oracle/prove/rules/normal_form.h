#ifndef TP_PROVE_RULES_NORMAL_FORM_H
#define TP_PROVE_RULES_NORMAL_FORM_H

#include "prove/rules/theorem.h"

/* The maxnum and minnum whose inputs are taken as numbers even where an input may be NaN. A softmax
 * hands on the NaN that its row's maximum passes over; a ReLU does not. */
typedef enum tp_maxima { TP_NO_MAXIMA, TP_ROW_MAXIMA, TP_ALL_MAXIMA } tp_maxima;

/* Equals `expr` over finite numbers: a quotient is a product with a reciprocal, and maxnum and
 * minnum are max and min where no NaN can arise. What lies beneath a step stays as it is. */
const tp_expr *tp_normalize(tp_rules *rules, const tp_expr *expr, tp_maxima maxima);

/* A maximum over a row, not one of two scalars, which may be part of the score. */
bool tp_is_row_maximum(const tp_expr *expr, unsigned depth);

/* log(2), not rounded. */
const tp_expr *tp_log_of_two(tp_core *core, tp_dtype type);

#endif
