/* The members of tpk_routines, compiled once for each vector width. */
#include "simd/convert.h"
#include "simd/move.h"
#include "simd/softmax.h"

#include "simd/bytes.h"

#include "simd/byte_strips.h"

INLINE void load_two(vf32 *to, const char *row, int64_t next_row) {
  (void)next_row;
  to[0] = f32_load(row), to[1] = f32_load(row + VECTOR_BYTES);
}

#define NARROW_NAME f32
#define NARROW_SUM vf32
#define NARROW_SCALAR float
#define NARROW_ADD_LANES f32_add_lanes
#define NARROW_FEW float
#define NARROW_MANY float
#define NARROW_LOAD f32_load
#define NARROW_WEAVE load_two
#define NARROW_MADD f32_madd
#define NARROW_DOT_ROWS 3
#define NARROW_STEPS 6
#include "simd/narrow.h"

#define NARROW_NAME i8
#define NARROW_SUM vu32
#define NARROW_SCALAR uint32_t
#define NARROW_ADD_LANES u32_add_lanes
#define NARROW_FEW int16_t
#define NARROW_MANY int8_t
#define NARROW_LOAD i8_widen
#define NARROW_WEAVE weave_bytes
#define NARROW_MADD i16_madd
#define NARROW_DOT_ROWS 2
#define NARROW_STEPS 3
#include "simd/narrow.h"

#define ROUTINES_OF(isa)                                                                           \
  {                                                                                                \
    isa, LANES, copy_runs, transpose, interleave, f16_to_f32, bf16_to_f32, f32_to_f16,             \
        f32_to_bf16, i8_to_i16, u8_to_i16, {f32_dots, f32_add_rows}, {i8_dots, i8_add_rows},       \
        {wide_pack, wide_multiply}, U7_LOOPS, softmax_step, softmax_row, add_mask, divide          \
  }
