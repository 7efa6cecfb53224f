/* Loops over a shape, in row-major order, that carry one tensor. */
#ifndef TP_MLIR_LOWER_TRAVERSAL_H
#define TP_MLIR_LOWER_TRAVERSAL_H

#include "core/loop.h"
#include "mlir/lower/lowering.h"

typedef struct tp_traversal {
  size_t rank;
  tp_loop *loops[TP_MAX_RANK];
  const tp_expr *counters[TP_MAX_RANK];
} tp_traversal;

/* Gives what the innermost body sees. */
const tp_tensor *tp_begin_traversal(tp_lowering *l, tp_traversal *t, size_t rank,
                                    const tp_expr *const *shape, const tp_tensor *carried);
/* Takes what that body leaves, and gives what all the loops do. */
const tp_tensor *tp_end_traversal(tp_lowering *l, const tp_traversal *t, const tp_tensor *carried);

#endif
