/* iree_codegen.swizzle_hint asks that the loads and stores on its result permute their addresses.
 */
#ifndef TP_MLIR_DIALECTS_IREE_SWIZZLE_HINT_H
#define TP_MLIR_DIALECTS_IREE_SWIZZLE_HINT_H

#include "mlir/lower/lowering.h"

/* Lowers a vector.load or a vector.store whose operand `base` is such a hint, where the permutation
 * can be seen. False, doing nothing, for any other. */
bool tp_lower_swizzled_access(tp_lowering *l, const tp_operation *op, size_t base);

#endif
