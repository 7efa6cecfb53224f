/* Defines the two loops of a narrow product (see tpk_narrow_args) each time it is included. Both
 * read the large operand once, where it lies, and fetch ahead while they compute. Its parameters:
 *
 *   NARROW_NAME                  the prefix of the functions
 *   NARROW_SUM, NARROW_SCALAR    the vector type of the sums, and that of one lane
 *   NARROW_FEW, NARROW_MANY      the element types of the two operands
 *   NARROW_LOAD(address)         as many of `many` as fill a vector of `few`
 *   NARROW_WEAVE(to, row, next)  two vectors of groups, from one row of `many` or from two
 *   NARROW_MADD(sum, a, b)
 *   NARROW_DOT_ROWS              the rows of `many` that meet four of `few` at once
 *   NARROW_STEPS                 the groups of `many` that stay in registers */
#ifndef TP_KERNELS_SIMD_NARROW_H
#define TP_KERNELS_SIMD_NARROW_H
enum { MOST_DOT_ROWS = 6 };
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

INLINE NARROW_SCALAR NARROW(_add_lanes)(NARROW_SUM v) {
  typedef NARROW_SCALAR part __attribute__((vector_size(16)));
  const union {
    NARROW_SUM whole;
    part parts[VECTOR_BYTES / 16];
  } lanes = {v};
  part sum = lanes.parts[0];
  UNROLLED for (int i = 1; i < VECTOR_BYTES / 16; i++) sum += lanes.parts[i];
  sum += (part){sum[2], sum[3], sum[2], sum[3]};
  return (sum + (part){sum[1], sum[1], sum[3], sum[3]})[0];
}

SPECIALIZED void NARROW(_dot_step)(NARROW_SUM sums[][MOST_DOT_ROWS], const char *few,
                                   int64_t few_row, int few_count, const char *many,
                                   int64_t many_row, int many_count) {
  NARROW_SUM b[MOST_DOT_ROWS];
  UNROLLED for (int j = 0; j < many_count; j++) b[j] = NARROW_LOAD(many + j * many_row);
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
                                    int64_t first_many, int many_count) {
  enum { STEP = LANES * GROUP, STEP_BYTES = STEP * MANY_BYTES };
  const int64_t few_row = t->few_row, many_row = t->many_row;
  const char *few = t->few + first_few * few_row, *many = t->many + first_many * many_row;
  const char *const end = many + t->depth / STEP * STEP_BYTES;
  /* The strips of `few` share the fetching, so that memory is busy under all of them. */
  const int64_t strips = t->few_count / 4;
  int64_t ahead[MOST_DOT_ROWS];
  UNROLLED for (int j = 0; j < many_count; j++) ahead[j] =
      (j < strips ? j : 0) == first_few / 4 && first_few % 4 == 0 ? t->ahead : 0;
  NARROW_SUM sums[4][MOST_DOT_ROWS];
  UNROLLED for (int i = 0; i < few_count; i++) {
    UNROLLED for (int j = 0; j < many_count; j++) sums[i][j] = (NARROW_SUM){0};
  }
  do {
    if ((uintptr_t)many % TPK_LINE < STEP_BYTES) {
      UNROLLED for (int j = 0; j < many_count; j++) prefetch_past(many + j * many_row, ahead[j]);
    }
    NARROW(_dot_step)(sums, few, few_row, few_count, many, many_row, many_count);
    few += VECTOR_BYTES, many += STEP_BYTES;
  } while (many != end);
  char *out = t->out + first_few * t->out_few + first_many * t->out_many;
  UNROLLED for (int i = 0; i < few_count; i++) {
    UNROLLED for (int j = 0; j < many_count; j++) *
        (NARROW_SCALAR *)(out + i * t->out_few + j * t->out_many) += NARROW(_add_lanes)(sums[i][j]);
  }
}

SPECIALIZED void NARROW(_dot_strip)(const tpk_narrow_args *t, int64_t first, int count, int rows) {
  int64_t j = 0;
  for (; j + rows <= t->many_count; j += rows) NARROW(_dot_block)(t, first, count, j, rows);
  for (; j < t->many_count; j++) NARROW(_dot_block)(t, first, count, j, 1);
}

static void NARROW(_dots)(const tpk_narrow_args *t) {
  int64_t i = t->depth < LANES * GROUP ? t->few_count : 0;
  for (; i + 4 <= t->few_count; i += 4) NARROW(_dot_strip)(t, i, 4, NARROW_DOT_ROWS);
  for (; i + 2 <= t->few_count; i += 2) NARROW(_dot_strip)(t, i, 2, NARROW_DOT_ROWS);
  if (i < t->few_count) NARROW(_dot_strip)(t, i, 1, MOST_DOT_ROWS);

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

/* Adds `steps` groups of rows, from row `first` on, to all whole pairs of vectors. */
SPECIALIZED void NARROW(_add_groups)(const tpk_narrow_args *t, int64_t first, int steps) {
  const int64_t many_row = t->many_row, few_row = t->few_row, out_few = t->out_few;
  const int64_t few_step = GROUP * t->few_step, columns = t->many_count, ahead = t->ahead;
  /* A last row without a partner meets the zero that follows each row of `few`. */
  const int64_t partner = steps == 1 && first + GROUP > t->depth ? 0 : many_row;
  const char *const first_few = t->few + first * t->few_step;
  const char *many = t->many + first * many_row;
  const char *const out_end = t->out + t->few_count * out_few;
  for (int64_t column = 0; column + INT64_C(2) * LANES <= columns; column += INT64_C(2) * LANES) {
    NARROW_SUM b[NARROW_STEPS][2];
    const char *row = many + column * MANY_BYTES;
    if (column * MANY_BYTES % TPK_LINE == 0) {
      UNROLLED for (int k = 0; k < steps * GROUP; k++) prefetch_past(row + k * partner, ahead);
    }
    UNROLLED for (int k = 0; k < steps; k++)
        NARROW_WEAVE(b[k], row + k * GROUP * many_row, partner);
    const char *few = first_few;
    for (char *out = t->out; out != out_end; out += out_few, few += few_row) {
      char *sums = out + column * 4;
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

static void NARROW(_add_rows)(const tpk_narrow_args *t) {
  int64_t k = 0;
  for (; k + NARROW_STEPS * GROUP <= t->depth; k += NARROW_STEPS * GROUP)
    NARROW(_add_groups)(t, k, NARROW_STEPS);
  for (; k < t->depth; k += GROUP) NARROW(_add_groups)(t, k, 1);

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
#undef NARROW_FEW
#undef NARROW_MANY
#undef NARROW_LOAD
#undef NARROW_WEAVE
#undef NARROW_MADD
#undef NARROW_DOT_ROWS
#undef NARROW_STEPS
