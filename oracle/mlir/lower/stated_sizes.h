/* A pass may follow each tensor among a function's arguments and results with its dynamic sizes. */
#ifndef TP_MLIR_LOWER_STATED_SIZES_H
#define TP_MLIR_LOWER_STATED_SIZES_H

#include "mlir/lower/lowering.h"

/* Whether the signature has changed in just that way. It then has no memref. */
bool tp_gains_stated_sizes(tp_arena *arena, const tp_func *before, const tp_func *after);
/* Gives the function being lowered the arguments of `before`, and their sizes. */
void tp_bind_with_stated_sizes(tp_lowering *l, const tp_func *before, const tp_function *lowered);
/* The scalars that follow a value of this type. */
tp_exprs tp_stated_sizes_of(tp_arena *arena, const tp_type *type, const tp_tensor *value);

#endif
