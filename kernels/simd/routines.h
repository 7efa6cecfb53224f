/* The members of tpk_routines, compiled once for each vector width. */
#include "simd/convert.h"
#include "simd/move.h"
#include "simd/reduce.h"

#define ROUTINES_OF(isa)                                                                           \
  {                                                                                                \
    isa, LANES, copy_runs, transpose, interleave, f16_to_f32, bf16_to_f32, f32_to_f16,             \
        f32_to_bf16, i8_to_i16, u8_to_i16, dots, add_rows, softmax_step, add_mask, divide          \
  }
