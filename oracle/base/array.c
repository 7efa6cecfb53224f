#include "base/array.h"

#include "base/dtype.h"
#include "base/object.h"

bool tp_count_elements(const int64_t *shape, size_t rank, int64_t *out_count) {
  bool overflows = false, is_empty = false;
  int64_t count = 1;
  for (size_t i = 0; i < rank; i++) {
    if (shape[i] < 0) return false;
    is_empty |= shape[i] == 0;
    overflows |= __builtin_mul_overflow(count, shape[i], &count);
  }
  *out_count = count;
  return is_empty || !overflows;
}

bool tp_next_index(int64_t *index, const int64_t *shape, size_t rank) {
  for (size_t i = rank; i-- > 0;) {
    if (++index[i] < shape[i]) return true;
    index[i] = 0;
  }
  return false;
}

static tp_array *without_elements(tp_arena *arena, tp_dtype type, size_t rank,
                                  const int64_t *shape) {
  tp_context *ctx = arena->ctx;
  const size_t element_size = tp_dtype_size(type);
  int64_t count;
  if (!element_size) tp_raise(ctx, TP_INVALID_INPUT, TP_NOWHERE, "%u is no element type", type);
  if (rank > TP_MAX_RANK)
    tp_raise(ctx, TP_INVALID_INPUT, TP_NOWHERE, "rank %zu is above the limit of %d", rank,
             TP_MAX_RANK);
  if (!tp_count_elements(shape, rank, &count) || (uint64_t)count > PTRDIFF_MAX / element_size)
    tp_raise(ctx, TP_INVALID_INPUT, TP_NOWHERE, "an array's sizes are negative or too large");

  tp_array *array = TP_NEW(arena, tp_array);
  *array = (tp_array){.storage = {.ctx = ctx}, .type = type, .rank = rank, .count = (size_t)count};
  for (size_t i = 0; i < rank; i++) array->shape[i] = shape[i];
  return array;
}

tp_array *tp_array_new(tp_arena *arena, tp_dtype type, size_t rank, const int64_t *shape) {
  tp_array *array = without_elements(arena, type, rank, shape);
  array->data = tp_alloc(arena, array->count, tp_dtype_size(type));
  return array;
}

typedef struct {
  tp_dtype type;
  size_t rank;
  const int64_t *shape;
} creation;

static void *create(tp_arena *arena, const void *argument) {
  const creation *call = argument;
  return tp_array_new(arena, call->type, call->rank, call->shape);
}

tp_status tp_array_create(tp_context *ctx, tp_dtype type, size_t rank, const int64_t *shape,
                          tp_array **out_array) {
  return tp_object_create(ctx, create, &(creation){type, rank, shape}, out_array);
}

tp_strided tp_array_view(const tp_array *array) {
  tp_strided view = {.data = array->data, .type = array->type, .rank = (uint32_t)array->rank};
  int64_t stride = array->count != 0;
  for (size_t d = array->rank; view.rank <= TP_STRIDED_MAX_RANK && d-- > 0; stride *= view.shape[d])
    view.shape[d] = array->shape[d], view.strides[d] = stride;
  return view;
}

static void *borrow(tp_arena *arena, const void *argument) {
  const tp_strided *view = argument;
  if (!view || view->rank > TP_STRIDED_MAX_RANK)
    TP_REJECT(arena, "the view is NULL, or its rank is above %d", TP_STRIDED_MAX_RANK);
  tp_array *array = without_elements(arena, view->type, view->rank, view->shape);
  array->data = array->count ? view->data : tp_alloc(arena, 0, 1);
  if (!array->data || (uintptr_t)array->data % tp_dtype_size(view->type))
    TP_REJECT(arena, "the view's data is NULL, or is not aligned for %s",
              tp_dtype_name(view->type));
  const tp_strided dense = tp_array_view(array);
  for (size_t d = 0; array->count && d < array->rank; d++)
    if (view->shape[d] > 1 && view->strides[d] != dense.strides[d])
      TP_REJECT(arena, "only a row-major view without gaps can be borrowed: stride %zu differs", d);
  return array;
}

tp_status tp_array_borrow(tp_context *ctx, const tp_strided *view, tp_array **out_array) {
  return tp_object_create(ctx, borrow, view, out_array);
}

void tp_array_destroy(tp_array *array) {
  if (array) tp_arena_release(&array->storage);
}

tp_dtype tp_array_dtype(const tp_array *array) {
  return array->type;
}
size_t tp_array_rank(const tp_array *array) {
  return array->rank;
}
const int64_t *tp_array_shape(const tp_array *array) {
  return array->shape;
}
size_t tp_array_count(const tp_array *array) {
  return array->count;
}
void *tp_array_data(const tp_array *array) {
  return array->data;
}
