/* Products with only a few rows or columns. They are bound by reading the large operand once, so
 * they read it where it lies and in the order that it lies. */
#include "matmul/product.h"

#include <string.h>

enum {
  MOST_DOT_VECTORS = 4, /* Beyond these, the lanes that packing wastes cost less. */
  DOT_ROWS = 16,
  MOST_SWEPT_ROWS = 8,
  SWEPT_DEPTH = 16, /* Rows of B that are read side by side. */
  SWEPT_COLUMNS = 2048,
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

typedef struct sweep_plan {
  const tpk_product *product;
  const tpk_microkernel *kernel;
  int64_t column_blocks;
} sweep_plan;

/* The last vector is moved back to end with the row, and works on a copy of which only the new
 * columns are kept. */
static void sweep_ragged(const sweep_plan *plan, tpk_tile_args args, int64_t columns) {
  const int64_t sum_bytes = tpk_type_bytes(plan->product->out.type);
  const int64_t back = plan->kernel->info.lanes - columns;
  const size_t bytes = (size_t)(columns * sum_bytes);
  char copy[MOST_SWEPT_ROWS][TPK_MAX_VECTOR_BYTES] = {{0}}, *c = args.c;
  const int64_t c_row = args.c_row;
  for (int64_t i = 0; args.accumulate && i < args.rows; i++)
    memcpy(copy[i] + back * sum_bytes, c + i * c_row, bytes);
  args.b -= back * tpk_type_bytes(plan->product->rhs.type);
  args.c = copy[0], args.c_row = sizeof copy[0], args.vectors = 1;
  plan->kernel->tile->run(&args);
  for (int64_t i = 0; i < args.rows; i++) memcpy(c + i * c_row, copy[i] + back * sum_bytes, bytes);
}

static void sweep_block(const void *job, int64_t task, int thread) {
  (void)thread;
  const sweep_plan *plan = job;
  const tpk_product *p = plan->product;
  const tpk_tile *tile = plan->kernel->tile;
  const int64_t batch = task / plan->column_blocks, lanes = plan->kernel->info.lanes;
  const int64_t first = task % plan->column_blocks * SWEPT_COLUMNS;
  const int64_t end = tpk_min(first + SWEPT_COLUMNS, p->out.size[2]);
  const int64_t whole_end = end - end % lanes;
  tpk_tile_args args = {.rows = p->out.size[1],
                        .blocks = 1,
                        .a_row = p->lhs.stride[1],
                        .a_step = p->lhs.stride[2],
                        .b_step = p->rhs.stride[1],
                        .c_row = p->out.stride[1]};
  for (int64_t j = 0; j < tile->vectors; j++) {
    args.b_vector[j] = j * lanes * p->rhs.stride[2];
    args.c_vector[j] = j * lanes * p->out.stride[2];
  }
  /* Short rows follow each other closely enough to be read in one go. */
  const int64_t depth = p->out.size[2] <= 4 * tile->vectors * lanes ? 8 * SWEPT_DEPTH : SWEPT_DEPTH;
  for (int64_t k = 0; k < p->lhs.size[2]; k += depth) {
    args.steps = tpk_min(depth, p->lhs.size[2] - k);
    args.accumulate = p->accumulate || k > 0;
    args.a = p->lhs.data + batch * p->lhs.stride[0] + k * args.a_step;
    for (int64_t column = first; column < end; column += args.vectors * lanes) {
      args.b = p->rhs.data + batch * p->rhs.stride[0] + k * args.b_step + column * p->rhs.stride[2];
      args.c = p->out.data + batch * p->out.stride[0] + column * p->out.stride[2];
      const int64_t left = whole_end - column;
      args.vectors = left >= tile->vectors * lanes ? tile->vectors : left / lanes;
      if (args.vectors == 0) {
        sweep_ragged(plan, args, end - column);
        break;
      }
      tile->run(&args);
    }
  }
}

static bool multiply_by_sweeps(const tpk_product *p) {
  if (p->out.size[1] > MOST_SWEPT_ROWS || !tpk_is_contiguous(&p->rhs, 2)) return false;
  sweep_plan plan = {p, NULL, tpk_ceil_div(p->out.size[2], SWEPT_COLUMNS)};
  while ((plan.kernel = tpk_next_microkernel(&p->call, plan.kernel)))
    if (plan.kernel->info.rhs == p->rhs.type && plan.kernel->info.k0 == 1) break;
  if (!plan.kernel || p->out.size[2] < plan.kernel->info.lanes) return false;
  const int64_t tasks = p->out.size[0] * plan.column_blocks;
  tpk_parallel(tpk_threads_for(&p->call, tasks, tpk_product_cycles(p, p->lhs.size[2])), tasks,
               sweep_block, &plan);
  tpk_call_ran(&p->call, plan.kernel->info.isa, plan.kernel->info.name);
  return true;
}

bool tpk_multiply_narrow(const tpk_product *product) {
  return multiply_by_dots(product) || multiply_by_sweeps(product);
}
