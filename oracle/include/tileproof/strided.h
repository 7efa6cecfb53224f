/* The one view of memory that a caller owns. The tuned kernels take it, tp_array_borrow() lends it
 * to the oracle, and tp_array_view() and tp_buffer_view() give it. */
#ifndef TILEPROOF_STRIDED_H
#define TILEPROOF_STRIDED_H

#include <tileproof/dtype.h>

#define TP_STRIDED_MAX_RANK 12

/* Borrowed elements. Strides count elements and may be negative, or zero in an input. `data` is
 * the element at index zero and is aligned for its type. Inputs are never written. */
typedef struct tp_strided {
  void *data;
  tp_dtype type;
  uint32_t rank;
  int64_t shape[TP_STRIDED_MAX_RANK];
  int64_t strides[TP_STRIDED_MAX_RANK];
} tp_strided;

#endif
