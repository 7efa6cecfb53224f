/* What an op may do to memory, found from its text before it is lowered. */
#ifndef TP_MLIR_LOWER_MEMORY_EFFECTS_H
#define TP_MLIR_LOWER_MEMORY_EFFECTS_H

#include "mlir/lower/memory/memory.h"

typedef struct tp_effects {
  TP_LIST(size_t) cells; /* Of those that exist now, all that it may set. */
  tp_ssa_list buffers;   /* The memrefs from outside that its regions use. */
  bool regions_write;    /* Whether an op in its regions may write or free any memory. */
  bool regions_see_globals;
} tp_effects;

tp_effects tp_effects_of(tp_lowering *l, const tp_operation *op);

#endif
