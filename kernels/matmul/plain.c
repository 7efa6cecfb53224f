/* The plain matmul. A block of B is packed into panels that stay in the L2 cache, and strips of a
 * few rows of A sweep across them, so C is written along its rows. A is read where it lies unless
 * its type or strides are wrong for the microkernel.
 *
 * Threads share nothing: each task owns a rectangle of C. Only the cuts along K affect rounding,
 * and those do not depend on the number of threads. */
#include "dispatch/isa.h"
#include "matmul/product.h"
#include "tensor/pack.h"

#include <string.h>

enum { LHS_BYTES = 6 << 20 };

typedef struct plain_plan {
  const tpk_product *product;
  const tpk_microkernel *kernel;
  int64_t k0, group_bytes, sum_bytes;
  int64_t width;                      /* Of a panel, in columns. */
  int64_t block_depth, block_columns; /* Of B. */
  int64_t task_rows, task_columns, row_tasks, column_tasks;
  bool copies_lhs;
  int64_t copied_row_bytes;
  /* Each thread's scratch holds the panels, then these. */
  int64_t biases_at, copied_at, unwidened_at, scratch_bytes;
  char *scratch;
} plain_plan;

static bool widens_to(tp_dtype from, tp_dtype to) {
  return from == to || (to == TP_F32 && (from == TP_F16 || from == TP_BF16)) ||
         (to == TP_I16 && (from == TP_I8 || from == TP_U8));
}

/* A kernel that takes the types as they are does at least twice the work per lane. */
static const tpk_microkernel *choose_kernel(const tpk_product *product) {
  const tp_dtype lhs = product->lhs.type, rhs = product->rhs.type;
  const tpk_microkernel *widening = NULL;
  for (const tpk_microkernel *row = NULL; (row = tpk_next_microkernel(&product->call, row));) {
    if (!(row->flags & TPK_PEAK)) continue;
    if (row->info.lhs == lhs && row->info.rhs == rhs) return row;
    if (!widening && widens_to(lhs, row->info.lhs) && widens_to(rhs, row->info.rhs)) widening = row;
  }
  return widening;
}

static tpk_tensor block_of(const tpk_tensor *t, int64_t batch, int64_t row, int64_t rows,
                           int64_t column, int64_t columns) {
  return tpk_matrix(t->data + batch * t->stride[0] + row * t->stride[1] + column * t->stride[2],
                    t->type, rows, columns, t->stride[1], t->stride[2]);
}

static void pack_rhs(const plain_plan *plan, char *scratch, const tpk_tensor *block) {
  const tpk_call *call = &plan->product->call;
  const tp_dtype type = plan->kernel->info.rhs;
  char *packed = block->type == type ? scratch : scratch + plan->unwidened_at;
  tpk_pack_panels(call, packed, block, plan->width, plan->k0);
  if (packed == scratch) return;
  const int64_t count =
      tpk_round_up(block->size[0], plan->k0) * tpk_round_up(block->size[1], plan->width);
  const tpk_tensor from = tpk_matrix(packed, block->type, 1, count, 0, tpk_type_bytes(block->type));
  const tpk_tensor to = tpk_dense_like(&from, type, scratch);
  tpk_copy(call, &to, &from);
}

static tpk_tensor copy_lhs(const plain_plan *plan, char *scratch, const tpk_tensor *block) {
  const tpk_call *call = &plan->product->call;
  const int64_t rows = block->size[0], depth = block->size[1], bytes = plan->group_bytes / plan->k0;
  const tpk_tensor copy = tpk_matrix(scratch + plan->copied_at, plan->kernel->info.lhs, rows, depth,
                                     plan->copied_row_bytes, bytes);
  tpk_copy(call, &copy, block);
  if (depth % plan->k0)
    for (int64_t i = 0; i < rows; i++)
      memset(copy.data + i * plan->copied_row_bytes + depth * bytes, 0, (size_t)plan->group_bytes);
  return copy;
}

