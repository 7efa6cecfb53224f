#include "neon/vector.h"

INLINE vu32 byte_dot(vu32 sum, vu32 a, vu32 b) {
  return (vu32)vdotq_s32((int32x4_t)sum, (int8x16_t)a, (int8x16_t)b);
}

#define TILE_PREFIX tpk_neon_dotprod_

#define TILE_NAME i8x4
#define TILE_SUM vu32
#define TILE_LHS u32_broadcast
#define TILE_RHS u32_load
#define TILE_MADD byte_dot
#define TILE_PEAK
#include "simd/tile.h"

#define TILE_NAME u8i8x4
#define TILE_SUM vu32
#define TILE_LHS(a) (u32_broadcast(a) ^ 0x80808080U)
#define TILE_RHS u32_load
#define TILE_MADD byte_dot
#define TILE_PEAK
#define TILE_BIASED
#include "simd/tile.h"
