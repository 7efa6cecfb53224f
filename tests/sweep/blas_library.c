/* A shared library for `tileproof test`: the plainest GEMMs, and some that misbehave. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define EXPORT __attribute__((visibility("default")))
#define CBLAS_PARAMETERS(type)                                                                     \
  int order, int transa, int transb, int m, int n, int k, type alpha, const type *a, int lda,      \
      const type *b, int ldb, type beta, type *c, int ldc
#define CBLAS_ARGUMENTS order, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc

enum { ROW_MAJOR = 101, NO_TRANSPOSE = 111, TRANSPOSE = 112 };

static int64_t at(int is_row_major, int64_t row, int64_t column, int64_t ld) {
  return is_row_major ? row * ld + column : column * ld + row;
}

#define DEFINE_CBLAS(name, type)                                                                   \
  EXPORT void name(CBLAS_PARAMETERS(type)) {                                                       \
    const int by_row = order == ROW_MAJOR;                                                         \
    for (int i = 0; i < m; i++) {                                                                  \
      for (int j = 0; j < n; j++) {                                                                \
        type sum = 0, *out = &c[at(by_row, i, j, ldc)];                                            \
        for (int p = 0; p < k; p++)                                                                \
          sum += a[at(by_row == (transa == NO_TRANSPOSE), i, p, lda)] *                            \
                 b[at(by_row == (transb == NO_TRANSPOSE), p, j, ldb)];                             \
        *out = alpha * sum + (beta != 0 ? beta * *out : 0);                                        \
      }                                                                                            \
    }                                                                                              \
  }
DEFINE_CBLAS(cblas_sgemm, float)
DEFINE_CBLAS(cblas_dgemm, double)

EXPORT void cblas_dgemm64_(int order, int transa, int transb, int64_t m, int64_t n, int64_t k,
                           double alpha, const double *a, int64_t lda, const double *b, int64_t ldb,
                           double beta, double *c, int64_t ldc) {
  cblas_dgemm(order, transa, transb, (int)m, (int)n, (int)k, alpha, a, (int)lda, b, (int)ldb, beta,
              c, (int)ldc);
}

static int is_plain(char transpose) {
  return transpose == 'N' || transpose == 'n';
}

#define DEFINE_FORTRAN(name, cblas, type, integer)                                                 \
  EXPORT void name(const char *transa, const char *transb, const integer *m, const integer *n,     \
                   const integer *k, const type *alpha, const type *a, const integer *lda,         \
                   const type *b, const integer *ldb, const type *beta, type *c,                   \
                   const integer *ldc) {                                                           \
    cblas(ROW_MAJOR + 1, TRANSPOSE - is_plain(*transa), TRANSPOSE - is_plain(*transb), (int)*m,    \
          (int)*n, (int)*k, *alpha, a, (int)*lda, b, (int)*ldb, *beta, c, (int)*ldc);              \
  }
DEFINE_FORTRAN(sgemm_, cblas_sgemm, float, int)
DEFINE_FORTRAN(dgemm_64_, cblas_dgemm, double, int64_t)

EXPORT void cblas_sgemm_batch_strided(int order, int transa, int transb, int m, int n, int k,
                                      float alpha, const float *a, int lda, int a_stride,
                                      const float *b, int ldb, int b_stride, float beta, float *c,
                                      int ldc, int c_stride, int count) {
  for (int i = 0; i < count; i++, a += a_stride, b += b_stride, c += c_stride)
    cblas_sgemm(CBLAS_ARGUMENTS);
}

EXPORT void cblas_sgemm_batch(int order, const int *transa, const int *transb, const int *m,
                              const int *n, const int *k, const float *alpha, const float **a,
                              const int *lda, const float **b, const int *ldb, const float *beta,
                              float **c, const int *ldc, int count, const int *sizes) {
  for (int g = 0; g < count; g++)
    for (int i = 0; i < sizes[g]; i++)
      cblas_sgemm(order, transa[g], transb[g], m[g], n[g], k[g], alpha[g], *a++, lda[g], *b++,
                  ldb[g], beta[g], *c++, ldc[g]);
}

/* Only the first of its two faults is there unless SECOND_FAULT is set. */
EXPORT void twice_faulty_sgemm(CBLAS_PARAMETERS(float)) {
  if (beta < 0) beta = 1;
  if (getenv("SECOND_FAULT") && k > 8) k--;
  cblas_sgemm(CBLAS_ARGUMENTS);
}

EXPORT void chatty_sgemm(CBLAS_PARAMETERS(float)) {
  puts("hello");
  cblas_sgemm(CBLAS_ARGUMENTS);
}

EXPORT void crashing_sgemm(CBLAS_PARAMETERS(float)) {
  if (k > 4) abort();
  cblas_sgemm(CBLAS_ARGUMENTS);
}

EXPORT void unconjugated_sgemm(CBLAS_PARAMETERS(float)) {
  if (transa != TRANSPOSE) transa = NO_TRANSPOSE;
  cblas_sgemm(CBLAS_ARGUMENTS);
}

EXPORT void nan_blind_sgemm(CBLAS_PARAMETERS(float)) {
  cblas_sgemm(CBLAS_ARGUMENTS);
  if (m && n && isnan(*c)) *c = 0;
}

EXPORT int dnnl_sgemm(char transa, char transb, int64_t m, int64_t n, int64_t k, float alpha,
                      const float *a, int64_t lda, const float *b, int64_t ldb, float beta,
                      float *c, int64_t ldc) {
  cblas_sgemm(ROW_MAJOR, TRANSPOSE - is_plain(transa), TRANSPOSE - is_plain(transb), (int)m, (int)n,
              (int)k, alpha, a, (int)lda, b, (int)ldb, beta, c, (int)ldc);
  return 0;
}

#define DEFINE_DNNL(name, type)                                                                    \
  EXPORT int name(char transa, char transb, char offsetc, int64_t m, int64_t n, int64_t k,         \
                  float alpha, const type *a, int64_t lda, type ao, const int8_t *b, int64_t ldb,  \
                  int8_t bo, float beta, int32_t *c, int64_t ldc, const int32_t *co) {             \
    for (int64_t i = 0; i < m; i++) {                                                              \
      for (int64_t j = 0; j < n; j++) {                                                            \
        int32_t sum = 0, *out = &c[i * ldc + j];                                                   \
        for (int64_t p = 0; p < k; p++)                                                            \
          sum += (a[at(is_plain(transa), i, p, lda)] - ao) *                                       \
                 (b[at(is_plain(transb), p, j, ldb)] - bo);                                        \
        *out = (int32_t)((double)alpha * sum + (double)beta * *out) + co[offsetc == 'C'   ? i      \
                                                                         : offsetc == 'R' ? j      \
                                                                                          : 0];    \
      }                                                                                            \
    }                                                                                              \
    return 0;                                                                                      \
  }
DEFINE_DNNL(dnnl_gemm_u8s8s32, uint8_t)
DEFINE_DNNL(dnnl_gemm_s8s8s32, int8_t)
