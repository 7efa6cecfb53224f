#include "avx512/vector.h"

INLINE vf32 bf16_dot(vf32 sum, vu32 a, vu32 b) {
  return (vf32)_mm512_dpbf16_ps((__m512)sum, (__m512bh)a, (__m512bh)b);
}

#define TILE_PREFIX tpk_avx512_bf16_
#define TILE_NAME bf16x2
#define TILE_SUM vf32
#define TILE_LHS u32_broadcast
#define TILE_RHS u32_load
#define TILE_MADD bf16_dot
#define TILE_PEAK
#include "simd/tile.h"
