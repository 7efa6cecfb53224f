/* The inner loops of pack and unpack. */

/* In pieces of 16 bytes, which is all the alignment that malloc gives. */
INLINE void stream_vector(char *to, vf32 v) {
  UNROLLED for (int at = 0; at < VECTOR_BYTES; at += 16) stream16(to + at, (const char *)&v + at);
}

/* Streaming pays only for whole cache lines, so a row of the result must span several. */
INLINE bool can_stream(const char *to, int64_t strides, int64_t contiguous_bytes) {
  return ((uintptr_t)to | (uintptr_t)strides) % 16 == 0 &&
         contiguous_bytes >= INT64_C(4) * TPK_LINE;
}

/* The last piece overlaps the one before it, so that none reaches past the run. */
SPECIALIZED void copy_pieces(const tpk_runs *runs, int64_t run, size_t piece, bool stream) {
  const tpk_runs r = *runs;
  const int64_t last = run - (int64_t)piece;
  for (int64_t j = 0; j < r.count; j++)
    for (int64_t i = 0; i < r.rows; i++) {
      char *to = r.to + j * r.to_step + i * r.to_row;
      const char *from = r.from + j * r.from_step + i * r.from_row;
      for (int64_t at = 0; at < last; at += (int64_t)piece)
        stream ? stream16(to + at, from + at) : (void)memcpy(to + at, from + at, piece);
      stream ? stream16(to + last, from + last) : (void)memcpy(to + last, from + last, piece);
    }
}

static void copy_runs(const tpk_runs *runs) {
  const int64_t run = runs->run, contiguous = runs->to_row == run ? run * runs->rows : run;
  if (runs->stream && can_stream(runs->to, run | runs->to_row | runs->to_step, contiguous))
    run == TPK_LINE ? copy_pieces(runs, TPK_LINE, 16, true) : copy_pieces(runs, run, 16, true);
  else if (run == (int64_t)PANEL_VECTORS * VECTOR_BYTES)
    copy_pieces(runs, (int64_t)PANEL_VECTORS * VECTOR_BYTES, VECTOR_BYTES, false);
  else if (run >= VECTOR_BYTES)
    /* NOLINTNEXTLINE(bugprone-branch-clone): the same as below only for 16-byte vectors. */
    copy_pieces(runs, run, VECTOR_BYTES, false);
  else
    copy_pieces(runs, run, 16, false);
}

#ifndef TRANSPOSES
/* Zipping the upper rows with the lower ones, log2(LANES) times over, transposes them. */
INLINE void load_transposed(vf32 *rows, const char *first_row, int64_t next_row) {
  UNROLLED for (int i = 0; i < LANES; i++) rows[i] = f32_load(first_row + i * next_row);
  UNROLLED for (int round = 0; round < __builtin_ctz(LANES); round++) {
    vf32 zipped[LANES];
    UNROLLED for (int64_t i = 0; i < LANES / 2; i++) {
      zipped[2 * i] = zip_low(rows[i], rows[i + LANES / 2]);
      zipped[2 * i + 1] = zip_high(rows[i], rows[i + LANES / 2]);
    }
    UNROLLED for (int i = 0; i < LANES; i++) rows[i] = zipped[i];
  }
}
#endif

/* The last square of each direction overlaps the one before it. */
static void transpose(char *to, int64_t to_row, const char *from, int64_t from_row, int64_t rows,
                      int64_t columns, bool stream) {
  stream = stream && rows == LANES && to_row == VECTOR_BYTES && can_stream(to, 0, columns * to_row);
  for (int64_t next_j = 0; next_j < columns; next_j += LANES)
    for (int64_t next_i = 0; next_i < rows; next_i += LANES) {
      const int64_t i = next_i < rows - LANES ? next_i : rows - LANES;
      const int64_t j = next_j < columns - LANES ? next_j : columns - LANES;
      vf32 square[LANES];
      load_transposed(square, from + i * from_row + j * 4, from_row);
      char *corner = to + j * to_row + i * 4;
      if (stream) {
        UNROLLED for (int k = 0; k < LANES; k++) stream_vector(corner + k * to_row, square[k]);
      } else {
        UNROLLED for (int k = 0; k < LANES; k++) f32_store(corner + k * to_row, square[k]);
      }
    }
}

INLINE void interleave_rows(char *restrict to, const char *restrict from, int64_t from_row,
                            int rows, int64_t columns) {
  const int64_t bytes = 4 / rows;
  for (int64_t j = 0; j < columns; j++) {
    UNROLLED for (int i = 0; i < rows; i++)
        memcpy(to + j * 4 + i * bytes, from + i * from_row + j * bytes, (size_t)bytes);
  }
}

/* Compilers vectorize these loops well, the more so for the width that the matmul packs. */
static void interleave(char *to, const char *from, int64_t from_row, int64_t rows,
                       int64_t columns) {
  if (rows == 2)
    interleave_rows(to, from, from_row, 2, columns);
  else
    interleave_rows(to, from, from_row, 4, columns);
}
