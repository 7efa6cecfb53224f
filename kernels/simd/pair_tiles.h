/* The integer microkernels that multiply 16-bit pairs, with PAIR_MADD in the role of i16_madd. */

INLINE vu32 i8_pair_broadcast(const char *from) {
  const vu16 copies = u16_broadcast(from);
  return i8_widen(&copies);
}

#define TILE_NAME i16x2
#define TILE_SUM vu32
#define TILE_LHS u32_broadcast
#define TILE_RHS u32_load
#define TILE_MADD PAIR_MADD
#define TILE_PEAK
#include "simd/tile.h"

#define TILE_NAME i8x2
#define TILE_SUM vu32
#define TILE_LHS i8_pair_broadcast
#define TILE_RHS i8_widen
#define TILE_MADD PAIR_MADD
#include "simd/tile.h"
