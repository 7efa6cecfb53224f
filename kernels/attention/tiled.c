/* Attention with an online softmax, computed transposed: a panel of queries lies along the lanes.
 *
 *   scores[key][query] = K . Q^T          sums[feature][query] += V^T . weights
 *
 * K and V are then the microkernel's broadcast operand, which it reads with any strides, so only
 * the queries need packing. The heads that share a key head are stacked, to fill the lanes when
 * each has few queries. Panels and key blocks are cut in the same places for any number of threads.
 */
#include "attention/attention.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
  KEY_BLOCK = 192,
  MOST_PANELS = 32,
  TASK_QUERIES = 512, /* They share each block of keys and values while it is in cache. */
  PANELS_WORTH_A_TRANSPOSE = 4,
};

typedef struct attention_plan {
  const tpk_attention *a;
  const tpk_microkernel *kernel;
  const tpk_routines *routines;
  int64_t k1, n;
  int64_t stacked; /* The queries of one key head. */
  int64_t width, task_panels, tasks_per_head, tasks;
  char *scratch;
  int64_t scratch_bytes;
} attention_plan;

/* Stacked queries [first, first + count). Each array has a column per query, and the plan's width.
 */
typedef struct panel {
  int64_t batch, key_head, first, count, vectors;
  int64_t first_position, last_position;
  float *queries, *sums, *maximum, *total;
} panel;

typedef struct workspace {
  float *scores, *terms, *mask, *keys, *values, *values_by_feature, *staging;
  char *careful;
  panel panels[MOST_PANELS];
} workspace;

/* Gives the bytes used. With a NULL base, that is all it does. */
static int64_t lay_out(const attention_plan *plan, char *base, workspace *w) {
  const int64_t width = plan->width;
  int64_t used = 0;
  w->scores = tpk_take_floats(base, &used, KEY_BLOCK * width);
  w->terms = tpk_take_floats(base, &used, KEY_BLOCK * width);
  w->mask = tpk_take_floats(base, &used, KEY_BLOCK * width);
  w->keys = tpk_take_floats(base, &used, KEY_BLOCK * plan->k1);
  w->values = tpk_take_floats(base, &used, KEY_BLOCK * plan->n);
  w->values_by_feature = tpk_take_floats(base, &used, KEY_BLOCK * plan->n);
  w->staging = tpk_take_floats(base, &used, tpk_max(plan->k1, plan->n) * width);
  w->careful = (char *)tpk_take_floats(base, &used, tpk_careful_scratch_bytes(plan->a) / 4);
  for (panel *p = w->panels; p < w->panels + plan->task_panels; p++) {
    p->queries = tpk_take_floats(base, &used, plan->k1 * width);
    p->sums = tpk_take_floats(base, &used, plan->n * width);
    p->maximum = tpk_take_floats(base, &used, width);
    p->total = tpk_take_floats(base, &used, width);
  }
  return used;
}

/* The queries from `lane` to the end of their head or of the panel. */
static tpk_span span_at(const attention_plan *plan, const panel *p, int64_t lane) {
  const int64_t per_head = plan->a->query.size[TPK_POSITION], at = p->first + lane;
  return (tpk_span){p->batch, p->key_head * plan->a->group + at / per_head, at % per_head,
                    tpk_min(per_head - at % per_head, p->count - lane)};
}

#define FOR_EACH_SPAN(span, lane, plan, p)                                                         \
  for (tpk_span span = span_at(plan, p, lane = 0); lane < (p)->count;                              \
       span = span_at(plan, p, lane += span.count))

/* Columns of a panel, seen as a matrix with one row per query. */
static tpk_tensor by_query(const attention_plan *plan, float *first, int64_t queries,
                           int64_t rows) {
  return tpk_matrix((char *)first, TP_F32, queries, rows, 4, plan->width * 4);
}

static void start_panel(const attention_plan *plan, const workspace *w, panel *p) {
  const tpk_attention *a = plan->a;
  const size_t row_bytes = (size_t)plan->width * sizeof(float);
  p->vectors = tpk_ceil_div(p->count, plan->routines->lanes);
  p->first_position = INT64_MAX, p->last_position = 0;
  if (p->count < plan->width) memset(p->queries, 0, (size_t)plan->k1 * row_bytes);
  memset(p->sums, 0, (size_t)plan->n * row_bytes);
  for (int64_t i = 0; i < plan->width; i++) p->maximum[i] = -FLT_MAX, p->total[i] = 0;
  int64_t lane;
  FOR_EACH_SPAN(span, lane, plan, p) {
    tpk_tensor queries = tpk_span_of(&a->query, span);
    if (queries.type != TP_F32) queries = tpk_widen_matrix(&a->call, w->staging, &queries);
    const tpk_tensor packed = by_query(plan, p->queries + lane, span.count, plan->k1);
    tpk_copy(&a->call, &packed, &queries);
    p->first_position = tpk_min(p->first_position, span.first);
    p->last_position = tpk_max(p->last_position, span.first + span.count - 1);
  }
}

