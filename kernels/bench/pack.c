#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIZE = 4096 };
static const size_t bytes = sizeof(float) * SIZE * SIZE;

typedef struct packing {
  tp_strided plain, packed;
  int64_t order[2]; /* Both inner_dims_pos and outer_dims_perm. */
} packing;

static void run_pack(const contender *self) {
  const packing *p = self->job;
  expect_ok(tp_pack(&p->plain, &p->packed, p->order, p->order, NULL, self->state), self->state);
}

static void run_memcpy(const contender *self) {
  const packing *p = self->job;
  memcpy(p->packed.data, p->plain.data, bytes);
}

void bench_pack(const bench *b) {
  if (!wants(b, "pack")) return;
  /* The f32 tiles that IREE chooses for this CPU. */
  const bool wide =
      uses(b, TP_ISA_AVX512) || uses(b, TP_ISA_AVX512_VNNI) || uses(b, TP_ISA_AVX512_BF16);
  const int64_t tile = wide ? 16 : 8, count = (int64_t)SIZE * SIZE;
  void *plain = random_elements(TP_F32, count), *packed = random_elements(TP_F32, count);
  for (int rhs = 0; rhs < 2; rhs++) {
    const packing p = {
        tp_strided_matrix(plain, TP_F32, SIZE, SIZE, SIZE, 1),
        tp_strided_dense(packed, TP_F32, 4, (const int64_t[]){SIZE / tile, SIZE, tile, 1}),
        {rhs, !rhs}};
    tp_launch launch = {.size = sizeof launch, .isa = b->isa, .threads = 1};
    race r = {.kind = "pack",
              .work = 1e-9 * (double)bytes,
              .unit = "GB/s",
              .launch = &launch,
              .count = 2,
              .contenders = {{"tileproof", run_pack, &p, &launch, 0},
                             {"memcpy", run_memcpy, &p, NULL, 0}}};
    snprintf(r.shape, sizeof r.shape, "%dx%d %s %dx1", SIZE, SIZE, rhs ? "RHS" : "LHS", (int)tile);
    run_race(b, &r);
  }
  free(plain), free(packed);
}
