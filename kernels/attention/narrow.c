/* Attention for fewer queries than a vector has lanes, as in decoding. Its time goes into reading
 * the keys and the values, so both are read once, where they lie, by the loops of a narrow product.
 * The softmax is online, with the keys along the lanes. A task is one key head. */
#include "attention/attention.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
  MOST_QUERIES = TPK_MAX_VECTOR_BYTES / sizeof(float),
  /* Keys at a time. Memory is fastest in long runs, but a widened copy should stay in cache. */
  STREAMED_KEYS = 2048,
  CACHED_KEYS = 192,
};

typedef struct narrow_plan {
  const tpk_attention *a;
  const tpk_routines *routines;
  int64_t k1, n, stacked, block_keys;
  int64_t score_row; /* In floats. */
  char *scratch;
  int64_t scratch_bytes;
} narrow_plan;

/* The first four arrays have a row for each stacked query. */
typedef struct workspace {
  float *queries, *scores, *mask, *sums, *widened;
  char *careful;
  int64_t batch, key_head;
  float maximum[MOST_QUERIES], total[MOST_QUERIES];
} workspace;

/* Gives the bytes used. With a NULL base, that is all it does. */
static int64_t lay_out(const narrow_plan *plan, char *base, workspace *w) {
  const bool widens = plan->a->key.type != TP_F32;
  int64_t used = 0;
  w->queries = tpk_take_floats(base, &used, plan->stacked * plan->k1);
  w->scores = tpk_take_floats(base, &used, plan->stacked * plan->score_row);
  w->mask = tpk_take_floats(base, &used, plan->stacked * plan->score_row);
  w->sums = tpk_take_floats(base, &used, plan->stacked * plan->n);
  w->widened =
      tpk_take_floats(base, &used, widens ? plan->block_keys * tpk_max(plan->k1, plan->n) : 0);
  w->careful = (char *)tpk_take_floats(base, &used, tpk_careful_scratch_bytes(plan->a) / 4);
  return used;
}

static tpk_span query_at(const narrow_plan *plan, const workspace *w, int64_t i) {
  const int64_t per_head = plan->a->query.size[TPK_POSITION];
  return (tpk_span){w->batch, w->key_head * plan->a->group + i / per_head, i % per_head, 1};
}

/* Fills w->mask, and narrows `keys` past those at either end that no query sees. Gives where the
 * terms of the keys that are left begin. */
static const float *read_mask(const narrow_plan *plan, const workspace *w, tpk_span *keys) {
  int64_t begin = keys->count, end = 0;
  for (int64_t i = 0; i < plan->stacked; i++) {
    float *terms = w->mask + i * plan->score_row;
    tpk_mask_terms(plan->a, terms, query_at(plan, w, i), keys->first, keys->count);
    memset(terms + keys->count, 0, TPK_MAX_VECTOR_BYTES);
    int64_t first = 0, last = keys->count;
    while (first < begin && terms[first] == -INFINITY) first++;
    while (last > end && terms[last - 1] == -INFINITY) last--;
    begin = first, end = last;
  }
  keys->first += begin, keys->count = end - begin;
  return w->mask + begin;
}

static tpk_tensor rows_in_f32(const narrow_plan *plan, const workspace *w, const tpk_tensor *tensor,
                              tpk_span keys) {
  const tpk_tensor rows = tpk_span_of(tensor, keys);
  return rows.type == TP_F32 ? rows : tpk_widen_matrix(&plan->a->call, w->widened, &rows);
}

/* Turns one query's scores into weights, and rescales what it has summed before. */
static void weigh_keys(const narrow_plan *plan, workspace *w, int64_t i, tpk_span keys,
                       const float *mask) {
  const tpk_attention *a = plan->a;
  const int64_t row = plan->score_row, vectors = tpk_ceil_div(keys.count, plan->routines->lanes);
  float *scores = w->scores + i * row;
  if (mask) plan->routines->add_mask(scores, mask + i * row, a->scale, 1, vectors, row);
  const int64_t seen = tpk_min(query_at(plan, w, i).first + a->reach + 1 - keys.first, keys.count);
  for (int64_t j = tpk_max(seen, 0); j < vectors * plan->routines->lanes; j++)
    scores[j] = -INFINITY;
  const float rescale =
      plan->routines->softmax_row(scores, vectors, a->to_base_2, &w->maximum[i], &w->total[i]);
  for (int64_t j = 0; j < plan->n; j++) w->sums[i * plan->n + j] *= rescale;
}

