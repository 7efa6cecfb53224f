#include "base/flushing.h"

#include <fenv.h>

#ifdef __x86_64__
#include <pmmintrin.h>
#endif

static void start_flushing(void) {
#if defined(__x86_64__)
  _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
#elif defined(__aarch64__)
  enum { FPCR_FLUSH_TO_ZERO = 1 << 24 };
  uint64_t control;
  __asm__ volatile("mrs %0, fpcr" : "=r"(control));
  __asm__ volatile("msr fpcr, %0" : : "r"(control | FPCR_FLUSH_TO_ZERO));
#endif
}

tp_status tp_protect_flushing(tp_context *ctx, void (*body)(void *argument), void *argument) {
  fenv_t environment;
  (void)fegetenv(&environment);
  start_flushing();
  const tp_status status = tp_protect(ctx, body, argument);
  (void)fesetenv(&environment);
  return status;
}
