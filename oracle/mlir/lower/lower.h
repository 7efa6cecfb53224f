/* From a parsed function to the core IR. */
#ifndef TP_MLIR_LOWER_LOWER_H
#define TP_MLIR_LOWER_LOWER_H

#include "core/function.h"

#include <tileproof/module.h>

/* The first member of every tp_func points to tp_lower_func. */
typedef const tp_function *tp_lowerer(tp_core *core, const tp_func *func);
tp_lowerer tp_lower_func;

/* Raises a located TP_UNSUPPORTED or TP_INVALID_INPUT. Call under tp_protect_deep(). The result
 * borrows from the module.
 *
 * Ops are told apart by the addresses in their table rows, so the library that parsed a function
 * must be the one that lowers it, even when the caller is in the prover's shared library. */
static inline const tp_function *tp_lower(tp_core *core, const tp_func *func) {
  return (*(tp_lowerer *const *)func)(core, func);
}

#endif
