/* A float GEMM that packs B into panels of NR columns and blocks K. */
#include "zoo.h"

#include <fenv.h>
#include <float.h>
#include <math.h>
#include <string.h>

enum { MR = 4, NR = 8, KC = 256, KU = 4 };

typedef enum {
  NONE,
  K_TAIL_DROPPED,
  M_TAIL_SKIPPED,
  N_TAIL_LOSES_ROW_STRIDE,
  K_TAIL_OVERWRITES_SUM,
  BETA_TAIL_SHORT,
  STORE_PAST_ROW,
  LOAD_PAST_END,
  ONE_ROW_POINTER_STUCK,
  FOURTH_PANEL_OFFSET,
  BETA_IN_EVERY_K_BLOCK,
  ROW_BLOCK_RESTARTS,
  LDB_IGNORED,
  LDC_IGNORED,
  BATCH_TAKEN_FOR_DENSE,
  INNER_STRIDE_IGNORED,
  BASE_ROUNDED_DOWN,
  SMALL_KERNEL_EMPTY,
  BOTH_TRANSPOSED_MISSED,
  EMPTY_K_RETURNS,
  A_IS_SCRATCH,
  SUM_IN_BF16,
  SUM_IN_F32,
  A_IN_TF32,
  B_IN_TF32_WHEN_LARGE,
  ALPHA_IN_F32,
  RESULT_TRUNCATED,
  SUBNORMALS_FLUSHED,
  K_TAIL_READS_ON,
  PANEL_PADDING_STALE,
  C_READ_AT_BETA_ZERO,
  STALE_SUM_TIMES_ZERO,
  ROW_OFFSET_IN_32_BITS,
  STRIDE_IN_16_BITS,
  BATCH_OFFSET_IN_32_BITS,
  CHUNKS_OVERLAP,
  UPDATE_LOST_AT_TIMES,
  ROUNDING_MODE_LEFT,
} fault;

/* One batch of an operand. */
typedef struct {
  tp_buffer buffer;
  int64_t start, row, column;
} matrix;

typedef struct {
  fault fault;
  const tp_kernel_call *call;
  matrix a, b, c;
  tp_dtype sum_type;
} product;

static double panel[KC + KU][NR], last_sum;

static double to_bits(double value, int bits, double (*round_whole)(double)) {
  int exponent;
  const double fraction = frexp(value, &exponent);
  return ldexp(round_whole(ldexp(fraction, bits)), exponent - bits);
}

static double load_a(const product *job, int64_t i, int64_t p) {
  const tp_kernel_call *call = job->call;
  if (job->fault == ONE_ROW_POINTER_STUCK && call->m == 1) p %= 64;
  if (job->fault == ROW_BLOCK_RESTARTS) i %= 1024;
  int64_t row = i * job->a.row;
  if (job->fault == ROW_OFFSET_IN_32_BITS) row = (uint32_t)row;
  const double value = zoo_load(&job->a.buffer, job->a.start + row + p * job->a.column);
  if (job->fault == SUBNORMALS_FLUSHED && fabs(value) < FLT_MIN) return 0;
  return job->fault == A_IN_TF32 ? to_bits(value, 11, nearbyint) : value;
}

static void pack_panel(const product *job, int64_t first_p, int64_t depth, int64_t first_j) {
  const tp_kernel_call *call = job->call;
  const bool is_tf32 =
      job->fault == B_IN_TF32_WHEN_LARGE && call->m > 100 && call->n > 100 && call->k > 100;
  if (job->fault == FOURTH_PANEL_OFFSET && first_j % 64 == 24 && call->n >= 64) first_j -= NR - 1;
  for (int64_t p = 0; p < depth; p++) {
    for (int64_t j = 0; j < NR; j++) {
      const bool is_inside = first_j + j < call->n;
      const double value =
          is_inside || (job->fault == LOAD_PAST_END && job->b.column == 1)
              ? zoo_load(&job->b.buffer,
                         job->b.start + (first_p + p) * job->b.row + (first_j + j) * job->b.column)
              : 0;
      panel[p][j] = is_tf32 ? to_bits(value, 11, nearbyint) : value;
    }
  }
  if (job->fault != PANEL_PADDING_STALE) memset(panel[depth], 0, KU * sizeof *panel);
}

