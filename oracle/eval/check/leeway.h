/* Which results count as right for a function. */
#ifndef TP_EVAL_CHECK_LEEWAY_H
#define TP_EVAL_CHECK_LEEWAY_H

#include "eval/evaluator.h"

/* Any order of summation. A function that takes exponentials may also narrow its floats in other
 * places, since each tiling of a softmax rounds different weights. */
tp_arithmetic tp_leeway_for(const tp_function *function);

#endif
