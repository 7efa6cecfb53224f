/* Defines one microkernel (see tpk_tile_args) each time it is included. Its parameters:
 *
 *   TILE_NAME             the name, after the file's TILE_PREFIX
 *   TILE_SUM              the vector type of the sums
 *   TILE_LHS(address)     one group of A, spread over the lanes
 *   TILE_RHS(address)     one vector of B's groups
 *   TILE_MADD(sum, a, b)  the sum with their products added
 *   TILE_ROWS             optional: 4, if six rows of sums would leave too few registers
 *   TILE_PEAK             optional: adds an unrolled loop for dense calls
 *   TILE_BIASED           optional: the table marks it TPK_BIASED
 *
 * The sums take TILE_ROWS by PANEL_VECTORS registers; smaller blocks serve the edges. */
#ifndef TILE_ROWS
#define TILE_ROWS 6
#endif
#define TILE_FUNCTION(suffix) JOIN(JOIN(TILE_PREFIX, TILE_NAME), suffix)

INLINE void TILE_FUNCTION(_step)(TILE_SUM sums[][PANEL_VECTORS], int rows, int vectors,
                                 const char *a, int64_t a_row, const char *b,
                                 const int64_t *b_vector) {
  __typeof__(TILE_RHS(b)) rhs[PANEL_VECTORS];
  UNROLLED for (int j = 0; j < vectors; j++) rhs[j] = TILE_RHS(b + b_vector[j]);
  UNROLLED for (int i = 0; i < rows; i++) {
    const __typeof__(TILE_LHS(a)) lhs = TILE_LHS(a + i * a_row);
    UNROLLED for (int j = 0; j < vectors; j++) sums[i][j] = TILE_MADD(sums[i][j], lhs, rhs[j]);
  }
}

#ifdef TILE_PEAK
/* Constant distances cost no registers and no additions. Gives the number of steps done. */
INLINE int64_t TILE_FUNCTION(_dense)(TILE_SUM sums[][PANEL_VECTORS], const tpk_tile_args *t,
                                     const char *a) {
  enum { UNROLL = 4, GROUP = sizeof sums[0][0][0], PANEL = PANEL_VECTORS * VECTOR_BYTES };
  const int64_t b_vector[] = {0, VECTOR_BYTES, INT64_C(2) * VECTOR_BYTES,
                              INT64_C(3) * VECTOR_BYTES};
  const int64_t a_row = t->a_row, ahead_step = t->ahead_step, steps = t->steps / UNROLL * UNROLL;
  const char *b = t->b, *ahead = t->ahead ? t->ahead : a;
  for (const char *end = b + steps * PANEL; b != end; ahead += ahead_step) {
    __builtin_prefetch(ahead, 0, 2);
    UNROLLED for (int k = 0; k < UNROLL; k++, a += GROUP, b += PANEL) {
#ifdef PREFETCH_BYTES
      UNROLLED for (int line = 0; line < PANEL; line += TPK_LINE)
          __builtin_prefetch(b + PREFETCH_BYTES + line);
#endif
      TILE_FUNCTION(_step)(sums, TILE_ROWS, PANEL_VECTORS, a, a_row, b, b_vector);
    }
  }
  return steps;
}
#endif

INLINE void TILE_FUNCTION(_block)(const tpk_tile_args *t, int64_t row, int rows, int vector,
                                  int vectors, bool dense) {
  TILE_SUM sums[TILE_ROWS][PANEL_VECTORS];
  int64_t b_vector[PANEL_VECTORS];
  const int64_t c_row = t->c_row;
  char *c = t->c + row * c_row;
  UNROLLED for (int j = 0; j < vectors; j++) {
    b_vector[j] = t->b_vector[vector + j] - t->b_vector[vector];
    UNROLLED for (int i = 0; i < rows; i++) {
      sums[i][j] = (TILE_SUM){0};
      if (dense) __builtin_prefetch(c + i * c_row + t->c_vector[j], 1, 2);
    }
  }

  int64_t first_step = 0;
#ifdef TILE_PEAK
  if (dense) first_step = TILE_FUNCTION(_dense)(sums, t, t->a + row * t->a_row);
#endif
  const int64_t a_row = t->a_row, a_step = t->a_step, b_step = t->b_step;
  for (int64_t block = 0; block < t->blocks; block++) {
    const char *a = t->a + row * a_row + block * t->a_block + first_step * a_step;
    const char *b = t->b + t->b_vector[vector] + block * t->b_block + first_step * b_step;
    for (int64_t left = t->steps - first_step; left > 0; left--, a += a_step, b += b_step)
      TILE_FUNCTION(_step)(sums, rows, vectors, a, a_row, b, b_vector);
  }

  const bool accumulate = t->accumulate;
  const char *bias = t->bias;
  UNROLLED for (int j = 0; j < vectors; j++) {
    char *column = c + t->c_vector[vector + j];
    UNROLLED for (int i = 0; i < rows; i++) {
      TILE_SUM sum = sums[i][j];
#ifdef TILE_BIASED
      if (bias) sum -= u32_load(bias + (int64_t)(vector + j) * VECTOR_BYTES);
#else
      (void)bias;
#endif
      if (accumulate) sum += (TILE_SUM)u32_load(column + i * c_row);
      u32_store(column + i * c_row, (vu32)sum);
    }
  }
}

INLINE void TILE_FUNCTION(_rows)(const tpk_tile_args *t, int64_t row, int vector, int vectors) {
  for (; TILE_ROWS > 4 && takes_whole_block(t->rows - row, TILE_ROWS); row += TILE_ROWS)
    TILE_FUNCTION(_block)(t, row, TILE_ROWS, vector, vectors, false);
  for (; t->rows - row >= 4; row += 4) TILE_FUNCTION(_block)(t, row, 4, vector, vectors, false);
  for (; t->rows - row >= 2; row += 2) TILE_FUNCTION(_block)(t, row, 2, vector, vectors, false);
  if (row < t->rows) TILE_FUNCTION(_block)(t, row, 1, vector, vectors, false);
}

static __attribute__((noinline)) void TILE_FUNCTION(_any)(const tpk_tile_args *t, int64_t row) {
  if (PANEL_VECTORS > 2 && t->vectors == PANEL_VECTORS) {
    TILE_FUNCTION(_rows)(t, row, 0, PANEL_VECTORS);
    return;
  }
  if (t->vectors >= 2) TILE_FUNCTION(_rows)(t, row, 0, 2);
  if (t->vectors % 2) TILE_FUNCTION(_rows)(t, row, (int)t->vectors - 1, 1);
}

static void TILE_FUNCTION(_run)(const tpk_tile_args *t) {
  int64_t row = 0;
#ifdef TILE_PEAK
  if (t->dense && t->vectors == PANEL_VECTORS)
    for (; takes_whole_block(t->rows - row, TILE_ROWS); row += TILE_ROWS)
      TILE_FUNCTION(_block)(t, row, TILE_ROWS, 0, PANEL_VECTORS, true);
#endif
  if (row < t->rows) TILE_FUNCTION(_any)(t, row);
}

const tpk_tile TILE_FUNCTION() = {TILE_FUNCTION(_run), TILE_ROWS, PANEL_VECTORS};

#undef TILE_FUNCTION
#undef TILE_NAME
#undef TILE_SUM
#undef TILE_LHS
#undef TILE_RHS
#undef TILE_MADD
#undef TILE_ROWS
#undef TILE_PEAK
#undef TILE_BIASED
