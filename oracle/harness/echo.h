/* Most functions give a pass nothing to do. Seeing that takes no model of their ops. */
#ifndef TP_HARNESS_ECHO_H
#define TP_HARNESS_ECHO_H

#include "base/arena.h"

#include <tileproof/module.h>

/* The function and those that it calls, as one line of MLIR that does not depend on spaces,
 * comments, locations, aliases, the names of values or the spelling of floats. If it refers to
 * anything else, such as a global or a resource, that line holds the whole file. */
const char *tp_canonical_text(tp_arena *arena, const tp_func *func);

/* Whether the two have one canonical text. */
bool tp_is_echo(tp_context *ctx, const tp_func *a, const tp_func *b);

/* Whether the function's text names a symbol other than its own, or a resource. */
bool tp_refers_to_others(const tp_func *func);

#endif
