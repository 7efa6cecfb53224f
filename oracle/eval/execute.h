/* Binding a caller's arrays to a function's arguments. */
#ifndef TP_EVAL_EXECUTE_H
#define TP_EVAL_EXECUTE_H

#include "eval/evaluator.h"

/* One input for each argument, borrowing the arrays. Raises TP_INVALID_INPUT unless they fit. */
const tp_input *tp_inputs_from_arrays(const tp_function *function, const tp_array *const *arrays,
                                      size_t count);

#endif