/* The last columns do not fill a vector, so the kernel works on a copy of them. */
static void run_ragged(const plain_plan *plan, const tpk_tile_args *args, int64_t columns) {
  _Alignas(TPK_LINE) char copy[TPK_MAX_ROWS][TPK_MAX_PANEL_BYTES];
  const size_t bytes = (size_t)(columns * plan->sum_bytes);
  tpk_tile_args ragged = *args;
  ragged.c = copy[0], ragged.c_row = sizeof copy[0];
  if (args->accumulate) {
    memset(copy, 0, sizeof copy);
    for (int64_t i = 0; i < args->rows; i++) memcpy(copy[i], args->c + i * args->c_row, bytes);
  }
  plan->kernel->tile->run(&ragged);
  for (int64_t i = 0; i < args->rows; i++) memcpy(args->c + i * args->c_row, copy[i], bytes);
}

static tpk_tile_args panel_args(const plain_plan *plan, int64_t depth) {
  const int64_t lanes = plan->kernel->info.lanes;
  tpk_tile_args args = {.vectors = plan->width / lanes,
                        .blocks = 1,
                        .steps = tpk_ceil_div(depth, plan->k0),
                        .a_step = plan->group_bytes,
                        .b_step = plan->width * plan->group_bytes};
  for (int64_t j = 0; j < args.vectors; j++) {
    args.b_vector[j] = j * lanes * plan->group_bytes;
    args.c_vector[j] = j * lanes * plan->sum_bytes;
  }
  return args;
}

/* out (+)= lhs times the packed panels. */
static void sweep_panels(const plain_plan *plan, const char *scratch, const tpk_tensor *lhs,
                         const tpk_tensor *out, bool accumulate) {
  const tpk_tile *tile = plan->kernel->tile;
  const int64_t rows = out->size[0], columns = out->size[1], lanes = plan->kernel->info.lanes;
  const int64_t whole_panels = columns / plan->width, rest = columns % plan->width;
  const int64_t rest_vectors = tpk_ceil_div(rest, lanes), panel_vectors = plan->width / lanes;
  const bool biased = plan->kernel->flags & TPK_BIASED, ragged = rest % lanes;
  tpk_tile_args args = panel_args(plan, lhs->size[1]);
  args.a_row = lhs->stride[0], args.c_row = out->stride[0], args.accumulate = accumulate;

  for (int64_t row = 0; row < rows; row += args.rows) {
    args.rows = tpk_strip_rows(tile, rows - row);
    args.a = lhs->data + row * args.a_row;
    for (int64_t panel = 0; panel < whole_panels + (rest > 0); panel++) {
      /* While a strip meets its first panels, the next strip is fetched. */
      const int64_t next = panel * TPK_AHEAD_ROWS;
      const bool fetch = next < tile->rows && row + args.rows + next < rows;
      args.ahead = fetch ? args.a + (args.rows + next) * args.a_row : args.a;
      args.b = scratch + panel * args.steps * args.b_step;
      args.c = out->data + row * args.c_row + panel * plan->width * plan->sum_bytes;
      args.bias = biased ? scratch + plan->biases_at + panel * TPK_MAX_PANEL_BYTES : NULL;
      args.vectors = panel < whole_panels ? panel_vectors : rest_vectors;
      if (panel == whole_panels && ragged)
        run_ragged(plan, &args, rest);
      else
        tile->run(&args);
    }
  }
}

static void compute_biases(const plain_plan *plan, char *scratch, int64_t depth, int64_t columns) {
  tpk_tile_args args = panel_args(plan, depth);
  for (int64_t panel = 0; panel * plan->width < columns; panel++) {
    args.b = scratch + panel * args.steps * args.b_step;
    tpk_compute_bias(plan->kernel, &args, scratch + plan->biases_at + panel * TPK_MAX_PANEL_BYTES);
  }
}

