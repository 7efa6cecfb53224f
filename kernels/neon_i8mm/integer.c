/* One instruction multiplies two rows by two columns over eight steps of K, so a register of sums
 * is a 2x2 square rather than part of a row, and simd/tile.h does not fit. */
#include "neon/vector.h"

enum { ROWS = 8, ROW_PAIRS = ROWS / 2, VECTORS = 2 };

/* An odd last row is paired with itself. */
INLINE void block(const tpk_tile_args *t, int64_t row, int pairs, int vectors, bool unsigned_lhs) {
  int32x4_t sums[ROW_PAIRS][2 * VECTORS];
  int64_t upper[ROW_PAIRS], lower[ROW_PAIRS];
  UNROLLED for (int64_t i = 0; i < pairs; i++) {
    upper[i] = row + 2 * i;
    lower[i] = upper[i] + (upper[i] + 1 < t->rows);
    UNROLLED for (int64_t j = 0; j < INT64_C(2) * vectors; j++) sums[i][j] = vdupq_n_s32(0);
  }
  for (int64_t q = 0; q < t->blocks; q++) {
    const int8_t *a = (const int8_t *)t->a + q * t->a_block;
    const int8_t *b = (const int8_t *)t->b + q * t->b_block;
    for (int64_t left = t->steps; left > 0; left--, a += t->a_step, b += t->b_step) {
      int8x16_t rhs[2 * VECTORS];
      UNROLLED for (int64_t j = 0; j < INT64_C(2) * vectors; j++) rhs[j] =
          vld1q_s8(b + t->b_vector[j / 2] + j % 2 * VECTOR_BYTES);
      UNROLLED for (int i = 0; i < pairs; i++) {
        const int8x16_t lhs =
            vcombine_s8(vld1_s8(a + upper[i] * t->a_row), vld1_s8(a + lower[i] * t->a_row));
        UNROLLED for (int64_t j = 0; j < INT64_C(2) * vectors; j++) sums[i][j] =
            unsigned_lhs ? vusmmlaq_s32(sums[i][j], (uint8x16_t)lhs, rhs[j])
                         : vmmlaq_s32(sums[i][j], lhs, rhs[j]);
      }
    }
  }
  UNROLLED for (int i = 0; i < pairs; i++) {
    UNROLLED for (int64_t j = 0; j < vectors; j++) {
      const int64x2_t left = (int64x2_t)sums[i][2 * j], right = (int64x2_t)sums[i][2 * j + 1];
      vu32 first = (vu32)vzip1q_s64(left, right), second = (vu32)vzip2q_s64(left, right);
      char *column = t->c + t->c_vector[j];
      if (t->accumulate) {
        first += u32_load(column + upper[i] * t->c_row);
        second += u32_load(column + lower[i] * t->c_row);
      }
      u32_store(column + upper[i] * t->c_row, first);
      if (lower[i] != upper[i]) u32_store(column + lower[i] * t->c_row, second);
    }
  }
}

INLINE void rows(const tpk_tile_args *t, int vectors, bool unsigned_lhs) {
  int64_t row = 0;
  for (; t->rows - row >= ROWS - 1; row += ROWS) block(t, row, ROW_PAIRS, vectors, unsigned_lhs);
  for (; t->rows - row >= 3; row += 4) block(t, row, 2, vectors, unsigned_lhs);
  if (row < t->rows) block(t, row, 1, vectors, unsigned_lhs);
}

static void run_i8(const tpk_tile_args *t) {
  t->vectors == VECTORS ? rows(t, VECTORS, false) : rows(t, 1, false);
}

static void run_u8(const tpk_tile_args *t) {
  t->vectors == VECTORS ? rows(t, VECTORS, true) : rows(t, 1, true);
}

const tpk_tile tpk_neon_i8mm_i8x8 = {run_i8, ROWS, VECTORS};
const tpk_tile tpk_neon_i8mm_u8i8x8 = {run_u8, ROWS, VECTORS};
