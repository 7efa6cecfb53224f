/* `index` wraps at 64 bits, while the core's index arithmetic is unbounded.
 *
 * Sums and products commute with wrapping, so a scalar is bound to any number that is congruent to
 * its value, and is wrapped only where an op looks at it as a number. Elements of tensors and
 * vectors are always wrapped. Wherever ranges show that a number fits, it stays as it is. */
#ifndef TP_MLIR_LOWER_WRAPPING_H
#define TP_MLIR_LOWER_WRAPPING_H

#include "mlir/lower/lowering.h"

/* The 64-bit number that `value` stands for in the current scope. Other types pass unchanged. */
const tp_expr *tp_wrapped(tp_lowering *l, const tp_expr *value);
const tp_tensor *tp_wrapped_elements(tp_lowering *l, const tp_tensor *tensor);
/* The condition that the unbounded number `index` fits in 64 bits. */
const tp_expr *tp_fits_index(tp_lowering *l, const tp_expr *index);
/* Affine expressions are simplified as if nothing wrapped, so in `before` that is a precondition.
 */
void tp_presume_fits(tp_lowering *l, const tp_expr *index);
/* Whether its constant and its coefficients are small enough to be multiplied by others such. */
bool tp_is_light(const tp_expr *sum);
/* A number congruent to `index`, without the wraps that a sum or a product makes needless. */
const tp_expr *tp_unwrapped(tp_core *core, const tp_expr *index);
/* As tp_binary(), but constants of any size wrap, where the normal form would overflow. */
const tp_expr *tp_wrapping_binary(tp_core *core, tp_op op, const tp_expr *a, const tp_expr *b);

/* From here to the end of the current scope, `index` lies between 0 and `most`. */
void tp_note_bound(tp_lowering *l, const tp_expr *index, int64_t most);
/* The same for the size of an existing tensor or buffer. */
void tp_note_size(tp_lowering *l, const tp_expr *size);
/* The same for the result of an op, which in `before` is presumed to be no larger than any can be.
 */
void tp_presume_size(tp_lowering *l, const tp_expr *size);
/* Wherever `counter` is in scope, lower <= value < upper, and `value + step` fits. */
void tp_note_induction(tp_lowering *l, const tp_expr *counter, const tp_expr *value,
                       const tp_expr *lower, const tp_expr *upper, int64_t step);
/* Wherever its variables are in scope, the quotient or remainder `division` is `digit`. */
void tp_note_digit(tp_lowering *l, const tp_expr *division, const tp_expr *digit);

#endif
