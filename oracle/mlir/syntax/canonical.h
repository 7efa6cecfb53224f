/* Telling whether two texts say the same, which takes no model of their ops. */
#ifndef TP_MLIR_SYNTAX_CANONICAL_H
#define TP_MLIR_SYNTAX_CANONICAL_H

#include "mlir/syntax/ir.h"

/* The function and those that it calls, as one line of MLIR that does not depend on spaces,
 * comments, locations, aliases, the names of values or the spelling of floats. If it refers to
 * anything else, such as a global or a resource, that line holds the whole file. */
const char *tp_canonical_text(tp_arena *arena, const tp_func *func);

/* The same for one op in generic form, without the names of its results and operands. */
const char *tp_canonical_op_text(tp_arena *arena, const tp_operation *op);
/* The same for any part of a file, such as an attribute. */
const char *tp_canonical_span(tp_arena *arena, tp_loc text);

/* Whether the two have one canonical text. */
bool tp_is_echo(tp_context *ctx, const tp_func *a, const tp_func *b);

/* Whether the function's text names a symbol other than its own, or a resource. */
bool tp_refers_to_others(const tp_func *func);

#endif
