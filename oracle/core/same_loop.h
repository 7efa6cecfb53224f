/* Loops are made before their bodies are known, so they are interned once they end. */
#ifndef TP_CORE_SAME_LOOP_H
#define TP_CORE_SAME_LOOP_H

#include "core/loop.h"

/* The first loop of the core that differs from `loop` only in the names of what it defines. `loop`
 * has ended, and lies in no scope. */
const tp_loop *tp_first_same_loop(tp_core *core, const tp_loop *loop);

#endif
