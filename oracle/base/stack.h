/* Room for recursion as deep as the longest chain of ops, whatever the caller's stack is. */
#ifndef TP_BASE_STACK_H
#define TP_BASE_STACK_H

#include "base/context.h"

/* As tp_protect(), on a thread with a large stack. The caller waits for it. */
TP_MUST_USE tp_status tp_protect_deep(tp_context *ctx, void (*body)(void *argument),
                                      void *argument);

/* Called by functions whose recursion the input controls, under tp_protect_deep(). */
static inline void tp_check_stack(tp_context *ctx) {
  if ((uintptr_t)__builtin_frame_address(0) < ctx->stack_floor)
    tp_raise(ctx, TP_UNSUPPORTED, TP_NOWHERE, "a chain of dependent operations is too long");
}

#endif
