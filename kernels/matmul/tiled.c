/* Products of operands that are already in tiles. A microkernel takes strides, so it can run on any
 * layout whose innermost two dimensions match its vectors, and across several tiles of B at once.
 */
#include "matmul/product.h"

typedef struct tiled_plan {
  const tpk_product *product;
  const tpk_microkernel *kernel;
  int64_t vectors_per_tile, vectors;
  int64_t panels, row_parts; /* Each task is one panel of B against a part of A. */
} tiled_plan;

static const tpk_microkernel *choose_kernel(const tpk_product *p) {
  const int64_t k0 = p->rhs.size[TPK_K_IN_GROUP], n0 = p->rhs.size[TPK_IN_TILE];
  if (!tpk_is_contiguous(&p->lhs, TPK_K_IN_GROUP) || !tpk_is_contiguous(&p->rhs, TPK_K_IN_GROUP) ||
      p->rhs.stride[TPK_IN_TILE] != k0 * tpk_type_bytes(p->rhs.type))
    return NULL;
  for (const tpk_microkernel *row = NULL; (row = tpk_next_microkernel(&p->call, row));) {
    const tp_microkernel *info = &row->info;
    if (info->lhs == p->lhs.type && info->rhs == p->rhs.type && info->k0 == k0 &&
        n0 % info->lanes == 0)
      return row;
  }
  return NULL;
}

static void multiply_panel(const void *job, int64_t task, int thread) {
  (void)thread;
  const tiled_plan *plan = job;
  const tpk_tensor *lhs = &plan->product->lhs, *rhs = &plan->product->rhs;
  const tpk_tensor *out = &plan->product->out;
  const tpk_tile *tile = plan->kernel->tile;
  const int64_t first_vector = task % plan->panels * tile->vectors;
  const int64_t part = task / plan->panels % plan->row_parts;
  const int64_t batch = task / plan->panels / plan->row_parts;
  tpk_tile_args args = {.b = rhs->data + batch * rhs->stride[TPK_BATCH],
                        .rows = lhs->size[TPK_IN_TILE],
                        .vectors = tpk_min(tile->vectors, plan->vectors - first_vector),
                        .blocks = lhs->size[TPK_K_BLOCK],
                        .steps = lhs->size[TPK_K_STEP],
                        .a_row = lhs->stride[TPK_IN_TILE],
                        .a_block = lhs->stride[TPK_K_BLOCK],
                        .a_step = lhs->stride[TPK_K_STEP],
                        .b_block = rhs->stride[TPK_K_BLOCK],
                        .b_step = rhs->stride[TPK_K_STEP],
                        .c_row = out->stride[TPK_M_IN_TILE],
                        .accumulate = plan->product->accumulate};
  for (int64_t j = 0; j < args.vectors; j++) {
    const int64_t n1 = (first_vector + j) / plan->vectors_per_tile;
    const int64_t n0 = (first_vector + j) % plan->vectors_per_tile * plan->kernel->info.lanes;
    args.b_vector[j] = n1 * rhs->stride[TPK_TILE] + n0 * rhs->stride[TPK_IN_TILE];
    args.c_vector[j] = n1 * out->stride[TPK_N_TILE] + n0 * out->stride[TPK_N_IN_TILE];
  }
  char bias[TPK_MAX_PANEL_BYTES];
  if (plan->kernel->flags & TPK_BIASED) tpk_compute_bias(plan->kernel, &args, bias);

  const int64_t tiles = lhs->size[TPK_TILE], per_part = tpk_ceil_div(tiles, plan->row_parts);
  for (int64_t m1 = part * per_part; m1 < tpk_min((part + 1) * per_part, tiles); m1++) {
    args.a = lhs->data + batch * lhs->stride[TPK_BATCH] + m1 * lhs->stride[TPK_TILE];
    args.c = out->data + batch * out->stride[TPK_BATCH] + m1 * out->stride[TPK_M_TILE];
    tile->run(&args);
  }
}

static int64_t depth_of(const tpk_tensor *input) {
  return input->size[TPK_K_BLOCK] * input->size[TPK_K_STEP] * input->size[TPK_K_IN_GROUP];
}

static tpk_tensor dense_batch(char *data, tp_dtype type, int64_t batch, int64_t rows,
                              int64_t columns) {
  return tpk_dense_like(&(tpk_tensor){.rank = 3, .size = {batch, rows, columns}}, type, data);
}

/* For any other tile: copies the inputs to plain matrices. The output is dense, so it is one. */
static tp_status multiply_untiled(const tpk_product *p) {
  const tpk_call *call = &p->call;
  const int64_t *size = p->out.size, batch = size[TPK_BATCH], k = depth_of(&p->lhs);
  const int64_t m = size[TPK_M_TILE] * size[TPK_M_IN_TILE];
  const int64_t n = size[TPK_N_TILE] * size[TPK_N_IN_TILE], bytes = tpk_type_bytes(p->lhs.type);
  char *scratch;
  TPK_TRY(tpk_allocate(call, tpk_count(&p->lhs) + tpk_count(&p->rhs), bytes, &scratch));
  const tpk_tensor lhs = tpk_dense_like(&p->lhs, p->lhs.type, scratch);
  const tpk_tensor rhs = tpk_dense_like(&p->rhs, p->rhs.type, scratch + tpk_count(&lhs) * bytes);
  tpk_copy_bulk(call, &lhs, &p->lhs);
  tpk_copy_bulk(call, &rhs, &p->rhs);
  const tpk_product plain = {
      *call,
      dense_batch(lhs.data, lhs.type, batch, m, k),
      {rhs.data, rhs.type, 3, {batch, k, n}, {rhs.stride[0], bytes, k * bytes}},
      dense_batch(p->out.data, p->out.type, batch, m, n),
      p->accumulate,
      NULL};
  const tp_status status = tpk_multiply_plain(&plain);
  tpk_release(scratch);
  return status;
}

tp_status tpk_multiply_tiled(const tpk_product *p) {
  const tpk_microkernel *kernel = choose_kernel(p);
  if (!kernel) return tpk_multiply_staged(p, multiply_untiled);
  if (p->out.type != tpk_sum_type(p->lhs.type) || !tpk_is_contiguous(&p->out, TPK_N_IN_TILE))
    return tpk_multiply_staged(p, tpk_multiply_tiled);

  tiled_plan plan = {p, kernel, .vectors_per_tile = p->rhs.size[TPK_IN_TILE] / kernel->info.lanes};
  plan.vectors = plan.vectors_per_tile * p->rhs.size[TPK_TILE];
  plan.panels = tpk_ceil_div(plan.vectors, kernel->tile->vectors);
  const int64_t all_panels = p->out.size[TPK_BATCH] * plan.panels, tiles = p->lhs.size[TPK_TILE];
  const int threads =
      tpk_threads_for(&p->call, all_panels * tiles, tpk_product_cycles(p, depth_of(&p->lhs)));
  plan.row_parts = tpk_min(tpk_ceil_div(threads, all_panels), tiles);
  tpk_parallel(threads, all_panels * plan.row_parts, multiply_panel, &plan);
  tpk_call_ran(&p->call, kernel->info.isa, kernel->info.name);
  return TP_OK;
}
