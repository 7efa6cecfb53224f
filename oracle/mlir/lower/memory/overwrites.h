/* What each cell has held, so that a report can say which store a load should not have seen.
 *
 * Lowering lists each load with the latest stores before it, in function->overwrites. When it is
 * asked to undo one of these, that load reads what the cell held before that store. */
#ifndef TP_MLIR_LOWER_MEMORY_OVERWRITES_H
#define TP_MLIR_LOWER_MEMORY_OVERWRITES_H

#include "mlir/lower/lowering.h"

typedef struct tp_version {
  const struct tp_version *previous;
  const tp_tensor *value;
  const tp_scope *scope; /* Only there has `value` a meaning. */
  tp_loc store;
  tp_loc latest_load;
  size_t reading_count; /* How often that op has read it. */
} tp_version;

tp_version *tp_new_version(tp_lowering *l, const tp_version *previous, const tp_tensor *value);
/* A loop has just ended and set the cell. `store` is the last write to it in the body. */
void tp_credit_store(tp_lowering *l, size_t cell, tp_loc store);
/* What the current op reads from the cell. */
const tp_tensor *tp_load_cell(tp_lowering *l, size_t cell);

#endif
