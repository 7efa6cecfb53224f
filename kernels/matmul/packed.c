/* A block of B is packed into panels that stay in the L2 cache, and strips of a
 * few rows of A sweep across them, so C is written along its rows. A is read where it lies unless
 * its type or strides are wrong for the microkernel.
 *
 * Threads share nothing: each task owns a rectangle of C. Only the cuts along K affect rounding,
 * and those do not depend on the number of threads. */
#include "dispatch/isa.h"
#include "matmul/product.h"
#include "tensor/pack.h"

#include <string.h>

enum {
  LHS_BYTES = 6 << 20,
  STREAMED_ROWS = 64,
  SOME_ROWS = 128, /* With no more than these, fetching B takes much of the time. */
  COPIED_ROWS = 24,
  STREAMS = 4,
};

typedef struct plain_plan {
  const tpk_product *product;
  const tpk_microkernel *kernel;
  int64_t k0, group_bytes, sum_bytes, panel_budget;
  int64_t width;                      /* Of a panel, in columns. */
  int64_t block_depth, block_columns; /* Of B. */
  int64_t task_rows, task_columns, row_tasks, column_tasks;
  bool copies_lhs;
  bool copies_strips; /* With one block of columns, a few rows at a time stay in L1. */
  int64_t copied_row_bytes;
  /* Each thread's scratch holds the panels, then these. */
  int64_t biases_at, copied_at, unwidened_at, scratch_bytes;
  char *scratch;
} plain_plan;

static bool widens_to(tp_dtype from, tp_dtype to) {
  return from == to || (to == TP_F32 && (from == TP_F16 || from == TP_BF16));
}

/* A kernel that takes the types as they are does at least twice the work per lane. */
const tpk_microkernel *tpk_packed_kernel(const tpk_call *call, tp_dtype lhs, tp_dtype rhs) {
  const tpk_microkernel *widening = NULL;
  for (const tpk_microkernel *row = NULL; (row = tpk_next_microkernel(call, row));) {
    if (!(row->flags & TPK_PEAK)) continue;
    if (row->info.lhs == lhs && row->info.rhs == rhs) return row;
    if (!widening && widens_to(lhs, row->info.lhs) && widens_to(rhs, row->info.rhs)) widening = row;
  }
  return widening;
}

