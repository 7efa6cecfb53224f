#include "avx2/vector.h"

#include "simd/routines.h"

const tpk_routines tpk_avx2_routines = ROUTINES_OF(TP_ISA_AVX2);
