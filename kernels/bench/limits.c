/* What one core can do at best: multiply-adds from registers, and reading memory. */
#include "bench.h"

#include <stdlib.h>
#include <string.h>

#ifdef __x86_64__
enum { ROUNDS = 20000, CHAINS = 12 };

/* Twelve independent sums, in registers 0 to 11. `\\i` is the number of each. */
#define SPIN(name, instructions)                                                                   \
  static void name(const contender *self) {                                                        \
    (void)self;                                                                                    \
    int left = ROUNDS;                                                                             \
    __asm__ volatile("vzeroall\n1:\n.irp i,0,1,2,3,4,5,6,7,8,9,10,11\n" instructions               \
                     "\n.endr\ndec %0\njnz 1b\nvzeroupper"                                         \
                     : "+r"(left)                                                                  \
                     :                                                                             \
                     : "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8",     \
                       "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15", "cc");        \
  }

SPIN(f32_256, "vfmadd231ps %%ymm14, %%ymm15, %%ymm\\i")
SPIN(f32_512, "vfmadd231ps %%zmm14, %%zmm15, %%zmm\\i")
/* The multiplications alone: their additions have ports of their own, at best. */
SPIN(pairs_256, "vpmaddwd %%ymm14, %%ymm15, %%ymm\\i")
SPIN(pairs_512, "vpmaddwd %%zmm14, %%zmm15, %%zmm\\i")
SPIN(bytes_256, "%{vex%} vpdpbusd %%ymm14, %%ymm15, %%ymm\\i")
SPIN(bytes_512, "vpdpbusd %%zmm14, %%zmm15, %%zmm\\i")

static double speed(const bench *b, void (*spin)(const contender *), int products) {
  return 2e-9 * ROUNDS * CHAINS * products / time_alone(spin, NULL, b->seconds / 2);
}

void measure_peaks(bench *b) {
  const bool is_wide =
      uses(b, TP_ISA_AVX512) || uses(b, TP_ISA_AVX512_VNNI) || uses(b, TP_ISA_AVX512_BF16);
  if (!is_wide && !uses(b, TP_ISA_AVX2) && !uses(b, TP_ISA_AVX_VNNI)) return;
  b->peak_f32 = is_wide ? speed(b, f32_512, 16) : speed(b, f32_256, 8);
  if (uses(b, TP_ISA_AVX512_VNNI))
    b->peak_i8 = speed(b, bytes_512, 64);
  else if (uses(b, TP_ISA_AVX_VNNI))
    b->peak_i8 = speed(b, bytes_256, 32);
  else
    b->peak_i8 = is_wide ? speed(b, pairs_512, 32) : speed(b, pairs_256, 16);
}
#else
void measure_peaks(bench *b) {
  (void)b;
}
#endif

/* One word of each cache line, from several places at once, which is faster than from one. */
static void read_all(const contender *self) {
  enum { STREAMS = 8, LINE = 64 };
  const size_t part = *(const size_t *)self->job / STREAMS / LINE * LINE;
  const volatile char *memory = self->state;
  for (size_t at = 0; at < part; at += LINE)
    for (size_t stream = 0; stream < STREAMS; stream++) (void)memory[stream * part + at];
}

contender enter_reader(const size_t *bytes) {
  void *memory = malloc(*bytes + 1);
  if (!memory) die("operands", "out of memory");
  return (contender){"reading", read_all, bytes, memset(memory, 1, *bytes), 0};
}
