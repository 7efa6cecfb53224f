/* The interface of a dispatch. Its push constants, its workgroup's place in the grid and what its
 * bindings hold at the start are inputs. What they hold in the end are results. */
#ifndef TP_MLIR_DIALECTS_IREE_BINDINGS_H
#define TP_MLIR_DIALECTS_IREE_BINDINGS_H

#include "mlir/lower/lowering.h"

/* What one binding holds in the end, on each side. */
typedef struct tp_binding_result {
  const char *name;
  const tp_tensor *values[2];
  tp_loc locs[2];
} tp_binding_result;

typedef TP_LIST(tp_binding_result) tp_binding_results;

/* For those that either side writes, once both are lowered. They may be one. */
tp_binding_results tp_written_bindings(tp_lowering *before, tp_lowering *after);

#endif
