/* The same bits as elements of another width. The low bits come first. */
#ifndef TP_MLIR_LOWER_BITS_H
#define TP_MLIR_LOWER_BITS_H

#include "mlir/lower/lowering.h"

/* The element at `index`, where each row of the last dimension is taken as `type`. */
const tp_expr *tp_regrouped_bits(tp_core *core, const tp_tensor *source, tp_dtype type,
                                 const tp_expr *const *index);
/* The first bits of all of `source`, in row-major order. It must have as many. */
const tp_tensor *tp_reinterpreted(tp_core *core, const tp_tensor *source, tp_dtype type,
                                  size_t rank, const tp_expr *const *shape);

#endif
