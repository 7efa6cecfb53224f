/* The maximum that a softmax subtracts. With exp(a - m) read as E(a) / E(m), it cancels. */
#ifndef TP_PROVE_RULES_SHIFT_H
#define TP_PROVE_RULES_SHIFT_H

#include "prove/rules/kernel.h"

/* A shift prevents overflow and underflow only if it is `peak`, the largest of the values that it
 * is subtracted from. */
bool tp_is_peak(tp_step *step, const tp_expr *facts, const tp_expr *shift, const tp_expr *peak);

/* update = old * E(shift - next_shift) + added, and added * E(next_shift) is free of next_shift. */
typedef struct tp_rescaling {
  const tp_expr *added, *next_shift;
  const tp_expr *peak; /* Of `added`. */
  tp_op exponential;
} tp_rescaling;

/* The caller shows that next_shift is finite, and that `shift` is finite or minus infinity. */
TP_MUST_USE bool tp_find_rescaling(tp_step *step, const tp_expr *facts, const tp_expr *update,
                                   const tp_expr *old, const tp_expr *shift, tp_rescaling *out);

#endif
