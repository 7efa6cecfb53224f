/* Arithmetic on sizes that are known to be far from overflow. */
#ifndef TP_KERNELS_DISPATCH_SIZES_H
#define TP_KERNELS_DISPATCH_SIZES_H

#include <stdint.h>

static inline int64_t tpk_min(int64_t a, int64_t b) {
  return a < b ? a : b;
}

static inline int64_t tpk_max(int64_t a, int64_t b) {
  return a > b ? a : b;
}

static inline int64_t tpk_ceil_div(int64_t size, int64_t part) {
  return (size + part - 1) / part;
}

static inline int64_t tpk_round_up(int64_t size, int64_t multiple) {
  return tpk_ceil_div(size, multiple) * multiple;
}

/* The size of each of `parts` nearly equal parts, rounded up to a multiple. */
static inline int64_t tpk_part_size(int64_t size, int64_t parts, int64_t multiple) {
  return tpk_round_up(tpk_ceil_div(size, parts), multiple);
}

#endif