static void attend_block(const narrow_plan *plan, workspace *w, tpk_span keys) {
  const float *mask = plan->a->scales_first ? read_mask(plan, w, &keys) : NULL;
  if (keys.count <= 0) return;
  const int64_t score_bytes = plan->score_row * 4;
  memset(w->scores, 0, (size_t)(plan->stacked * score_bytes));
  tpk_tensor rows = rows_in_f32(plan, w, &plan->a->key, keys);
  plan->routines->f32.dots(&(tpk_narrow_args){(char *)w->queries, rows.data, (char *)w->scores,
                                              plan->stacked, keys.count, plan->k1, plan->k1 * 4, 4,
                                              rows.stride[0], score_bytes, 4, 0});
  for (int64_t i = 0; i < plan->stacked; i++) weigh_keys(plan, w, i, keys, mask);
  rows = rows_in_f32(plan, w, &plan->a->value, keys);
  plan->routines->f32.add_rows(&(tpk_narrow_args){(char *)w->scores, rows.data, (char *)w->sums,
                                                  plan->stacked, plan->n, keys.count, score_bytes,
                                                  4, rows.stride[0], plan->n * 4, 4, 0});
}

static void finish_query(const narrow_plan *plan, const workspace *w, int64_t i) {
  float *sums = w->sums + i * plan->n;
  const float total = w->total[i];
  int is_finite = 1;
  for (int64_t j = 0; j < plan->n; j++) sums[j] /= total, is_finite &= fabsf(sums[j]) <= FLT_MAX;
  const tpk_tensor results = tpk_matrix((char *)sums, TP_F32, 1, plan->n, 0, 4);
  if (is_finite)
    tpk_store_outputs(plan->a, query_at(plan, w, i), &results);
  else
    tpk_attend_carefully(plan->a, query_at(plan, w, i), w->careful);
}

static void attend_head(const void *job, int64_t task, int thread) {
  const narrow_plan *plan = job;
  const tpk_attention *a = plan->a;
  workspace w = {.batch = task / a->key.size[TPK_HEAD], .key_head = task % a->key.size[TPK_HEAD]};
  lay_out(plan, plan->scratch + thread * plan->scratch_bytes, &w);
  memset(w.sums, 0, (size_t)(plan->stacked * plan->n) * sizeof(float));
  for (int64_t i = 0; i < plan->stacked; i++) {
    const tpk_tensor query = tpk_span_of(&a->query, query_at(plan, &w, i));
    tpk_widen_matrix(&a->call, w.queries + i * plan->k1, &query);
    w.maximum[i] = -FLT_MAX;
  }
  const int64_t end = tpk_min(a->query.size[TPK_POSITION] + a->reach, a->key.size[TPK_POSITION]);
  for (int64_t key = 0; key < end; key += plan->block_keys)
    attend_block(plan, &w,
                 (tpk_span){w.batch, w.key_head, key, tpk_min(plan->block_keys, end - key)});
  for (int64_t i = 0; i < plan->stacked; i++) finish_query(plan, &w, i);
}

static bool has_long_dense_rows(const tpk_attention *a, const tpk_tensor *tensor) {
  return tensor->size[TPK_FEATURE] >= 2 * a->call.routines[0]->lanes &&
         (tensor->type != TP_F32 || tpk_is_contiguous(tensor, TPK_FEATURE));
}

bool tpk_is_narrow_attention(const tpk_attention *a) {
  return a->group * a->query.size[TPK_POSITION] < a->call.routines[0]->lanes &&
         has_long_dense_rows(a, &a->key) && has_long_dense_rows(a, &a->value);
}

tp_status tpk_attend_narrow(const tpk_attention *a) {
  const int64_t keys = a->key.size[TPK_POSITION];
  narrow_plan plan = {a, a->call.routines[0], a->query.size[TPK_FEATURE], a->out.size[TPK_FEATURE],
                      .stacked = a->group * a->query.size[TPK_POSITION]};
  const bool streams = a->key.type == TP_F32 && tpk_dots_in_one_pass(plan.stacked);
  plan.block_keys = tpk_min(streams ? STREAMED_KEYS : CACHED_KEYS, keys);
  /* A row is read in whole vectors, from any key on. */
  plan.score_row = tpk_round_up(plan.block_keys, MOST_QUERIES) + MOST_QUERIES;

  const int64_t heads = a->key.size[TPK_SEQUENCE_BATCH] * a->key.size[TPK_HEAD];
  const double cycles = (double)heads * (double)keys * (double)(plan.k1 + plan.n) / 4;
  const int threads = tpk_threads_for(&a->call, heads, cycles);
  workspace sizing;
  plan.scratch_bytes = lay_out(&plan, NULL, &sizing);
  TPK_TRY(tpk_allocate(&a->call, threads, plan.scratch_bytes, &plan.scratch));
  tpk_parallel(threads, heads, attend_head, &plan);
  tpk_release(plan.scratch);
  tpk_call_ran(&a->call, plan.routines->isa, "dot");
  return TP_OK;
}
