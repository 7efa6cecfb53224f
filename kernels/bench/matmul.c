#include "peers.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static product make_product(tp_dtype a_type, tp_dtype b_type, int64_t m, int64_t n, int64_t k) {
  const tp_dtype c_type = a_type == TP_F64 ? TP_F64 : a_type > TP_INT(0) ? TP_I32 : TP_F32;
  return (product){a_type,
                   b_type,
                   c_type,
                   m,
                   n,
                   k,
                   random_elements(a_type, m * k),
                   random_elements(b_type, k * n),
                   random_elements(c_type, m * n),
                   false};
}

static void free_product(const product *p) {
  free(p->a), free(p->b), free(p->c);
}

static void run_matmul(const contender *self) {
  const product *p = self->job;
  const tp_strided a = tp_strided_matrix(p->a, p->a_type, p->m, p->k, p->k, 1);
  const tp_strided b = tp_strided_matrix(p->b, p->b_type, p->k, p->n, p->n, 1);
  const tp_strided c = tp_strided_matrix(p->c, p->c_type, p->m, p->n, p->n, 1);
  expect_ok(tp_matmul(&a, &b, &c, TP_STORE_OVERWRITE, self->state), self->state);
}

static race matmul_race(const char *kind, const product *p, tp_launch *launch) {
  race r = {.kind = kind,
            .work = 2e-9 * (double)(p->m * p->n * p->k),
            .unit = "Gop/s",
            .launch = launch,
            .count = 1,
            .contenders = {{"tileproof", run_matmul, p, launch, 0}}};
  snprintf(r.shape, sizeof r.shape, "%" PRId64 "x%" PRId64 "x%" PRId64, p->m, p->n, p->k);
  return r;
}

static tp_launch launch_on(tp_isa isa, int threads) {
  return (tp_launch){.size = sizeof(tp_launch), .isa = isa, .threads = threads};
}

static void race_peers(const bench *b, const char *kind, tp_dtype a_type, tp_dtype b_type,
                       const int64_t *mnk) {
  if (!wants(b, kind)) return;
  const product p = make_product(a_type, b_type, mnk[0], mnk[1], mnk[2]);
  tp_launch launch = launch_on(b->isa, 1);
  race r = matmul_race(kind, &p, &launch);
  r.results = tp_strided_dense(p.c, p.c_type, 1, &(int64_t){p.m * p.n});
  r.count += enter_peers(b->peers, &p, r.contenders + 1);
  run_race(b, &r);
  release_peers(r.contenders + 1, r.count - 1);
  free_product(&p);
}

static void race_own_f32(const bench *b, const char *kind, tp_dtype a_type, tp_dtype b_type,
                         const int64_t *mnk) {
  if (!wants(b, kind)) return;
  const product p = make_product(a_type, b_type, mnk[0], mnk[1], mnk[2]);
  const product wide = make_product(TP_F32, TP_F32, p.m, p.n, p.k);
  tp_launch launch = launch_on(b->isa, 1), wide_launch = launch;
  race r = matmul_race(kind, &p, &launch);
  r.contenders[r.count++] = (contender){"tileproof f32", run_matmul, &wide, &wide_launch, 0};
  run_race(b, &r);
  free_product(&p), free_product(&wide);
}

void bench_matmuls(const bench *b) {
  static const int64_t square[][3] = {
      {256, 256, 256}, {1024, 1024, 1024}, {2048, 2048, 2048}, {1000, 777, 1333}};
  static const int64_t narrow[][3] = {{1, 4096, 4096},  {4, 4096, 4096}, {16, 4096, 4096},
                                      {64, 4096, 4096}, {4096, 1, 4096}, {4096, 16, 4096},
                                      {4096, 4096, 16}, {64, 64, 16384}};
  for (size_t i = 0; i < sizeof square / sizeof square[0]; i++)
    race_peers(b, "matmul-f32", TP_F32, TP_F32, square[i]);
  /* Without these instructions oneDNN saturates 8-bit products, and has no fast bf16. */
  const bool vnni = uses(b, TP_ISA_AVX512_VNNI) || uses(b, TP_ISA_AVX_VNNI);
  (vnni ? race_peers : race_own_f32)(b, "matmul-i8", TP_U8, TP_I8, square[1]);
  (uses(b, TP_ISA_AVX512_BF16) ? race_peers : race_own_f32)(b, "matmul-bf16", TP_BF16, TP_BF16,
                                                            square[1]);
  if (b->quick) return;
  race_peers(b, "matmul-large", TP_F32, TP_F32, (const int64_t[]){4096, 4096, 4096});
  for (size_t i = 0; i < sizeof narrow / sizeof narrow[0]; i++)
    race_peers(b, "matmul-narrow", TP_F32, TP_F32, narrow[i]);
}

void bench_threads(const bench *b) {
  if (!wants(b, "two-threads")) return;
  const product p = make_product(TP_F32, TP_F32, 2048, 2048, 2048);
  tp_launch two = launch_on(b->isa, 2), one = launch_on(b->isa, 1);
  race r = matmul_race("two-threads", &p, &two);
  r.by_wall_clock = true;
  r.contenders[r.count++] = (contender){"tileproof on one thread", run_matmul, &p, &one, 0};
  run_race(b, &r);
  free_product(&p);
}

typedef struct tiled_product {
  tp_strided lhs, rhs, out;
} tiled_product;

static void run_mmt4d(const contender *self) {
  const tiled_product *t = self->job;
  expect_ok(tp_mmt4d(&t->lhs, &t->rhs, &t->out, TP_STORE_OVERWRITE, self->state), self->state);
}

/* Each row of the dispatch table runs mmt4d, beside the plain matmul of the same types. */
void bench_microkernels(const bench *b) {
  if (!wants(b, "microkernel")) return;
  bench brief = *b;
  brief.seconds /= 16;
  const tp_microkernel *kernel;
  for (size_t i = 0; (kernel = tp_microkernel_at(i)); i++) {
    if (!uses(b, kernel->isa)) continue;
    const int64_t size = 512, m0 = kernel->lanes > 8 ? 16 : 8, n0 = kernel->lanes, k0 = kernel->k0;
    const product p = make_product(kernel->lhs, kernel->rhs, size, size, size);
    const tiled_product t = {
        tp_strided_dense(p.a, p.a_type, 4, (const int64_t[]){size / m0, size / k0, m0, k0}),
        tp_strided_dense(p.b, p.b_type, 4, (const int64_t[]){size / n0, size / k0, n0, k0}),
        tp_strided_dense(p.c, p.c_type, 4, (const int64_t[]){size / m0, size / n0, m0, n0})};
    tp_launch launch = launch_on(kernel->isa, 1), plain_launch = launch;
    race r = matmul_race("microkernel", &p, &launch);
    snprintf(r.shape, sizeof r.shape, "%s", kernel->name);
    r.contenders[0] = (contender){"tileproof mmt4d", run_mmt4d, &t, &launch, 0};
    r.contenders[r.count++] = (contender){"tileproof matmul", run_matmul, &p, &plain_launch, 0};
    run_race(&brief, &r);
    free_product(&p);
  }
}
