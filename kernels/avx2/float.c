#include "avx2/vector.h"

#define TILE_PREFIX tpk_avx2_
#include "simd/float_tiles.h"
