/* What this CPU can run, and how large its caches are. */
#ifndef TP_KERNELS_DISPATCH_ISA_H
#define TP_KERNELS_DISPATCH_ISA_H

#include <tileproof/kernels.h>

#define TPK_ISA_BIT(isa) (1U << (isa))

/* The instruction sets that a call forced to `isa` may use, as bits; 0 if `isa` cannot run. */
unsigned tpk_isa_allowed(tp_isa isa);

int64_t tpk_l2_bytes(void);
int64_t tpk_l3_bytes(void);

#endif
