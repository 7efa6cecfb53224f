/* One compiler's build of the kernels, as a shared object. */
#ifndef TP_TESTS_KERNELS_PATHS_MODULE_H
#define TP_TESTS_KERNELS_PATHS_MODULE_H

#include "adapter.h"

typedef struct kernel_module {
  const char *compiler;
  tp_kernel_callback call;
  tp_isa_support (*query)(tp_isa isa);
  const tp_microkernel *(*microkernel_at)(size_t index);
} kernel_module;

TP_API extern const kernel_module tileproof_kernel_module;

#endif
