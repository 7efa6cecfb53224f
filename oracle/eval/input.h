/* The arguments of one evaluation. Generated elements are a hash of their position, so an input of
 * any size takes no memory. */
#ifndef TP_EVAL_INPUT_H
#define TP_EVAL_INPUT_H

#include "base/array.h"
#include "base/dtype.h"
#include "base/table.h"

typedef enum tp_pattern {
  TP_PATTERN_ZEROS,
  TP_PATTERN_ONES,
  TP_PATTERN_SIGNS,     /* -1 or 1 */
  TP_PATTERN_SMALL,     /* Integers from -4 to 4 but 0: sums of their products are exact. */
  TP_PATTERN_POSITIVE,  /* 1 to 4 */
  TP_PATTERN_NEGATIVE,  /* -4 to -1 */
  TP_PATTERN_FRACTIONS, /* Eighths from -1 to 1; for integers, -8 to 8. */
  TP_PATTERN_LARGE,     /* Integers up to 200, whose exponentials overflow. */
  TP_PATTERN_DEEP,      /* -200 to -120, whose exponentials underflow. */
  TP_PATTERN_ALL_BITS,  /* Any integer; floats near 1 with full mantissas. */
  TP_PATTERN_EXTREMES,  /* The ends of an integer's range; floats over many binades. */
  TP_PATTERN_SPECIALS,  /* NaN, infinities and signed zeros among small integers. */
  TP_PATTERN_UNIFORM,   /* Floats from -1 to 1 with full mantissas; any integer. */
  TP_PATTERN_BINADES,   /* Numbers of every magnitude that the type has. */
} tp_pattern;

/* Chosen values in place of some elements: those whose index in `dim` is from `first` to below
 * `end`, and of those one in 2 to `rarity`. */
enum { TP_MAX_OVERLAY_VALUES = 8 };
typedef struct tp_overlay {
  size_t count; /* 0 for no overlay. */
  tp_number values[TP_MAX_OVERLAY_VALUES];
  unsigned rarity;
  size_t dim;
  int64_t first, end; /* Both 0 for all. */
} tp_overlay;

/* Generated numbers outside it are folded into it. */
typedef struct tp_limits {
  bool is_set;
  bool binds_chosen; /* Chosen elements are folded too. */
  double low, high;
} tp_limits;

typedef struct tp_input {
  tp_dtype type;
  size_t rank;
  int64_t shape[TP_MAX_RANK]; /* Its product fits an int64_t. */
  const void *elements;       /* As in a tp_array; if NULL, they are generated. */

  tp_pattern pattern;
  uint64_t seed;
  unsigned sparsity;    /* One element in 2 to this follows the pattern, and the rest are 0. */
  double scale, offset; /* A float of the pattern is scaled, unless this is 0, and then moved. */
  tp_overlay overlay;
  tp_limits limits;
  tp_table chosen; /* Elements set by tp_input_choose(). */
  TP_LIST(int64_t) chosen_positions;
} tp_input;

/* The element at a row-major position. */
tp_number tp_input_element(const tp_input *input, int64_t position);

/* Sets one element of a generated input. The caller may change *result later. */
tp_number *tp_input_choose(tp_arena *arena, tp_input *input, int64_t position, tp_number value);

/* Whether every element that is not chosen follows the pattern alone. */
bool tp_input_is_plain(const tp_input *input);

/* Writes every element, as in a tp_array of `storage`, which holds the input's type. */
void tp_input_store(const tp_input *input, tp_dtype storage, void *elements);

#endif
