/* Dynamic sizes that fit together, found without a solver. */
#ifndef TP_EVAL_CHECK_EXAMPLE_SIZES_H
#define TP_EVAL_CHECK_EXAMPLE_SIZES_H

#include "eval/evaluator.h"

/* Sets the type and shape of each of `inputs`, which the evaluator reads. `given` is as for
 * tp_example_create(). The sizes may still break a requirement. */
void tp_choose_example_sizes(tp_evaluator *evaluator, const tp_function *function, tp_input *inputs,
                             const int64_t *given, size_t given_count);

#endif
