/* Products of a few rows with a large matrix. Packing that matrix would cost as much as using it,
 * so it is read once where it lies, and the few rows are copied instead. */
#include "matmul/product.h"

#include <string.h>

enum {
  CACHED_BYTES = 16 << 10,  /* Of what stays in L1: four of the few rows, or a block of the sums. */
  DOTTED_BYTES = 96 << 10,  /* Of the large matrix, which stays in L2 for the later rows. */
  STREAMED_BYTES = 2 << 20, /* Of the same, if there are no later rows. */
  LEAST_ADDED_COLUMNS = 128,
  MOST_ROWS = 32,
  ROWS_AHEAD = 6, /* What one pass adds. */
};

typedef struct narrow_plan {
  const tpk_product *product;
  tpk_tensor few, many, out; /* batch x rows x K, batch x K x N, and batch x rows x N. */
  bool by_dots;
  const tpk_narrow_loops *loops;
  int64_t block_depth, block_columns, blocks;
} narrow_plan;

/* One task's columns, with all of K. */
static tpk_narrow_args block_of(const narrow_plan *plan, int64_t task) {
  const tpk_tensor *few = &plan->few, *many = &plan->many, *out = &plan->out;
  const int64_t batch = task / plan->blocks, first = task % plan->blocks * plan->block_columns;
  return (tpk_narrow_args){.few = few->data + batch * few->stride[0],
                           .many = many->data + batch * many->stride[0] + first * many->stride[2],
                           .out = out->data + batch * out->stride[0] + first * out->stride[2],
                           .few_count = few->size[1],
                           .many_count = tpk_min(plan->block_columns, out->size[2] - first),
                           .depth = few->size[2],
                           .few_row = few->stride[1],
                           .few_step = few->stride[2],
                           .many_row = many->stride[plan->by_dots ? 2 : 1],
                           .out_few = out->stride[1],
                           .out_many = out->stride[2]};
}

static void dot_block(const void *job, int64_t task, int thread) {
  (void)thread;
  const narrow_plan *plan = job;
  const tpk_narrow_args whole = block_of(plan, task);
  const int64_t many_step = plan->many.stride[1];
  for (int64_t i = 0; !plan->product->accumulate && i < whole.few_count; i++)
    for (int64_t j = 0; j < whole.many_count; j++)
      memset(whole.out + i * whole.out_few + j * whole.out_many, 0, 4);
  for (int64_t k = 0; k < whole.depth; k += plan->block_depth) {
    tpk_narrow_args args = whole;
    args.depth = tpk_min(plan->block_depth, whole.depth - k);
    args.few += k * args.few_step, args.many += k * many_step;
    const int64_t next_block = k + args.depth < whole.depth
                                   ? args.depth * many_step
                                   : args.many_count * args.many_row - k * many_step;
    args.ahead = tpk_dots_in_one_pass(args.few_count) ? 0 : next_block;
    plan->loops->dots(&args);
  }
}

static void add_block(const void *job, int64_t task, int thread) {
  (void)thread;
  const narrow_plan *plan = job;
  const tpk_narrow_args whole = block_of(plan, task);
  const size_t row_bytes = (size_t)whole.many_count * 4;
  /* Rows of sums that are a power of two apart would evict each other. */
  _Alignas(TPK_LINE) char sums[CACHED_BYTES + MOST_ROWS * TPK_LINE];
  tpk_narrow_args args = whole;
  args.out = sums, args.out_few = plan->block_columns * 4 + TPK_LINE;
  /* With more than one row, a block is too narrow for long streams. */
  args.ahead = args.few_count == 1 ? 0 : ROWS_AHEAD * args.many_row;
  for (int64_t i = 0; i < args.few_count; i++) {
    char *row = sums + i * args.out_few;
    plan->product->accumulate ? memcpy(row, whole.out + i * whole.out_few, row_bytes)
                              : memset(row, 0, row_bytes);
  }
  plan->loops->add_rows(&args);
  for (int64_t i = 0; i < args.few_count; i++)
    memcpy(whole.out + i * whole.out_few, sums + i * args.out_few, row_bytes);
}

