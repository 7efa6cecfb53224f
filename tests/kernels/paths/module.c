#include "module.h"

const kernel_module tileproof_kernel_module = {COMPILER, call_tuned_kernel, tp_isa_query,
                                               tp_microkernel_at};
