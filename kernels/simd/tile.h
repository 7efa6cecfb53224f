/* Defines one microkernel (see tpk_tile_args) each time it is included. Its parameters:
 *
 *   TILE_NAME             the name, after the file's TILE_PREFIX
 *   TILE_SUM              the vector type of the sums
 *   TILE_LHS(address)     one group of A, spread over the lanes
 *   TILE_RHS(address)     one vector of B's groups
 *   TILE_MADD(sum, a, b)  the sum with their products added
 *   TILE_ROWS             optional: 4, if six rows of sums would leave too few registers
 *   TILE_PEAK             optional: adds an unrolled, prefetching loop for packed panels
 *   TILE_BIASED           optional: the table marks it TPK_BIASED
 *
 * The sums take TILE_ROWS by PANEL_VECTORS registers; smaller blocks serve the edges. */
#ifndef TILE_ROWS
#define TILE_ROWS 6
#endif
#define TILE_FUNCTION(suffix) JOIN(JOIN(TILE_PREFIX, TILE_NAME), suffix)

SPECIALIZED void TILE_FUNCTION(_step)(TILE_SUM sums[][PANEL_VECTORS], int rows, int vectors,
                                      const char *a, int64_t a_row, const char *b,
                                      const int64_t *b_vector) {
  __typeof__(TILE_RHS(b)) rhs[PANEL_VECTORS];
  UNROLLED for (int j = 0; j < vectors; j++) rhs[j] = TILE_RHS(b + b_vector[j]);
  UNROLLED for (int i = 0; i < rows; i++) {
    const __typeof__(TILE_LHS(a)) lhs = TILE_LHS(a + i * a_row);
    UNROLLED for (int j = 0; j < vectors; j++) {
      TILE_SUM sum = TILE_MADD(sums[i][j], lhs, rhs[j]);
#ifdef TILE_PEAK
      KEEP_IN_REGISTERS(sum, lhs, rhs[j]);
#endif
      sums[i][j] = sum;
    }
  }
}

SPECIALIZED void TILE_FUNCTION(_clear)(TILE_SUM sums[][PANEL_VECTORS], int rows, int vectors) {
  UNROLLED for (int i = 0; i < rows; i++) {
    UNROLLED for (int j = 0; j < vectors; j++) sums[i][j] = (TILE_SUM){0};
  }
}

SPECIALIZED void TILE_FUNCTION(_store)(TILE_SUM sums[][PANEL_VECTORS], const tpk_tile_args *t,
                                       int64_t row, int rows, int vector, int vectors,
                                       const int64_t *c_vector) {
  const bool accumulate = t->accumulate;
  const int64_t c_row = t->c_row;
  char *c = t->c + row * c_row;
  UNROLLED for (int i = 0; i < rows; i++) {
    UNROLLED for (int j = 0; j < vectors; j++) {
      TILE_SUM sum = sums[i][j];
      char *to = c + i * c_row + c_vector[vector + j];
#ifdef TILE_BIASED
      if (t->bias) sum -= u32_load(t->bias + (int64_t)(vector + j) * VECTOR_BYTES);
#endif
      if (accumulate) sum += (TILE_SUM)u32_load(to);
      u32_store(to, (vu32)sum);
    }
  }
}

#ifdef TILE_PEAK
/* Constant distances cost no registers and no additions. */
INLINE void TILE_FUNCTION(_dense)(const tpk_tile_args *t, tpk_fetcher *fetcher) {
  TILE_SUM sums[TILE_ROWS][PANEL_VECTORS];
  enum { GROUP = sizeof sums[0][0][0], PANEL = PANEL_VECTORS * VECTOR_BYTES };
  /* C comes to L2 at the start, and to L1 just before the last steps, or B would evict it. */
  enum { UNROLL = 4, UNROLLED_GROUPS = UNROLL * GROUP, LAST_STEPS = 12 };
  const int64_t offsets[] = {0, VECTOR_BYTES, INT64_C(2) * VECTOR_BYTES, INT64_C(3) * VECTOR_BYTES};
  const int64_t a_row = t->a_row;
  const char *a = t->a, *b = t->b, *ahead = t->ahead;
  const int64_t unrolled = t->steps > LAST_STEPS ? (t->steps - LAST_STEPS) / UNROLL * UNROLL : 0;
  const char *end = b + t->steps * PANEL, *unrolled_end = b + unrolled * PANEL;
  TILE_FUNCTION(_clear)(sums, TILE_ROWS, PANEL_VECTORS);
  prefetch_rows(t->c, t->c_row, TILE_ROWS, PANEL, false);
  for (; b != unrolled_end; ahead += UNROLLED_GROUPS) {
    if (fetcher) {
      UNROLLED for (int line = 0; line < PANEL; line += TPK_LINE) tpk_fetch_line(fetcher);
    } else {
      UNROLLED for (int i = 0; i < TPK_AHEAD_ROWS; i++)
          __builtin_prefetch(ahead + i * a_row, 0, TO_L2);
    }
    UNROLLED for (int k = 0; k < UNROLL; k++, a += GROUP, b += PANEL) {
#ifdef PREFETCH_BYTES
      UNROLLED for (int line = 0; line < PANEL; line += TPK_LINE)
          __builtin_prefetch(b + PREFETCH_BYTES + line);
#endif
      TILE_FUNCTION(_step)(sums, TILE_ROWS, PANEL_VECTORS, a, a_row, b, offsets);
    }
  }
  prefetch_rows(t->c, t->c_row, TILE_ROWS, PANEL, true);
  for (; b != end; a += GROUP, b += PANEL)
    TILE_FUNCTION(_step)(sums, TILE_ROWS, PANEL_VECTORS, a, a_row, b, offsets);
  TILE_FUNCTION(_store)(sums, t, 0, TILE_ROWS, 0, PANEL_VECTORS, offsets);
}
#endif

