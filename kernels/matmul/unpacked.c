/* Products that would not repay packing, and so run a microkernel on their operands where they lie:
 * those whose B is small, or whose A has a few rows. */
#include "dispatch/isa.h"
#include "matmul/product.h"

#include <stdlib.h>

enum {
  FEW_ROWS = 16,
  SOME_ROWS = 384,     /* Beyond these, packing takes under 2% of the time. */
  STREAMED_DEPTH = 32, /* Rows of a large B that are read side by side. */
  CACHED_DEPTH = 512,
  SWEPT_COLUMNS = 4096,
};

typedef struct sweep_plan {
  const tpk_product *product;
  const tpk_microkernel *kernel;
  int64_t block_depth, block_rows, block_columns, row_blocks, column_blocks;
} sweep_plan;

/* The last vector is moved back to end with the row, and works on a copy of which only the new
 * columns are kept. */
static void sweep_ragged(const sweep_plan *plan, const tpk_tile_args *whole, int64_t columns) {
  const int64_t sum_bytes = tpk_type_bytes(plan->product->out.type);
  const int64_t back = plan->kernel->info.lanes - columns;
  const int64_t bytes = columns * sum_bytes;
  char copy[FEW_ROWS][TPK_MAX_VECTOR_BYTES] = {{0}};
  tpk_tile_args args = *whole;
  args.b -= back * tpk_type_bytes(plan->product->rhs.type);
  args.c = copy[0], args.c_row = sizeof copy[0], args.vectors = 1;
  for (int64_t row = 0; row < whole->rows; row += FEW_ROWS) {
    char *c = whole->c + row * whole->c_row;
    args.a = whole->a + row * args.a_row, args.rows = tpk_min(FEW_ROWS, whole->rows - row);
    char *kept = copy[0] + back * sum_bytes;
    if (args.accumulate) tpk_copy_short_rows(kept, args.c_row, c, whole->c_row, args.rows, bytes);
    plan->kernel->tile->run(&args);
    tpk_copy_short_rows(c, whole->c_row, kept, args.c_row, args.rows, bytes);
  }
}

static void sweep_block(const void *job, int64_t task, int thread) {
  (void)thread;
  const sweep_plan *plan = job;
  const tpk_tensor *lhs = &plan->product->lhs, *rhs = &plan->product->rhs,
                   *out = &plan->product->out;
  const tpk_tile *tile = plan->kernel->tile;
  const int64_t first = task % plan->column_blocks * plan->block_columns;
  const int64_t row = task / plan->column_blocks % plan->row_blocks * plan->block_rows;
  const int64_t batch = task / plan->column_blocks / plan->row_blocks,
                lanes = plan->kernel->info.lanes;
  const int64_t end = tpk_min(first + plan->block_columns, out->size[2]);
  tpk_tile_args args = {.rows = tpk_min(plan->block_rows, out->size[1] - row),
                        .blocks = 1,
                        .a_row = lhs->stride[1],
                        .a_step = lhs->stride[2],
                        .b_step = rhs->stride[1],
                        .c_row = out->stride[1]};
  for (int64_t j = 0; j < tile->vectors; j++) {
    args.b_vector[j] = j * lanes * rhs->stride[2];
    args.c_vector[j] = j * lanes * out->stride[2];
  }
  for (int64_t k = 0; k < lhs->size[2]; k += plan->block_depth) {
    args.steps = tpk_min(plan->block_depth, lhs->size[2] - k);
    args.accumulate = plan->product->accumulate || k > 0;
    args.a = lhs->data + batch * lhs->stride[0] + row * args.a_row + k * args.a_step;
    for (int64_t column = first; column < end; column += args.vectors * lanes) {
      args.b = rhs->data + batch * rhs->stride[0] + k * args.b_step + column * rhs->stride[2];
      args.c = out->data + batch * out->stride[0] + row * args.c_row + column * out->stride[2];
      const int64_t left = end - column;
      args.vectors = left >= tile->vectors * lanes ? tile->vectors : left / lanes;
      if (args.vectors == 0) {
        sweep_ragged(plan, &args, left);
        break;
      }
      tile->run(&args);
    }
  }
}

bool tpk_multiply_unpacked(const tpk_product *p) {
  const int64_t batch = p->out.size[0], m = p->out.size[1], n = p->out.size[2], k = p->lhs.size[2];
  if (m > SOME_ROWS || !tpk_is_contiguous(&p->rhs, 2)) return false;
  sweep_plan plan = {.product = p};
  while ((plan.kernel = tpk_next_microkernel(&p->call, plan.kernel)))
    if (plan.kernel->info.rhs == p->rhs.type && plan.kernel->info.k0 == 1) break;
  if (!plan.kernel || n < plan.kernel->info.lanes) return false;

  /* Rows of B that are close together make panels nearly as good as packed ones. */
  const int64_t row_bytes = llabs(p->rhs.stride[1]);
  const bool cached =
      row_bytes <= 2048 && tpk_min(k, CACHED_DEPTH) * row_bytes <= tpk_l2_bytes() / 2;
  if (m > FEW_ROWS && !(cached && plan.kernel->flags & TPK_PEAK && tpk_is_contiguous(&p->lhs, 2)))
    return false;
  plan.block_depth = cached ? CACHED_DEPTH : STREAMED_DEPTH;

  const int64_t width = plan.kernel->tile->vectors * plan.kernel->info.lanes;
  const int threads = tpk_threads_for(&p->call, tpk_count(&p->out), tpk_product_cycles(p, k));
  plan.block_columns =
      tpk_min(tpk_part_size(n, tpk_ceil_div(threads, batch), width), SWEPT_COLUMNS);
  plan.column_blocks = tpk_ceil_div(n, plan.block_columns);
  plan.block_rows =
      tpk_part_size(m, tpk_ceil_div(threads, batch * plan.column_blocks), plan.kernel->tile->rows);
  plan.row_blocks = tpk_ceil_div(m, plan.block_rows);
  tpk_parallel(threads, batch * plan.row_blocks * plan.column_blocks, sweep_block, &plan);
  tpk_call_ran(&p->call, plan.kernel->info.isa, plan.kernel->info.name);
  return true;
}
