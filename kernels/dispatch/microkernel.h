/* What each instruction set's folder provides. */
#ifndef TP_KERNELS_DISPATCH_MICROKERNEL_H
#define TP_KERNELS_DISPATCH_MICROKERNEL_H

#include "dispatch/sizes.h"

#include <tileproof/kernels.h>

enum { TPK_MAX_ROWS = 8, TPK_MAX_VECTORS = 4, TPK_MAX_VECTOR_BYTES = 64, TPK_LINE = 64 };
enum { TPK_AHEAD_ROWS = 3 };
enum { TPK_MAX_PANEL_BYTES = TPK_MAX_VECTORS * TPK_MAX_VECTOR_BYTES };

/* Brings a block of memory towards the core a line at a time, while another one is multiplied. */
typedef struct tpk_fetcher {
  uintptr_t at, run_end;
  int64_t lines_left, run_bytes, next_run;
} tpk_fetcher;

static inline void tpk_fetch_line(tpk_fetcher *f) {
  if (f->lines_left == 0) return;
  /* NOLINTNEXTLINE(performance-no-int-to-ptr): the address may lie outside every object. */
  __builtin_prefetch((const void *)f->at, 0, 2);
  f->lines_left--, f->at += TPK_LINE;
  if (f->at == f->run_end)
    f->run_end += (uintptr_t)f->next_run, f->at = f->run_end - (uintptr_t)f->run_bytes;
}

/* One call of a microkernel. A group is k0 neighbouring steps of K, and every distance is in bytes:
 *
 *   c[i * c_row + c_vector[j]] (+)= sum over q < blocks and k < steps of
 *       the group at a[i * a_row + q * a_block + k * a_step]
 *     times the `lanes` groups at b[b_vector[j] + q * b_block + k * b_step]
 *
 * for i < rows and j < vectors. Nothing needs to be aligned. */
typedef struct tpk_tile_args {
  const char *a, *b;
  char *c;
  int64_t rows, vectors, blocks, steps;
  int64_t a_row, a_block, a_step;
  int64_t b_vector[TPK_MAX_VECTORS], b_block, b_step;
  int64_t c_vector[TPK_MAX_VECTORS], c_row;
  bool accumulate;
  /* NULL, or one row of sums to subtract from every row: see TPK_BIASED. */
  const char *bias;
  /* NULL, or TPK_AHEAD_ROWS rows of A to prefetch. It also promises that the operands are dense:
   * one block, in which A's groups follow each other, as do the vectors of B and those of C. */
  const char *ahead;
  tpk_fetcher *fetcher; /* NULL, or what a whole dense tile fetches instead of `ahead`. */
  int64_t b_ahead; /* How far beyond each step of B to prefetch, except in a whole dense tile. */
} tpk_tile_args;

typedef struct tpk_tile {
  void (*run)(const tpk_tile_args *args);
  int64_t rows;    /* As many as fit in registers; a call may have any number. */
  int64_t vectors; /* The most that a call may have. */
} tpk_tile;

/* How many of `left` rows to give one call. Seven or eight stay together, since one or two
 * rows alone have too few sums to keep the multipliers busy. */
static inline int64_t tpk_strip_rows(const tpk_tile *tile, int64_t left) {
  return left <= TPK_MAX_ROWS ? left : tile->rows;
}

enum {
  /* As fast as its instruction set allows, so worth packing and widening operands for. */
  TPK_PEAK = 1,
  /* Shifts A by 128 to suit the instruction's signedness. The caller takes that out again by
   * passing, as the bias, what the kernel gives for a row of zeros. */
  TPK_BIASED = 2,
};

typedef struct tpk_microkernel {
  tp_microkernel info;
  unsigned flags;
  const tpk_tile *tile;
} tpk_microkernel;

/* Makes `rows` rows of `run` bytes each, `to_row` apart, out of rows that are `from_row` apart,
 * and does so `count` times, `to_step` and `from_step` apart. */
typedef struct tpk_runs {
  char *to;
  const char *from;
  int64_t run, rows, to_row, from_row, count, to_step, from_step;
  bool stream; /* The result is too large for the caches, so go around them where possible. */
} tpk_runs;

/* A panel of scores, with one row per key and one column per query. */
typedef struct tpk_softmax_args {
  float *scores; /* Become the weights 2^((score - new maximum) * to_base_2). */
  float *sums;   /* Weighted values so far, one row per output feature; rescaled. */
  float *maximum, *total;
  int64_t keys, features, vectors, row; /* `row` is the distance between rows, in floats. */
  float to_base_2;
} tpk_softmax_args;

