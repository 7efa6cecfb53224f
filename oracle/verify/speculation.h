/* Telling an op that a compiler may have moved ahead of its guard from one that is plainly used. */
#ifndef TP_VERIFY_SPECULATION_H
#define TP_VERIFY_SPECULATION_H

#include "mlir/syntax/ir.h"

/* Whether the op of `func` at `loc` makes a tensor that its own block passes on whenever it runs:
 * through no choice, and into no loop or branch that may be skipped. */
bool tp_is_surely_used(tp_arena *arena, const tp_func *func, tp_loc loc);

#endif
