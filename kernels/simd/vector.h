/* Vectors of VECTOR_BYTES, with what plain C operators can do on them. Each instruction set's own
 * vector.h includes this one and adds the operations that need its intrinsics:
 *
 *   f32_madd, f64_madd    sum + a * b
 *   i16_madd              sum + the two products of each 32-bit lane, wrapping
 *   f32_max               the larger, or the second if either is NaN
 *   f16_widen, bf16_widen, i8_widen    half a vector of memory as a whole one of twice the width
 *   zip_low, zip_high     the lanes of two half vectors in turn
 *   stream16              a store of 16 aligned bytes that may go around the caches */
#ifndef TP_KERNELS_SIMD_VECTOR_H
#define TP_KERNELS_SIMD_VECTOR_H

#include "dispatch/microkernel.h"

#include <string.h>

#define INLINE static inline __attribute__((always_inline))

/* Unrolling keeps sums in registers. Emulated or instrumented, it only slows the compiler down. */
#if defined(TPK_EMULATED) || defined(TPK_INSTRUMENTED)
#define UNROLLED
#elif defined(__clang__)
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define UNROLLED _Pragma("GCC unroll 16")
#endif

#define JOIN_EXPANDED(a, b) a##b
#define JOIN(a, b) JOIN_EXPANDED(a, b)

enum { LANES = VECTOR_BYTES / 4 };

typedef float vf32 __attribute__((vector_size(VECTOR_BYTES)));
typedef double vf64 __attribute__((vector_size(VECTOR_BYTES)));
typedef uint32_t vu32 __attribute__((vector_size(VECTOR_BYTES)));
typedef int32_t vi32 __attribute__((vector_size(VECTOR_BYTES)));
typedef uint16_t vu16 __attribute__((vector_size(VECTOR_BYTES)));
typedef int16_t vi16 __attribute__((vector_size(VECTOR_BYTES)));
typedef uint16_t half_vu16 __attribute__((vector_size(VECTOR_BYTES / 2)));

INLINE vu32 u32_load(const void *from) {
  vu32 v;
  memcpy(&v, from, sizeof v);
  return v;
}

INLINE void u32_store(void *to, vu32 v) {
  memcpy(to, &v, sizeof v);
}

INLINE vf32 f32_load(const void *from) {
  return (vf32)u32_load(from);
}

INLINE void f32_store(void *to, vf32 v) {
  u32_store(to, (vu32)v);
}

INLINE vf64 f64_load(const void *from) {
  return (vf64)u32_load(from);
}

/* Subtracting +0 spreads a scalar over the lanes and changes no value, not even -0. */
INLINE vf32 f32_splat(float value) {
  return value - (vf32){0};
}

INLINE vf32 f32_broadcast(const void *from) {
  float value;
  memcpy(&value, from, sizeof value);
  return f32_splat(value);
}

INLINE vf64 f64_broadcast(const void *from) {
  double value;
  memcpy(&value, from, sizeof value);
  return value - (vf64){0};
}

INLINE vu32 u32_broadcast(const void *from) {
  uint32_t value;
  memcpy(&value, from, sizeof value);
  return value + (vu32){0};
}

INLINE vu16 u16_broadcast(const void *from) {
  uint16_t value;
  memcpy(&value, from, sizeof value);
  return value + (vu16){0};
}

/* Eight rows are better done as four and four than as six and two. */
INLINE bool takes_whole_block(int64_t rows, int64_t block_rows) {
  return rows >= block_rows && rows != 8;
}

INLINE vu32 select_bits(vi32 condition, vu32 if_set, vu32 if_clear) {
  return ((vu32)condition & if_set) | (~(vu32)condition & if_clear);
}

#endif
