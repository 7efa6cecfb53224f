#ifndef TP_KERNELS_NEON_VECTOR_H
#define TP_KERNELS_NEON_VECTOR_H

#define VECTOR_BYTES 16
#define PANEL_VECTORS 4
#include "simd/vector.h"

#include <arm_neon.h>

INLINE vf32 f32_madd(vf32 sum, vf32 a, vf32 b) {
  return vfmaq_f32(sum, a, b);
}

INLINE vf64 f64_madd(vf64 sum, vf64 a, vf64 b) {
  return vfmaq_f64(sum, a, b);
}

INLINE vu32 i16_madd(vu32 sum, vu32 a, vu32 b) {
  const int16x8_t x = (int16x8_t)a, y = (int16x8_t)b;
  return sum + (vu32)vpaddq_s32(vmull_s16(vget_low_s16(x), vget_low_s16(y)), vmull_high_s16(x, y));
}

INLINE vf32 f32_max(vf32 a, vf32 b) {
  return vbslq_f32(vcgtq_f32(a, b), a, b);
}

INLINE vf32 f16_widen(const void *from) {
  return vcvt_f32_f16(vreinterpret_f16_u8(vld1_u8(from)));
}

INLINE vf32 bf16_widen(const void *from) {
  return (vf32)vshll_n_u16(vreinterpret_u16_u8(vld1_u8(from)), 16);
}

INLINE vu32 i8_widen(const void *from) {
  return (vu32)vmovl_s8(vld1_s8(from));
}

INLINE vf32 zip_low(vf32 a, vf32 b) {
  return vzip1q_f32(a, b);
}

INLINE vf32 zip_high(vf32 a, vf32 b) {
  return vzip2q_f32(a, b);
}

INLINE void stream16(char *to, const char *from) {
  memcpy(to, from, 16);
}

#endif