/* The rows of a block of A or the columns of one of B, `next` apart, each of `depth` bytes that are
 * `step` apart. */
typedef struct tpk_byte_lines {
  const char *first;
  int64_t count, next, depth, step;
} tpk_byte_lines;

enum {
  TPK_BYTE_BLOCK_DEPTH = 1024, /* The most that a block may have. */
  /* In registers: eight sums, four vectors of B, two of A and two to work in. */
  TPK_BYTE_STRIP_ROWS = 4,
};

/* The room that a column of B takes once it is packed. It also keeps panels from being a power of
 * two apart. */
static inline int64_t tpk_packed_column_bytes(int64_t depth, bool wide) {
  return 4 + tpk_round_up(depth, 4) * (wide ? 2 : 1);
}

/* c (+)= a times the packed `columns`. The rows of a and c are dense. */
typedef struct tpk_byte_product {
  tpk_byte_lines a;
  const char *panels;
  char *c;
  int64_t columns, c_row;
  bool is_signed, accumulate;
} tpk_byte_product;

typedef struct tpk_byte_loops {
  /* Needs room for a whole number of panels, each of twice as many columns as there are lanes. */
  void (*pack)(char *panels, const tpk_byte_lines *b);
  void (*multiply)(const tpk_byte_product *product);
} tpk_byte_loops;

/* A product of a few rows with a large matrix. Every distance is in bytes:
 *
 *   out[i * out_few + j * out_many] += sum over k < depth of few[i * few_row + k * few_step] times
 *     many[j * many_row + k] for `dots`, or many[k * many_row + j] for `add_rows`
 *
 * `dots` needs the rows of `few` dense, and `add_rows` those of `out`, which must be apart. */
typedef struct tpk_narrow_args {
  const char *few, *many;
  char *out;
  int64_t few_count, many_count, depth, few_row, few_step, many_row, out_few, out_many;
  /* How far beyond each part of `many` lies one that is needed soon; or 0, to leave the fetching to
   * the CPU, which is best for a few long rows. The order of the sums depends on which. */
  int64_t ahead;
} tpk_narrow_args;

/* Whether `dots` reads `many` only once, and so gains nothing if it fits in a cache. */
static inline bool tpk_dots_in_one_pass(int64_t few_count) {
  return few_count <= 4;
}

typedef struct tpk_narrow_loops {
  void (*dots)(const tpk_narrow_args *args), (*add_rows)(const tpk_narrow_args *args);
} tpk_narrow_loops;

typedef void tpk_convert_fn(char *to, const char *from, int64_t count);

/* The vector loops other than microkernels. Only sets that bring a vector width have their own. */
typedef struct tpk_routines {
  tp_isa isa;
  int64_t lanes; /* Of 32 bits. */
  void (*copy_runs)(const tpk_runs *runs);
  /* to[j][i] = from[i][j] for 32-bit elements; `rows` and `columns` are at least `lanes`. */
  void (*transpose)(char *to, int64_t to_row, const char *from, int64_t from_row, int64_t rows,
                    int64_t columns, bool stream);
  /* Weaves two 16-bit rows or four 8-bit rows into 32-bit groups. */
  void (*interleave)(char *to, const char *from, int64_t from_row, int64_t rows, int64_t columns);
  tpk_convert_fn *f16_to_f32, *bf16_to_f32, *f32_to_f16, *f32_to_bf16, *i8_to_i16, *u8_to_i16;
  /* For i8, `few` is of dense i16, with a zero after each row, and `out` of i32. */
  tpk_narrow_loops f32, i8;
  /* `u7` is only for an A whose bytes are all from 0 to 127. It and its test may be NULL. */
  tpk_byte_loops wide, u7;
  bool (*are_u7)(const char *bytes, int64_t count);
  void (*softmax_step)(const tpk_softmax_args *args);
  /* The same for one query, whose scores fill `vectors`. Gives the factor for its sums. */
  float (*softmax_row)(float *scores, int64_t vectors, float to_base_2, float *maximum,
                       float *total);
  /* scores = scores * scale + mask, but -inf wherever the mask is. */
  void (*add_mask)(float *scores, const float *mask, float scale, int64_t rows, int64_t vectors,
                   int64_t row);
  /* Divides each column by its total. The total becomes NaN if a quotient is not finite. */
  void (*divide)(float *sums, float *total, int64_t rows, int64_t vectors, int64_t row);
} tpk_routines;

#define MICROKERNEL(isa, name, lhs, rhs, k0, lanes, flags) extern const tpk_tile tpk_##name;
#define ROUTINES(name) extern const tpk_routines tpk_##name##_routines;
#include "dispatch/microkernels.def"

#endif
