/* Public objects that own one arena. Their first member is `tp_arena storage`. */
#ifndef TP_BASE_OBJECT_H
#define TP_BASE_OBJECT_H

#include "base/arena.h"

/* Runs `build` on a new arena and hands that to the object returned. `out_object` is the address
 * of the caller's pointer, which becomes NULL if `build` raises. */
TP_MUST_USE tp_status tp_object_create(tp_context *ctx,
                                       void *(*build)(tp_arena *arena, const void *argument),
                                       const void *argument, void *out_object);

/* Runs `body` on an arena that is released afterwards. */
TP_MUST_USE tp_status tp_with_scratch(tp_context *ctx,
                                      void (*body)(tp_arena *arena, const void *argument),
                                      const void *argument);

/* Raises TP_INVALID_INPUT about an argument, which has no place in a file. */
#define TP_REJECT(arena, ...) tp_raise((arena)->ctx, TP_INVALID_INPUT, TP_NOWHERE, __VA_ARGS__)

#endif