static void multiply_row(const product *job, int64_t i, int64_t first_p, int64_t depth,
                         double *sums) {
  const int64_t whole = depth / KU * KU;
  int64_t steps = (depth + KU - 1) / KU * KU;
  if (job->fault == K_TAIL_DROPPED) steps = whole;
  for (int64_t p = 0; p < steps; p++) {
    const bool reads_on = job->fault == K_TAIL_READS_ON && i + 1 < job->call->m &&
                          job->a.column == 1 && job->a.row >= KU;
    const double x = p < depth || reads_on ? load_a(job, i, first_p + p) : 0;
    if (job->fault == K_TAIL_OVERWRITES_SUM && p == whole && whole)
      memset(sums, 0, NR * sizeof *sums);
    if (job->sum_type == TP_F32)
      for (int j = 0; j < NR; j++) sums[j] = (float)(sums[j] + x * panel[p][j]);
    else
      for (int j = 0; j < NR; j++) sums[j] = zoo_round(job->sum_type, sums[j] + x * panel[p][j]);
  }
}

static void update(const product *job, int64_t i, int64_t j, double sum, double beta) {
  const tp_kernel_call *call = job->call;
  const int64_t at = job->c.start + i * job->c.row + j * job->c.column;
  if (job->fault == BETA_TAIL_SHORT && beta != 0 && j % 16 >= 8 && j / 16 == call->n / 16) beta = 1;
  double value = (job->fault == ALPHA_IN_F32 ? (float)call->alpha : call->alpha) * sum;
  if (beta != 0 || job->fault == C_READ_AT_BETA_ZERO) value += beta * zoo_load(&job->c.buffer, at);
  if (job->fault == STALE_SUM_TIMES_ZERO && beta == 0 && i + j == 0) value += last_sum * beta;
  zoo_store(&job->c.buffer, at, job->fault == RESULT_TRUNCATED ? to_bits(value, 8, trunc) : value);
}

static void multiply_panel(const product *job, int64_t first_p, int64_t depth, int64_t first_j) {
  static unsigned updates;
  const tp_kernel_call *call = job->call;
  const double beta = !first_p || job->fault == BETA_IN_EVERY_K_BLOCK ? call->beta : 1;
  const int64_t rows = job->fault == M_TAIL_SKIPPED && call->m > MR ? call->m / MR * MR : call->m;
  int64_t width = call->n - first_j < NR ? call->n - first_j : NR;
  const bool loses_rows = job->fault == N_TAIL_LOSES_ROW_STRIDE && width < NR && call->m >= MR;
  if (job->fault == STORE_PAST_ROW && width % 2 && job->c.column == 1) width++;
  pack_panel(job, first_p, depth, first_j);
  for (int64_t i = 0; i < rows; i++) {
    double sums[NR] = {0};
    multiply_row(job, loses_rows ? i / MR * MR : i, first_p, depth, sums);
    if (job->fault == UPDATE_LOST_AT_TIMES && ++updates % 20011 == 0) continue;
    for (int64_t j = 0; j < width; j++) update(job, i, first_j + j, sums[j], beta);
    if (i + 1 == rows && first_j + NR >= call->n) last_sum = sums[0];
  }
}

static void multiply(const product *job) {
  enum { CHUNKS = 26 };
  const tp_kernel_call *call = job->call;
  for (int64_t first_p = 0; first_p < call->k || !first_p; first_p += KC) {
    const int64_t depth = call->k - first_p < KC ? call->k - first_p : KC;
    for (int64_t j = 0; j < call->n; j += NR) multiply_panel(job, first_p, depth, j);
    const int64_t boundary = call->n / CHUNKS;
    if (job->fault == CHUNKS_OVERLAP && boundary > NR && boundary % NR)
      multiply_panel(job, first_p, depth, boundary / NR * NR);
  }
}

static matrix matrix_of(const tp_buffer *buffer, int64_t batch) {
  const int64_t *strides = buffer->strides + buffer->rank - 2;
  return (matrix){*buffer, buffer->rank > 2 ? batch * buffer->strides[0] : 0, strides[0],
                  strides[1]};
}