static void multiply_rectangle(const void *job, int64_t task, int thread) {
  const plain_plan *plan = job;
  const tpk_product *p = plan->product;
  char *scratch = plan->scratch + thread * plan->scratch_bytes;
  const int64_t first_column = task % plan->column_tasks * plan->task_columns;
  const int64_t row = task / plan->column_tasks % plan->row_tasks * plan->task_rows;
  const int64_t batch = task / plan->column_tasks / plan->row_tasks;
  const int64_t end_column = tpk_min(first_column + plan->task_columns, p->out.size[2]);
  const int64_t rows = tpk_min(plan->task_rows, p->out.size[1] - row);

  for (int64_t k = 0; k < p->lhs.size[2]; k += plan->block_depth) {
    const int64_t depth = tpk_min(plan->block_depth, p->lhs.size[2] - k);
    tpk_tensor lhs = block_of(&p->lhs, batch, row, rows, k, depth);
    if (plan->copies_lhs) lhs = copy_lhs(plan, scratch, &lhs);
    for (int64_t column = first_column; column < end_column; column += plan->block_columns) {
      const int64_t columns = tpk_min(plan->block_columns, end_column - column);
      const tpk_tensor rhs = block_of(&p->rhs, batch, k, depth, column, columns);
      pack_rhs(plan, scratch, &rhs);
      if (plan->kernel->flags & TPK_BIASED) compute_biases(plan, scratch, depth, columns);
      const tpk_tensor out = block_of(&p->out, batch, row, rows, column, columns);
      sweep_panels(plan, scratch, &lhs, &out, p->accumulate || k > 0);
    }
  }
}

/* Half of L2 holds the panels. Deeper blocks revisit C less often, and wider ones A. */
static void choose_blocks(plain_plan *plan, int threads) {
  const tpk_product *p = plan->product;
  const int64_t batch = p->out.size[0], m = p->out.size[1], n = p->out.size[2], k = p->lhs.size[2];
  const int64_t budget = tpk_l2_bytes() / 2;
  const int64_t deepest = n <= plan->width ? budget / plan->width : tpk_min(budget / 128, 4096);
  const int64_t steps = tpk_max(deepest / plan->group_bytes, 16);
  plan->block_depth = tpk_part_size(k, tpk_ceil_div(k, steps * plan->k0), 16 * plan->k0);
  if (plan->block_depth > k) plan->block_depth = tpk_round_up(k, plan->k0);

  const int64_t depth_bytes = plan->block_depth / plan->k0 * plan->group_bytes;

  /* Cutting N duplicates no packing of B, so it is the first way to give each thread its share. */
  const int64_t parts = batch % threads && batch < INT64_C(8) * threads ? threads : 1;
  plan->task_columns = tpk_part_size(n, parts, plan->width);
  plan->column_tasks = tpk_ceil_div(n, plan->task_columns);
  const int64_t most_columns = tpk_max(budget / depth_bytes / plan->width, 1) * plan->width;
  plan->block_columns = tpk_part_size(plan->task_columns,
                                      tpk_ceil_div(plan->task_columns, most_columns), plan->width);

  plan->copies_lhs =
      p->lhs.type != plan->kernel->info.lhs || !tpk_is_contiguous(&p->lhs, 2) || k % plan->k0;
  /* A task's part of A is read again for each block of B, so it should stay in L3. */
  const int64_t most_rows = tpk_max(LHS_BYTES / (depth_bytes + TPK_LINE), 1);
  const int64_t row_parts =
      tpk_max(tpk_ceil_div(threads, batch * plan->column_tasks), tpk_ceil_div(m, most_rows));
  plan->task_rows = tpk_part_size(m, row_parts, plan->kernel->tile->rows);
  plan->row_tasks = tpk_ceil_div(m, plan->task_rows);
}

static void lay_out_scratch(plain_plan *plan) {
  const int64_t depth_bytes = plan->block_depth / plan->k0 * plan->group_bytes;
  const int64_t panels_bytes = tpk_round_up(depth_bytes * plan->block_columns, TPK_LINE);
  /* The extra line takes the padding, and keeps the rows out of each other's cache sets. */
  plan->copied_row_bytes = tpk_round_up(depth_bytes, TPK_LINE) + TPK_LINE;
  plan->biases_at = panels_bytes;
  plan->copied_at = plan->biases_at + plan->block_columns / plan->width * TPK_MAX_PANEL_BYTES;
  plan->unwidened_at =
      plan->copied_at + (plan->copies_lhs ? plan->task_rows * plan->copied_row_bytes : 0);
  plan->scratch_bytes = plan->unwidened_at + tpk_round_up(panels_bytes / 2, TPK_LINE);
}

