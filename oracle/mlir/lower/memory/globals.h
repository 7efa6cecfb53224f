/* Globals. One that no function changes holds what the module's initializers leave in it. Any other
 * is state: it holds anything when the function starts, and what it holds in the end counts. */
#ifndef TP_MLIR_LOWER_MEMORY_GLOBALS_H
#define TP_MLIR_LOWER_MEMORY_GLOBALS_H

#include "mlir/lower/memory/memory.h"

typedef struct tp_global_state {
  const tp_global *global;
  const tp_operation *user;
  size_t cell;
  tp_allocation *allocation;        /* Of a memref. */
  const tp_tensor *first, *at_call; /* Of state: what it holds after the initializers, and now. */
} tp_global_state;
typedef TP_LIST(tp_global_state *) tp_global_states;

/* Gives cells to the globals that l->func and its callees use, and those that are state. */
tp_global_states tp_prepare_globals(tp_lowering *l);
/* Whether each store to this global in l's module is of the constant that `other` starts with. */
bool tp_stores_only_initial(tp_lowering *l, const tp_global_state *state, const tp_global *other);
/* NULL unless `op` names a global, or takes a pointer straight from an op that does. */
const char *tp_name_of_global(const tp_operation *op);
/* The global that `op` names. */
const tp_global_state *tp_global_named_by(tp_lowering *l, const tp_operation *op);

#endif
