/* Correct f32 GEMMs that round in different orders. None may be reported. */
#include "zoo.h"

#include <math.h>

typedef enum { FORWARDS, BACKWARDS, PAIRWISE, FUSED, SPLIT, WIDE, COMPENSATED, SCALED_FIRST } order;

typedef struct {
  const float *a, *b;
  int64_t a_step, b_step;
} terms;

static float term(const terms *dot, int64_t p) {
  return dot->a[p * dot->a_step] * dot->b[p * dot->b_step];
}

static float pairwise(const terms *dot, int64_t first, int64_t count) {
  if (count < 2) return count ? term(dot, first) : 0;
  return pairwise(dot, first, count / 2) + pairwise(dot, first + count / 2, count - count / 2);
}

static float sum_terms(order how, const terms *dot, int64_t k) {
  float sum = 0, lanes[8] = {0}, lost = 0;
  double wide = 0;
  switch (how) {
  case BACKWARDS:
    for (int64_t p = k; p-- > 0;) sum += term(dot, p);
    return sum;
  case PAIRWISE: return pairwise(dot, 0, k);
  case FUSED:
    for (int64_t p = 0; p < k; p++)
      sum = fmaf(dot->a[p * dot->a_step], dot->b[p * dot->b_step], sum);
    return sum;
  case SPLIT:
    for (int64_t p = 0; p < k; p++) lanes[p % 8] += term(dot, p);
    for (int lane = 0; lane < 8; lane++) sum += lanes[lane];
    return sum;
  case WIDE:
    for (int64_t p = 0; p < k; p++)
      wide += (double)dot->a[p * dot->a_step] * dot->b[p * dot->b_step];
    return (float)wide;
  case COMPENSATED:
    for (int64_t p = 0; p < k; p++) {
      const float next = term(dot, p) - lost, total = sum + next;
      lost = total - sum - next;
      sum = total;
    }
    return sum;
  default:
    for (int64_t p = 0; p < k; p++) sum += term(dot, p);
    return sum;
  }
}

/* As the reference BLAS does it: C is scaled first, and alpha goes into B. */
static float accumulate_into(float c, float alpha, const terms *dot, int64_t k) {
  for (int64_t p = 0; alpha != 0 && p < k; p++)
    c += alpha * dot->b[p * dot->b_step] * dot->a[p * dot->a_step];
  return c;
}

static tp_status gemm(const tp_kernel_call *call, void *user) {
  const order how = (order)zoo_variant(user);
  const float alpha = (float)call->alpha, beta = (float)call->beta;
  for (int64_t i = 0; i < call->m; i++) {
    for (int64_t j = 0; j < call->n; j++) {
      const terms dot = {(const float *)call->a.data + i * call->a.strides[0],
                         (const float *)call->b.data + j * call->b.strides[1], call->a.strides[1],
                         call->b.strides[0]};
      float *c = (float *)call->c.data + i * call->c.strides[0] + j * call->c.strides[1];
      const float old = beta != 0 ? beta * *c : 0;
      *c = how == SCALED_FIRST ? accumulate_into(old, alpha, &dot, call->k)
                               : alpha * sum_terms(how, &dot, call->k) + old;
    }
  }
  return TP_OK;
}

static const tp_contract sgemm = ZOO_CONTRACT(MATMUL, TP_F32, TP_F32, TP_F32, .flags = ZOO_BLAS);

const zoo_kernel zoo_orders[] = {{"forwards", &sgemm, gemm, FORWARDS, NULL, NULL},
                                 {"backwards", &sgemm, gemm, BACKWARDS, NULL, NULL},
                                 {"pairwise", &sgemm, gemm, PAIRWISE, NULL, NULL},
                                 {"fused", &sgemm, gemm, FUSED, NULL, NULL},
                                 {"split", &sgemm, gemm, SPLIT, NULL, NULL},
                                 {"wide", &sgemm, gemm, WIDE, NULL, NULL},
                                 {"compensated", &sgemm, gemm, COMPENSATED, NULL, NULL},
                                 {"scaled-first", &sgemm, gemm, SCALED_FIRST, NULL, NULL},
                                 {0}};
