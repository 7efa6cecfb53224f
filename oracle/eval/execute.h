/* Binding a caller's arrays to a function's arguments. */
#ifndef TP_EVAL_EXECUTE_H
#define TP_EVAL_EXECUTE_H

#include "eval/evaluator.h"

/* One input for each argument, borrowing the arrays. Raises TP_INVALID_INPUT unless they fit. */
const tp_input *tp_inputs_from_arrays(const tp_function *function, const tp_array *const *arrays,
                                      size_t count);

/* Raises TP_INVALID_INPUT unless the array has the type and the static sizes of the argument. */
void tp_expect_fit(const tp_function *function, const tp_tensor *argument, const tp_array *array);

/* Arrays have no signless types, and index is stored as i64. */
bool tp_has_same_bits(tp_dtype given, tp_dtype wanted);

/* A few minutes of work: a loop that never ends is refused, and no real function is. */
#define TP_MAX_EXECUTION_STEPS ((int64_t)1 << 34)

/* These raise TP_UNSUPPORTED if those steps have run out, or if the shape is undefined. */
void tp_expect_steps_left(const tp_evaluator *evaluator, const tp_function *function);
void tp_evaluate_result_shape(tp_evaluator *evaluator, const tp_function *function, size_t position,
                              int64_t *out_shape);

#endif
