/* Most functions give a pass nothing to do. Seeing that takes far less time than a proof. */
#ifndef TP_REDUCER_ECHO_H
#define TP_REDUCER_ECHO_H

#include "base/arena.h"

/* Whether the function at `printed`, in the file `output`, is the generated `program` token for
 * token, but for its own name, the names of values, aliases and the spelling of numbers. */
bool is_echo(tp_arena *arena, const char *program, const char *output, const char *printed);

#endif