SPECIALIZED void TILE_FUNCTION(_block)(const tpk_tile_args *t, int64_t row, int rows, int vector,
                                       int vectors) {
  TILE_SUM sums[TILE_ROWS][PANEL_VECTORS];
  int64_t b_vector[PANEL_VECTORS];
  UNROLLED for (int j = 0; j < vectors; j++) b_vector[j] =
      t->b_vector[vector + j] - t->b_vector[vector];
  TILE_FUNCTION(_clear)(sums, rows, vectors);
  const int64_t a_row = t->a_row, a_step = t->a_step, b_step = t->b_step, b_ahead = t->b_ahead;
  for (int64_t block = 0; block < t->blocks; block++) {
    const char *a = t->a + row * a_row + block * t->a_block;
    const char *b = t->b + t->b_vector[vector] + block * t->b_block;
    for (int64_t left = t->steps; left > 0; left--, a += a_step, b += b_step) {
      prefetch_past(b, b_ahead);
      TILE_FUNCTION(_step)(sums, rows, vectors, a, a_row, b, b_vector);
    }
  }
  TILE_FUNCTION(_store)(sums, t, row, rows, vector, vectors, t->c_vector);
}

SPECIALIZED void TILE_FUNCTION(_rows)(const tpk_tile_args *t, int vector, int vectors) {
  int64_t row = 0;
  /* Seven or eight rows are better done with four first than with six. */
  for (; TILE_ROWS > 4 && (t->rows - row == TILE_ROWS || t->rows - row > 8); row += TILE_ROWS)
    TILE_FUNCTION(_block)(t, row, TILE_ROWS, vector, vectors);
#ifdef TILE_PEAK
  if (t->rows - row == 5) TILE_FUNCTION(_block)(t, row, 5, vector, vectors), row += 5;
#endif
  for (; t->rows - row >= 4; row += 4) TILE_FUNCTION(_block)(t, row, 4, vector, vectors);
#ifdef TILE_PEAK
  if (t->rows - row == 3) TILE_FUNCTION(_block)(t, row, 3, vector, vectors), row += 3;
#endif
  for (; t->rows - row >= 2; row += 2) TILE_FUNCTION(_block)(t, row, 2, vector, vectors);
  if (row < t->rows) TILE_FUNCTION(_block)(t, row, 1, vector, vectors);
}

static __attribute__((noinline)) void TILE_FUNCTION(_any)(const tpk_tile_args *t) {
  if (PANEL_VECTORS > 2 && t->vectors == PANEL_VECTORS) {
    TILE_FUNCTION(_rows)(t, 0, PANEL_VECTORS);
    return;
  }
  if (t->vectors >= 2) TILE_FUNCTION(_rows)(t, 0, 2);
  if (t->vectors % 2) TILE_FUNCTION(_rows)(t, (int)t->vectors - 1, 1);
}

static void TILE_FUNCTION(_run)(const tpk_tile_args *t) {
#ifdef TILE_PEAK
  const bool is_dense = t->ahead && t->rows == TILE_ROWS && t->vectors == PANEL_VECTORS;
  if (is_dense && t->fetcher) {
    tpk_fetcher in_registers = *t->fetcher;
    TILE_FUNCTION(_dense)(t, &in_registers);
    *t->fetcher = in_registers;
    return;
  }
  if (is_dense) {
    TILE_FUNCTION(_dense)(t, NULL);
    return;
  }
#endif
  TILE_FUNCTION(_any)(t);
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
