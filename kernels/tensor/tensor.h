/* Checked views, and moving elements between them. */
#ifndef TP_KERNELS_TENSOR_TENSOR_H
#define TP_KERNELS_TENSOR_TENSOR_H

#include "dispatch/call.h"

/* Strides count bytes, and are 0 where the size is 1. No offset or element count comes near
 * overflow, so arithmetic on them needs no further checks. */
typedef struct tpk_tensor {
  char *data;
  tp_dtype type;
  int rank;
  int64_t size[TP_STRIDED_MAX_RANK], stride[TP_STRIDED_MAX_RANK];
} tpk_tensor;

static inline tp_dtype tpk_integer_bits(tp_dtype type) {
  return type - (type > TP_UINT(0) ? TP_UINT(0) : TP_INT(0));
}

/* The bytes in an element of a type that tpk_check_input() accepts. */
static inline int64_t tpk_type_bytes(tp_dtype type) {
  if (type == TP_F64 || type == TP_INDEX) return 8;
  if (type == TP_F32) return 4;
  if (type == TP_F16 || type == TP_BF16) return 2;
  if (type >= TP_F8E5M2 && type <= TP_F8E3M4) return 1;
  const tp_dtype bits = tpk_integer_bits(type);
  return bits <= 8 ? 1 : bits <= 16 ? 2 : bits <= 32 ? 4 : 8;
}

tp_status tpk_check_input(const tpk_call *call, const tp_strided *view, tpk_tensor *out_tensor);
/* Also refuses strides that might put two indices on one element. */
tp_status tpk_check_output(const tpk_call *call, const tp_strided *view, tpk_tensor *out_tensor);
/* Refuses an output that evidently shares elements with `input`. */
tp_status tpk_check_apart(const tpk_call *call, const tpk_tensor *input, const tpk_tensor *output);

static inline int64_t tpk_count(const tpk_tensor *tensor) {
  int64_t count = 1;
  for (int dim = 0; dim < tensor->rank; dim++) count *= tensor->size[dim];
  return count;
}

/* Whether neighbours along `dim` are neighbours in memory. */
static inline bool tpk_is_contiguous(const tpk_tensor *tensor, int dim) {
  return tensor->size[dim] == 1 || tensor->stride[dim] == tpk_type_bytes(tensor->type);
}

/* Puts dimensions of size 1 in front. */
void tpk_raise_rank(tpk_tensor *tensor, int rank);
/* Row-major elements of `type` at `data`, in the shape of `like`. */
tpk_tensor tpk_dense_like(const tpk_tensor *like, tp_dtype type, char *data);

static inline tpk_tensor tpk_matrix(const char *data, tp_dtype type, int64_t rows, int64_t columns,
                                    int64_t row_stride, int64_t column_stride) {
  return (tpk_tensor){(char *)data, type, 2, {rows, columns}, {row_stride, column_stride}};
}

/* Copies between tensors of one shape, on the calling thread. The types are the same, or f32 and a
 * 16-bit float, or 8-bit integers widen to i16. */
void tpk_copy(const tpk_call *call, const tpk_tensor *to, const tpk_tensor *from);
/* The same for whole operands: it may use threads, and keeps a huge result out of the caches. */
void tpk_copy_bulk(const tpk_call *call, const tpk_tensor *to, const tpk_tensor *from);
/* Sets every element to the one at `value`. */
void tpk_fill(const tpk_call *call, const tpk_tensor *to, const void *value);
void tpk_zero(const tpk_call *call, const tpk_tensor *to);

#endif