static tpk_tensor block_of(const tpk_tensor *t, int64_t batch, int64_t row, int64_t rows,
                           int64_t column, int64_t columns) {
  return tpk_matrix(tpk_element(t, batch, row, column), t->type, rows, columns, t->stride[1],
                    t->stride[2]);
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
  const int64_t bytes = columns * plan->sum_bytes;
  tpk_tile_args ragged = *args;
  ragged.c = copy[0], ragged.c_row = sizeof copy[0];
  if (args->accumulate) {
    memset(copy, 0, sizeof copy);
    tpk_copy_short_rows(copy[0], sizeof copy[0], args->c, args->c_row, args->rows, bytes);
  }
  plan->kernel->tile->run(&ragged);
  tpk_copy_short_rows(args->c, args->c_row, copy[0], sizeof copy[0], args->rows, bytes);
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

/* It has nothing to fetch if the matrix is strided both ways. */
static tpk_fetcher fetcher_of(const tpk_tensor *matrix) {
  const int along = tpk_is_contiguous(matrix, 1);
  if (!tpk_is_contiguous(matrix, along)) return (tpk_fetcher){0};
  const int64_t lines = tpk_ceil_div(matrix->size[along] * tpk_type_bytes(matrix->type), TPK_LINE);
  const uintptr_t first = (uintptr_t)matrix->data;
  return (tpk_fetcher){first, first + (uintptr_t)lines * TPK_LINE, lines * matrix->size[!along],
                       lines * TPK_LINE, matrix->stride[!along]};
}

/* Where the panels of a block lie among those of all of B. */
static int64_t place_of_panels(const plain_plan *plan, int64_t n, int64_t k, int64_t depth,
                               int64_t column) {
  const int64_t groups =
      k / plan->k0 * tpk_round_up(n, plan->width) + tpk_ceil_div(depth, plan->k0) * column;
  return groups * plan->group_bytes;
}

/* A few rows wait for memory, which is faster when it is read in several places at once. */
static bool streams_panels(const plain_plan *plan) {
  return plan->product->panels && plan->product->out.size[1] < 4;
}

/* How deep to go from step k on. Streams are best far apart, so they take a block each. */
static int64_t depth_from(const plain_plan *plan, int64_t k) {
  const int64_t left = plan->product->lhs.size[2] - k, blocks = left / plan->block_depth;
  const bool joins_blocks = streams_panels(plan) && blocks > 1 && !plan->copies_lhs &&
                            !(plan->kernel->flags & TPK_BIASED);
  return joins_blocks ? tpk_min(blocks, STREAMS) * plan->block_depth
                      : tpk_min(plan->block_depth, left);
}

/* Makes a call take turns between the blocks that `depth` spans, or else between parts of one. */
static void split_into_streams(const plain_plan *plan, int64_t depth, tpk_tile_args *args) {
  const int64_t blocks = depth / plan->block_depth, streams = blocks > 1 ? blocks : STREAMS;
  if (args->steps % streams) return;
  args->blocks = args->steps / streams, args->steps = streams;
  args->a_block = args->a_step, args->a_step *= args->blocks;
  args->b_block = args->b_step, args->b_step *= args->blocks;
  if (blocks <= 1) return;
  args->b_step = place_of_panels(plan, plan->product->out.size[2], plan->block_depth, 0, 0);
  args->b_ahead = INT64_C(2) * TPK_LINE;
}

/* out (+)= lhs times the packed panels. */
static void sweep_panels(const plain_plan *plan, const char *panels, const char *biases,
                         const tpk_tensor *lhs, const tpk_tensor *out, bool accumulate,
                         tpk_fetcher *next) {
  const tpk_tile *tile = plan->kernel->tile;
  const int64_t rows = out->size[0], columns = out->size[1], lanes = plan->kernel->info.lanes;
  const int64_t whole_panels = columns / plan->width, rest = columns % plan->width;
  const int64_t rest_vectors = tpk_ceil_div(rest, lanes), panel_vectors = plan->width / lanes;
  const bool biased = plan->kernel->flags & TPK_BIASED, ragged = rest % lanes;
  tpk_tile_args args = panel_args(plan, lhs->size[1]);
  args.a_row = lhs->stride[0], args.c_row = out->stride[0], args.accumulate = accumulate;

  const int64_t panel_bytes = tpk_min(args.steps, plan->block_depth / plan->k0) * args.b_step;
  if (plan->product->panels) args.b_ahead = panel_bytes;
  if (streams_panels(plan)) split_into_streams(plan, lhs->size[1], &args);
  for (int64_t row = 0; row < rows; row += args.rows) {
    args.rows = tpk_strip_rows(tile, rows - row);
    args.a = lhs->data + row * args.a_row;
    for (int64_t panel = 0; panel < whole_panels + (rest > 0); panel++) {
      /* While a strip meets its first panels, the next strip is fetched. */
      const int64_t next_row = panel * TPK_AHEAD_ROWS;
      const bool fetch = next_row < tile->rows && row + args.rows + next_row < rows;
      if (args.blocks == 1)
        args.ahead = fetch ? args.a + (args.rows + next_row) * args.a_row : args.a;
      args.fetcher = next->lines_left && (!fetch || rows <= SOME_ROWS) ? next : NULL;
      args.b = panels + panel * panel_bytes;
      args.c = out->data + row * args.c_row + panel * plan->width * plan->sum_bytes;
      args.bias = biased ? biases + panel * TPK_MAX_PANEL_BYTES : NULL;
      args.vectors = panel < whole_panels ? panel_vectors : rest_vectors;
      if (panel == whole_panels && ragged)
        run_ragged(plan, &args, rest);
      else
        tile->run(&args);
    }
  }
}

static void compute_biases(const plain_plan *plan, const char *panels, char *biases, int64_t depth,
                           int64_t columns) {
  tpk_tile_args args = panel_args(plan, depth);
  for (int64_t panel = 0; panel * plan->width < columns; panel++) {
    args.b = panels + panel * args.steps * args.b_step;
    tpk_compute_bias(plan->kernel, &args, biases + panel * TPK_MAX_PANEL_BYTES);
  }
}

/* Rows and columns of C, and steps of K. */
typedef struct region {
  int64_t batch, row, rows, column, end_column, k;
} region;

static tpk_tensor rhs_block(const plain_plan *plan, const region *at) {
  const tpk_tensor *rhs = &plan->product->rhs;
  return block_of(rhs, at->batch, at->k, tpk_min(plan->block_depth, rhs->size[1] - at->k),
                  at->column, tpk_min(plan->block_columns, at->end_column - at->column));
}

/* `lhs` is copied here unless it is one of the plan's copies already. */
static void multiply_block(const plain_plan *plan, char *scratch, const region *at,
                           const tpk_tensor *lhs, tpk_fetcher *next) {
  const tpk_product *p = plan->product;
  const int64_t depth = tpk_min(lhs->size[1], plan->block_depth),
                columns = tpk_min(plan->block_columns, at->end_column - at->column);
  const char *panels =
      p->panels ? p->panels + place_of_panels(plan, p->out.size[2], at->k, depth, at->column)
                : scratch;
  if (!p->panels) {
    const tpk_tensor rhs = rhs_block(plan, at);
    pack_rhs(plan, scratch, &rhs);
  }
  char *biases = scratch + plan->biases_at;
  if (plan->kernel->flags & TPK_BIASED) compute_biases(plan, panels, biases, depth, columns);
  const int64_t height = plan->copies_strips ? COPIED_ROWS : at->rows;
  for (int64_t row = 0; row < at->rows; row += height) {
    tpk_tensor strip = *lhs;
    strip.data += row * lhs->stride[0], strip.size[0] = tpk_min(height, at->rows - row);
    if (plan->copies_strips) strip = copy_lhs(plan, scratch, &strip);
    const tpk_tensor out =
        block_of(&p->out, at->batch, at->row + row, strip.size[0], at->column, columns);
    sweep_panels(plan, panels, biases, &strip, &out, p->accumulate || at->k > 0, next);
  }
}

static void multiply_rectangle(const void *job, int64_t task, int thread) {
  const plain_plan *plan = job;
  const tpk_product *p = plan->product;
  char *scratch = plan->scratch + thread * plan->scratch_bytes;
  const int64_t first_column = task % plan->column_tasks * plan->task_columns,
                depth = p->lhs.size[2];
  region at = {.batch = task / plan->column_tasks / plan->row_tasks,
               .row = task / plan->column_tasks % plan->row_tasks * plan->task_rows,
               .column = first_column,
               .end_column = tpk_min(first_column + plan->task_columns, p->out.size[2])};
  at.rows = tpk_min(plan->task_rows, p->out.size[1] - at.row);
  for (tpk_tensor lhs = {0}; at.k < depth;) {
    if (at.column == first_column) {
      lhs = block_of(&p->lhs, at.batch, at.row, at.rows, at.k, depth_from(plan, at.k));
      if (plan->copies_lhs && !plan->copies_strips) lhs = copy_lhs(plan, scratch, &lhs);
    }
    region next = at;
    if ((next.column += plan->block_columns) >= at.end_column)
      next.column = first_column, next.k += lhs.size[1];
    tpk_fetcher ahead = {0};
    if (next.k < depth && !p->panels) {
      const tpk_tensor block = rhs_block(plan, &next);
      ahead = fetcher_of(&block);
    }
    multiply_block(plan, scratch, &at, &lhs, &ahead);
    at = next;
  }
}

/* Half of L2 holds the panels, or a quarter to leave room for the block that is being fetched.
 * Deeper blocks revisit C less often, and wider ones A. */
static plain_plan plan_panels(const tpk_microkernel *kernel, int64_t k, int64_t n,
                              bool leaves_room) {
  const int64_t lanes = kernel->info.lanes, budget = tpk_l2_bytes() / (leaves_room ? 4 : 2);
  plain_plan plan = {.kernel = kernel,
                     .panel_budget = budget,
                     .k0 = kernel->info.k0,
                     .group_bytes = kernel->info.k0 * tpk_type_bytes(kernel->info.rhs),
                     .sum_bytes = tpk_type_bytes(tpk_sum_type(kernel->info.lhs)),
                     .width = tpk_min(kernel->tile->vectors * lanes, tpk_round_up(n, lanes))};
  const int64_t deepest = n <= plan.width ? budget / plan.width : tpk_min(budget / 128, 4096);
  const int64_t steps = tpk_max(deepest / plan.group_bytes, 16);
  plan.block_depth = tpk_part_size(k, tpk_ceil_div(k, steps * plan.k0), 16 * plan.k0);
  if (plan.block_depth > k) plan.block_depth = tpk_round_up(k, plan.k0);
  return plan;
}

static void choose_blocks(plain_plan *plan, int threads) {
  const tpk_product *p = plan->product;
  const int64_t batch = p->out.size[0], m = p->out.size[1], n = p->out.size[2], k = p->lhs.size[2];
  /* Panels that are packed already stream past a few rows one at a time, each from L1. */
  const int64_t budget = p->panels && m <= STREAMED_ROWS ? 0 : plan->panel_budget;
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
  plan->copies_strips = plan->copies_lhs && plan->block_columns >= plan->task_columns;
  /* A task's part of A is read again for each block of B, so it should stay in L3. */
  const int64_t most_rows = tpk_max(LHS_BYTES / (depth_bytes + TPK_LINE), 1);
  const int64_t row_parts =
      tpk_max(tpk_ceil_div(threads, batch * plan->column_tasks), tpk_ceil_div(m, most_rows));
  plan->task_rows = tpk_part_size(m, row_parts, plan->kernel->tile->rows);
  plan->row_tasks = tpk_ceil_div(m, plan->task_rows);
}

static void lay_out_scratch(plain_plan *plan) {
  const int64_t depth_bytes = plan->block_depth / plan->k0 * plan->group_bytes;
  const int64_t panels_bytes =
      plan->product->panels ? 0 : tpk_round_up(depth_bytes * plan->block_columns, TPK_LINE);
  /* The extra line takes the padding, and keeps the rows out of each other's cache sets. */
  plan->copied_row_bytes = tpk_round_up(depth_bytes, TPK_LINE) + TPK_LINE;
  plan->biases_at = panels_bytes;
  plan->copied_at = plan->biases_at + plan->block_columns / plan->width * TPK_MAX_PANEL_BYTES;
  plan->unwidened_at =
      plan->copied_at + (plan->copies_lhs ? (plan->copies_strips ? COPIED_ROWS : plan->task_rows) *
                                                plan->copied_row_bytes
                                          : 0);
  plan->scratch_bytes = plan->unwidened_at + tpk_round_up(panels_bytes / 2, TPK_LINE);
}

tp_status tpk_multiply_packed(const tpk_product *product) {
  const tpk_microkernel *kernel =
      tpk_packed_kernel(&product->call, product->lhs.type, product->rhs.type);
  plain_plan plan = plan_panels(kernel, product->lhs.size[2], product->out.size[2],
                                !product->panels && product->out.size[1] <= SOME_ROWS);
  plan.product = product;
  const int threads = tpk_threads_for(&product->call, tpk_count(&product->out),
                                      tpk_product_cycles(product, product->lhs.size[2]));
  choose_blocks(&plan, threads);
  lay_out_scratch(&plan);
  /* One allocation: after freeing two, glibc would often return the pages, to fault them in anew.
   */
  const bool stages = !tpk_is_contiguous(&product->out, 2);
  const int64_t sums_at = threads * plan.scratch_bytes;
  const int64_t sums_bytes = stages ? tpk_count(&product->out) * plan.sum_bytes : 0;
  TPK_TRY(tpk_allocate(&product->call, 1, sums_at + sums_bytes, &plan.scratch));
  tpk_product staged;
  if (stages) staged = tpk_stage(product, plan.scratch + sums_at), plan.product = &staged;
  tpk_parallel(threads, product->out.size[0] * plan.row_tasks * plan.column_tasks,
               multiply_rectangle, &plan);
  if (stages) tpk_copy_bulk(&product->call, &product->out, &staged.out);
  tpk_release(plan.scratch);
  tpk_call_ran(&product->call, kernel->info.isa, kernel->info.name);
  return TP_OK;
}

tp_status tpk_pack_whole_rhs(const tpk_call *call, const tpk_microkernel *kernel,
                             const tpk_tensor *rhs, char **out_panels) {
  const int64_t depth = rhs->size[1], n = rhs->size[2];
  const plain_plan plan = plan_panels(kernel, depth, n, false);
  TPK_TRY(tpk_allocate(call, tpk_ceil_div(depth, plan.k0),
                       tpk_round_up(n, plan.width) * plan.group_bytes, out_panels));
  for (int64_t k = 0; k < depth; k += plan.block_depth) {
    const tpk_tensor block = block_of(rhs, 0, k, tpk_min(plan.block_depth, depth - k), 0, n);
    tpk_pack_panels(call, *out_panels + place_of_panels(&plan, n, k, 0, 0), &block, plan.width,
                    plan.k0);
  }
  return TP_OK;
}
