/* oneDNN's BLAS-like functions. */
#include "sweep/abis/abis.h"

typedef int dnnl_sgemm_function(char transa, char transb, int64_t m, int64_t n, int64_t k,
                                float alpha, const float *a, int64_t lda, const float *b,
                                int64_t ldb, float beta, float *c, int64_t ldc);
#define DNNL_INTEGER_FUNCTION(name, a_element)                                                     \
  typedef int name(char transa, char transb, char offsetc, int64_t m, int64_t n, int64_t k,        \
                   float alpha, const a_element *a, int64_t lda, a_element ao, const int8_t *b,    \
                   int64_t ldb, int8_t bo, float beta, int32_t *c, int64_t ldc, const int32_t *co)
DNNL_INTEGER_FUNCTION(dnnl_u8_function, uint8_t);
DNNL_INTEGER_FUNCTION(dnnl_s8_function, int8_t);

tp_status tp_status_of_dnnl(int status) {
  enum { SUCCESS = 0, OUT_OF_MEMORY = 1, UNIMPLEMENTED = 3 };
  switch (status) {
  case SUCCESS: return TP_OK;
  case OUT_OF_MEMORY: return TP_NO_MEMORY;
  case UNIMPLEMENTED: return TP_UNSUPPORTED;
  default: return TP_INVALID_INPUT;
  }
}

static char dnnl_transpose(const tp_kernel_call *call, const tp_loaded *library,
                           const tp_buffer *operand) {
  return (tp_uses_other_spelling(call, library) ? "nt" : "NT")[operand->is_transposed];
}

static tp_status call_dnnl_sgemm(const tp_kernel_call *call, void *user) {
  const tp_loaded *library = user;
  return tp_status_of_dnnl(((dnnl_sgemm_function *)library->functions[0])(
      dnnl_transpose(call, library, &call->a), dnnl_transpose(call, library, &call->b), call->m,
      call->n, call->k, (float)call->alpha, call->a.data, call->a.ld, call->b.data, call->b.ld,
      (float)call->beta, call->c.data, call->c.ld));
}

#define CALL_DNNL_INTEGER(function_type, a_element)                                                \
  ((function_type *)library->functions[0])(                                                        \
      dnnl_transpose(call, library, &call->a), dnnl_transpose(call, library, &call->b),            \
      "FCR"[has_offset ? offset->strides[0] + 2 * offset->strides[1] : 0], call -> m, call -> n,   \
      call -> k, (float)call -> alpha, call -> a.data, call->a.ld, (a_element)call->a_zero_point,  \
      call->b.data, call->b.ld, (int8_t)call->b_zero_point, (float)call->beta, call->c.data,       \
      call->c.ld, has_offset ? offset->data : &no_offset)

static tp_status call_dnnl_integer(const tp_kernel_call *call, void *user) {
  static const int32_t no_offset = 0;
  const tp_loaded *library = user;
  const tp_buffer *offset = &call->c_offset;
  const bool has_offset = offset->type && call->m && call->n;
  return tp_status_of_dnnl(call->a.type == TP_U8 ? CALL_DNNL_INTEGER(dnnl_u8_function, uint8_t)
                                                 : CALL_DNNL_INTEGER(dnnl_s8_function, int8_t));
}

/* oneDNN promises less than BLAS: it returns at once when K is 0, and when alpha is 0 it may
 * multiply C by a beta of 0. */
#define ROW(name, a, b, c, more, callback)                                                         \
  {                                                                                                \
    {name, "",                                                                                     \
     TP_ABI_CONTRACT(MATMUL, a, b, c, .flags = TP_GEMM_FLAGS | (more), .k = {.min = 1})},          \
        .call = callback                                                                           \
  }
#define QUANTIZED (TP_SUPPORTS_ZERO_POINTS | TP_SUPPORTS_C_OFFSET)

const tp_abi_row tp_dnnl_gemm_rows[] = {
    ROW("dnnl_sgemm", TP_F32, TP_F32, TP_F32, TP_READS_C_AT_ZERO_ALPHA, call_dnnl_sgemm),
    ROW("dnnl_gemm_u8s8s32", TP_U8, TP_I8, TP_I32, QUANTIZED, call_dnnl_integer),
    ROW("dnnl_gemm_s8s8s32", TP_I8, TP_I8, TP_I32, QUANTIZED, call_dnnl_integer),
    {.call = NULL}};
