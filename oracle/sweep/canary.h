/* Calling a kernel while watching what the calling convention says it must preserve. */
#ifndef TP_SWEEP_CANARY_H
#define TP_SWEEP_CANARY_H

#include <tileproof/contract.h>

/* `*out_damage` names what the kernel failed to preserve, which is restored, or is NULL.
 * Registers are watched on x86-64 and arm64 with ELF. */
tp_status tp_call_watched(tp_kernel_callback kernel, const tp_kernel_call *call, void *user,
                          const char **out_damage);

bool tp_thread_flushes_subnormals(void);

#endif
