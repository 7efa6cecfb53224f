#include "base/array.h"

#include "base/dtype.h"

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

tp_array *tp_array_new(tp_arena *arena, tp_dtype type, size_t rank, const int64_t *shape) {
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
  array->data = tp_alloc(arena, array->count, element_size);
  return array;
}

typedef struct {
  tp_arena arena;
  tp_dtype type;
  size_t rank;
  const int64_t *shape;
  tp_array *array;
} creation;

static void create(void *argument) {
  creation *call = argument;
  call->array = tp_array_new(&call->arena, call->type, call->rank, call->shape);
  call->array->storage = call->arena;
}

tp_status tp_array_create(tp_context *ctx, tp_dtype type, size_t rank, const int64_t *shape,
                          tp_array **out_array) {
  creation call = {{.ctx = ctx}, type, rank, shape, NULL};
  const tp_status status = tp_protect(ctx, create, &call);
  if (status != TP_OK) tp_arena_release(&call.arena);
  *out_array = call.array;
  return status;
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
