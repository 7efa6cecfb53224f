/* Byte products on a CPU that has no byte dot product; simd/byte_strips.h has the arithmetic.
 * A block of B is packed into the L2 cache, and the rows of A sweep across it. */
#include "dispatch/isa.h"
#include "matmul/product.h"

typedef struct bytes_plan {
  const tpk_product *product;
  const tpk_byte_loops *loops;
  int64_t block_depth, block_rows, block_columns, row_blocks, column_blocks;
  char *scratch;
  int64_t scratch_bytes;
} bytes_plan;

static void multiply_rectangle(const void *job, int64_t task, int thread) {
  const bytes_plan *plan = job;
  const tpk_product *p = plan->product;
  const tpk_tensor *lhs = &p->lhs, *rhs = &p->rhs, *out = &p->out;
  const int64_t column = task % plan->column_blocks * plan->block_columns;
  const int64_t row = task / plan->column_blocks % plan->row_blocks * plan->block_rows;
  const int64_t batch = task / plan->column_blocks / plan->row_blocks;
  const int64_t rows = tpk_min(plan->block_rows, out->size[1] - row);
  const int64_t columns = tpk_min(plan->block_columns, out->size[2] - column);
  char *panels = plan->scratch + thread * plan->scratch_bytes;
  for (int64_t k = 0; k < lhs->size[2]; k += plan->block_depth) {
    const int64_t depth = tpk_min(plan->block_depth, lhs->size[2] - k);
    plan->loops->pack(panels, &(tpk_byte_lines){tpk_element(rhs, batch, k, column), columns,
                                                rhs->stride[2], depth, rhs->stride[1]});
    plan->loops->multiply(&(tpk_byte_product){
        {tpk_element(lhs, batch, row, k), rows, lhs->stride[1], depth, lhs->stride[2]},
        panels,
        tpk_element(out, batch, row, column),
        columns,
        out->stride[1],
        .is_signed = lhs->type == TP_I8,
        .accumulate = p->accumulate || k > 0});
  }
}

static bool lhs_is_u7(const tpk_product *p) {
  const tpk_routines *routines = p->call.routines[0];
  const tpk_tensor *lhs = &p->lhs;
  if (!routines->are_u7) return false;
  const int64_t rows_per_run = lhs->stride[1] == lhs->size[2] ? lhs->size[1] : 1;
  for (int64_t batch = 0; batch < lhs->size[0]; batch++)
    for (int64_t row = 0; row < lhs->size[1]; row += rows_per_run)
      if (!routines->are_u7(tpk_element(lhs, batch, row, 0), rows_per_run * lhs->size[2]))
        return false;
  return true;
}

/* B is read fastest in long runs. If those are its rows, a block is shallow and wide, the more so
 * if C has few rows to revisit. */
static int64_t deepest_block(const tpk_product *p) {
  if (!tpk_is_contiguous(&p->rhs, 2)) return TPK_BYTE_BLOCK_DEPTH;
  const int64_t m = p->out.size[1], n = p->out.size[2];
  if (m > 64 || n <= 512) return TPK_BYTE_BLOCK_DEPTH / 2;
  return TPK_BYTE_BLOCK_DEPTH / (m > 16 ? 4 : 8);
}

/* A quarter of L2 holds the panels, which leaves room for the B that they are packed from. */
static void choose_blocks(bytes_plan *plan, bool wide, int threads) {
  const tpk_product *p = plan->product;
  const int64_t batch = p->out.size[0], m = p->out.size[1], n = p->out.size[2], k = p->lhs.size[2];
  const int64_t panel_columns = 2 * p->call.routines[0]->lanes;
  plan->block_depth = tpk_min(tpk_part_size(k, tpk_ceil_div(k, deepest_block(p)), TPK_LINE), k);
  const int64_t column_bytes = tpk_packed_column_bytes(plan->block_depth, wide);
  const int64_t most_columns =
      tpk_round_up(tpk_ceil_div(tpk_l2_bytes() / 4, column_bytes), TPK_LINE);
  /* Cutting N duplicates no packing of B, so it is the first way to give each thread its share. */
  const int64_t parts = tpk_round_up(tpk_ceil_div(n, most_columns), tpk_ceil_div(threads, batch));
  plan->block_columns = tpk_part_size(n, parts, n > most_columns ? TPK_LINE : panel_columns);
  plan->column_blocks = tpk_ceil_div(n, plan->block_columns);
  plan->block_rows =
      tpk_part_size(m, tpk_ceil_div(threads, batch * plan->column_blocks), TPK_BYTE_STRIP_ROWS);
  plan->row_blocks = tpk_ceil_div(m, plan->block_rows);
  plan->scratch_bytes = tpk_round_up(plan->block_columns * column_bytes, TPK_LINE);
}

static tp_status multiply_dense_rows(const tpk_product *p) {
  const tpk_routines *routines = p->call.routines[0];
  const bool wide = !lhs_is_u7(p);
  const int threads =
      tpk_threads_for(&p->call, tpk_count(&p->out), tpk_product_cycles(p, p->lhs.size[2]));
  bytes_plan plan = {p, .loops = wide ? &routines->wide : &routines->u7};
  choose_blocks(&plan, wide, threads);
  TPK_TRY(tpk_allocate(&p->call, threads, plan.scratch_bytes, &plan.scratch));
  tpk_parallel(threads, p->out.size[0] * plan.row_blocks * plan.column_blocks, multiply_rectangle,
               &plan);
  tpk_release(plan.scratch);
  tpk_call_ran(&p->call, routines->isa, wide ? "wide_bytes" : "u7_bytes");
  return TP_OK;
}

tp_status tpk_multiply_bytes(const tpk_product *p) {
  if (tpk_is_contiguous(&p->lhs, 2)) return multiply_dense_rows(p);
  char *copy;
  TPK_TRY(tpk_allocate(&p->call, tpk_count(&p->lhs), 1, &copy));
  tpk_product dense = *p;
  dense.lhs = tpk_dense_like(&p->lhs, p->lhs.type, copy);
  tpk_copy_bulk(&p->call, &dense.lhs, &p->lhs);
  const tp_status status = multiply_dense_rows(&dense);
  tpk_release(copy);
  return status;
}
