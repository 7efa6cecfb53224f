/* The maximum that a softmax subtracts. With exp(a - m) read as E(a) / E(m), it cancels. */
#ifndef TP_PROVE_SHIFT_H
#define TP_PROVE_SHIFT_H

#include "prove/prover.h"

/* `expr` without the shifts that cancel. */
const tp_expr *tp_cancel_shifts(tp_prover *prover, const tp_expr *facts, const tp_expr *expr,
                                bool *out_has_cancelled);

/* step = (old * E(shift) + added) / E(next_shift) */
typedef struct tp_rescaling {
  const tp_expr *added, *next_shift;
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
