/* OpenBLAS's batched GEMM on one small product. Exits with 0 if the product is right. */
#include <cblas.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
  const float a = 2, b = 3, one = 1, zero = 0;
  float c = -1;
  const char *form = argc > 1 ? argv[1] : "";
  if (strcmp(form, "groups") == 0) {
    const enum CBLAS_TRANSPOSE plain = CblasNoTrans;
    const blasint size = 1;
    cblas_sgemm_batch(CblasRowMajor, &plain, &plain, &size, &size, &size, &one,
                      (const float *[]){&a}, &size, (const float *[]){&b}, &size, &zero,
                      (float *[]){&c}, &size, 1, &size);
  } else {
    cblas_sgemm_batch_strided(strcmp(form, "columns") == 0 ? CblasColMajor : CblasRowMajor,
                              CblasNoTrans, CblasNoTrans, 1, 1, 1, 1, &a, 1, 1, &b, 1, 1, 0, &c, 1,
                              1, 1);
  }
  printf("2 * 3 = %g\n", c);
  return c != 6;
}
