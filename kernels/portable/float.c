#include "portable/vector.h"

#define TILE_PREFIX tpk_portable_
#include "simd/float_tiles.h"
