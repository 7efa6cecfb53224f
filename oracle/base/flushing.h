#ifndef TP_BASE_FLUSHING_H
#define TP_BASE_FLUSHING_H

#include "base/context.h"

/* As tp_protect(), while this thread flushes subnormal inputs and results to zero, on x86-64 and
 * arm64. */
TP_MUST_USE tp_status tp_protect_flushing(tp_context *ctx, void (*body)(void *argument),
                                          void *argument);

#endif
