/* GEMM in C and in Fortran, with 32- or 64-bit integers, and its batched and packed forms. */
#include "sweep/abis/abis.h"

#include <limits.h>
#include <stdlib.h>

enum { ROW_MAJOR = 101, COLUMN_MAJOR, NO_TRANSPOSE = 111, TRANSPOSE, CONJUGATE_TRANSPOSE };
enum { PACKED = 151, B_MATRIX = 162 };
enum { LP64, ILP64 }; /* The variants. */

static bool fits(const tp_kernel_call *call, const tp_loaded *library) {
  const tp_buffer *const operands[] = {&call->a, &call->b, &call->c};
  for (size_t i = 0; library->row->variant == LP64 && i < TP_COUNT(operands); i++)
    if (operands[i]->ld > INT_MAX || operands[i]->strides[0] > INT_MAX) return false;
  return true;
}

static int order_of(const tp_kernel_call *call) {
  return call->c.is_transposed ? COLUMN_MAJOR : ROW_MAJOR;
}

/* The order is C's. An operand that is stored the other way is transposed. CblasConjTrans means
 * CblasTrans for real numbers. */
static int transpose_of(const tp_kernel_call *call, const tp_loaded *library,
                        const tp_buffer *operand) {
  if (operand->is_transposed == call->c.is_transposed) return NO_TRANSPOSE;
  return tp_uses_other_spelling(call, library) ? CONJUGATE_TRANSPOSE : TRANSPOSE;
}

#define GEMM_HEAD(integer, real) int, int, int, integer, integer, integer, real
#define GEMM_HEAD_ARGUMENTS(integer, real)                                                         \
  order_of(call), transpose_of(call, library, &call->a), transpose_of(call, library, &call->b),    \
      (integer)call->m, (integer)call->n, (integer)call->k, (real)call->alpha
#define CALL_CBLAS(integer, real)                                                                  \
  ((void (*)(GEMM_HEAD(integer, real), const void *, integer, const void *, integer, real, void *, \
             integer))library->functions[0])(                                                      \
      GEMM_HEAD_ARGUMENTS(integer, real), call->a.data, (integer)call->a.ld, call->b.data,         \
      (integer)call->b.ld, (real)call->beta, call->c.data, (integer)call->c.ld)

static tp_status call_cblas(const tp_kernel_call *call, void *user) {
  const tp_loaded *library = user;
  const bool is_wide = library->row->variant == ILP64, is_double = call->c.type == TP_F64;
  if (!fits(call, library)) return TP_UNSUPPORTED;
  if (is_wide && is_double) CALL_CBLAS(int64_t, double);
  if (is_wide && !is_double) CALL_CBLAS(int64_t, float);
  if (!is_wide && is_double) CALL_CBLAS(int, double);
  if (!is_wide && !is_double) CALL_CBLAS(int, float);
  return TP_OK;
}

#define CALL_STRIDED(real)                                                                         \
  ((void (*)(GEMM_HEAD(int, real), const void *, int, int, const void *, int, int, real, void *,   \
             int, int, int))library->functions[0])(                                                \
      GEMM_HEAD_ARGUMENTS(int, real), call->a.data, (int)call->a.ld, (int)call->a.strides[0],      \
      call->b.data, (int)call->b.ld, (int)call->b.strides[0], (real)call->beta, call->c.data,      \
      (int)call->c.ld, (int)call->c.strides[0], (int)call->batch)

static tp_status call_strided(const tp_kernel_call *call, void *user) {
  const tp_loaded *library = user;
  if (!fits(call, library)) return TP_UNSUPPORTED;
  if (call->c.type == TP_F64)
    CALL_STRIDED(double);
  else
    CALL_STRIDED(float);
  return TP_OK;
}

/* Everything goes by address, and the length of each string follows. C is always column by column.
 */
