#include "cli/abis.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { ROW_MAJOR = 101, COLUMN_MAJOR = 102, NO_TRANSPOSE = 111, TRANSPOSE, CONJUGATE_TRANSPOSE };

typedef void sgemm_function(int order, int transa, int transb, int m, int n, int k, float alpha,
                            const float *a, int lda, const float *b, int ldb, float beta, float *c,
                            int ldc);
typedef void dgemm_function(int order, int transa, int transb, int m, int n, int k, double alpha,
                            const double *a, int lda, const double *b, int ldb, double beta,
                            double *c, int ldc);
typedef int dnnl_sgemm_function(char transa, char transb, int64_t m, int64_t n, int64_t k,
                                float alpha, const float *a, int64_t lda, const float *b,
                                int64_t ldb, float beta, float *c, int64_t ldc);
#define DNNL_INTEGER_FUNCTION(name, a_element)                                                     \
  typedef int name(char transa, char transb, char offsetc, int64_t m, int64_t n, int64_t k,        \
                   float alpha, const a_element *a, int64_t lda, a_element ao, const int8_t *b,    \
                   int64_t ldb, int8_t bo, float beta, int32_t *c, int64_t ldc, const int32_t *co)
DNNL_INTEGER_FUNCTION(dnnl_u8_function, uint8_t);
DNNL_INTEGER_FUNCTION(dnnl_s8_function, int8_t);

/* CblasConjTrans means CblasTrans for real numbers, and oneDNN takes small letters too. */
static bool uses_other_spelling(const tp_kernel_call *call, const cli_target *target) {
  return target->tries_all_spellings && (call->m + call->n + call->k) % 2;
}

/* The order is C's. An operand that is stored the other way is transposed. */
static int cblas_transpose(const tp_kernel_call *call, const cli_target *target,
                           const tp_buffer *operand) {
  if (operand->is_transposed == call->c.is_transposed) return NO_TRANSPOSE;
  return uses_other_spelling(call, target) ? CONJUGATE_TRANSPOSE : TRANSPOSE;
}

#define CALL_CBLAS(function_type, element)                                                         \
  ((function_type *)target->function)(                                                             \
      call->c.is_transposed ? COLUMN_MAJOR : ROW_MAJOR, cblas_transpose(call, target, &call->a),   \
      cblas_transpose(call, target, &call->b), (int)call->m, (int)call->n, (int)call->k,           \
      (element)call->alpha, call->a.data, (int)call->a.ld, call->b.data, (int)call->b.ld,          \
      (element)call->beta, call->c.data, (int)call->c.ld)

static bool fits_cblas(const tp_kernel_call *call) {
  return call->a.ld <= INT_MAX && call->b.ld <= INT_MAX && call->c.ld <= INT_MAX;
}

static tp_status call_cblas(const tp_kernel_call *call, void *user) {
  const cli_target *target = user;
  if (!fits_cblas(call)) return TP_UNSUPPORTED;
  if (call->c.type == TP_F32)
    CALL_CBLAS(sgemm_function, float);
  else
    CALL_CBLAS(dgemm_function, double);
  return TP_OK;
}

static char dnnl_transpose(const tp_kernel_call *call, const cli_target *target,
                           const tp_buffer *operand) {
  return (uses_other_spelling(call, target) ? "nt" : "NT")[operand->is_transposed];
}

static tp_status from_dnnl(int status) {
  enum { SUCCESS = 0, OUT_OF_MEMORY = 1, UNIMPLEMENTED = 3 };
  return status == SUCCESS         ? TP_OK
         : status == OUT_OF_MEMORY ? TP_NO_MEMORY
         : status == UNIMPLEMENTED ? TP_UNSUPPORTED
                                   : TP_INVALID_INPUT;
}

static tp_status call_dnnl_sgemm(const tp_kernel_call *call, void *user) {
  const cli_target *target = user;
  return from_dnnl(((dnnl_sgemm_function *)target->function)(
      dnnl_transpose(call, target, &call->a), dnnl_transpose(call, target, &call->b), call->m,
      call->n, call->k, (float)call->alpha, call->a.data, call->a.ld, call->b.data, call->b.ld,
      (float)call->beta, call->c.data, call->c.ld));
}

#define CALL_DNNL_INTEGER(function_type, a_element)                                                \
  ((function_type *)target->function)(                                                             \
      dnnl_transpose(call, target, &call->a), dnnl_transpose(call, target, &call->b),              \
      "FCR"[has_offset ? offset->strides[0] + 2 * offset->strides[1] : 0], call -> m, call -> n,   \
      call -> k, (float)call -> alpha, call -> a.data, call->a.ld, (a_element)call->a_zero_point,  \
      call->b.data, call->b.ld, (int8_t)call->b_zero_point, (float)call->beta, call->c.data,       \
      call->c.ld, has_offset ? offset->data : &no_offset)

static tp_status call_dnnl_integer(const tp_kernel_call *call, void *user) {
  static const int32_t no_offset = 0;
  const cli_target *target = user;
  const tp_buffer *offset = &call->c_offset;
  const bool has_offset = offset->type && call->m && call->n;
  return from_dnnl(call->a.type == TP_U8 ? CALL_DNNL_INTEGER(dnnl_u8_function, uint8_t)
                                         : CALL_DNNL_INTEGER(dnnl_s8_function, int8_t));
}

#define GEMM                                                                                       \
  (TP_SUPPORTS_TRANSPOSED_A | TP_SUPPORTS_TRANSPOSED_B | TP_SUPPORTS_PADDED_STRIDES |              \
   TP_SUPPORTS_ALPHA | TP_SUPPORTS_BETA)
#define QUANTIZED (GEMM | TP_SUPPORTS_ZERO_POINTS | TP_SUPPORTS_C_OFFSET)

/* oneDNN promises less than BLAS: it returns at once when K is 0, and when alpha is 0 it may
 * multiply C by a beta of 0. */
static const cli_abi abis[] = {
    {"cblas_sgemm", TP_F32, TP_F32, TP_F32, GEMM | TP_SUPPORTS_TRANSPOSED_C, call_cblas, 0},
    {"cblas_dgemm", TP_F64, TP_F64, TP_F64, GEMM | TP_SUPPORTS_TRANSPOSED_C, call_cblas, 0},
    {"dnnl_sgemm", TP_F32, TP_F32, TP_F32, GEMM | TP_READS_C_AT_ZERO_ALPHA, call_dnnl_sgemm, 1},
    {"dnnl_gemm_u8s8s32", TP_U8, TP_I8, TP_I32, QUANTIZED, call_dnnl_integer, 1},
    {"dnnl_gemm_s8s8s32", TP_I8, TP_I8, TP_I32, QUANTIZED, call_dnnl_integer, 1},
};

const cli_abi *cli_find_abi(const char *name) {
  for (size_t i = 0; i < sizeof abis / sizeof *abis; i++)
    if (strcmp(abis[i].name, name) == 0) return &abis[i];
  return NULL;
}

const char *cli_load_target(cli_target *target) {
  /* Given a bare name, dlopen() looks everywhere but here. */
  char local[PATH_MAX];
  const bool is_local = !strchr(target->path, '/') && access(target->path, F_OK) == 0 &&
                        snprintf(local, sizeof local, "./%s", target->path) < (int)sizeof local;
  void *library = dlopen(is_local ? local : target->path, RTLD_NOW | RTLD_LOCAL);
  void *symbol = library ? dlsym(library, target->symbol) : NULL;
  memcpy(&target->function, &symbol, sizeof symbol);
  const char *problem = symbol ? NULL : dlerror();
  return symbol || problem ? problem : "the symbol is NULL";
}
