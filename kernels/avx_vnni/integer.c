#include "avx2/vector.h"

INLINE vu32 byte_dot(vu32 sum, vu32 a, vu32 b) {
  return (vu32)_mm256_dpbusd_avx_epi32((__m256i)sum, (__m256i)a, (__m256i)b);
}

INLINE vu32 word_dot(vu32 sum, vu32 a, vu32 b) {
  return (vu32)_mm256_dpwssd_avx_epi32((__m256i)sum, (__m256i)a, (__m256i)b);
}

#define TILE_PREFIX tpk_avx_vnni_
#include "simd/vnni_tiles.h"