static tp_status multiply_packed(const tpk_product *product) {
  const tpk_microkernel *kernel = choose_kernel(product);
  const int64_t lanes = kernel->info.lanes;
  plain_plan plan = {
      .product = product,
      .kernel = kernel,
      .k0 = kernel->info.k0,
      .group_bytes = kernel->info.k0 * tpk_type_bytes(kernel->info.rhs),
      .sum_bytes = tpk_type_bytes(product->out.type),
      .width = tpk_min(kernel->tile->vectors * lanes, tpk_round_up(product->out.size[2], lanes))};
  const int threads = tpk_threads_for(&product->call, tpk_count(&product->out),
                                      tpk_product_cycles(product, product->lhs.size[2]));
  choose_blocks(&plan, threads);
  lay_out_scratch(&plan);
  TPK_TRY(tpk_allocate(&product->call, threads, plan.scratch_bytes, &plan.scratch));
  tpk_parallel(threads, product->out.size[0] * plan.row_tasks * plan.column_tasks,
               multiply_rectangle, &plan);
  tpk_release(plan.scratch);
  tpk_call_ran(&product->call, kernel->info.isa, kernel->info.name);
  return TP_OK;
}

static tpk_tensor transposed(tpk_tensor t) {
  return (tpk_tensor){t.data,
                      t.type,
                      3,
                      {t.size[0], t.size[2], t.size[1]},
                      {t.stride[0], t.stride[2], t.stride[1]}};
}

tp_status tpk_multiply_plain(const tpk_product *product) {
  const tpk_tensor *out = &product->out;
  if (out->type != tpk_sum_type(product->lhs.type))
    return tpk_multiply_staged(product, tpk_multiply_plain);
  /* Vectors run along N, so make that the contiguous dimension of C, and not one of size 1. */
  const bool flip =
      out->size[1] > 1 && tpk_is_contiguous(out, 1) &&
      (out->size[2] == 1 ? !tpk_is_contiguous(&product->lhs, 2) : !tpk_is_contiguous(out, 2));
  if (flip && product->lhs.type == product->rhs.type) {
    const tpk_product flipped = {product->call, transposed(product->rhs), transposed(product->lhs),
                                 transposed(*out), product->accumulate};
    return tpk_multiply_plain(&flipped);
  }
  if (!tpk_is_contiguous(out, 2)) return tpk_multiply_staged(product, tpk_multiply_plain);
  return tpk_multiply_unpacked(product) ? TP_OK : multiply_packed(product);
}

tp_status tp_matmul(const tp_strided *lhs, const tp_strided *rhs, const tp_strided *out,
                    tp_store_mode store, tp_launch *launch) {
  tpk_product p;
  TPK_TRY(tpk_product_begin(&p, lhs, rhs, out, store, launch));
  if ((p.out.rank != 2 && p.out.rank != 3) || p.lhs.rank != p.out.rank || p.rhs.rank != p.out.rank)
    return tpk_fail(&p.call, TP_INVALID_INPUT, "the operands must all have rank 2 or all rank 3");
  tpk_raise_rank(&p.lhs, 3), tpk_raise_rank(&p.rhs, 3), tpk_raise_rank(&p.out, 3);
  if (p.lhs.size[0] != p.out.size[0] || p.rhs.size[0] != p.out.size[0] ||
      p.lhs.size[1] != p.out.size[1] || p.rhs.size[2] != p.out.size[2] ||
      p.lhs.size[2] != p.rhs.size[1])
    return tpk_fail(&p.call, TP_INVALID_INPUT, "the shapes do not agree");
  return tpk_finish_if_empty(&p) ? TP_OK : tpk_multiply_plain(&p);
}
