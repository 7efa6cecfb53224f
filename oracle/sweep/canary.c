#include "sweep/canary.h"

#include <fenv.h>
#include <float.h>

/* Calls the kernel with a known value in each callee-saved register and NaN in the scratch vector
 * registers. `*out_difference` is nonzero if a known value changed. */
__attribute__((visibility("hidden"))) tp_status tp_call_with_canaries(const tp_kernel_call *call,
                                                                      void *user,
                                                                      tp_kernel_callback kernel,
                                                                      uint64_t *out_difference);

#define BEGIN_FUNCTION                                                                             \
  ".pushsection .text\n.balign 16\n.globl tp_call_with_canaries\n.hidden tp_call_with_canaries\n"  \
  ".type tp_call_with_canaries, %function\ntp_call_with_canaries:\n.cfi_startproc\n"
#define END_FUNCTION                                                                               \
  "ret\n.cfi_endproc\n.size tp_call_with_canaries, . - tp_call_with_canaries\n.popsection\n"

/* clang-format off */
#if defined(__x86_64__) && defined(__ELF__)
__asm__(BEGIN_FUNCTION
        ".irp reg, rbx, rbp, r12, r13, r14, r15\n"
        "  pushq %\\reg\n .cfi_adjust_cfa_offset 8\n .cfi_rel_offset %\\reg, 0\n"
        "  movq $-0x35A5C3A7, %\\reg\n"
        ".endr\n"
        "pushq %rcx\n .cfi_adjust_cfa_offset 8\n"
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n"
        "  pcmpeqd %xmm\\n, %xmm\\n\n"
        ".endr\n"
        "call *%rdx\n"
        "popq %rcx\n .cfi_adjust_cfa_offset -8\n"
        ".irp reg, r15, r14, r13, r12, rbp, rbx\n"
        "  xorq $-0x35A5C3A7, %\\reg\n orq %\\reg, (%rcx)\n"
        "  popq %\\reg\n .cfi_adjust_cfa_offset -8\n .cfi_restore %\\reg\n"
        ".endr\n"
        END_FUNCTION);
#elif defined(__aarch64__) && defined(__ELF__)
__asm__(BEGIN_FUNCTION
        "stp x29, x30, [sp, #-176]!\n .cfi_def_cfa_offset 176\n"
        ".cfi_rel_offset x29, 0\n .cfi_rel_offset x30, 8\n"
        "mov x29, sp\n str x3, [sp, #16]\n mov x9, #-0x35A7\n"
        ".irp n, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28\n"
        "  str x\\n, [sp, #(\\n - 16) * 8]\n .cfi_rel_offset x\\n, (\\n - 16) * 8\n mov x\\n, x9\n"
        ".endr\n"
        ".irp n, 8, 9, 10, 11, 12, 13, 14, 15\n"
        "  str d\\n, [sp, #(\\n + 5) * 8]\n fmov d\\n, x9\n"
        ".endr\n"
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31\n"
        "  movi v\\n\\().16b, #255\n"
        ".endr\n"
        "blr x2\n"
        "mov x9, #-0x35A7\n mov x10, #0\n"
        ".irp n, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28\n"
        "  eor x11, x\\n, x9\n orr x10, x10, x11\n ldr x\\n, [sp, #(\\n - 16) * 8]\n"
        ".endr\n"
        ".irp n, 8, 9, 10, 11, 12, 13, 14, 15\n"
        "  fmov x11, d\\n\n eor x11, x11, x9\n orr x10, x10, x11\n ldr d\\n, [sp, #(\\n + 5) * 8]\n"
        ".endr\n"
        "ldr x3, [sp, #16]\n str x10, [x3]\n"
        "ldp x29, x30, [sp], #176\n .cfi_def_cfa_offset 0\n"
        END_FUNCTION);
#else
/* clang-format on */
tp_status tp_call_with_canaries(const tp_kernel_call *call, void *user, tp_kernel_callback kernel,
                                uint64_t *out_difference) {
  *out_difference = 0;
  return kernel(call, user);
}
#endif

bool tp_thread_flushes_subnormals(void) {
  volatile float tiny = FLT_MIN;
  tiny /= 2;
  return tiny * 2 == 0;
}

/* fegetround() sees only one of the two rounding modes of x86. */
static bool rounds_to_nearest(void) {
  const volatile float one = 1, little = FLT_EPSILON / 8;
  return one + little == one && one - little == one;
}

tp_status tp_call_watched(tp_kernel_callback kernel, const tp_kernel_call *call, void *user,
                          const char **out_damage) {
  fenv_t environment;
  (void)fegetenv(&environment);
  const bool flushed = tp_thread_flushes_subnormals(), rounded = rounds_to_nearest();
  uint64_t difference = 0;
  const tp_status status = tp_call_with_canaries(call, user, kernel, &difference);
  *out_damage = difference                                  ? "a callee-saved register"
                : rounds_to_nearest() != rounded            ? "the rounding mode"
                : tp_thread_flushes_subnormals() != flushed ? "the flush-to-zero mode"
                                                            : NULL;
  (void)fesetenv(&environment);
  return status;
}
