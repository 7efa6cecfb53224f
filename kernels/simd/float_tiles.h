/* The float microkernels of an instruction set that brings a vector width. */

INLINE vf32 f16_broadcast(const char *from) {
  const vu16 copies = u16_broadcast(from);
  return f16_widen(&copies);
}

INLINE vf32 bf16_broadcast(const char *from) {
  return (vf32)((vu32)u16_broadcast(from) << 16);
}

typedef struct f32_pair {
  vf32 even, odd;
} f32_pair;

INLINE f32_pair bf16_split(vu32 pairs) {
  return (f32_pair){(vf32)(pairs << 16), (vf32)(pairs & 0xFFFF0000U)};
}

INLINE vf32 f32_pair_madd(vf32 sum, f32_pair a, f32_pair b) {
  return f32_madd(f32_madd(sum, a.even, b.even), a.odd, b.odd);
}

#define TILE_NAME f32
#define TILE_SUM vf32
#define TILE_LHS f32_broadcast
#define TILE_RHS f32_load
#define TILE_MADD f32_madd
#define TILE_PEAK
#include "simd/tile.h"

#define TILE_NAME f64
#define TILE_SUM vf64
#define TILE_LHS f64_broadcast
#define TILE_RHS f64_load
#define TILE_MADD f64_madd
#define TILE_PEAK
#include "simd/tile.h"

#define TILE_NAME f16
#define TILE_SUM vf32
#define TILE_LHS f16_broadcast
#define TILE_RHS f16_widen
#define TILE_MADD f32_madd
#include "simd/tile.h"

#define TILE_NAME bf16
#define TILE_SUM vf32
#define TILE_LHS bf16_broadcast
#define TILE_RHS bf16_widen
#define TILE_MADD f32_madd
#include "simd/tile.h"

#define TILE_NAME bf16x2
#define TILE_SUM vf32
#define TILE_LHS(a) bf16_split(u32_broadcast(a))
#define TILE_RHS(b) bf16_split(u32_load(b))
#define TILE_MADD f32_pair_madd
#define TILE_ROWS 4
#include "simd/tile.h"