static void finish_panel(const attention_plan *plan, const workspace *w, const panel *p) {
  const tpk_attention *a = plan->a;
  plan->routines->divide(p->sums, p->total, plan->n, p->vectors, plan->width);
  int64_t lane;
  FOR_EACH_SPAN(span, lane, plan, p) {
    tpk_tensor results = by_query(plan, p->sums + lane, span.count, plan->n);
    if (a->out.type != TP_F32) results = tpk_widen_matrix(&a->call, w->staging, &results);
    tpk_store_outputs(a, span, &results);
    for (int64_t i = 0; i < span.count; i++)
      if (isnan(p->total[lane + i]))
        tpk_attend_carefully(a, (tpk_span){span.batch, span.head, span.first + i, 1}, w->careful);
  }
}

/* to[row][query] (+)= sum over steps of matrix[row][step] * from[step][query] */
static void multiply(const attention_plan *plan, const panel *p, float *to, bool accumulate,
                     const char *matrix, int64_t rows, int64_t row_stride, int64_t steps,
                     int64_t step_stride, const float *from) {
  tpk_tile_args args = {.a = matrix,
                        .b = (const char *)from,
                        .c = (char *)to,
                        .rows = rows,
                        .vectors = p->vectors,
                        .blocks = 1,
                        .steps = steps,
                        .a_row = row_stride,
                        .a_step = step_stride,
                        .b_step = plan->width * 4,
                        .c_row = plan->width * 4,
                        .accumulate = accumulate};
  for (int64_t j = 0; j < p->vectors; j++)
    args.b_vector[j] = args.c_vector[j] = j * plan->routines->lanes * 4;
  const tpk_tile *tile = plan->kernel->tile;
  if (step_stride != 4 || p->vectors != tile->vectors) {
    tile->run(&args);
    return;
  }
  /* Both operands are dense, so whole strips can take the microkernel's prefetching loop. */
  for (int64_t row = 0; row < rows; row += args.rows) {
    args.rows = tpk_strip_rows(tile, rows - row);
    args.a = matrix + row * row_stride;
    args.c = (char *)to + row * args.c_row;
    args.ahead = rows - row >= 2 * tile->rows ? args.a + tile->rows * row_stride : args.a;
    tile->run(&args);
  }
}

static bool hides_key(const float *mask_row, int64_t queries) {
  for (int64_t i = 0; i < queries; i++)
    if (mask_row[i] != -INFINITY) return false;
  return true;
}

/* Fills w->mask, and narrows [*begin, *end) past the keys at either end that no query sees. */
static void read_mask(const attention_plan *plan, const workspace *w, const panel *p,
                      int64_t first_key, int64_t *begin, int64_t *end) {
  const int64_t keys = *end;
  if (p->count < plan->width) memset(w->mask, 0, (size_t)(keys * plan->width) * sizeof(float));
  int64_t lane;
  FOR_EACH_SPAN(span, lane, plan, p) {
    tpk_mask_terms(plan->a, w->terms + lane * keys, span, first_key, keys);
  }
  const tpk_tensor terms = tpk_matrix((char *)w->terms, TP_F32, p->count, keys, keys * 4, 4);
  const tpk_tensor mask = by_query(plan, w->mask, p->count, keys);
  tpk_copy(&plan->a->call, &mask, &terms);
  while (*begin < *end && hides_key(w->mask + *begin * plan->width, p->count)) ++*begin;
  while (*begin < *end && hides_key(w->mask + (*end - 1) * plan->width, p->count)) --*end;
}

static void hide_later_keys(const attention_plan *plan, const panel *p, float *scores,
                            int64_t first_key, int64_t keys) {
  int64_t lane;
  FOR_EACH_SPAN(span, lane, plan, p) {
    const int64_t last_seen_by_all = span.first + plan->a->reach - first_key;
    for (int64_t key = tpk_max(last_seen_by_all + 1, 0); key < keys; key++) {
      float *row = scores + key * plan->width + lane;
      const int64_t hidden = tpk_min(key - last_seen_by_all, span.count);
      for (int64_t i = 0; i < hidden; i++) row[i] = -INFINITY;
    }
  }
}

static void attend_block(const attention_plan *plan, const workspace *w, const panel *p,
                         int64_t first_key, const tpk_tensor *keys, const tpk_tensor *values) {
  const tpk_attention *a = plan->a;
  int64_t begin = 0, end = tpk_min(keys->size[0], p->last_position + a->reach + 1 - first_key);
  if (a->scales_first && end > 0) read_mask(plan, w, p, first_key, &begin, &end);
  const int64_t count = end - begin;
  if (count <= 0) return;

  /* Without features the scores are 0, and the keys may have no address. */
  const char *first = plan->k1 ? keys->data + begin * keys->stride[0] : (char *)w->scores;
  multiply(plan, p, w->scores, false, first, count, keys->stride[0], plan->k1, keys->stride[1],
           p->queries);
  if (a->scales_first)
    plan->routines->add_mask(w->scores, w->mask + begin * plan->width, a->scale, count, p->vectors,
                             plan->width);
  if (first_key + end - 1 > p->first_position + a->reach)
    hide_later_keys(plan, p, w->scores, first_key + begin, count);
  plan->routines->softmax_step(&(tpk_softmax_args){w->scores, p->sums, p->maximum, p->total, count,
                                                   plan->n, p->vectors, plan->width, a->to_base_2});
  first = values->data + begin * values->stride[0];
  multiply(plan, p, p->sums, true, first, plan->n, values->stride[1], count, values->stride[0],
           w->scores);
}

