#include "avx512/vector.h"

#define TILE_PREFIX tpk_avx512_
#include "simd/float_tiles.h"
