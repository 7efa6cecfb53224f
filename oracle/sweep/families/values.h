/* What the fills are made of. Each value comes from a hash of its position, so shrinking a case
 * keeps the values that remain. */
#ifndef TP_SWEEP_FAMILIES_VALUES_H
#define TP_SWEEP_FAMILIES_VALUES_H

#include "base/dtype.h"
#include "base/random.h"
#include "sweep/families/common.h"

#include <math.h>

static inline bool tp_is_wide_float(tp_dtype type) {
  return tp_is_float(type) && tp_dtype_bits(type) >= 16;
}

/* Narrows a range to magnitudes up to `limit`, but never below 1. */
static inline tp_whole_range tp_range_within(tp_whole_range range, double limit) {
  limit = fmax(floor(limit), 1);
  return (tp_whole_range){fmax(range.low, -limit), fmin(range.high, limit)};
}

/* From 0 to count - 1, for a count up to 2^32. */
static inline size_t tp_hash_below(uint64_t hash, size_t count) {
  return (size_t)((hash >> 32) * count >> 32);
}

/* A whole number in the range, which must hold one that is not 0; never 0. */
static inline double tp_hash_nonzero(uint64_t hash, tp_whole_range range) {
  const double fraction = (double)(int64_t)(hash >> 11) * 0x1p-53;
  const bool skips_zero = range.low <= 0 && range.high >= 0;
  const double value =
      range.low + (double)(int64_t)(fraction * (range.high - range.low + !skips_zero));
  return value + (skips_zero && value >= 0);
}

static inline double tp_hash_sign(uint64_t hash) {
  return hash & 1 ? -1 : 1;
}

/* Between 1 and 2 in magnitude, using exactly `precision` bits. */
static inline double tp_hash_mantissa(uint64_t hash, int precision) {
  const uint64_t top = precision > 1 ? (uint64_t)1 << (precision - 1) : 1;
  return tp_hash_sign(hash) * (double)(int64_t)((hash >> 1 & (top - 1)) | top | 1) /
         (double)(int64_t)top;
}

/* From -spread to spread. */
static inline int tp_hash_exponent(uint64_t hash, int spread) {
  return (int)tp_hash_below(tp_mix(hash, 0), 2 * (size_t)spread + 1) - spread;
}

/* A choice that holds for a whole case. `topic` tells the choices apart. */
static inline uint64_t tp_case_hash(const tp_rig *rig, uint64_t topic) {
  return tp_mix(tp_mix(0, (uint64_t)rig->recipe.of[TP_P_SEED]), topic);
}

/* An element being filled. */
typedef struct tp_spot {
  tp_part role;
  size_t batch, row, column;
  uint64_t hash;
} tp_spot;

static inline uint64_t tp_row_hash(const tp_rig *rig, tp_part role, size_t batch, size_t row) {
  return tp_mix(tp_mix(tp_case_hash(rig, 1000 + (uint64_t)role), batch), row);
}

/* Inline, so that `value_at` is inlined too. */
static inline void tp_fill_each(const tp_rig *rig, tp_part role,
                                double (*value_at)(const void *recipe, tp_spot spot),
                                const void *recipe) {
  const size_t *size = rig->problem.grids[role].size;
  double *values = rig->problem.values[role];
  for (size_t b = 0; b < size[TP_BATCHES]; b++) {
    for (size_t i = 0; i < size[TP_ROWS]; i++) {
      const uint64_t row_hash = tp_row_hash(rig, role, b, i);
      for (size_t j = 0; j < size[TP_COLUMNS]; j++)
        *values++ = value_at(recipe, (tp_spot){role, b, i, j, tp_mix(row_hash, j)});
    }
  }
}

/* A nonzero whole number times `unit`. */
typedef struct tp_multiples {
  tp_whole_range range;
  double unit;
} tp_multiples;

static inline double tp_multiple_at(const void *multiples, tp_spot spot) {
  const tp_multiples *own = multiples;
  return own->unit * tp_hash_nonzero(spot.hash, own->range);
}

/* Puts `value` in one element, often at the start or the end of its row and column. Returns which,
 * or SIZE_MAX if there is none. */
static inline size_t tp_plant(const tp_rig *rig, tp_part role, double value) {
  const tp_grid *grid = &rig->problem.grids[role];
  size_t position = 0;
  if (!tp_grid_count(grid)) return SIZE_MAX;
  for (size_t d = 0; d < TP_GRID_RANK; d++) {
    const uint64_t hash = tp_case_hash(rig, 2000 + d);
    const size_t size = grid->size[d];
    position = position * size + (hash % 4 == 0   ? 0
                                  : hash % 4 == 1 ? size - 1
                                                  : tp_hash_below(hash, size));
  }
  rig->problem.values[role][position] = value;
  return position;
}

#endif
