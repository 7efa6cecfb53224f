#include "neon/vector.h"

#define TILE_PREFIX tpk_neon_
#include "simd/integer_tiles.h"
