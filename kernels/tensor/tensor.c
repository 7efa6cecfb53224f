#include "tensor/tensor.h"

#include <stdlib.h>
#include <string.h>

/* Beyond any address space, yet far enough from overflow to be rounded up and scaled. */
#define SIZE_LIMIT (INT64_C(1) << 56)

tp_strided tp_strided_dense(const void *data, tp_dtype type, size_t rank, const int64_t *shape) {
  tp_strided view = {.data = (void *)data, .type = type, .rank = TP_STRIDED_MAX_RANK + 1};
  if (rank > TP_STRIDED_MAX_RANK || (rank && !shape)) return view;
  view.rank = (uint32_t)rank;
  uint64_t stride = 1; /* Wraps only for shapes that the kernels refuse. */
  for (size_t dim = rank; dim-- > 0; stride *= (uint64_t)shape[dim]) {
    view.shape[dim] = shape[dim];
    view.strides[dim] = (int64_t)stride;
  }
  return view;
}

tp_strided tp_strided_matrix(const void *data, tp_dtype type, int64_t rows, int64_t columns,
                             int64_t row_stride, int64_t column_stride) {
  return (tp_strided){(void *)data, type, 2, {rows, columns}, {row_stride, column_stride}};
}

static bool multiply_within_limit(int64_t a, int64_t b, int64_t *out_product) {
  return !__builtin_mul_overflow(a, b, out_product) &&
         *out_product<SIZE_LIMIT && * out_product> - SIZE_LIMIT;
}

static bool is_known(tp_dtype type) {
  const bool is_float = type == TP_F64 || type == TP_F32 || type == TP_F16 || type == TP_BF16 ||
                        (type >= TP_F8E5M2 && type <= TP_F8E3M4);
  const tp_dtype bits = tpk_integer_bits(type);
  return is_float || type == TP_INDEX || (bits >= 1 && bits <= 64);
}

tp_status tpk_check_input(const tpk_call *call, const tp_strided *view, tpk_tensor *out_tensor) {
  if (!view) return tpk_fail(call, TP_INVALID_INPUT, "an operand is missing");
  if (view->rank > TP_STRIDED_MAX_RANK)
    return tpk_fail(call, TP_INVALID_INPUT, "a rank is above 12");
  if (!is_known(view->type)) return tpk_fail(call, TP_INVALID_INPUT, "no such element type");
  const int64_t bytes = tpk_type_bytes(view->type);

  out_tensor->data = view->data, out_tensor->type = view->type, out_tensor->rank = (int)view->rank;
  memset(out_tensor->size, 0, sizeof out_tensor->size);
  memset(out_tensor->stride, 0, sizeof out_tensor->stride);
  int64_t count = 1;
  for (int dim = 0; dim < out_tensor->rank; dim++) {
    const int64_t size = out_tensor->size[dim] = view->shape[dim];
    if (size < 0) return tpk_fail(call, TP_INVALID_INPUT, "a size is negative");
    if (!multiply_within_limit(count, tpk_max(size, 1), &count))
      return tpk_fail(call, TP_INVALID_INPUT, "a shape has too many elements");
  }
  if (tpk_count(out_tensor) == 0) return TP_OK;

  if (!view->data) return tpk_fail(call, TP_INVALID_INPUT, "an operand has no data");
  if ((uintptr_t)view->data % (uintptr_t)bytes)
    return tpk_fail(call, TP_INVALID_INPUT, "data is not aligned for its type");
  for (int dim = 0; dim < out_tensor->rank; dim++) {
    int64_t reach;
    if (view->shape[dim] > 1 &&
        !(multiply_within_limit(view->strides[dim], bytes, &out_tensor->stride[dim]) &&
          multiply_within_limit(out_tensor->stride[dim], view->shape[dim], &reach)))
      return tpk_fail(call, TP_INVALID_INPUT, "a stride reaches beyond the address space");
  }
  return TP_OK;
}

/* Whether each stride steps over all that the smaller ones reach. */
static bool has_nested_strides(const tpk_tensor *tensor) {
  for (int dim = 0; dim < tensor->rank; dim++) {
    if (tensor->size[dim] == 1) continue;
    int64_t below = 0;
    for (int other = 0; other < tensor->rank; other++)
      if (other != dim && llabs(tensor->stride[other]) <= llabs(tensor->stride[dim]))
        below += llabs(tensor->stride[other]) * (tensor->size[other] - 1);
    if (llabs(tensor->stride[dim]) <= below) return false;
  }
  return true;
}

tp_status tpk_check_output(const tpk_call *call, const tp_strided *view, tpk_tensor *out_tensor) {
  TPK_TRY(tpk_check_input(call, view, out_tensor));
  if (tpk_count(out_tensor) && !has_nested_strides(out_tensor))
    return tpk_fail(call, TP_INVALID_INPUT, "the output's strides overlap");
  return TP_OK;
}

/* The addresses [first, end). */
typedef struct extent {
  uintptr_t first, end;
} extent;

static extent extent_of(const tpk_tensor *tensor) {
  int64_t low = 0, high = tpk_type_bytes(tensor->type);
  for (int dim = 0; dim < tensor->rank; dim++)
    *(tensor->stride[dim] < 0 ? &low : &high) += tensor->stride[dim] * (tensor->size[dim] - 1);
  const uintptr_t base = (uintptr_t)tensor->data;
  return (extent){base + (uintptr_t)low, base + (uintptr_t)high};
}

static bool fills(const tpk_tensor *tensor, extent e) {
  return (int64_t)(e.end - e.first) == tpk_count(tensor) * tpk_type_bytes(tensor->type) &&
         has_nested_strides(tensor);
}

tp_status tpk_check_apart(const tpk_call *call, const tpk_tensor *input, const tpk_tensor *output) {
  if (!tpk_count(input) || !tpk_count(output)) return TP_OK;
  /* Views with gaps may interleave without touching, as two blocks of one matrix do. */
  const extent in = extent_of(input), out = extent_of(output);
  if (input->data == output->data ||
      (in.first < out.end && out.first < in.end && fills(input, in) && fills(output, out)))
    return tpk_fail(call, TP_INVALID_INPUT, "the output overlaps an input");
  return TP_OK;
}

void tpk_raise_rank(tpk_tensor *tensor, int rank) {
  const int added = rank - tensor->rank;
  for (int dim = rank - 1; dim >= 0; dim--) {
    tensor->size[dim] = dim < added ? 1 : tensor->size[dim - added];
    tensor->stride[dim] = dim < added ? 0 : tensor->stride[dim - added];
  }
  tensor->rank = rank;
}

tpk_tensor tpk_dense_like(const tpk_tensor *like, tp_dtype type, char *data) {
  tpk_tensor dense = *like;
  dense.data = data;
  dense.type = type;
  int64_t stride = tpk_type_bytes(type);
  for (int dim = dense.rank; dim-- > 0; stride *= dense.size[dim])
    dense.stride[dim] = dense.size[dim] == 1 ? 0 : stride;
  return dense;
}
