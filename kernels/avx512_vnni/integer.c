#include "avx512/vector.h"

INLINE vu32 byte_dot(vu32 sum, vu32 a, vu32 b) {
  return (vu32)_mm512_dpbusd_epi32((__m512i)sum, (__m512i)a, (__m512i)b);
}

INLINE vu32 word_dot(vu32 sum, vu32 a, vu32 b) {
  return (vu32)_mm512_dpwssd_epi32((__m512i)sum, (__m512i)a, (__m512i)b);
}

#define TILE_PREFIX tpk_avx512_vnni_
#include "simd/vnni_tiles.h"
