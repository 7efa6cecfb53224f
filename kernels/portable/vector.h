/* No intrinsics: the compiler maps these vectors to whatever every CPU of the target has. */
#ifndef TP_KERNELS_PORTABLE_VECTOR_H
#define TP_KERNELS_PORTABLE_VECTOR_H

#define VECTOR_BYTES 16
#define PANEL_VECTORS 2
#include "simd/vector.h"

INLINE vf32 f32_madd(vf32 sum, vf32 a, vf32 b) {
  return sum + a * b;
}

INLINE vf64 f64_madd(vf64 sum, vf64 a, vf64 b) {
  return sum + a * b;
}

INLINE vu32 low_word(vu32 pairs) {
  return (vu32)((vi32)(pairs << 16) >> 16);
}

INLINE vu32 i16_madd(vu32 sum, vu32 a, vu32 b) {
  return sum + low_word(a) * low_word(b) + (vu32)((vi32)a >> 16) * (vu32)((vi32)b >> 16);
}

INLINE vf32 f32_max(vf32 a, vf32 b) {
  return (vf32)select_bits(a > b, (vu32)a, (vu32)b);
}

INLINE vf32 bf16_widen(const void *from) {
  half_vu16 halves;
  memcpy(&halves, from, sizeof halves);
  return (vf32)(__builtin_convertvector(halves, vu32) << 16);
}

INLINE vf32 f16_widen(const void *from) {
  const vu32 bits = (vu32)bf16_widen(from), magnitude = bits >> 16 & 0x7FFF;
  const vu32 normal = (magnitude << 13) + ((127 - 15) << 23);
  const vf32 subnormal = __builtin_convertvector((vi32)magnitude, vf32) * 0x1p-24F;
  const vu32 finite = select_bits((vi32)magnitude < 0x400, (vu32)subnormal, normal);
  return (vf32)(finite | ((vu32)((vi32)magnitude >= 0x7C00) & 0x7F800000U) | (bits & 0x80000000U));
}

INLINE vu32 i8_widen(const void *from) {
  int8_t bytes __attribute__((vector_size(VECTOR_BYTES / 2)));
  memcpy(&bytes, from, sizeof bytes);
  return (vu32) __builtin_convertvector(bytes, vi16);
}

INLINE vf32 zip_low(vf32 a, vf32 b) {
  return (vf32){a[0], b[0], a[1], b[1]};
}

INLINE vf32 zip_high(vf32 a, vf32 b) {
  return (vf32){a[2], b[2], a[3], b[3]};
}

INLINE void stream16(char *to, const char *from) {
  memcpy(to, from, 16);
}

#endif
