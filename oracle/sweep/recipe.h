/* A test case as a row of numbers: what the sweep generates, shrinks, prints and replays. */
#ifndef TP_SWEEP_RECIPE_H
#define TP_SWEEP_RECIPE_H

#include "base/text.h"

/* In attention, A is the query, B the key and C the output. EXTRA is the mask or C's offset. */
typedef enum tp_role { TP_A, TP_B, TP_C, TP_V, TP_EXTRA, TP_ROLE_COUNT } tp_role;

/* How one operand lies in memory. */
typedef enum tp_layout_param {
  TP_TRANSPOSED,
  TP_INTERLEAVED, /* The innermost batch dimension lies inside the rows. */
  TP_BROADCAST,
  TP_INNER_GAP, /* Elements skipped after each element, */
  TP_ROW_GAP,   /* after each row, */
  TP_BATCH_GAP, /* and after each batch. */
  TP_ROW_ROUND, /* The row stride is rounded up to a multiple of this. */
  TP_PLACE,
  TP_SHIFT, /* Steps of the contract's alignment, from an aligned base. */
  TP_LAYOUT_PARAM_COUNT
} tp_layout_param;

/* Apart from the sizes, 0 is always the simplest choice. */
typedef enum tp_param {
  TP_P_BATCH,
  TP_P_HEADS, /* Attention's kv heads; the outermost size of a pack of rank 4. */
  TP_P_GROUP,
  TP_P_M,
  TP_P_N,
  TP_P_K,
  TP_P_KEYS,
  TP_P_TILE, /* m0, n0 and k0, or a pack's four inner tiles. */
  TP_SIZE_PARAM_COUNT = TP_P_TILE + 4,

  TP_P_FILL = TP_SIZE_PARAM_COUNT,
  TP_P_ALPHA,
  TP_P_BETA,
  TP_P_A_ZERO,
  TP_P_B_ZERO,
  TP_P_OFFSET,
  TP_P_GEOMETRY,
  TP_P_PADDING,
  TP_P_MASK,
  TP_P_PATTERN,
  TP_P_CAUSAL,
  TP_P_SCALE,
  TP_P_NAN_OUTPUT, /* An output that must not be read starts as NaN. */
  TP_P_NAN_GAPS,
  TP_P_DIRTY, /* A call on NaNs comes first, and the stack and the heap hold NaNs. */
  TP_P_REPEAT,
  TP_P_LAYOUT,
  TP_P_SEED = TP_P_LAYOUT + TP_ROLE_COUNT * TP_LAYOUT_PARAM_COUNT,
  TP_PARAM_COUNT
} tp_param;

#define TP_LAYOUT(role, param) (TP_P_LAYOUT + (int)(role)*TP_LAYOUT_PARAM_COUNT + (param))

/* docs/testing-kernels.md says what each is for. */
typedef enum tp_fill {
  TP_FILL_SMALL,
  TP_FILL_INTEGERS,
  TP_FILL_POSITIVE,
  TP_FILL_EXTREMES,
  TP_FILL_SPARSE,
  TP_FILL_MANTISSA_A,
  TP_FILL_MANTISSA_B,
  TP_FILL_MIXED,
  TP_FILL_MANTISSA_ALPHA,
  TP_FILL_MANTISSA_BETA,
  TP_FILL_MANTISSA_C,
  TP_FILL_SUBNORMAL,
  TP_FILL_NAN,
  TP_FILL_INFINITY,
  TP_FILL_FRACTIONS,
  TP_FILL_SELECTION,
  TP_FILL_MEAN,
  TP_FILL_RISING,
  TP_FILL_SHIFTED,
  TP_FILL_LARGE_VALUES,
  TP_FILL_COUNT
} tp_fill;

enum { TP_PLACE_ALIGNED, TP_PLACE_END, TP_PLACE_START };
enum { TP_OFFSET_NONE, TP_OFFSET_ONE, TP_OFFSET_BY_ROW, TP_OFFSET_BY_COLUMN };
enum { TP_MASK_NONE, TP_MASK_BOOLEAN, TP_MASK_ADDITIVE };
enum {
  TP_PATTERN_OPEN,
  TP_PATTERN_RANDOM,
  TP_PATTERN_LEADING,
  TP_PATTERN_TRAILING,
  TP_PATTERN_WINDOW,
  TP_PATTERN_BLOCKS,
  TP_PATTERN_EMPTY_ROWS,
  TP_PATTERN_COUNT
};
enum { TP_ALPHA_COUNT = 7, TP_ALPHA_ZERO = 6, TP_BETA_COUNT = 7, TP_SCALE_COUNT = 5 };
/* From this gap on, an operand's offsets may pass 32 bits. */
enum { TP_HUGE_GAP = 1 << 15 };

typedef struct tp_recipe {
  int64_t of[TP_PARAM_COUNT];
} tp_recipe;

/* For a parameter that has words for its values, such as the fill; otherwise NULL. */
const char *tp_param_word(int param, int64_t value);
/* The number that a value of alpha or beta stands for. */
double tp_param_number(const tp_recipe *recipe, int param);
void tp_append_param(tp_text *text, int param, int64_t value);

/* The replay line. It leaves out what is 0, apart from the sizes that `most` allows. */
const char *tp_recipe_text(tp_arena *arena, const tp_recipe *recipe, const tp_recipe *most);
/* Sizes that the line lacks are 1. `out_given` is 1 for each parameter that it has. */
tp_recipe tp_recipe_parse(tp_context *ctx, const char *line, tp_recipe *out_given);

#endif
