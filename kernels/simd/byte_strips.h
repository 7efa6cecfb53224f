/* Exact byte products without a byte dot product. A group is four steps of K.
 *
 * The wide form serves all data. It splits a group into 16-bit pairs, the even bytes and the odd
 * ones, and halves the multiplications by Winograd's inner product:
 *
 *   (a.even + b.odd) . (a.odd + b.even) = a . b + a.even . a.odd + b.even . b.odd
 *
 * The sums on the left fit 16 bits, so that side is one i16_madd. The last two terms depend on one
 * operand each. They are summed and negated while it is packed, and the product starts from them.
 *
 * The other form is for an A whose bytes are all from 0 to 127. Two products then fit 16 bits, so
 * u7_madd multiplies the bytes as they are. */
#include "simd/byte_panels.h"

enum {
  STRIP_ROWS = TPK_BYTE_STRIP_ROWS,
  STRIP_LINE = TPK_BYTE_BLOCK_DEPTH + TPK_LINE, /* The extra keeps lines in different cache sets. */
  STRIP_ROW = 2 * STRIP_LINE,
};

/* A copy of some rows of A. Each is a line of bytes, or one of even pairs and one of odd pairs. */
typedef struct strip {
  _Alignas(TPK_LINE) char lines[STRIP_ROWS * STRIP_ROW];
  uint32_t terms[STRIP_ROWS];
} strip;

/* Gives `terms` with those of the bytes added. */
INLINE vu32 store_steps(char *to, vu32 bytes, vu32 terms, bool wide, bool is_signed) {
  const i16_pair pairs = is_signed ? i8_split(bytes) : u8_split(bytes);
  u32_store(to, wide ? pairs.even : bytes);
  if (wide) u32_store(to + STRIP_LINE, pairs.odd);
  return i16_madd(terms, pairs.even, pairs.odd);
}

SPECIALIZED void copy_strip(strip *s, const tpk_byte_lines *given, int64_t first, int rows,
                            bool wide, bool is_signed) {
  const tpk_byte_lines a = *given;
  const int64_t dense = a.depth - a.depth % VECTOR_BYTES;
  const char *from = a.first + first * a.next;
  vu32 terms[STRIP_ROWS] = {{0}};
  for (int64_t k = 0; k < dense; k += VECTOR_BYTES) {
    UNROLLED for (int64_t i = 0; i < rows; i++) {
      prefetch_past(from + i * a.next + k, rows * a.next);
      terms[i] = store_steps(s->lines + i * STRIP_ROW + k, u32_load(from + i * a.next + k),
                             terms[i], wide, is_signed);
    }
  }
  for (int64_t k = dense; k < a.depth; k += VECTOR_BYTES) {
    vu32 padded[STRIP_ROWS];
    load_steps(padded, &a, first, rows, k);
    UNROLLED for (int64_t i = 0; i < rows; i++) terms[i] =
        store_steps(s->lines + i * STRIP_ROW + k, padded[i], terms[i], wide, is_signed);
  }
  if (!wide) return;
  UNROLLED for (int i = 0; i < rows; i++) s->terms[i] = -u32_add_lanes(terms[i]);
}

SPECIALIZED void add_crossed(vu32 *sums, int vectors, i16_pair a, const i16_pair *b) {
#ifdef PLACES_REGISTERS
  /* Every vector port is busy, and the order and the copies that compilers choose cost 6%. */
  if (vectors == 2) {
    vu32 left, right;
    __asm__ volatile("vpaddw %[even], %[odd0], %[left]\n\t"
                     "vpaddw %[odd], %[even0], %[right]\n\t"
                     "vpaddw %[even], %[odd1], %[even]\n\t"
                     "vpaddw %[odd], %[even1], %[odd]\n\t"
                     "vpmaddwd %[left], %[right], %[left]\n\t"
                     "vpmaddwd %[even], %[odd], %[even]\n\t"
                     "vpaddd %[left], %[sum0], %[sum0]\n\t"
                     "vpaddd %[even], %[sum1], %[sum1]"
                     : [sum0] "+v"(sums[0]), [sum1] "+v"(sums[1]), [even] "+&v"(a.even),
                       [odd] "+&v"(a.odd), [left] "=&v"(left), [right] "=&v"(right)
                     : [even0] "v"(b[0].even), [odd0] "v"(b[0].odd), [even1] "v"(b[1].even),
                       [odd1] "v"(b[1].odd));
    return;
  }
#endif
  UNROLLED for (int j = 0; j < vectors; j++) {
    vu32 sum = i16_madd(sums[j], (vu32)((vu16)a.even + (vu16)b[j].odd),
                        (vu32)((vu16)a.odd + (vu16)b[j].even));
    KEEP_IN_REGISTERS(sum, b[j].even, b[j].odd);
    sums[j] = sum;
  }
}

SPECIALIZED void add_group(vu32 sums[][2], int rows, int vectors, const char *a, const char *b,
                           bool wide) {
#ifdef MULTIPLIES_BYTES
  if (!wide) {
    vu32 columns[2];
    UNROLLED for (int64_t j = 0; j < vectors; j++) columns[j] = u32_load(b + j * VECTOR_BYTES);
    UNROLLED for (int64_t i = 0; i < rows; i++) {
      const vu32 row = u32_broadcast(a + i * STRIP_ROW);
      UNROLLED for (int j = 0; j < vectors; j++) {
        vu32 sum = u7_madd(sums[i][j], row, columns[j]);
        KEEP_IN_REGISTERS(sum, row, columns[j]);
        sums[i][j] = sum;
      }
    }
    return;
  }
#endif
  (void)wide;
  i16_pair columns[2];
  UNROLLED for (int64_t j = 0; j < vectors; j++) columns[j] =
      (i16_pair){u32_load(b + j * SUMS_BYTES), u32_load(b + j * SUMS_BYTES + VECTOR_BYTES)};
  UNROLLED for (int64_t i = 0; i < rows; i++) {
    const char *row = a + i * STRIP_ROW;
    add_crossed(sums[i], vectors, (i16_pair){u32_broadcast(row), u32_broadcast(row + STRIP_LINE)},
                columns);
  }
}

