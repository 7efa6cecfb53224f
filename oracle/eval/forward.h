/* Running loops forwards on arrays, as a machine would.
 *
 * Following one element back through a loop costs the loop's trips, so following all costs that
 * times their number. Here each iteration visits only the elements that it may change. A loop
 * keeps just the elements that it has written, so entering an inner loop copies nothing. */
#ifndef TP_EVAL_FORWARD_H
#define TP_EVAL_FORWARD_H

#include "eval/evaluator.h"

/* The element of a carried tensor, with a value in `args` for each of its parameters. False if the
 * loop cannot be run to there: it is too large, or it is in the middle of another iteration. */
TP_MUST_USE bool tp_read_forwards(tp_evaluator *evaluator, const tp_tensor *carried,
                                  const int64_t *args, tp_value *out_value);

#endif
