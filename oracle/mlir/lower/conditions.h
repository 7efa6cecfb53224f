/* Preconditions that a user states about a function's arguments:
 *
 *   condition ::= sum (`==` | `!=` | `<` | `<=` | `>` | `>=`) sum
 *   sum       ::= product ((`+` | `-`) product)*
 *   product   ::= atom ((`*` | `mod`) atom)*
 *   atom      ::= number | input | `dim(` input `,` D `)` | `(` sum `)`
 *   input     ::= `%arg` N | `%binding(` N `)` | `%constant(` N `)`
 *
 * A tensor or a memref stands for each of its elements. Integers are signed, and do not wrap. */
#ifndef TP_MLIR_LOWER_CONDITIONS_H
#define TP_MLIR_LOWER_CONDITIONS_H

#include "mlir/lower/lowering.h"

/* Call once the body is lowered, when its inputs are known. Raises TP_INVALID_INPUT if the
 * condition cannot be read. */
void tp_require_condition(tp_lowering *l, const char *text);

#endif
