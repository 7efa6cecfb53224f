#include "portable/vector.h"

#include "simd/routines.h"

const tpk_routines tpk_portable_routines = ROUTINES_OF(TP_ISA_PORTABLE);