/* Where a strip's sums under one panel go. */
typedef struct target {
  char *first;
  int64_t next_row;
  bool accumulate;
} target;

/* A strip times one panel, or its first half. */
SPECIALIZED void multiply_panel(target c, const strip *s, int rows, const char *panel, int vectors,
                                int64_t groups, bool wide) {
  enum { UNROLL = 4 };
  vu32 sums[STRIP_ROWS][2];
  UNROLLED for (int i = 0; i < rows; i++) {
    UNROLLED for (int64_t j = 0; j < vectors; j++) sums[i][j] =
        wide ? u32_load(panel + j * VECTOR_BYTES) + s->terms[i] : (vu32){0};
  }
  prefetch_rows(c.first, c.next_row, rows, vectors * VECTOR_BYTES, true);
  const char *a = s->lines, *b = panel + group_offset(0, wide);
  const char *const end = panel + group_offset(groups, wide);
  const char *const unrolled_end = end - groups % UNROLL * group_bytes(wide);
  for (; b != unrolled_end; a += INT64_C(4) * UNROLL, b += UNROLL * group_bytes(wide)) {
    __asm__ volatile("" : "+r"(a)); /* Or gcc unrolls this loop too. */
    UNROLLED for (int64_t g = 0; g < UNROLL; g++)
        add_group(sums, rows, vectors, a + 4 * g, b + g * group_bytes(wide), wide);
  }
  for (; b != end; a += 4, b += group_bytes(wide)) add_group(sums, rows, vectors, a, b, wide);
  UNROLLED for (int i = 0; i < rows; i++) {
    UNROLLED for (int64_t j = 0; j < vectors; j++) {
      char *to = c.first + i * c.next_row + j * VECTOR_BYTES;
      u32_store(to, c.accumulate ? sums[i][j] + u32_load(to) : sums[i][j]);
    }
  }
}

SPECIALIZED void multiply_strip(const tpk_byte_product *t, int64_t first, int rows, bool wide) {
  strip s;
  wide && t->is_signed ? copy_strip(&s, &t->a, first, rows, wide, true)
                       : copy_strip(&s, &t->a, first, rows, wide, false);
  const int64_t groups = groups_in(t->a.depth), next_panel = panel_bytes(t->a.depth, wide);
  target c = {t->c + first * t->c_row, t->c_row, t->accumulate};
  const char *panel = t->panels;
  int64_t left = t->columns;
  for (; left >= PANEL_COLUMNS; left -= PANEL_COLUMNS, panel += next_panel, c.first += SUMS_BYTES)
    multiply_panel(c, &s, rows, panel, 2, groups, wide);
  if (left == 0) return;

  uint32_t edge[STRIP_ROWS][PANEL_COLUMNS];
  const target copy = {(char *)edge, sizeof edge[0], false};
  left > LANES ? multiply_panel(copy, &s, rows, panel, 2, groups, wide)
               : multiply_panel(copy, &s, rows, panel, 1, groups, wide);
  for (int64_t j = 0; j < left; j++) {
    UNROLLED for (int i = 0; i < rows; i++) {
      uint32_t *to = (uint32_t *)(c.first + i * c.next_row) + j;
      *to = edge[i][j] + (c.accumulate ? *to : 0);
    }
  }
}

SPECIALIZED void multiply_strips(const tpk_byte_product *t, bool wide) {
  int64_t row = 0;
  for (; row + STRIP_ROWS <= t->a.count; row += STRIP_ROWS)
    multiply_strip(t, row, STRIP_ROWS, wide);
  if (t->a.count - row >= 2) multiply_strip(t, row, 2, wide), row += 2;
  if (row < t->a.count) multiply_strip(t, row, 1, wide);
}

static void wide_pack(char *panels, const tpk_byte_lines *b) {
  pack_panels(panels, b, true);
}

static void wide_multiply(const tpk_byte_product *t) {
  multiply_strips(t, true);
}

#ifdef MULTIPLIES_BYTES
static void u7_pack(char *panels, const tpk_byte_lines *b) {
  pack_panels(panels, b, false);
}

static void u7_multiply(const tpk_byte_product *t) {
  multiply_strips(t, false);
}

static bool are_u7(const char *bytes, int64_t count) {
  enum { CHUNK = 512 }; /* Other data is mostly found out in the first. */
  const int64_t whole = count - count % VECTOR_BYTES;
  for (int64_t at = 0; at < whole;) {
    vu32 bits = {0};
    for (const int64_t end = tpk_min(at + CHUNK, whole); at < end; at += VECTOR_BYTES)
      bits |= u32_load(bytes + at);
    if (u32_add_lanes(bits >> 7 & 0x01010101U)) return false;
  }
  for (int64_t at = whole; at < count; at++)
    if (bytes[at] & 0x80) return false;
  return true;
}

#define U7_LOOPS {u7_pack, u7_multiply}, are_u7
#else
#define U7_LOOPS {NULL, NULL}, NULL
#endif