static tp_status call_fortran(const tp_kernel_call *call, void *user) {
  typedef const void *in;
  typedef void gemm(in, in, in, in, in, in, in, in, in, in, in, void *, in, size_t, size_t);
  const tp_loaded *library = user;
  if (!fits(call, library)) return TP_UNSUPPORTED;
  const int64_t wide[] = {call->m, call->n, call->k, call->a.ld, call->b.ld, call->c.ld};
  int narrow[TP_COUNT(wide)];
  in sizes[TP_COUNT(wide)];
  for (size_t i = 0; i < TP_COUNT(wide); i++) {
    narrow[i] = (int)wide[i];
    sizes[i] = library->row->variant == ILP64 ? (in)&wide[i] : &narrow[i];
  }
  const float floats[] = {(float)call->alpha, (float)call->beta};
  const bool is_double = call->c.type == TP_F64;
  const char *letters = tp_uses_other_spelling(call, library) ? "cn" : "TN";
  ((gemm *)library->functions[0])(
      &letters[call->a.is_transposed], &letters[call->b.is_transposed], sizes[0], sizes[1],
      sizes[2], is_double ? (in)&call->alpha : &floats[0], call->a.data, sizes[3], call->b.data,
      sizes[4], is_double ? (in)&call->beta : &floats[1], call->c.data, sizes[5], 1, 1);
  return TP_OK;
}

/* Each group of rows is a group of one product. */
static tp_status call_grouped(const tp_kernel_call *call, void *user) {
  enum { TRANS_A, TRANS_B, M, N, K, LDA, LDB, LDC, SIZE, INTEGER_COUNT };
  typedef const void *in;
  typedef void batch(int, in, in, in, in, in, in, in, in, in, in, in, in, in, int, in);
  const tp_loaded *library = user;
  const size_t count = (size_t)call->groups;
  const int32_t *starts = call->group_starts.data;
  if (!fits(call, library)) return TP_UNSUPPORTED;
  float **data = calloc(count, 3 * sizeof *data + 2 * sizeof(float) + INTEGER_COUNT * sizeof(int));
  if (!data) return TP_NO_MEMORY;
  float *alphas = (float *)(data + 3 * count), *betas = alphas + count;
  int(*integers)[count] = (int(*)[count])(betas + count);
  for (size_t g = 0; g < count; g++) {
    const int own[INTEGER_COUNT] = {NO_TRANSPOSE,
                                    transpose_of(call, library, &call->b),
                                    starts[g + 1] - starts[g],
                                    (int)call->n,
                                    (int)call->k,
                                    (int)call->a.ld,
                                    (int)call->b.ld,
                                    (int)call->c.ld,
                                    1};
    for (size_t i = 0; i < INTEGER_COUNT; i++) integers[i][g] = own[i];
    alphas[g] = 1;
    data[g] = (float *)call->a.data + starts[g] * call->a.ld;
    data[count + g] = (float *)call->b.data + (int64_t)g * call->b.strides[0];
    data[2 * count + g] = (float *)call->c.data + starts[g] * call->c.ld;
  }
  ((batch *)library->functions[0])(ROW_MAJOR, integers[TRANS_A], integers[TRANS_B], integers[M],
                                   integers[N], integers[K], alphas, data, integers[LDA],
                                   data + count, integers[LDB], betas, data + 2 * count,
                                   integers[LDC], (int)count, integers[SIZE]);
  free((void *)data);
  return TP_OK;
}

static const char *const packed_symbols[] = {"cblas_sgemm_compute", "cblas_sgemm_pack",
                                             "cblas_sgemm_pack_get_size", NULL};

