#ifndef TP_KERNELS_AVX2_VECTOR_H
#define TP_KERNELS_AVX2_VECTOR_H

#define VECTOR_BYTES 32
#define PANEL_VECTORS 2
#define PREFETCH_BYTES 512
#include "simd/vector.h"
#include "simd/x86.h"

INLINE vf32 f32_madd(vf32 sum, vf32 a, vf32 b) {
  return _mm256_fmadd_ps(a, b, sum);
}

INLINE vf64 f64_madd(vf64 sum, vf64 a, vf64 b) {
  return _mm256_fmadd_pd(a, b, sum);
}

INLINE vu32 i16_madd(vu32 sum, vu32 a, vu32 b) {
  return sum + (vu32)_mm256_madd_epi16((__m256i)a, (__m256i)b);
}

#define MULTIPLIES_BYTES
INLINE vu32 u7_madd(vu32 sum, vu32 a, vu32 b) {
  return i16_madd(sum, (vu32)_mm256_maddubs_epi16((__m256i)a, (__m256i)b), (vu32)(1 + (vu16){0}));
}

INLINE vf32 f32_max(vf32 a, vf32 b) {
  return _mm256_max_ps(a, b);
}

INLINE vf32 f16_widen(const void *from) {
  return _mm256_cvtph_ps(_mm_loadu_si128(from));
}

INLINE vf32 bf16_widen(const void *from) {
  return (vf32)((vu32)_mm256_cvtepu16_epi32(_mm_loadu_si128(from)) << 16);
}

INLINE vu32 i8_widen(const void *from) {
  return (vu32)_mm256_cvtepi8_epi16(_mm_loadu_si128(from));
}

INLINE vf32 zip_low(vf32 a, vf32 b) {
  return _mm256_permute2f128_ps(_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b), 0x20);
}

INLINE vf32 zip_high(vf32 a, vf32 b) {
  return _mm256_permute2f128_ps(_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b), 0x31);
}

#define WEAVES_BYTES
INLINE void i8_weave(vu32 *to, const void *first, const void *second) {
  const __m128i a = _mm_loadu_si128(first), b = _mm_loadu_si128(second);
  to[0] = (vu32)_mm256_cvtepi8_epi16(_mm_unpacklo_epi8(a, b));
  to[1] = (vu32)_mm256_cvtepi8_epi16(_mm_unpackhi_epi8(a, b));
}

/* The loads put each half of a row into the right half of a vector, so no shuffle crosses them. */
#define TRANSPOSES
INLINE void load_transposed(vf32 *columns, const char *first_row, int64_t next_row) {
  UNROLLED for (int64_t half = 0; half < 2; half++) {
    vf32 *four = columns + 4 * half;
    UNROLLED for (int64_t i = 0; i < 4; i++) {
      const char *upper = first_row + i * next_row + 16 * half, *lower = upper + 4 * next_row;
      four[i] = _mm256_insertf128_ps(_mm256_castps128_ps256(_mm_loadu_ps((const float *)upper)),
                                     _mm_loadu_ps((const float *)lower), 1);
    }
    UNROLLED for (int round = 0; round < 2; round++) {
      const vf32 zipped[] = {
          _mm256_unpacklo_ps(four[0], four[2]), _mm256_unpackhi_ps(four[0], four[2]),
          _mm256_unpacklo_ps(four[1], four[3]), _mm256_unpackhi_ps(four[1], four[3])};
      UNROLLED for (int i = 0; i < 4; i++) four[i] = zipped[i];
    }
  }
}

#endif
