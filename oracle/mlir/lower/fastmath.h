/* Fastmath flags. `nnan` and `ninf` are promises, which give poison when broken. The others leave
 * something open, and are recorded in function->freedoms. */
#ifndef TP_MLIR_LOWER_FASTMATH_H
#define TP_MLIR_LOWER_FASTMATH_H

#include "mlir/lower/lowering.h"

/* Beside the TP_FREE_ bits. */
enum {
  TP_NO_NAN = 1 << 8,
  TP_NO_INFINITY = 1 << 9,
  TP_FLOAT_PROMISES = TP_NO_NAN | TP_NO_INFINITY
};

unsigned tp_fastmath_of(tp_context *ctx, const tp_operation *op);
/* Records that an op with these flags is lowered to `code`. */
void tp_note_freedoms(tp_lowering *l, tp_op code, unsigned flags);
/* `value`, or poison where it or one of `operands` breaks a promise among `flags`. */
const tp_expr *tp_under_promises(tp_core *core, unsigned flags, const tp_expr *value,
                                 const tp_expr *const *operands, size_t count);
/* The same for a term of a reduction by `op`, whose total is checked too. */
const tp_expr *tp_term_under_promises(tp_core *core, unsigned flags, tp_op op, const tp_expr *term);

#endif
