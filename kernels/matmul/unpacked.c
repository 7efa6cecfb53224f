/* Products that would not repay packing, and so read their operands where they lie: those with a
 * few rows or columns, which are bound by memory, and those whose B is small. */
#include "dispatch/isa.h"
#include "matmul/product.h"

#include <stdlib.h>
#include <string.h>

enum {
  MOST_DOT_VECTORS = 4, /* Beyond these, the lanes that packing wastes cost less. */
  DOT_ROWS = 16,
  ADDED_COLUMNS = 2048,
  FEW_ROWS = 16,
  SOME_ROWS = 384,     /* Beyond these, packing takes under 2% of the time. */
  STREAMED_DEPTH = 32, /* Rows of a large B that are read side by side. */
  CACHED_DEPTH = 512,
  SWEPT_COLUMNS = 4096,
};

/* out[i][j] = matrix[i] . vectors[j], with dimensions batch x rows x K. */
typedef struct dot_plan {
  const tpk_product *product;
  const tpk_tensor *matrix, *vectors;
  int matrix_dim, vectors_dim; /* Where the rows are, both in the operand and in the output. */
  int64_t row_blocks;
} dot_plan;

static void dot_block(const void *job, int64_t task, int thread) {
  (void)thread;
  const dot_plan *plan = job;
  const tpk_product *p = plan->product;
  const tpk_tensor *matrix = plan->matrix, *vectors = plan->vectors;
  const int64_t batch = task / plan->row_blocks, first = task % plan->row_blocks * DOT_ROWS;
  const int64_t count = tpk_min(DOT_ROWS, matrix->size[plan->matrix_dim] - first);
  const int64_t row_bytes = matrix->stride[plan->matrix_dim];
  const char *rows = matrix->data + batch * matrix->stride[0] + first * row_bytes;
  for (int64_t j = 0; j < vectors->size[plan->vectors_dim]; j++) {
    float sums[DOT_ROWS];
    const char *vector =
        vectors->data + batch * vectors->stride[0] + j * vectors->stride[plan->vectors_dim];
    p->call.routines[0]->dots(sums, (const float *)rows, row_bytes / 4, count,
                              (const float *)vector, p->lhs.size[2]);
    char *line = p->out.data + batch * p->out.stride[0] + j * p->out.stride[plan->vectors_dim];
    for (int64_t i = 0; i < count; i++) {
      float *out = (float *)(line + (first + i) * p->out.stride[plan->matrix_dim]);
      *out = p->accumulate ? *out + sums[i] : sums[i];
    }
  }
}

static bool multiply_by_dots(const tpk_product *p) {
  const int64_t m = p->out.size[1], n = p->out.size[2], k = p->lhs.size[2];
  const tpk_routines *routines = p->call.routines[0];
  if (p->lhs.type != TP_F32 || !tpk_is_contiguous(&p->lhs, 2) || !tpk_is_contiguous(&p->rhs, 1) ||
      tpk_min(m, n) > MOST_DOT_VECTORS || k < 2 * routines->lanes)
    return false;
  dot_plan plan = n <= m ? (dot_plan){p, &p->lhs, &p->rhs, 1, 2, tpk_ceil_div(m, DOT_ROWS)}
                         : (dot_plan){p, &p->rhs, &p->lhs, 2, 1, tpk_ceil_div(n, DOT_ROWS)};
  const int64_t tasks = p->out.size[0] * plan.row_blocks;
  tpk_parallel(tpk_threads_for(&p->call, tasks, tpk_product_cycles(p, k)), tasks, dot_block, &plan);
  tpk_call_ran(&p->call, routines->isa, "dot");
  return true;
}

static void add_row_block(const void *job, int64_t task, int thread) {
  (void)thread;
  const tpk_product *p = job;
  const int64_t n = p->out.size[2], blocks = tpk_ceil_div(n, ADDED_COLUMNS);
  const int64_t batch = task / blocks, first = task % blocks * ADDED_COLUMNS;
  const int64_t columns = tpk_min(ADDED_COLUMNS, n - first);
  float *sums = (float *)(p->out.data + batch * p->out.stride[0]) + first;
  if (!p->accumulate) memset(sums, 0, (size_t)columns * sizeof(float));
  p->call.routines[0]->add_rows(
      sums, (const float *)(p->rhs.data + batch * p->rhs.stride[0]) + first, p->rhs.stride[1] / 4,
      p->lhs.size[2], (const float *)(p->lhs.data + batch * p->lhs.stride[0]), columns);
}

/* One long row of results. */
static bool multiply_by_rows(const tpk_product *p) {
  if (p->lhs.type != TP_F32 || p->out.size[1] > 1 || p->out.size[2] < 256 ||
      !tpk_is_contiguous(&p->lhs, 2) || !tpk_is_contiguous(&p->rhs, 2))
    return false;
  const int64_t tasks = p->out.size[0] * tpk_ceil_div(p->out.size[2], ADDED_COLUMNS);
  tpk_parallel(tpk_threads_for(&p->call, tasks, tpk_product_cycles(p, p->lhs.size[2])), tasks,
               add_row_block, p);
  tpk_call_ran(&p->call, p->call.routines[0]->isa, "add_rows");
  return true;
}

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
  const size_t bytes = (size_t)(columns * sum_bytes);
  char copy[FEW_ROWS][TPK_MAX_VECTOR_BYTES] = {{0}};
  tpk_tile_args args = *whole;
  args.b -= back * tpk_type_bytes(plan->product->rhs.type);
  args.c = copy[0], args.c_row = sizeof copy[0], args.vectors = 1;
  for (int64_t row = 0; row < whole->rows; row += FEW_ROWS) {
    char *c = whole->c + row * whole->c_row;
    args.a = whole->a + row * args.a_row, args.rows = tpk_min(FEW_ROWS, whole->rows - row);
    for (int64_t i = 0; args.accumulate && i < args.rows; i++)
      memcpy(copy[i] + back * sum_bytes, c + i * whole->c_row, bytes);
    plan->kernel->tile->run(&args);
    for (int64_t i = 0; i < args.rows; i++)
      memcpy(c + i * whole->c_row, copy[i] + back * sum_bytes, bytes);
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

static bool multiply_by_sweeps(const tpk_product *p) {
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

bool tpk_multiply_unpacked(const tpk_product *product) {
  return multiply_by_dots(product) || multiply_by_rows(product) || multiply_by_sweeps(product);
}
