/* A box of lanes in a tensor or a memref: what transfers, loads and stores of vectors share. */
#ifndef TP_MLIR_DIALECTS_VECTOR_TRANSFER_H
#define TP_MLIR_DIALECTS_VECTOR_TRANSFER_H

#include "mlir/dialects/vector/vectors.h"
#include "mlir/lower/memory/memory.h"

typedef struct tp_transfer {
  const tp_operation *op;
  size_t base; /* The operand that is the tensor or the memref. */
  const tp_type *vector;
  const tp_tensor *tensor;
  const tp_expr *const *offsets;
  const tp_ssa *masks[2]; /* Either may be NULL. */
  /* For each dimension of the tensor: the vector's dimension that runs along it, or TP_NO_DIM; and
   * whether lanes past its end are skipped, where otherwise they are undefined behaviour. */
  size_t *lane_dims;
  bool *is_clipped;
  bool broadcasts;
  bool crosses_rows; /* The lanes, of rank 1, run on from the end of one row into the next. */
} tp_transfer;

/* Of `vector` at `offsets` in operand `base`, as the op's `permutation_map` says, with no lane
 * clipped or masked. */
tp_transfer tp_transfer_of(tp_lowering *l, const tp_operation *op, const tp_type *vector,
                           size_t base, const tp_expr *const *offsets);
/* Requires the lanes that are accessed to be in bounds. */
void tp_require_lanes(tp_lowering *l, const tp_transfer *t, tp_access_kind kind);
/* Sets result 0. `otherwise` has the lanes that are not read, or is a scalar. */
void tp_read_lanes(tp_lowering *l, const tp_transfer *t, const tp_tensor *otherwise);
void tp_write_lanes(tp_lowering *l, const tp_transfer *t, const tp_tensor *lanes);
/* That `holds` for a lane that `is_set`. The index of any other lane may be undefined. */
const tp_expr *tp_if_set(tp_core *core, const tp_expr *is_set, const tp_expr *holds);
/* Enters the range of each dimension. */
const tp_expr **tp_enter_lanes(tp_lowering *l, const tp_operation *op, const tp_type *vector);

/* A plain load into result 0, and a store of operand 0 (loads.c). */
void tp_lower_lanes_load(tp_lowering *l, const tp_operation *op, size_t base,
                         const tp_expr *const *index);
void tp_lower_lanes_store(tp_lowering *l, const tp_operation *op, size_t base,
                          const tp_expr *const *index);

#endif
