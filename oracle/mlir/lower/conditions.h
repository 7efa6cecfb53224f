/* Preconditions that a user states about a function's arguments:
 *
 *   condition ::= sum (`==` | `!=` | `<` | `<=` | `>` | `>=`) sum
 *   sum       ::= product ((`+` | `-`) product)*
 *   product   ::= atom ((`*` | `mod`) atom)*
 *   atom      ::= number | `%arg` N | `dim(%arg` N `,` D `)` | `(` sum `)`
 *
 * A tensor or a memref stands for each of its elements. Integers are signed, and do not wrap. */
#ifndef TP_MLIR_LOWER_CONDITIONS_H
#define TP_MLIR_LOWER_CONDITIONS_H

#include "mlir/lower/lowering.h"

/* Requires it of l->function's arguments. Raises TP_INVALID_INPUT if it cannot be read. */
void tp_require_condition(tp_lowering *l, const char *text);

#endif
