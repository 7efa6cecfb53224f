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

#endif
