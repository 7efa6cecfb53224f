/* The integer microkernels of an instruction set that has no byte dot product. Bytes are widened
 * first, because the instructions that multiply them in pairs saturate. */
#include "simd/bytes.h"

#define PAIR_MADD i16_madd
#include "simd/pair_tiles.h"

INLINE vu32 i16_pair_madd(vu32 sum, i16_pair a, i16_pair b) {
  return i16_madd(i16_madd(sum, a.even, b.even), a.odd, b.odd);
}

#define TILE_NAME i8x4
#define TILE_SUM vu32
#define TILE_LHS(a) i8_split(u32_broadcast(a))
#define TILE_RHS(b) i8_split(u32_load(b))
#define TILE_MADD i16_pair_madd
#define TILE_ROWS 4
#include "simd/tile.h"

#define TILE_NAME u8i8x4
#define TILE_SUM vu32
#define TILE_LHS(a) u8_split(u32_broadcast(a))
#define TILE_RHS(b) i8_split(u32_load(b))
#define TILE_MADD i16_pair_madd
#define TILE_ROWS 4
#include "simd/tile.h"
