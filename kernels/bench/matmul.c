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
                   false,
                   false};
}

static void free_product(const product *p) {
  free(p->a), free(p->b), free(p->c);
}

static tp_strided view_of_b(const product *p) {
  return p->b_transposed ? tp_strided_matrix(p->b, p->b_type, p->k, p->n, 1, p->k)
                         : tp_strided_matrix(p->b, p->b_type, p->k, p->n, p->n, 1);
}

typedef struct prepacked {
  tp_launch *launch;
  tp_weights *weights;
} prepacked;

static void run_prepacked(const contender *self) {
  const product *p = self->job;
  const prepacked *state = self->state;
  const tp_strided a = tp_strided_matrix(p->a, p->a_type, p->m, p->k, p->k, 1);
  const tp_strided c = tp_strided_matrix(p->c, p->c_type, p->m, p->n, p->n, 1);
  expect_ok(tp_matmul_weights(&a, state->weights, &c, TP_STORE_OVERWRITE, state->launch),
            state->launch);
}

static void run_matmul(const contender *self) {
  const product *p = self->job;
  const tp_strided a = tp_strided_matrix(p->a, p->a_type, p->m, p->k, p->k, 1);
  const tp_strided b = view_of_b(p);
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
  snprintf(r.shape, sizeof r.shape, "%" PRId64 "x%" PRId64 "x%" PRId64 "%s", p->m, p->n, p->k,
           p->b_transposed ? " T" : "");
  return r;
}

static tp_launch launch_on(tp_isa isa, int threads) {
  return (tp_launch){.size = sizeof(tp_launch), .isa = isa, .threads = threads};
}

typedef struct layer {
  int64_t m, n, k;
  enum { PLAIN = 1, TRANSPOSED = 2, PREPACKED = 4, EVERY_FORM = 7 } forms;
} layer;

typedef struct row_kind {
  const char *name, *prepacked_name;
  tp_dtype type;
  /* A's bytes go up to 255 instead of 127. Without VNNI the peers then saturate, so their results
   * cannot be compared with ours. */
  bool is_full_range;
} row_kind;

static void race_peers(const bench *b, const row_kind *rows, const layer *shape, unsigned form) {
  const char *kind = form == PREPACKED ? rows->prepacked_name : rows->name;
  const tp_dtype type = rows->type;
  if (!wants(b, kind) || !(shape->forms & form)) return;
  product p = make_product(type, type == TP_U8 ? TP_I8 : type, shape->m, shape->n, shape->k);
  p.b_transposed = form == TRANSPOSED, p.is_prepacked = form == PREPACKED;
  for (int64_t i = 0; type == TP_U8 && !rows->is_full_range && i < p.m * p.k; i++)
    ((uint8_t *)p.a)[i] &= 0x7F;
  tp_launch launch = launch_on(b->isa, 1);
  race r = matmul_race(kind, &p, &launch);
  prepacked state = {&launch, NULL};
  if (p.is_prepacked) {
    const tp_strided view = view_of_b(&p);
    expect_ok(tp_weights_create(&view, type, &launch, &state.weights), &launch);
    r.contenders[0] = (contender){"tileproof", run_prepacked, &p, &state, 0};
  }
  if (!rows->is_full_range) r.results = tp_strided_dense(p.c, p.c_type, 1, &(int64_t){p.m * p.n});
  r.peak = type == TP_F32 ? b->peak_f32 : type == TP_U8 ? b->peak_i8 : 0;
  r.bytes = (size_t)((p.m + p.n) * p.k * (type == TP_F32 ? 4 : 1) + p.m * p.n * 4);
  r.count += enter_peers(b->peers, &p, r.contenders + 1);
  run_race(b, &r);
  release_peers(r.contenders + 1, r.count - 1);
  tp_weights_destroy(state.weights);
  free_product(&p);
}

void bench_matmuls(const bench *b) {
  enum { QUICK_COUNT = 4 };
  static const layer layers[] = {
      {8, 2304, 2304, EVERY_FORM}, /* A batch of tokens against a decoder's weights. */
      {197, 768, 768, EVERY_FORM}, /* ViT-B/16. */
      {96, 96, 96, PLAIN},          {1024, 1024, 1024, PLAIN},
      {1, 4096, 4096, EVERY_FORM},  {4, 1536, 576, EVERY_FORM},
      {16, 3072, 768, EVERY_FORM},  {32, 2048, 2048, EVERY_FORM},
      {64, 2304, 2304, EVERY_FORM}, {197, 3072, 768, TRANSPOSED},
      {128, 768, 3072, EVERY_FORM}, /* BERT-base. */
      {197, 197, 64, TRANSPOSED},   /* One head's scores. */
      {12544, 64, 147, PLAIN},      /* ResNet's convolutions, after im2col. */
      {784, 128, 1152, PLAIN},      {49, 512, 4608, PLAIN},
      {32, 32, 32, PLAIN},          {64, 64, 64, PLAIN | TRANSPOSED},
      {128, 128, 128, PLAIN},
  };
  static const row_kind kinds[] = {{"matmul-f32", "weights-f32", TP_F32, false},
                                   {"matmul-i8", "weights-i8", TP_U8, false},
                                   {"matmul-i8-255", "weights-i8-255", TP_U8, true}};
  const layer *end = layers + (b->quick ? QUICK_COUNT : sizeof layers / sizeof layers[0]);
  for (size_t i = 0; i < sizeof kinds / sizeof kinds[0]; i++) {
    for (const layer *shape = layers; shape < end; shape++) {
      race_peers(b, &kinds[i], shape, PLAIN);
      race_peers(b, &kinds[i], shape, TRANSPOSED);
    }
    for (const layer *shape = layers; shape < end; shape++)
      race_peers(b, &kinds[i], shape, PREPACKED);
  }
  race_peers(b, &(row_kind){"matmul-bf16", .type = TP_BF16}, &layers[3], PLAIN);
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
