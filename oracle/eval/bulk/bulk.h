/* Every element of a tensor. A large one is evaluated a block at a time, with its contractions in
 * the tuned kernels; a small one by tp_evaluate_element(). */
#ifndef TP_EVAL_BULK_BULK_H
#define TP_EVAL_BULK_BULK_H

#include "eval/evaluator.h"

/* Receives `count` elements from the row-major position `first`, in order. It may use the
 * evaluator, and returns false to stop. */
typedef bool tp_run_visitor(void *user, int64_t first, const tp_value *values, size_t count);

/* `shape` is what tp_evaluate_shape() gave. With bounds, the values are as sound as those of
 * tp_evaluate_element(), and about as tight. When executing, a large tensor's sums of products in
 * f32 or f64 are computed in f64 and rounded once, and other reductions start from their identity.
 * Stops early, with steps_left negative, if the steps run out. */
void tp_evaluate_all(tp_evaluator *evaluator, const tp_tensor *tensor, const int64_t *shape,
                     tp_run_visitor *visit, void *user);

#endif
