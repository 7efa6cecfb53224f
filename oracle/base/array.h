#ifndef TP_BASE_ARRAY_H
#define TP_BASE_ARRAY_H

#include "base/arena.h"

#include <tileproof/array.h>

enum { TP_MAX_RANK = 32 };

struct tp_array {
  tp_arena storage; /* Empty unless the array came from tp_array_create(). */
  tp_dtype type;
  size_t rank, count;
  int64_t shape[TP_MAX_RANK];
  void *data;
};

/* As tp_array_create(), for an array that lives in `arena`. */
tp_array *tp_array_new(tp_arena *arena, tp_dtype type, size_t rank, const int64_t *shape);

/* The product of the sizes. False if one is negative or the product passes INT64_MAX. */
TP_MUST_USE bool tp_count_elements(const int64_t *shape, size_t rank, int64_t *out_count);

/* Steps `index` in row-major order. False, with `index` back at zero, after the last element. */
bool tp_next_index(int64_t *index, const int64_t *shape, size_t rank);

#endif
