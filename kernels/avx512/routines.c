#include "avx512/vector.h"

#include "simd/routines.h"

const tpk_routines tpk_avx512_routines = ROUTINES_OF(TP_ISA_AVX512);
