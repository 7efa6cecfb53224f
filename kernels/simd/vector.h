/* Vectors of VECTOR_BYTES, with what plain C operators can do on them. Each instruction set's own
 * vector.h includes this one and adds the operations that need its intrinsics:
 *
 *   f32_madd, f64_madd    sum + a * b
 *   i16_madd              sum + the two products of each 32-bit lane, wrapping
 *   f32_max               the larger, or the second if either is NaN
 *   f16_widen, bf16_widen, i8_widen    half a vector of memory as a whole one of twice the width
 *   zip_low, zip_high     the lanes of two half vectors in turn
 *   stream16              a store of 16 aligned bytes that may go around the caches
 *
 * It may also define WEAVES_BYTES and TRANSPOSES, with faster forms of what those guard, and
 * MULTIPLIES_BYTES, with:
 *
 *   u7_madd               sum + the four products of each lane, of bytes up to 127 by signed ones
 *   weave16               16 bytes of each of four rows, stored column by column */
#ifndef TP_KERNELS_SIMD_VECTOR_H
#define TP_KERNELS_SIMD_VECTOR_H

#include "dispatch/microkernel.h"

#include <string.h>

#define INLINE static inline __attribute__((always_inline))

/* A copy of a function for each size, with its loops unrolled, keeps sums in registers. Emulated or
 * instrumented, that only slows the compiler down. */
#if defined(TPK_EMULATED) || defined(TPK_INSTRUMENTED)
#define SPECIALIZED static __attribute__((noinline))
#define UNROLLED
#elif defined(__clang__)
#define SPECIALIZED INLINE
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define SPECIALIZED INLINE
#define UNROLLED _Pragma("GCC unroll 16")
#endif

/* Emits nothing, but makes gcc update a sum in place. Otherwise it regroups an unrolled loop's
 * additions, lets sums wander into their factors' registers, and ends up spilling them. */
#if defined(TPK_EMULATED) || defined(TPK_INSTRUMENTED) || VECTOR_BYTES == 16
#define KEEP_IN_REGISTERS(sum, a, b) (void)0
#define LOAD_ONCE(vector) (void)0
#else
#define PLACES_REGISTERS
#define KEEP_IN_REGISTERS(sum, a, b) __asm__ volatile("" : "+v"(sum) : "v"(a), "v"(b))
/* Keeps gcc from loading a vector again for each use. */
#define LOAD_ONCE(vector) __asm__("" : "+v"(vector))
#endif

#define JOIN_EXPANDED(a, b) a##b
#define JOIN(a, b) JOIN_EXPANDED(a, b)

enum { LANES = VECTOR_BYTES / 4 };
enum { TO_L2 = 2 }; /* For __builtin_prefetch. */

typedef float vf32 __attribute__((vector_size(VECTOR_BYTES)));
typedef double vf64 __attribute__((vector_size(VECTOR_BYTES)));
typedef uint32_t vu32 __attribute__((vector_size(VECTOR_BYTES)));
typedef int32_t vi32 __attribute__((vector_size(VECTOR_BYTES)));
typedef uint16_t vu16 __attribute__((vector_size(VECTOR_BYTES)));
typedef int16_t vi16 __attribute__((vector_size(VECTOR_BYTES)));
typedef uint16_t half_vu16 __attribute__((vector_size(VECTOR_BYTES / 2)));

typedef vu32 unaligned_vu32 __attribute__((aligned(1), may_alias));
typedef vf32 unaligned_vf32 __attribute__((aligned(1), may_alias));

INLINE vu32 u32_load(const void *from) {
  return *(const unaligned_vu32 *)from;
}

INLINE void u32_store(void *to, vu32 v) {
  *(unaligned_vu32 *)to = v;
}

/* Through a cast from integers, gcc sometimes takes a detour over the stack. */
INLINE vf32 f32_load(const void *from) {
  return *(const unaligned_vf32 *)from;
}

INLINE void f32_store(void *to, vf32 v) {
  *(unaligned_vf32 *)to = v;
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

#define DEFINE_ADD_LANES(name, vector, scalar)                                                     \
  INLINE scalar name(vector v) {                                                                   \
    typedef scalar part __attribute__((vector_size(16)));                                          \
    const union {                                                                                  \
      vector whole;                                                                                \
      part parts[VECTOR_BYTES / 16];                                                               \
    } lanes = {v};                                                                                 \
    part sum = lanes.parts[0];                                                                     \
    UNROLLED for (int i = 1; i < VECTOR_BYTES / 16; i++) sum += lanes.parts[i];                    \
    sum += (part){sum[2], sum[3], sum[2], sum[3]};                                                 \
    return (sum + (part){sum[1], sum[1], sum[3], sum[3]})[0];                                      \
  }
DEFINE_ADD_LANES(f32_add_lanes, vf32, float)
DEFINE_ADD_LANES(u32_add_lanes, vu32, uint32_t)

INLINE void prefetch_rows(const char *first, int64_t stride, int rows, int bytes, bool to_l1) {
  /* Hides the address, or gcc keeps that of every line, in spilled registers, for later stores. */
  __asm__ volatile("" : "+r"(first));
  UNROLLED for (int i = 0; i < rows; i++, first += stride) {
    UNROLLED for (int line = 0; line < bytes; line += TPK_LINE) {
      if (to_l1)
        __builtin_prefetch(first + line, 1);
      else
        __builtin_prefetch(first + line, 1, TO_L2);
    }
  }
}

/* The address may lie outside every object, so it is not formed as a pointer. */
INLINE void prefetch_past(const char *at, int64_t distance) {
  /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
  __builtin_prefetch((const void *)((uintptr_t)at + (uintptr_t)distance), 0, TO_L2);
}

INLINE vu32 select_bits(vi32 condition, vu32 if_set, vu32 if_clear) {
  return ((vu32)condition & if_set) | (~(vu32)condition & if_clear);
}

#endif