static void spoil_views(product *job, int64_t batch) {
  const tp_kernel_call *call = job->call;
  switch (job->fault) {
  case LDB_IGNORED: job->b.row = call->b.is_transposed ? 1 : call->n; break;
  case LDC_IGNORED:
    job->c.row = call->c.is_transposed || call->n < 16 ? job->c.row : call->n;
    break;
  case BATCH_TAKEN_FOR_DENSE:
    if (call->m && call->c.strides[0] / call->m == job->c.row)
      job->c.start = batch * call->m * job->c.row;
    break;
  case INNER_STRIDE_IGNORED: job->a.column = call->a.is_transposed ? job->a.column : 1; break;
  case BASE_ROUNDED_DOWN: job->a.start -= (int64_t)((uintptr_t)call->a.data % 4 / 2); break;
  case BOTH_TRANSPOSED_MISSED:
    if (call->a.is_transposed && call->b.is_transposed && call->n == call->k)
      job->b.row = job->b.column, job->b.column = 1;
    break;
  case STRIDE_IN_16_BITS:
    job->b.row = call->k > 1 && call->n < 1000 ? (uint16_t)job->b.row : job->b.row;
    break;
  case BATCH_OFFSET_IN_32_BITS: job->c.start = (uint32_t)job->c.start; break;
  default: break;
  }
}

static tp_status gemm(const tp_kernel_call *call, void *user) {
  product job = {.fault = (fault)zoo_variant(user), .call = call};
  job.sum_type = job.fault == SUM_IN_BF16  ? TP_BF16
                 : job.fault == SUM_IN_F32 ? TP_F32
                                           : call->contract->accumulator;
  if (job.fault == EMPTY_K_RETURNS && call->k == 0) return TP_OK;
  if (job.fault == SMALL_KERNEL_EMPTY && call->m == 8 && call->n <= 4 && !call->c.is_transposed)
    return TP_OK;
  for (int64_t batch = 0; batch < call->batch; batch++) {
    job.a = matrix_of(&call->a, batch), job.b = matrix_of(&call->b, batch),
    job.c = matrix_of(&call->c, batch);
    spoil_views(&job, batch);
    multiply(&job);
  }
  if (job.fault == A_IS_SCRATCH && call->m > 2 && call->k)
    zoo_store(&call->a, 0, call->alpha * zoo_load(&call->a, 0));
  if (job.fault == ROUNDING_MODE_LEFT && call->n % NR == 3) (void)fesetround(FE_TOWARDZERO);
  return TP_OK;
}

static const tp_contract sgemm = ZOO_CONTRACT(MATMUL, TP_F32, TP_F32, TP_F32, .flags = ZOO_BLAS);
static const tp_contract dgemm = ZOO_CONTRACT(MATMUL, TP_F64, TP_F64, TP_F64, .flags = ZOO_BLAS);
static const tp_contract batched =
    ZOO_CONTRACT(BATCH_MATMUL, TP_F32, TP_F32, TP_F32,
                 .flags = ZOO_BLAS | TP_SUPPORTS_INNER_STRIDES | TP_SUPPORTS_BROADCAST |
                          TP_SUPPORTS_INTERLEAVED_BATCHES);
static const tp_contract mixed = ZOO_CONTRACT(MATMUL, TP_BF16, TP_BF16, TP_F32, .flags = ZOO_BLAS);
/* One block of K, since C is too narrow to carry the sum. */
static const tp_contract narrow = ZOO_CONTRACT(MATMUL, TP_BF16, TP_BF16, TP_BF16, .flags = ZOO_BLAS,
                                               .accumulator = TP_F32, .k = {.max = KC});

