/* Defines the two loops of a narrow product (see tpk_narrow_args) each time it is included. Both
 * read the large operand once, where it lies. Rows that they read side by side lie far apart where
 * they can, since a few long streams get the most out of memory. Its parameters:
 *
 *   NARROW_NAME                  the prefix of the functions
 *   NARROW_SUM, NARROW_SCALAR    the vector type of the sums, and that of one lane
 *   NARROW_ADD_LANES(sums)       the sum of their lanes
 *   NARROW_FEW, NARROW_MANY      the element types of the two operands
 *   NARROW_LOAD(address)         as many of `many` as fill a vector of `few`
 *   NARROW_WEAVE(to, row, next)  two vectors of groups, from one row of `many` or from two
 *   NARROW_MADD(sum, a, b)
 *   NARROW_DOT_ROWS              the rows of `many` that meet four of `few` at once
 *   NARROW_STEPS                 the groups of `many` that stay in registers */
#ifndef TP_KERNELS_SIMD_NARROW_H
#define TP_KERNELS_SIMD_NARROW_H
enum { STREAMS = 5 };
#endif

#define NARROW(suffix) JOIN(NARROW_NAME, suffix)
#define GROUP ((int64_t)(4 / sizeof(NARROW_FEW)))
#define MANY_BYTES ((int64_t)sizeof(NARROW_MANY))

INLINE NARROW_SCALAR NARROW(_product)(const char *few, const char *many) {
  NARROW_FEW a;
  NARROW_MANY b;
  memcpy(&a, few, sizeof a), memcpy(&b, many, sizeof b);
  return (NARROW_SCALAR)(a * b);
}

SPECIALIZED void NARROW(_dot_step)(NARROW_SUM sums[][STREAMS], const char *few, int64_t few_row,
                                   int few_count, const char *many, int64_t many_row,
                                   int many_count) {
  NARROW_SUM b[STREAMS];
  UNROLLED for (int j = 0; j < many_count; j++) {
    NARROW_SUM loaded = NARROW_LOAD(many + j * many_row);
    LOAD_ONCE(loaded);
    b[j] = loaded;
  }
  UNROLLED for (int i = 0; i < few_count; i++) {
    const NARROW_SUM a = (NARROW_SUM)u32_load(few + i * few_row);
    UNROLLED for (int j = 0; j < many_count; j++) {
      NARROW_SUM sum = NARROW_MADD(sums[i][j], a, b[j]);
      KEEP_IN_REGISTERS(sum, a, b[j]);
      sums[i][j] = sum;
    }
  }
}

SPECIALIZED void NARROW(_dot_block)(const tpk_narrow_args *t, int64_t first_few, int few_count,
                                    int64_t first_many, int many_count, int64_t apart) {
  enum { STEP = LANES * GROUP, STEP_BYTES = STEP * MANY_BYTES };
  const int64_t few_row = t->few_row, many_row = apart * t->many_row;
  const char *few = t->few + first_few * few_row, *many = t->many + first_many * t->many_row;
  const char *const end = many + t->depth / STEP * STEP_BYTES;
  /* The strips of `few` share the fetching, so that memory is busy under all of them. */
  const int64_t strips = t->few_count / 4;
  int64_t ahead[STREAMS];
  UNROLLED for (int j = 0; j < many_count; j++) ahead[j] =
      (j < strips ? j : 0) == first_few / 4 && first_few % 4 == 0 ? t->ahead : 0;
  NARROW_SUM sums[4][STREAMS];
  UNROLLED for (int i = 0; i < few_count; i++) {
    UNROLLED for (int j = 0; j < many_count; j++) sums[i][j] = (NARROW_SUM){0};
  }
  do {
    if (few_count == 4 && (uintptr_t)many % TPK_LINE < STEP_BYTES) {
      UNROLLED for (int j = 0; j < many_count; j++) prefetch_past(many + j * many_row, ahead[j]);
    }
    NARROW(_dot_step)(sums, few, few_row, few_count, many, many_row, many_count);
    few += VECTOR_BYTES, many += STEP_BYTES;
  } while (many != end);
  char *out = t->out + first_few * t->out_few + first_many * t->out_many;
  UNROLLED for (int i = 0; i < few_count; i++) {
    UNROLLED for (int j = 0; j < many_count; j++) *
        (NARROW_SCALAR *)(out + i * t->out_few + j * apart * t->out_many) +=
        NARROW_ADD_LANES(sums[i][j]);
  }
}

SPECIALIZED void NARROW(_dot_strip)(const tpk_narrow_args *t, int64_t first, int count, int rows) {
  const int64_t apart = t->many_count / rows;
  for (int64_t j = 0; j < apart; j++) NARROW(_dot_block)(t, first, count, j, rows, apart);
  for (int64_t j = apart * rows; j < t->many_count; j++)
    NARROW(_dot_block)(t, first, count, j, 1, 0);
}

