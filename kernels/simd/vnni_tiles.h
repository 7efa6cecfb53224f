/* The microkernels of both VNNI widths. byte_dot multiplies unsigned by signed bytes. */
#define PAIR_MADD word_dot
#include "simd/pair_tiles.h"

#define TILE_NAME u8i8x4
#define TILE_SUM vu32
#define TILE_LHS u32_broadcast
#define TILE_RHS u32_load
#define TILE_MADD byte_dot
#define TILE_PEAK
#include "simd/tile.h"

#define TILE_NAME i8x4
#define TILE_SUM vu32
#define TILE_LHS(a) (u32_broadcast(a) ^ 0x80808080U)
#define TILE_RHS u32_load
#define TILE_MADD byte_dot
#define TILE_PEAK
#define TILE_BIASED
#include "simd/tile.h"