static void choose_blocks(narrow_plan *plan) {
  const int64_t rows = plan->few.size[1], depth = plan->few.size[2], n = plan->out.size[2];
  if (plan->by_dots) {
    /* Each block of the few rows is used up before the next, unless all of them fit in L1. */
    const int64_t most = CACHED_BYTES / tpk_min(rows, 4) / plan->few.stride[2];
    plan->block_depth = tpk_part_size(depth, tpk_ceil_div(depth, most), TPK_LINE);
    const int64_t row_bytes = plan->block_depth * tpk_type_bytes(plan->many.type);
    /* The multiples suit each number of columns that the loop takes side by side. */
    plan->block_columns = tpk_dots_in_one_pass(rows)
                              ? tpk_round_up(tpk_ceil_div(STREAMED_BYTES, row_bytes), 60)
                              : tpk_round_up(tpk_ceil_div(DOTTED_BYTES, row_bytes), 6);
  } else {
    const int64_t most = CACHED_BYTES / 4 / rows / TPK_LINE * TPK_LINE;
    plan->block_columns = tpk_part_size(n, tpk_ceil_div(n, most), TPK_LINE);
  }
  plan->blocks = tpk_ceil_div(n, plan->block_columns);
}

/* As f32 or i16, with a zero after each row, and with rows that do not share cache sets. */
static tp_status copy_few(narrow_plan *plan) {
  const tpk_call *call = &plan->product->call;
  const tpk_tensor given = plan->few;
  const int64_t rows = given.size[0] * given.size[1], depth = given.size[2];
  const tp_dtype type = given.type == TP_F32 ? TP_F32 : TP_I16;
  const int64_t bytes = tpk_type_bytes(type);
  const int64_t row_bytes = tpk_round_up(depth * bytes, TPK_LINE) + TPK_LINE;
  char *copy;
  TPK_TRY(tpk_allocate(call, rows, row_bytes, &copy));
  plan->few = (tpk_tensor){copy,
                           type,
                           3,
                           {given.size[0], given.size[1], depth},
                           {given.size[1] * row_bytes, row_bytes, bytes}};
  tpk_copy(call, &plan->few, &given);
  for (int64_t i = 0; i < rows; i++) memset(copy + i * row_bytes + depth * bytes, 0, 4);
  return TP_OK;
}

/* Whether the few rows are the columns of B. */
static bool is_flipped(const tpk_product *p) {
  return p->out.size[2] < p->out.size[1] && p->lhs.type == p->rhs.type;
}

static bool is_by_dots(const tpk_product *p) {
  return is_flipped(p) ? tpk_is_contiguous(&p->lhs, 2) : tpk_is_contiguous(&p->rhs, 1);
}

/* With more rows than these, packing the large matrix pays. */
static int64_t most_rows(const tpk_product *p) {
  if (p->rhs.type == TP_F32) return MOST_ROWS;
  if (tpk_has_byte_dot(&p->call)) return 4;
  return is_by_dots(p) ? 8 : 7;
}

bool tpk_is_narrow(const tpk_product *p) {
  if (p->rhs.type != TP_F32 && p->rhs.type != TP_I8) return false;
  const bool flipped = is_flipped(p);
  const int along = flipped ? 1 : 2;
  const int64_t rows = p->out.size[3 - along], n = p->out.size[along], depth = p->lhs.size[2];
  const int64_t lanes = p->call.routines[0]->lanes;
  if (rows > most_rows(p) || (flipped && rows >= lanes)) return false;
  /* A short dot product is mostly the sum across its lanes. */
  if (is_by_dots(p)) return depth >= (rows <= 4 ? 2 : 32) * lanes;
  return n >= LEAST_ADDED_COLUMNS && tpk_is_contiguous(flipped ? &p->lhs : &p->rhs, along) &&
         tpk_is_contiguous(&p->out, along);
}

tp_status tpk_multiply_narrow(const tpk_product *product) {
  narrow_plan plan = {product, product->lhs, product->rhs, product->out,
                      .by_dots = is_by_dots(product)};
  if (is_flipped(product)) {
    plan.few = tpk_transposed(product->rhs), plan.many = tpk_transposed(product->lhs);
    plan.out = tpk_transposed(product->out);
  }
  const tpk_routines *routines = product->call.routines[0];
  plan.loops = plan.many.type == TP_F32 ? &routines->f32 : &routines->i8;
  TPK_TRY(copy_few(&plan));
  choose_blocks(&plan);
  const int64_t tasks = plan.out.size[0] * plan.blocks;
  const double cycles = tpk_product_cycles(product, product->lhs.size[2]);
  tpk_parallel(tpk_threads_for(&product->call, tasks, cycles), tasks,
               plan.by_dots ? dot_block : add_block, &plan);
  tpk_release(plan.few.data);
  tpk_call_ran(&product->call, routines->isa, plan.by_dots ? "dot" : "add_rows");
  return TP_OK;
}
