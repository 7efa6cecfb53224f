#ifndef TP_KERNELS_AVX512_VECTOR_H
#define TP_KERNELS_AVX512_VECTOR_H

#define VECTOR_BYTES 64
#define PANEL_VECTORS 4
#define PREFETCH_BYTES 1024
#include "simd/vector.h"
#include "simd/x86.h"

INLINE vf32 f32_madd(vf32 sum, vf32 a, vf32 b) {
  return _mm512_fmadd_ps(a, b, sum);
}

INLINE vf64 f64_madd(vf64 sum, vf64 a, vf64 b) {
  return _mm512_fmadd_pd(a, b, sum);
}

INLINE vu32 i16_madd(vu32 sum, vu32 a, vu32 b) {
  return sum + (vu32)_mm512_madd_epi16((__m512i)a, (__m512i)b);
}

#define MULTIPLIES_BYTES
INLINE vu32 u7_madd(vu32 sum, vu32 a, vu32 b) {
  return i16_madd(sum, (vu32)_mm512_maddubs_epi16((__m512i)a, (__m512i)b), (vu32)(1 + (vu16){0}));
}

INLINE vf32 f32_max(vf32 a, vf32 b) {
  return _mm512_max_ps(a, b);
}

INLINE vf32 f16_widen(const void *from) {
  return _mm512_cvtph_ps(_mm256_loadu_si256(from));
}

INLINE vf32 bf16_widen(const void *from) {
  return (vf32)((vu32)_mm512_cvtepu16_epi32(_mm256_loadu_si256(from)) << 16);
}

INLINE vu32 i8_widen(const void *from) {
  return (vu32)_mm512_cvtepi8_epi16(_mm256_loadu_si256(from));
}

INLINE vf32 zip_from(vf32 a, vf32 b, uint32_t first) {
  const vu32 order = {0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23};
  return _mm512_permutex2var_ps(a, (__m512i)(order + first), b);
}

INLINE vf32 zip_low(vf32 a, vf32 b) {
  return zip_from(a, b, 0);
}

INLINE vf32 zip_high(vf32 a, vf32 b) {
  return zip_from(a, b, LANES / 2);
}

#endif
