/* Signed bytes as the 16-bit pairs that i16_madd takes. */

/* Twice LANES columns of two rows, side by side. */
INLINE void weave_bytes(vu32 *to, const char *row, int64_t next_row) {
#ifdef WEAVES_BYTES
  i8_weave(to, row, row + next_row);
#else
  const vu32 first = i8_widen(row), second = i8_widen(row + next_row);
  const vf32 even = (vf32)((first & 0xFFFF) | second << 16);
  const vf32 odd = (vf32)(first >> 16 | (second & 0xFFFF0000U));
  to[0] = (vu32)zip_low(even, odd), to[1] = (vu32)zip_high(even, odd);
#endif
}

/* Rows of B that are read side by side. */
enum { WOVEN_ROWS = 16 };

/* Each of these packs whole vectors from the first column on, and gives how many columns. */

static int64_t pack_pairs_by_rows(const tpk_pairs *given, int64_t depth) {
  const tpk_pairs p = *given;
  const int64_t pair = INT64_C(2) * LANES, columns = p.width % pair ? 0 : p.columns / pair * pair;
  const int64_t step_bytes = p.width * 4, panel_bytes = (p.depth + 1) / 2 * step_bytes;
  for (int64_t first = 0; first < depth; first += WOVEN_ROWS) {
    const int64_t end = first + WOVEN_ROWS < depth ? first + WOVEN_ROWS : depth;
    char *panel = p.to;
    for (int64_t column = 0, lane = 0; column < columns; column += pair, lane += pair) {
      if (lane == p.width) lane = 0, panel += panel_bytes;
      char *to = panel + first / 2 * step_bytes + lane * 4;
      for (int64_t k = first; k < end; k += 2, to += step_bytes) {
        vu32 woven[2];
        weave_bytes(woven, p.from + k * p.row + column, p.row);
        u32_store(to, woven[0]), u32_store(to + VECTOR_BYTES, woven[1]);
      }
    }
  }
  return columns;
}

static int64_t pack_pairs_by_columns(const tpk_pairs *given, int64_t depth) {
  const tpk_pairs p = *given;
  const int64_t columns = p.columns / LANES * LANES, step_bytes = p.width * 4;
  const int64_t panel_bytes = (p.depth + 1) / 2 * step_bytes;
  for (int64_t column = 0; column < columns; column += LANES) {
    char *to = p.to + column / p.width * panel_bytes + column % p.width * 4;
    /* The last square overlaps the one before it. */
    for (int64_t next = 0; next < depth; next += INT64_C(2) * LANES) {
      const int64_t k = next < depth - INT64_C(2) * LANES ? next : depth - INT64_C(2) * LANES;
      vf32 square[LANES];
      UNROLLED for (int j = 0; j < LANES; j++) square[j] =
          (vf32)i8_widen(p.from + (column + j) * p.column + k);
      transpose_square(square);
      UNROLLED for (int j = 0; j < LANES; j++) f32_store(to + (k / 2 + j) * step_bytes, square[j]);
    }
  }
  return columns;
}

static void pack_pairs(const tpk_pairs *p) {
  const int64_t depth = p->depth - p->depth % 2, steps = (p->depth + 1) / 2;
  int64_t done = 0;
  if (p->column == 1)
    done = pack_pairs_by_rows(p, depth);
  else if (p->row == 1 && depth >= INT64_C(2) * LANES)
    done = pack_pairs_by_columns(p, depth);
  for (int64_t first = 0; first < p->columns; first += p->width)
    for (int64_t step = first + p->width <= done ? depth / 2 : 0; step < steps; step++) {
      int16_t *to = (int16_t *)p->to + (first * steps + step * p->width) * 2;
      const int64_t begin = step < depth / 2 && done > first ? done - first : 0;
      const int64_t end = p->columns - first < p->width ? p->columns - first : p->width;
      const int8_t *from = (const int8_t *)p->from + 2 * step * p->row + first * p->column;
      for (int64_t j = begin; j < end; j++) {
        to[2 * j] = (int16_t)from[j * p->column];
        to[2 * j + 1] = (int16_t)(step < depth / 2 ? from[j * p->column + p->row] : 0);
      }
      memset(to + 2 * end, 0, (size_t)(p->width - end) * 4);
    }
}
