/* From a parsed function to the core IR. */
#ifndef TP_MLIR_LOWER_H
#define TP_MLIR_LOWER_H

#include "core/function.h"

#include <tileproof/module.h>

/* Raises a located TP_UNSUPPORTED or TP_INVALID_INPUT. Call under tp_protect_deep(). The result
 * borrows from the module. */
const tp_function *tp_lower(tp_core *core, const tp_func *func);

#endif
