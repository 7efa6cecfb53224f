#include "portable/vector.h"

#define TILE_PREFIX tpk_portable_
#include "simd/integer_tiles.h"
