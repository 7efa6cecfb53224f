#include "peers.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct attention {
  product scores, values; /* query . key^T, and weights . value */
  float scale;
  void (*softmax)(const struct attention *a, float *reciprocals);
  float *reciprocals;
} attention;

/* The peer's softmax is made as cheap as ours: two vectorized passes over each row, a polynomial of
 * the same degree, and the division left to the smaller output. */
static inline __attribute__((always_inline)) void softmax(const attention *a, float *reciprocals) {
  const int64_t keys = a->scores.n;
  const float to_base_2 = a->scale * (float)M_LOG2E, shifter = 0x1.8p23F + 127;
  for (int64_t i = 0; i < a->scores.m; i++) {
    float *row = (float *)a->scores.c + i * keys, maximum = row[0], total = 0;
#pragma omp simd reduction(max : maximum) simdlen(64)
    for (int64_t j = 0; j < keys; j++) maximum = row[j] > maximum ? row[j] : maximum;
#pragma omp simd reduction(+ : total) simdlen(16)
    for (int64_t j = 0; j < keys; j++) {
      const float exponent = (row[j] - maximum) * to_base_2, x = exponent > -127 ? exponent : -127;
      const float shifted = x + shifter, f = x - (shifted - shifter);
      uint32_t bits;
      float power;
      memcpy(&bits, &shifted, sizeof bits);
      bits <<= 23;
      memcpy(&power, &bits, sizeof power);
      row[j] = power *
               (1 + f * (0.693147F +
                         f * (0.240222F + f * (0.0555073F + f * (0.0096715F + f * 0.0013265F)))));
      total += row[j];
    }
    reciprocals[i] = 1 / total;
  }
}

static void baseline_softmax(const attention *a, float *reciprocals) {
  softmax(a, reciprocals);
}

#ifdef __x86_64__
__attribute__((target("avx2,fma"))) static void avx2_softmax(const attention *a,
                                                             float *reciprocals) {
  softmax(a, reciprocals);
}

__attribute__((target("avx512f,avx512dq,fma"))) static void avx512_softmax(const attention *a,
                                                                           float *reciprocals) {
  softmax(a, reciprocals);
}
#endif

static void choose_softmax(const bench *b, attention *a) {
  a->softmax = baseline_softmax;
#ifdef __x86_64__
  if (uses(b, TP_ISA_AVX2) || uses(b, TP_ISA_AVX_VNNI)) a->softmax = avx2_softmax;
  if (uses(b, TP_ISA_AVX512) || uses(b, TP_ISA_AVX512_VNNI) || uses(b, TP_ISA_AVX512_BF16))
    a->softmax = avx512_softmax;
#else
  (void)b;
#endif
}

/* The state is the peer's contender for the scores; the one for the values lies MOST_PEERS after
 * it. */
static void run_unfused(const contender *self) {
  const attention *a = self->job;
  const contender *scores = self->state, *values = scores + MOST_PEERS;
  scores->run(scores);
  a->softmax(a, a->reciprocals);
  values->run(values);
  float *out = a->values.c;
  for (int64_t i = 0; i < a->values.m; i++, out += a->values.n)
    for (int64_t j = 0; j < a->values.n; j++) out[j] *= a->reciprocals[i];
}

static void run_fused(const contender *self) {
  const attention *a = self->job;
  const int64_t shape[] = {a->scores.m, a->scores.k};
  const tp_strided query = tp_strided_dense(a->scores.a, TP_F32, 2, shape);
  const tp_strided key = tp_strided_dense(a->scores.b, TP_F32, 2, shape);
  const tp_strided value = tp_strided_dense(a->values.b, TP_F32, 2, shape);
  const tp_strided out = tp_strided_dense(a->values.c, TP_F32, 2, shape);
  const tp_attention_rules rules = {.size = sizeof rules, .scale = a->scale};
  expect_ok(tp_attention(&query, &key, &value, NULL, &out, &rules, self->state), self->state);
}

/* The peers' products are their sgemm calls, or else oneDNN's shape-specialized primitive. */
static void race_attention(const bench *b, bool sgemm, int64_t keys, int64_t head) {
  const char *kind = sgemm ? "attention-f32" : "attention-jit";
  if (!wants(b, kind)) return;
  float *operands[4], *weights = random_elements(TP_F32, keys * keys);
  for (int i = 0; i < 4; i++) operands[i] = random_elements(TP_F32, keys * head);
  attention a = {
      {TP_F32, TP_F32, TP_F32, keys, keys, head, operands[0], operands[1], weights, true, false},
      {TP_F32, TP_F32, TP_F32, keys, head, keys, weights, operands[2], operands[3], false, false},
      .scale = 1 / sqrtf((float)head),
      .reciprocals = random_elements(TP_F32, keys)};
  choose_softmax(b, &a);
  tp_launch launch = {.size = sizeof launch, .isa = b->isa, .threads = 1};
  race r = {.kind = kind,
            .work = 4e-9 * (double)(keys * keys * head),
            .unit = "Gop/s",
            .launch = &launch,
            .results = tp_strided_dense(a.values.c, TP_F32, 1, &(int64_t){keys * head}),
            .count = 1,
            .contenders = {{"tileproof", run_fused, &a, &launch, 0}}};
  snprintf(r.shape, sizeof r.shape, "%" PRId64 "x%" PRId64, keys, head);
  contender halves[2 * MOST_PEERS];
  const int count = enter_peers(b->peers, &a.scores, halves);
  enter_peers(b->peers, &a.values, halves + MOST_PEERS);
  for (int i = 0; i < count; i++)
    if (sgemm == (strstr(halves[i].name, "sgemm") != NULL))
      r.contenders[r.count++] = (contender){halves[i].name, run_unfused, &a, &halves[i], 0};
  run_race(b, &r);
  release_peers(halves, count), release_peers(halves + MOST_PEERS, count);
  for (int i = 0; i < 4; i++) free(operands[i]);
  free(weights), free(a.reciprocals);
}

void bench_attention(const bench *b) {
  race_attention(b, true, 1024, 64);
  race_attention(b, true, 4096, 128);
  if (b->quick) return;
  race_attention(b, false, 1024, 64);
  race_attention(b, false, 4096, 128);
}
