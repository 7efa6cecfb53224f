/* Judging a large exact contraction without computing it: for a random vector r, C r must equal
 * A (B r). All three hold whole numbers, so wrapping 64-bit arithmetic compares them exactly. */
#include "sweep/families/matmul/contraction.h"
#include "sweep/families/matmul/digest.h"
#include "sweep/families/values.h"
#include "sweep/reference.h"

#include <string.h>
#include <tileproof/case.h>

typedef struct {
  tp_arena arena;
  const tp_kernel_call *call;
  uint64_t seed;
  int64_t *wrong;

  tp_problem problem;
  size_t m, n, k, depth;
  double limit; /* Of the sum of the terms' magnitudes. */
  double *row;
} job;

static void open_job(job *work) {
  work->problem = tp_problem_of(&work->arena, work->call);
  const tp_terms *terms = work->problem.terms;
  const tp_kernel_call *call = &work->problem.call;
  if (terms->family != &tp_contraction_family || call->alpha != 1 || call->beta != 0 ||
      call->a_zero_point || call->b_zero_point || call->c_offset.type)
    tp_raise(work->arena.ctx, TP_INVALID_INPUT, TP_NOWHERE,
             "exact inputs are for a contraction with alpha 1, beta 0 and no offsets");
  const size_t *a_size = work->problem.grids[TP_A].size;
  work->m = a_size[TP_ROWS], work->k = a_size[TP_COLUMNS];
  work->n = work->problem.grids[TP_B].size[TP_COLUMNS];
  work->depth = work->k * (tp_reduces_batches(terms) ? a_size[TP_BATCHES] : 1);
  work->limit = tp_exact_sum_limit(&terms->contract);
  if (tp_is_float(call->c.type))
    work->limit = fmin(work->limit, tp_whole_range_of(call->c.type).high);
  work->row = TP_NEW_ARRAY(&work->arena, double, work->n > work->k ? work->n : work->k);
}

static void fill(void *argument) {
  job *work = argument;
  open_job(work);
  const double per_term = work->limit / fmax((double)work->depth, 1);
  /* A sum that is too long for its type keeps only every so many terms. */
  const size_t spacing = per_term >= 1 ? 1 : (size_t)ceil(1 / per_term);
  for (tp_part role = TP_A; role <= TP_B; role++) {
    const tp_grid *grid = &work->problem.grids[role];
    const tp_whole_range range = tp_range_within(tp_whole_range_of(grid->type), sqrt(per_term));
    for (size_t b = 0; b < grid->size[TP_BATCHES]; b++) {
      for (size_t i = 0; i < grid->size[TP_ROWS]; i++) {
        const uint64_t hash = tp_mix(tp_mix(tp_mix(work->seed, role), b), i);
        for (size_t j = 0; j < grid->size[TP_COLUMNS]; j++) {
          const bool is_live = spacing == 1 || role == TP_B || (b * work->k + j + i) % spacing == 0;
          work->row[j] = is_live ? tp_hash_nonzero(tp_mix(hash, j), range) : 0;
        }
        tp_grid_store_row(grid, b, i, work->row);
      }
    }
  }
}

static _Noreturn void refuse_inputs(const job *work) {
  tp_raise(work->arena.ctx, TP_INVALID_INPUT, TP_NOWHERE,
           "A and B must hold whole numbers whose products sum to at most %.0f in magnitude",
           work->limit);
}

/* The naive loop over one row of C, which sums batches `first` to `last` of A and B. */
static void locate(job *work, size_t first, size_t last, size_t batch, size_t row) {
  const tp_grid *grids = work->problem.grids;
  double *sums = TP_NEW_ARRAY(&work->arena, double, work->n);
  double *a = TP_NEW_ARRAY(&work->arena, double, work->k);
  for (size_t b = first; b < last; b++) {
    tp_grid_load_row(&grids[TP_A], b, row, a);
    for (size_t p = 0; p < work->k; p++) {
      tp_grid_load_row(&grids[TP_B], b, p, work->row);
      for (size_t j = 0; j < work->n; j++) sums[j] += a[p] * work->row[j];
    }
  }
  tp_grid_load_row(&grids[TP_C], batch, row, work->row);
  for (size_t j = 0; j < work->n; j++) {
    if (work->row[j] == sums[j]) continue;
    memcpy(work->wrong, (int64_t[]){(int64_t)batch, (int64_t)row, (int64_t)j}, 3 * sizeof(int64_t));
    return;
  }
  tp_raise(work->arena.ctx, TP_INTERNAL_ERROR, TP_NOWHERE, "the naive loop finds no wrong element");
}

static void judge(void *argument) {
  job *work = argument;
  open_job(work);
  const tp_grid *grids = work->problem.grids;
  const bool reduces = tp_reduces_batches(work->problem.terms);
  uint64_t *random = TP_NEW_ARRAY(&work->arena, uint64_t, work->n);
  uint64_t *b_times_random = TP_NEW_ARRAY(&work->arena, uint64_t, work->k);
  uint64_t *expected = TP_NEW_ARRAY(&work->arena, uint64_t, work->m);
  double *bounds = TP_NEW_ARRAY(&work->arena, double, work->m);
  for (size_t j = 0; j < work->n; j++) random[j] = tp_mix(tp_mix(work->seed, TP_C), j);

  for (size_t batch = 0; batch < grids[TP_C].size[TP_BATCHES]; batch++) {
    const size_t last = reduces ? grids[TP_A].size[TP_BATCHES] : batch + 1;
    for (size_t i = 0; i < work->m; i++) expected[i] = 0, bounds[i] = 0;
    for (size_t b = batch; b < last; b++) {
      double largest = 0;
      for (size_t p = 0; p < work->k; p++) {
        const tp_digest row = tp_digest_row(&grids[TP_B], b, p, random, work->row);
        if (!row.is_whole) refuse_inputs(work);
        b_times_random[p] = row.weighted;
        largest = fmax(largest, row.largest);
      }
      for (size_t i = 0; i < work->m; i++) {
        const tp_digest row = tp_digest_row(&grids[TP_A], b, i, b_times_random, work->row);
        expected[i] += row.weighted;
        bounds[i] += row.total * largest;
        if (!row.is_whole || !(bounds[i] <= work->limit)) refuse_inputs(work);
      }
    }
    for (size_t i = 0; i < work->m; i++) {
      const tp_digest row = tp_digest_row(&grids[TP_C], batch, i, random, work->row);
      if (row.is_whole && row.largest <= bounds[i] && row.weighted == expected[i]) continue;
      locate(work, batch, last, batch, i);
      return;
    }
  }
}

static tp_status run(void (*body)(void *argument), job work) {
  const tp_status status = tp_protect(work.arena.ctx, body, &work);
  tp_arena_release(&work.arena);
  return status;
}

tp_status tp_fill_exact(tp_context *ctx, const tp_kernel_call *call, uint64_t seed) {
  return run(fill, (job){.arena = {.ctx = ctx}, .call = call, .seed = seed});
}

tp_status tp_judge_exact(tp_context *ctx, const tp_kernel_call *call, uint64_t seed,
                         int64_t out_wrong[3]) {
  out_wrong[0] = out_wrong[1] = out_wrong[2] = -1;
  return run(judge, (job){.arena = {.ctx = ctx}, .call = call, .seed = seed, .wrong = out_wrong});
}
