/* The maximum that a softmax subtracts. With exp(a - m) read as E(a) / E(m), it cancels. */
#ifndef TP_PROVE_RULES_SHIFT_H
#define TP_PROVE_RULES_SHIFT_H

#include "prove/search/prover.h"

/* Takes the shifts that cancel out of both. Over the reals a softmax needs no shift, but in floats
 * it does: false, leaving both in any state, if `after` has none or may lack one that it needs. */
TP_MUST_USE bool tp_cancel_shifts(tp_prover *prover, const tp_expr *facts, const tp_expr **before,
                                  const tp_expr **after);

/* A shift prevents overflow and underflow only if it is `peak`, the largest of the values that it
 * is subtracted from. */
bool tp_is_peak(tp_prover *prover, const tp_expr *facts, const tp_expr *shift, const tp_expr *peak);

/* step = old * E(shift - next_shift) + added, and added * E(next_shift) is free of next_shift. */
typedef struct tp_rescaling {
  const tp_expr *added, *next_shift;
  const tp_expr *peak; /* Of `added`. */
  tp_op exponential;
} tp_rescaling;

/* The caller shows that next_shift is finite, and that `shift` is finite or minus infinity. */
TP_MUST_USE bool tp_find_rescaling(tp_prover *prover, const tp_expr *facts, const tp_expr *step,
                                   const tp_expr *old, const tp_expr *shift, tp_rescaling *out);

/* A goal that implies that a tree of maxima is finite. */
const tp_expr *tp_finite_maximum(tp_prover *prover, const tp_expr *maximum);
/* Whether `expr` is finite or minus infinity. */
bool tp_is_below_infinity(tp_prover *prover, const tp_expr *expr);

#endif
