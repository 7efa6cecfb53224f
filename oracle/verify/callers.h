/* Which functions of a file are judged themselves, and which through their callers. */
#ifndef TP_VERIFY_CALLERS_H
#define TP_VERIFY_CALLERS_H

#include "base/arena.h"

#include <tileproof/module.h>

/* For each function of the module: whether it is private and called, maybe through others, by one
 * that is judged itself. A compiler may specialise such a function to its callers. */
const bool *tp_find_called_privates(tp_arena *arena, const tp_module *module);

#endif
