#include "sweep/families/matmul/digest.h"

#include <math.h>
#include <string.h>

static tp_digest digest_doubles(const double *values, const uint64_t *weights, size_t count) {
  tp_digest found = {.is_whole = true};
  for (size_t j = 0; j < count; j++) {
    const double magnitude = fabs(values[j]);
    const int64_t whole = magnitude <= 0x1p51 ? (int64_t)values[j] : 0;
    found.is_whole &= (double)whole == values[j];
    found.weighted += (uint64_t)whole * weights[j];
    found.total += magnitude;
    found.largest = magnitude > found.largest ? magnitude : found.largest;
  }
  return found;
}

/* The same for floats, without branches, so that compilers vectorize it. */
__attribute__((always_inline)) static inline tp_digest
digest_floats(const float *values, const uint64_t *weights, size_t count) {
  enum { BITS_OF_2_TO_THE_31 = 0x4F000000 };
  uint64_t weighted = 0, total = 0;
  int32_t largest = 0, misfits = 0;
  for (size_t j = 0; j < count; j++) {
    int32_t bits;
    float in_range;
    memcpy(&bits, &values[j], sizeof bits);
    bits &= -((bits & INT32_MAX) < BITS_OF_2_TO_THE_31);
    memcpy(&in_range, &bits, sizeof bits);
    const int32_t whole = (int32_t)in_range, magnitude = whole < 0 ? -whole : whole;
    misfits |= (float)whole != values[j];
    weighted += (uint64_t)(int64_t)whole * weights[j];
    total += (uint32_t)magnitude;
    largest = magnitude > largest ? magnitude : largest;
  }
  return (tp_digest){!misfits, weighted, (double)total, largest};
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static tp_digest
digest_avx2(const float *values, const uint64_t *weights, size_t count) {
  return digest_floats(values, weights, count);
}

__attribute__((target("avx512f,avx512dq"))) static tp_digest
digest_avx512(const float *values, const uint64_t *weights, size_t count) {
  return digest_floats(values, weights, count);
}
#endif

tp_digest tp_digest_row(const tp_grid *grid, size_t batch, size_t row, const uint64_t *weights,
                        double *scratch) {
  const size_t count = grid->size[TP_COLUMNS];
  if (grid->type == TP_F32 && grid->has_dense_rows && count) {
    const float *values =
        (const float *)grid->data + grid->offsets[TP_BATCHES][batch] + grid->offsets[TP_ROWS][row];
#ifdef __x86_64__
    const tp_digest found =
        __builtin_cpu_supports("avx512dq") ? digest_avx512(values, weights, count)
        : __builtin_cpu_supports("avx2")   ? digest_avx2(values, weights, count)
                                           : digest_floats(values, weights, count);
#else
    const tp_digest found = digest_floats(values, weights, count);
#endif
    if (found.is_whole) return found;
  }
  tp_grid_load_row(grid, batch, row, scratch);
  return digest_doubles(scratch, weights, count);
}