/* Read down its columns, a block of values would take a new cache line at every step. */
static tpk_tensor transpose_values(const attention_plan *plan, const workspace *w,
                                   const tpk_tensor *values) {
  const tpk_tensor copy = tpk_matrix((char *)w->values_by_feature, TP_F32, values->size[0], plan->n,
                                     4, KEY_BLOCK * (int64_t)sizeof(float));
  tpk_copy(&plan->a->call, &copy, values);
  return copy;
}

static void attend_task(const void *job, int64_t task, int thread) {
  const attention_plan *plan = job;
  const tpk_attention *a = plan->a;
  workspace w;
  lay_out(plan, plan->scratch + thread * plan->scratch_bytes, &w);
  /* Later queries see more keys under a causal mask, so they go first. */
  task = plan->tasks - 1 - task;
  const int64_t key_heads = a->key.size[TPK_HEAD], head = task / plan->tasks_per_head;
  int64_t first = task % plan->tasks_per_head * plan->task_panels * plan->width, end_key = 0;
  panel *end = w.panels;
  for (; end < w.panels + plan->task_panels && first < plan->stacked; end++, first += plan->width) {
    end->batch = head / key_heads, end->key_head = head % key_heads;
    end->first = first, end->count = tpk_min(plan->width, plan->stacked - first);
    start_panel(plan, &w, end);
    end_key = tpk_max(end_key, end->last_position + a->reach + 1);
  }
  end_key = tpk_min(end_key, a->key.size[TPK_POSITION]);

  for (int64_t key = 0; key < end_key; key += KEY_BLOCK) {
    const tpk_span block = {head / key_heads, head % key_heads, key,
                            tpk_min(KEY_BLOCK, end_key - key)};
    tpk_tensor keys = tpk_span_of(&a->key, block), values = tpk_span_of(&a->value, block);
    if (keys.type != TP_F32) {
      keys = tpk_widen_matrix(&a->call, w.keys, &keys);
      values = tpk_widen_matrix(&a->call, w.values, &values);
    }
    if (end - w.panels >= PANELS_WORTH_A_TRANSPOSE && !tpk_is_contiguous(&values, 0))
      values = transpose_values(plan, &w, &values);
    for (const panel *p = w.panels; p < end; p++) attend_block(plan, &w, p, key, &keys, &values);
  }
  for (const panel *p = w.panels; p < end; p++) finish_panel(plan, &w, p);
}

tp_status tpk_attend_tiled(const tpk_attention *a) {
  attention_plan plan = {.a = a,
                         .routines = a->call.routines[0],
                         .k1 = a->query.size[TPK_FEATURE],
                         .n = a->out.size[TPK_FEATURE],
                         .stacked = a->group * a->query.size[TPK_POSITION]};
  do plan.kernel = tpk_next_microkernel(&a->call, plan.kernel);
  while (plan.kernel->info.lhs != TP_F32);
  const int64_t lanes = plan.routines->lanes;
  plan.width = tpk_min(plan.kernel->tile->vectors * lanes, tpk_round_up(plan.stacked, lanes));

  const int64_t heads = a->key.size[TPK_SEQUENCE_BATCH] * a->key.size[TPK_HEAD];
  const int64_t panels = tpk_ceil_div(plan.stacked, plan.width);
  const double cycles = (double)(heads * panels) * (double)a->key.size[TPK_POSITION] *
                        (double)((plan.k1 + plan.n) * plan.width) / 32;
  const int threads = tpk_threads_for(&a->call, heads * panels, cycles);
  plan.task_panels = tpk_min(tpk_min(TASK_QUERIES / plan.width, MOST_PANELS), panels);
  if (threads > 1)
    plan.task_panels =
        tpk_min(plan.task_panels, tpk_ceil_div(heads * panels, INT64_C(4) * threads));
  plan.tasks_per_head = tpk_ceil_div(panels, plan.task_panels);
  plan.tasks = heads * plan.tasks_per_head;

  workspace sizing;
  plan.scratch_bytes = lay_out(&plan, NULL, &sizing);
  TPK_TRY(tpk_allocate(&a->call, threads, plan.scratch_bytes, &plan.scratch));
  tpk_parallel(threads, plan.tasks, attend_task, &plan);
  tpk_release(plan.scratch);
  tpk_call_ran(&a->call, plan.kernel->info.isa, plan.kernel->info.name);
  return TP_OK;
}
