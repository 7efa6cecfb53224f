/* What scf.forall needs of the copies that a subgroup makes together. */
#ifndef TP_MLIR_DIALECTS_IREE_GPU_H
#define TP_MLIR_DIALECTS_IREE_GPU_H

#include "mlir/lower/nest.h"

/* The counter of a loop that has begun, if its iterations are the lanes of one subgroup; or NULL.
 */
const tp_expr *tp_lane_of_loop(tp_lowering *l, const tp_loop_nest *loops);
/* What all lanes of an `iree_gpu.coalesced_gather_dma`, with at least three operands, make of its
 * destination `init`. */
const tp_tensor *tp_gathered_by_dma(tp_lowering *l, const tp_operation *op, const tp_tensor *init);

#endif
