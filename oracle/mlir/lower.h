/* From a parsed function to the core IR. */
#ifndef TP_MLIR_LOWER_H
#define TP_MLIR_LOWER_H

#include "core/function.h"
#include "mlir/ir.h"

const tp_function *tp_lower_func(tp_core *core, const tp_func *func);

/* Raises a located TP_UNSUPPORTED or TP_INVALID_INPUT. Call under tp_protect_deep(). The result
 * borrows from the module.
 *
 * Ops are told apart by the addresses in their table rows, so the library that parsed a function
 * must be the one that lowers it, even when the caller is in the prover's shared library. */
static inline const tp_function *tp_lower(tp_core *core, const tp_func *func) {
  return func->lower(core, func);
}

#endif
