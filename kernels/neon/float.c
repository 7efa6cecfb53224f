#include "neon/vector.h"

#define TILE_PREFIX tpk_neon_
#include "simd/float_tiles.h"

/* The tile of CPUs with BFMMLA, on any NEON: the four steps of K are widened one by one. */
typedef struct f32_quad {
  f32_pair low, high;
} f32_quad;

INLINE f32_quad bf16_quad_broadcast(const char *from) {
  return (f32_quad){bf16_split(u32_broadcast(from)), bf16_split(u32_broadcast(from + 4))};
}

INLINE f32_quad bf16_quad_load(const char *from) {
  const vu32 first = u32_load(from), second = u32_load(from + VECTOR_BYTES);
  return (f32_quad){bf16_split(vuzp1q_u32(first, second)), bf16_split(vuzp2q_u32(first, second))};
}

INLINE vf32 f32_quad_madd(vf32 sum, f32_quad a, f32_quad b) {
  return f32_pair_madd(f32_pair_madd(sum, a.low, b.low), a.high, b.high);
}

#define TILE_NAME bf16x4
#define TILE_SUM vf32
#define TILE_LHS bf16_quad_broadcast
#define TILE_RHS bf16_quad_load
#define TILE_MADD f32_quad_madd
#define TILE_ROWS 4
#include "simd/tile.h"