const zoo_kernel zoo_matmuls[] = {
    {"blocked-f32", &sgemm, gemm, NONE, NULL, NULL},
    {"blocked-f64", &dgemm, gemm, NONE, NULL, NULL},
    {"blocked-batched", &batched, gemm, NONE, NULL, NULL},
    {"blocked-bf16-f32", &mixed, gemm, NONE, NULL, NULL},
    {"blocked-bf16", &narrow, gemm, NONE, NULL, NULL},
    {"k-tail-dropped", &sgemm, gemm, K_TAIL_DROPPED, ZOO_TAILS, "K tail dropped"},
    {"m-tail-skipped", &sgemm, gemm, M_TAIL_SKIPPED, ZOO_TAILS, "tail of M"},
    {"n-tail-loses-row-stride", &sgemm, gemm, N_TAIL_LOSES_ROW_STRIDE, ZOO_TAILS, "tail of N"},
    {"k-tail-overwrites-sum", &sgemm, gemm, K_TAIL_OVERWRITES_SUM, ZOO_TAILS, "tail of K"},
    {"beta-tail-short", &sgemm, gemm, BETA_TAIL_SHORT, ZOO_TAILS, "beta is taken to be 1"},
    {"store-past-row", &sgemm, gemm, STORE_PAST_ROW, ZOO_TAILS, "tail of N"},
    {"load-past-end", &sgemm, gemm, LOAD_PAST_END, ZOO_TAILS, "past the end of B"},
    {"empty-k-returns", &sgemm, gemm, EMPTY_K_RETURNS, ZOO_TAILS, "K empty"},
    {"one-row-pointer-stuck", &sgemm, gemm, ONE_ROW_POINTER_STUCK, ZOO_STEPS, "K to reach 65"},
    {"fourth-panel-offset", &sgemm, gemm, FOURTH_PANEL_OFFSET, ZOO_STEPS, "N to reach 64"},
    {"beta-in-every-k-block", &sgemm, gemm, BETA_IN_EVERY_K_BLOCK, ZOO_STEPS, "K to reach 257"},
    {"row-block-restarts", &sgemm, gemm, ROW_BLOCK_RESTARTS, ZOO_STEPS, "M to reach 102"},
    {"ldb-ignored", &sgemm, gemm, LDB_IGNORED, ZOO_STRIDES, "B's row stride"},
    {"ldc-ignored", &sgemm, gemm, LDC_IGNORED, ZOO_STRIDES, "C's row stride"},
    {"batch-taken-for-dense", &batched, gemm, BATCH_TAKEN_FOR_DENSE, ZOO_STRIDES,
     "C's batch stride"},
    {"inner-stride-ignored", &batched, gemm, INNER_STRIDE_IGNORED, ZOO_STRIDES,
     "A is assumed to have an inner stride"},
    {"base-rounded-down", &mixed, gemm, BASE_ROUNDED_DOWN, ZOO_STRIDES,
     "A is assumed to be aligned"},
    {"small-kernel-empty", &sgemm, gemm, SMALL_KERNEL_EMPTY, ZOO_LAYOUT, "never written"},
    {"both-transposed-missed", &sgemm, gemm, BOTH_TRANSPOSED_MISSED, ZOO_LAYOUT,
     "B stored column by column"},
    {"sum-in-bf16", &narrow, gemm, SUM_IN_BF16, ZOO_NARROW, "the sum is kept in bf16"},
    {"sum-in-f32", &dgemm, gemm, SUM_IN_F32, ZOO_NARROW, "the sum is kept in f32"},
    {"a-in-tf32", &sgemm, gemm, A_IN_TF32, ZOO_CONVERSIONS, "only 10 mantissa bits of A are used"},
    {"b-in-tf32-when-large", &sgemm, gemm, B_IN_TF32_WHEN_LARGE, ZOO_CONVERSIONS,
     "only 10 mantissa bits of B are used"},
    {"alpha-in-f32", &dgemm, gemm, ALPHA_IN_F32, ZOO_CONVERSIONS, "only 23 mantissa bits of alpha"},
    {"result-truncated", &narrow, gemm, RESULT_TRUNCATED, ZOO_CONVERSIONS,
     "truncated, not rounded"},
    {"subnormals-flushed", &sgemm, gemm, SUBNORMALS_FLUSHED, ZOO_CONVERSIONS, "subnormal"},
    {"k-tail-reads-on", &sgemm, gemm, K_TAIL_READS_ON, ZOO_GARBAGE, "multiplied by zero"},
    {"panel-padding-stale", &sgemm, gemm, PANEL_PADDING_STALE, ZOO_GARBAGE, "earlier call"},
    {"c-read-at-beta-zero", &sgemm, gemm, C_READ_AT_BETA_ZERO, ZOO_GARBAGE,
     "C is read when beta is 0"},
    {"stale-sum-times-zero", &sgemm, gemm, STALE_SUM_TIMES_ZERO, ZOO_GARBAGE, "earlier call"},
    {"row-offset-in-32-bits", &sgemm, gemm, ROW_OFFSET_IN_32_BITS, ZOO_OVERFLOW, "in A overflows"},
    {"stride-in-16-bits", &sgemm, gemm, STRIDE_IN_16_BITS, ZOO_OVERFLOW, "in B overflows"},
    {"batch-offset-in-32-bits", &batched, gemm, BATCH_OFFSET_IN_32_BITS, ZOO_OVERFLOW,
     "in C overflows"},
    {"chunks-overlap", &sgemm, gemm, CHUNKS_OVERLAP, ZOO_RACES, "N to reach"},
    {"update-lost-at-times", &sgemm, gemm, UPDATE_LOST_AT_TIMES, ZOO_RACES, "a race"},
    {"a-is-scratch", &sgemm, gemm, A_IS_SCRATCH, ZOO_CONVENTION, "scratch space"},
    {"rounding-mode-left", &sgemm, gemm, ROUNDING_MODE_LEFT, ZOO_CONVENTION, "calling convention"},
    {0}};
