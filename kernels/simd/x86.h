/* The x86 intrinsics, from the compiler or, to test on a CPU that lacks them, from SIMDe. */
#ifndef TP_KERNELS_SIMD_X86_H
#define TP_KERNELS_SIMD_X86_H

#ifndef TPK_EMULATED
#include <immintrin.h>
#else
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512/cvt.h>
#include <simde/x86/avx512/dpbf16.h>
#include <simde/x86/avx512/dpbusd.h>
#include <simde/x86/avx512/dpwssd.h>
#include <simde/x86/avx512/fmadd.h>
#include <simde/x86/avx512/madd.h>
#include <simde/x86/avx512/maddubs.h>
#include <simde/x86/avx512/max.h>
#include <simde/x86/avx512/permutex2var.h>
#include <simde/x86/f16c.h>
#include <simde/x86/fma.h>

/* SIMDe 0.7.4 has these under another name, with a faulty alias, or only at half the width. */
#undef _mm256_dpbusd_avx_epi32
#undef _mm256_dpwssd_avx_epi32
#undef _mm512_madd_epi16
#undef _mm512_cvtph_ps
#undef _mm512_cvtepu16_epi32
/* NOLINTBEGIN(bugprone-reserved-identifier) */
#define _mm256_dpbusd_avx_epi32 simde_mm256_dpbusd_epi32
#define _mm256_dpwssd_avx_epi32 simde_mm256_dpwssd_epi32
#define _mm512_madd_epi16 simde_mm512_madd_epi16
#define _mm512_cvtph_ps(v) BY_HALVES(simde__m512, simde_mm256_cvtph_ps, v)
#define _mm512_cvtepu16_epi32(v) BY_HALVES(simde__m512i, simde_mm256_cvtepu16_epi32, v)
/* NOLINTEND(bugprone-reserved-identifier) */
#define BY_HALVES(type, widen, v)                                                                  \
  ((union {                                                                                        \
    simde__m256i halves[2];                                                                        \
    type whole;                                                                                    \
  }){{(simde__m256i)widen(simde_mm256_extracti128_si256(v, 0)),                                    \
      (simde__m256i)widen(simde_mm256_extracti128_si256(v, 1))}})                                  \
      .whole
#endif

static inline void stream16(char *to, const char *from) {
  _mm_stream_si128((__m128i *)to, _mm_loadu_si128((const __m128i *)from));
}

static inline void weave16(char *to, const char *first_row, int64_t next_row) {
  __m128i pairs[2][2];
  for (int64_t i = 0; i < 2; i++) {
    const __m128i upper = _mm_loadu_si128((const __m128i *)(first_row + 2 * i * next_row));
    const __m128i lower = _mm_loadu_si128((const __m128i *)(first_row + (2 * i + 1) * next_row));
    pairs[i][0] = _mm_unpacklo_epi8(upper, lower), pairs[i][1] = _mm_unpackhi_epi8(upper, lower);
  }
  for (int64_t j = 0; j < 2; j++) {
    _mm_storeu_si128((__m128i *)(to + 32 * j), _mm_unpacklo_epi16(pairs[0][j], pairs[1][j]));
    _mm_storeu_si128((__m128i *)(to + 32 * j + 16), _mm_unpackhi_epi16(pairs[0][j], pairs[1][j]));
  }
}

#endif
