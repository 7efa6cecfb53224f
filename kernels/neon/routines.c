#include "neon/vector.h"

#include "simd/routines.h"

const tpk_routines tpk_neon_routines = ROUTINES_OF(TP_ISA_NEON);
