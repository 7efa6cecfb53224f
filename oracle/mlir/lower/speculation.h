/* MLIR may run an op on tensors or vectors where the program did not. If such an op breaks its own
 * rules in `after`, only its results are spoiled. */
#ifndef TP_MLIR_LOWER_SPECULATION_H
#define TP_MLIR_LOWER_SPECULATION_H

#include "mlir/lower/lowering.h"

bool tp_takes_memref(const tp_operation *op);

/* Call once `op` is lowered, having recorded the requirements from number `first` on. If it may be
 * speculated, marks them so; or, in the guarded role, makes them a condition of its results. */
void tp_allow_speculation(tp_lowering *l, const tp_operation *op, size_t first);

/* For an op on memrefs whose rule has a lenient reading. Where tp_is_lenient(), it is lowered by
 * that reading; elsewhere it records the rule, and marks the requirements from number `first` on.
 */
bool tp_is_lenient(const tp_lowering *l);
void tp_mark_speculable(tp_lowering *l, size_t first);

#endif
