/* The interface of a dispatch. Its push constants, its workgroup's place in the grid and what its
 * bindings hold at the start are inputs. What they hold in the end are results. */
#ifndef TP_MLIR_DIALECTS_IREE_BINDINGS_H
#define TP_MLIR_DIALECTS_IREE_BINDINGS_H

#include "mlir/lower/lowering.h"

/* Decides how the two are launched, and may replace them by copies with other arguments. `*after`
 * may be NULL. The result is for their surroundings. */
struct tp_dispatch_interface *tp_plan_dispatch(tp_arena *arena, const tp_func **before,
                                               const tp_func **after, bool runs_any_grid);
/* The body of the side's function, whose arguments are bound, as it is launched. Gives its return
 * op. A function that is no dispatch runs once. */
const tp_operation *tp_lower_entry(tp_lowering *l);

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
