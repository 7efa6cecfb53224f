/* A checked attention call, and the ways to compute it. */
#ifndef TP_KERNELS_ATTENTION_ATTENTION_H
#define TP_KERNELS_ATTENTION_ATTENTION_H

#include "tensor/tensor.h"

enum { TPK_SEQUENCE_BATCH, TPK_HEAD, TPK_POSITION, TPK_FEATURE, TPK_ATTENTION_RANK };

typedef struct tpk_attention {
  tpk_call call;
  tpk_tensor query, key, value, mask, out;
  bool masked;
  float scale;
  bool scales_first; /* Rather than together with the change to base 2. */
  float to_base_2;
  float masked_row; /* The result of a query that sees no key. */
  int64_t reach;    /* Query i sees no key after i + reach. */
  int64_t group;    /* Query heads per key head. */
} tpk_attention;

/* Neighbouring positions of one head. */
typedef struct tpk_span {
  int64_t batch, head, first, count;
} tpk_span;

/* The positions by the features of `tensor`. */
static inline tpk_tensor tpk_span_of(const tpk_tensor *tensor, tpk_span span) {
  const int64_t *stride = tensor->stride;
  const int64_t offset = span.batch * stride[TPK_SEQUENCE_BATCH] + span.head * stride[TPK_HEAD] +
                         span.first * stride[TPK_POSITION];
  return tpk_matrix(offset ? tensor->data + offset : tensor->data, tensor->type, span.count,
                    tensor->size[TPK_FEATURE], stride[TPK_POSITION], stride[TPK_FEATURE]);
}

/* The next `count` floats of scratch memory, or NULL if `base` is. Advances *used, in bytes. */
float *tpk_take_floats(char *base, int64_t *used, int64_t count);
/* Copies a matrix to dense f32 at `to`, and gives that. */
tpk_tensor tpk_widen_matrix(const tpk_call *call, float *to, const tpk_tensor *matrix);
/* Rounds an f32 matrix into the output. */
void tpk_store_outputs(const tpk_attention *a, tpk_span queries, const tpk_tensor *results);
/* What the mask adds to the scores of `queries` and some keys, as a dense matrix at `terms`. */
void tpk_mask_terms(const tpk_attention *a, float *terms, tpk_span queries, int64_t first_key,
                    int64_t keys);

tp_status tpk_attend_tiled(const tpk_attention *a);
bool tpk_is_narrow_attention(const tpk_attention *a);
tp_status tpk_attend_narrow(const tpk_attention *a);

/* One query, in f64 and reading only the keys that it sees. Slow, but right where a weight of zero
 * meets a NaN, where f32 overflows, and where no key is left. */
void tpk_attend_carefully(const tpk_attention *a, tpk_span query, char *scratch);
int64_t tpk_careful_scratch_bytes(const tpk_attention *a);

#endif
