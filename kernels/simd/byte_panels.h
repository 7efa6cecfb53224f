/* Packs a block of B for simd/byte_strips.h, which explains the two forms.
 *
 * A panel has two vectors of columns, and holds their groups in the order of K: as they are, or,
 * if it is `wide`, as a vector of even pairs and one of odd pairs. A wide panel starts with the
 * columns' terms. Columns and steps beyond the block are zeros. */

enum {
  PANEL_COLUMNS = 2 * LANES,
  SUMS_BYTES = 2 * VECTOR_BYTES, /* Of one row of sums under a panel. */
  ROWS_AHEAD = 8,
};

INLINE int64_t groups_in(int64_t depth) {
  return tpk_ceil_div(depth, 4);
}

INLINE int64_t group_bytes(bool wide) {
  return wide ? 2 * SUMS_BYTES : SUMS_BYTES;
}

INLINE int64_t group_offset(int64_t group, bool wide) {
  return (wide ? SUMS_BYTES : 0) + group * group_bytes(wide);
}

INLINE int64_t panel_bytes(int64_t depth, bool wide) {
  return tpk_packed_column_bytes(depth, wide) * PANEL_COLUMNS;
}

/* The steps from k on of `count` lines, a vector for each, with zeros beyond the depth. This is for
 * lines that are strided or that end within the vector. */
SPECIALIZED void load_steps(vu32 *to, const tpk_byte_lines *lines, int64_t first, int64_t count,
                            int64_t k) {
  const int64_t left = tpk_min(lines->depth - k, VECTOR_BYTES);
  const char *line = lines->first + first * lines->next;
  const bool has_last_vector = lines->step == 1 && lines->depth >= VECTOR_BYTES;
  vu32 padded[LANES][2];
  for (int64_t i = 0; i < count; i++) {
    const char *steps = line + i * lines->next + k * lines->step;
    padded[i][0] = has_last_vector ? u32_load(steps + left - VECTOR_BYTES) : (vu32){0};
    padded[i][1] = (vu32){0};
    for (int64_t j = 0; !has_last_vector && j < left; j++)
      ((char *)padded[i])[VECTOR_BYTES - left + j] = steps[j * lines->step];
  }
  for (int64_t i = 0; i < count; i++) to[i] = u32_load((char *)padded[i] + VECTOR_BYTES - left);
}

/* Gives `terms` with those of the pairs added. */
INLINE vu32 store_pairs(char *to, i16_pair pairs, vu32 terms) {
  u32_store(to, pairs.even), u32_store(to + VECTOR_BYTES, pairs.odd);
  return i16_madd(terms, pairs.even, pairs.odd);
}

/* Adds a group to a panel, from four rows of PANEL_COLUMNS bytes. */
SPECIALIZED void weave_group(char *panel, int64_t group, const char *rows, int64_t next_row,
                             bool wide) {
  char *to = panel + group_offset(group, wide);
#ifdef MULTIPLIES_BYTES
  if (!wide) {
    UNROLLED for (int64_t j = 0; j < PANEL_COLUMNS; j += 16)
        weave16(to + 4 * j, rows + j, next_row);
    return;
  }
#endif
  vu32 even[2], odd[2];
  weave_bytes(even, rows, 2 * next_row), weave_bytes(odd, rows + next_row, 2 * next_row);
  UNROLLED for (int64_t j = 0; j < 2; j++) {
    const vu32 terms = store_pairs(to + j * SUMS_BYTES, (i16_pair){even[j], odd[j]}, (vu32){0});
    u32_store(panel + j * VECTOR_BYTES, u32_load(panel + j * VECTOR_BYTES) - terms);
  }
}

SPECIALIZED void pack_by_rows(char *panels, const tpk_byte_lines *given, bool wide) {
  const tpk_byte_lines b = *given;
  const int64_t next_panel = panel_bytes(b.depth, wide);
  const int64_t columns = b.count - b.count % PANEL_COLUMNS, depth = b.depth - b.depth % 4;
  for (int64_t i = 0; wide && i * PANEL_COLUMNS < b.count; i++)
    memset(panels + i * next_panel, 0, SUMS_BYTES);
  for (int64_t k = 0; k < depth; k += 4) {
    const char *rows = b.first + k * b.step;
    char *panel = panels;
    for (int64_t column = 0; column < columns; column += PANEL_COLUMNS, panel += next_panel) {
      if (column % TPK_LINE == 0) {
        UNROLLED for (int i = 0; i < 4; i++)
            prefetch_past(rows + i * b.step + column, ROWS_AHEAD * b.step);
      }
      weave_group(panel, k / 4, rows + column, b.step, wide);
    }
  }
  /* The last rows and the last columns go through a padded copy. */
  for (int64_t column = 0; column < b.count; column += PANEL_COLUMNS, panels += next_panel)
    for (int64_t k = column < columns ? depth : 0; k < b.depth; k += 4) {
      char rows[4][PANEL_COLUMNS] = {{0}};
      for (int64_t i = 0; i < tpk_min(b.depth - k, 4); i++)
        memcpy(rows[i], b.first + (k + i) * b.step + column,
               (size_t)tpk_min(b.count - column, PANEL_COLUMNS));
      weave_group(panels, k / 4, (const char *)rows, PANEL_COLUMNS, wide);
    }
}

/* Stores the first `groups` of LANES groups of a vector of columns, and gives the new terms. */
SPECIALIZED vu32 store_square(char *to, const char *columns, int64_t next_column, int64_t groups,
                              vu32 terms, bool wide) {
  vf32 square[LANES];
  load_transposed(square, columns, next_column);
  UNROLLED for (int64_t g = 0; g < LANES; g++) {
    if (g < groups && wide)
      terms = store_pairs(to + g * group_bytes(wide), i8_split((vu32)square[g]), terms);
    else if (g < groups)
      f32_store(to + g * group_bytes(wide), square[g]);
  }
  return terms;
}

/* For any strides, though only dense columns are fast. */
SPECIALIZED void pack_by_columns(char *panels, const tpk_byte_lines *given, bool wide) {
  const tpk_byte_lines b = *given;
  for (int64_t first = 0; first < b.count; first += LANES) {
    char *panel = panels + first / PANEL_COLUMNS * panel_bytes(b.depth, wide);
    const int64_t half = first / LANES % 2, columns = tpk_min(b.count - first, LANES);
    const int64_t dense = b.step == 1 && columns == LANES ? b.depth - b.depth % VECTOR_BYTES : 0;
    char *to = panel + group_offset(0, wide) + half * group_bytes(wide) / 2;
    const char *from = b.first + first * b.next;
    vu32 terms = {0};
    int64_t k = 0;
    for (; k < dense; k += VECTOR_BYTES, to += LANES * group_bytes(wide)) {
      if (k % TPK_LINE == 0) {
        UNROLLED for (int j = 0; j < LANES; j++)
            prefetch_past(from + j * b.next + k, LANES * b.next);
      }
      terms = store_square(to, from + k, b.next, LANES, terms, wide);
    }
    for (; k < b.depth; k += VECTOR_BYTES, to += LANES * group_bytes(wide)) {
      vu32 padded[LANES] = {{0}};
      load_steps(padded, &b, first, columns, k);
      terms =
          store_square(to, (const char *)padded, VECTOR_BYTES, groups_in(b.depth - k), terms, wide);
    }
    if (wide) u32_store(panel + half * VECTOR_BYTES, -terms);
  }
}

SPECIALIZED void pack_panels(char *panels, const tpk_byte_lines *b, bool wide) {
  b->next == 1 ? pack_by_rows(panels, b, wide) : pack_by_columns(panels, b, wide);
}
