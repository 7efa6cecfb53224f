#include "avx512/vector.h"

#define TILE_PREFIX tpk_avx512_
#include "simd/integer_tiles.h"