static void NARROW(_dots)(const tpk_narrow_args *t) {
  int64_t i = t->depth < LANES * GROUP ? t->few_count : 0;
  for (; i + 4 <= t->few_count; i += 4) NARROW(_dot_strip)(t, i, 4, NARROW_DOT_ROWS);
  switch (t->few_count - i) {
  case 3: NARROW(_dot_strip)(t, i, 3, 3); break;
  case 2: NARROW(_dot_strip)(t, i, 2, STREAMS - 1); break;
  case 1: NARROW(_dot_strip)(t, i, 1, STREAMS); break;
  default: break;
  }

  const int64_t done = t->depth - t->depth % (LANES * GROUP);
  for (i = 0; done < t->depth && i < t->few_count; i++)
    for (int64_t j = 0; j < t->many_count; j++) {
      NARROW_SCALAR sum = 0;
      for (int64_t k = done; k < t->depth; k++)
        sum += NARROW(_product)(t->few + i * t->few_row + k * t->few_step,
                                t->many + j * t->many_row + k * MANY_BYTES);
      *(NARROW_SCALAR *)(t->out + i * t->out_few + j * t->out_many) += sum;
    }
}

/* Adds `steps` groups of rows, `apart` rows apart from row `first` on, to all whole pairs of
 * vectors. */
SPECIALIZED void NARROW(_add_groups)(const tpk_narrow_args *t, int64_t few_count, int64_t first,
                                     int steps, int64_t apart) {
  const int64_t many_row = t->many_row, few_row = t->few_row, out_few = t->out_few;
  const int64_t few_step = apart * t->few_step, ahead = t->ahead;
  const int64_t columns = t->many_count - t->many_count % (INT64_C(2) * LANES);
  /* A last row without a partner meets the zero that follows each row of `few`. */
  const int64_t partner = steps == 1 && first + GROUP > t->depth ? 0 : many_row;
  const char *const first_few = t->few + first * t->few_step;
  const char *const many = t->many + first * many_row;
  char *const out = t->out;
  for (int64_t column = 0; column < columns; column += INT64_C(2) * LANES) {
    NARROW_SUM b[NARROW_STEPS][2];
    UNROLLED for (int k = 0; k < steps; k++) {
      const char *row = many + k * apart * many_row + column * MANY_BYTES;
      if (steps == NARROW_STEPS && ahead && column * MANY_BYTES % TPK_LINE == 0) {
        UNROLLED for (int i = 0; i < GROUP; i++) prefetch_past(row + i * partner, ahead);
      }
      NARROW_WEAVE(b[k], row, partner);
    }
    const char *few = first_few;
    char *sums = out + column * 4;
    for (int64_t left = few_count; left > 0; left--, sums += out_few, few += few_row) {
      NARROW_SUM low = (NARROW_SUM)u32_load(sums), high = (NARROW_SUM)u32_load(sums + VECTOR_BYTES);
      UNROLLED for (int k = 0; k < steps; k++) {
        const NARROW_SUM a = (NARROW_SUM)u32_broadcast(few + k * few_step);
        low = NARROW_MADD(low, a, b[k][0]), high = NARROW_MADD(high, a, b[k][1]);
        KEEP_IN_REGISTERS(low, a, high);
      }
      u32_store(sums, (vu32)low), u32_store(sums + VECTOR_BYTES, (vu32)high);
    }
  }
}

/* Takes neighbouring rows if it is to fetch ahead, and else one from each stream. Gives how many
 * rows it has added. */
SPECIALIZED int64_t NARROW(_add_passes)(const tpk_narrow_args *t, int64_t few_count, int steps) {
  const int64_t passes = t->depth / (steps * GROUP);
  const int64_t apart = t->ahead ? GROUP : passes * GROUP, next = t->ahead ? steps * GROUP : GROUP;
  for (int64_t i = 0; i < passes; i++) NARROW(_add_groups)(t, few_count, i * next, steps, apart);
  return passes * steps * GROUP;
}

static void NARROW(_add_rows)(const tpk_narrow_args *t) {
  /* More rows at once save loads and stores of the sums, but slow the reading down. */
  int64_t k = t->few_count == 1 ? NARROW(_add_passes)(t, 1, STREAMS / GROUP)
                                : NARROW(_add_passes)(t, t->few_count, NARROW_STEPS);
  for (; k < t->depth; k += GROUP) NARROW(_add_groups)(t, t->few_count, k, 1, 0);

  const int64_t done = t->many_count - t->many_count % (INT64_C(2) * LANES);
  for (k = 0; done < t->many_count && k < t->depth; k++)
    for (int64_t i = 0; i < t->few_count; i++)
      for (int64_t j = done; j < t->many_count; j++)
        ((NARROW_SCALAR *)(t->out + i * t->out_few))[j] += NARROW(_product)(
            t->few + i * t->few_row + k * t->few_step, t->many + k * t->many_row + j * MANY_BYTES);
}

#undef NARROW
#undef GROUP
#undef MANY_BYTES
#undef NARROW_NAME
#undef NARROW_SUM
#undef NARROW_SCALAR
#undef NARROW_ADD_LANES
#undef NARROW_FEW
#undef NARROW_MANY
#undef NARROW_LOAD
#undef NARROW_WEAVE
#undef NARROW_MADD
#undef NARROW_DOT_ROWS
#undef NARROW_STEPS