static tp_status call_packed(const tp_kernel_call *call, void *user) {
  typedef void compute(int, int, int, int, int, int, const void *, int, const void *, int, float,
                       void *, int);
  typedef void pack(int, int, int, int, int, int, float, const void *, int, void *);
  typedef size_t size_of(int, int, int, int);
  tp_loaded *library = user;
  const int m = (int)call->m, n = (int)call->n, k = (int)call->k;
  if (!fits(call, library)) return TP_UNSUPPORTED;
  if (library->weights_id != call->weights_id || !library->packed) {
    free(library->packed);
    library->packed =
        aligned_alloc(64, ((size_of *)library->functions[2])(B_MATRIX, m, n, k) / 64 * 64 + 64);
    if (!library->packed) return TP_NO_MEMORY;
    ((pack *)library->functions[1])(order_of(call), B_MATRIX, transpose_of(call, library, &call->b),
                                    m, n, k, 1, call->b.data, (int)call->b.ld, library->packed);
    library->weights_id = call->weights_id;
  }
  ((compute *)library->functions[0])(order_of(call), transpose_of(call, library, &call->a), PACKED,
                                     m, n, k, call->a.data, (int)call->a.ld, library->packed,
                                     (int)call->b.ld, 0, call->c.data, (int)call->c.ld);
  return TP_OK;
}

#define GEMM(name, op, in, out, layout, callback, width)                                           \
  {                                                                                                \
    {name, "", TP_ABI_CONTRACT(op, in, in, out, .flags = TP_GEMM_FLAGS | (layout))}, callback,     \
        NULL, width                                                                                \
  }
#define IN_C(name, in, out, width)                                                                 \
  GEMM(name, MATMUL, in, out, TP_SUPPORTS_TRANSPOSED_C, call_cblas, width)
#define IN_FORTRAN(name, in, out, width)                                                           \
  GEMM(name, MATMUL, in, out, TP_ALWAYS_TRANSPOSED_C, call_fortran, width)
#define STRIDED(name, type)                                                                        \
  GEMM(name, BATCH_MATMUL, type, type, TP_SUPPORTS_TRANSPOSED_C, call_strided, LP64)

const tp_abi_row tp_blas_rows[] = {
    IN_C("cblas_sgemm", TP_F32, TP_F32, LP64),
    IN_C("cblas_dgemm", TP_F64, TP_F64, LP64),
    IN_C("cblas_sgemm64_", TP_F32, TP_F32, ILP64),
    IN_C("cblas_dgemm64_", TP_F64, TP_F64, ILP64),
    IN_C("cblas_sbgemm", TP_BF16, TP_F32, LP64),
    IN_C("cblas_shgemm", TP_F16, TP_F32, LP64),
    IN_C("cblas_gemm_bf16bf16f32", TP_BF16, TP_F32, LP64),
    IN_C("cblas_gemm_f16f16f32", TP_F16, TP_F32, LP64),
    IN_FORTRAN("sgemm_", TP_F32, TP_F32, LP64),
    IN_FORTRAN("dgemm_", TP_F64, TP_F64, LP64),
    IN_FORTRAN("sgemm_64_", TP_F32, TP_F32, ILP64),
    IN_FORTRAN("dgemm_64_", TP_F64, TP_F64, ILP64),
    STRIDED("cblas_sgemm_batch_strided", TP_F32),
    STRIDED("cblas_dgemm_batch_strided", TP_F64),
    {{"cblas_sgemm_batch", "",
      TP_ABI_CONTRACT(GROUPED_MATMUL, TP_F32, TP_F32, TP_F32,
                      .flags = TP_SUPPORTS_TRANSPOSED_B | TP_SUPPORTS_PADDED_STRIDES)},
     call_grouped,
     NULL,
     LP64},
    {{"cblas_sgemm_compute", "",
      TP_ABI_CONTRACT(FUSED_MATMUL, TP_F32, TP_F32, TP_F32,
                      .flags = TP_SUPPORTS_TRANSPOSED_A | TP_SUPPORTS_TRANSPOSED_B |
                               TP_SUPPORTS_TRANSPOSED_C | TP_SUPPORTS_PADDED_STRIDES |
                               TP_PACKS_B_ONCE)},
     call_packed,
     packed_symbols,
     LP64},
    {.call = NULL}};
