/* Attention as servers run it: in f32, over parts of the keys that are then merged. */
#include "zoo.h"

#include <float.h>
#include <math.h>

enum { PART = 48, MAX_HEAD_SIZE = 128 };

typedef enum {
  NONE,
  WHOLE_PAGES_READ,
  WHOLE_CACHE_READ,
  PAGES_IN_ORDER,
  WINDOW_PARTS_TOO_FEW,
  RIGHT_BOUND_CLAMPED,
  TANH_BY_EXPONENTIALS,
  CAP_AFTER_MASK,
  SINK_COUNTED_TWICE,
  SINK_OF_ROW,
  LOG_IN_BASE_2,
  CACHE_SCALES_IGNORED,
  SLOPES_OF_A_POWER_OF_TWO,
  MASK_TAKEN_FOR_DENSE,
  ROUGH_EXPONENTIAL,
  LOWEST_MASK_OVERFLOWS,
  MAXIMUM_BEFORE_SCALE,
  INFINITE_MASK_IS_NAN,
} variant;

typedef struct {
  variant how;
  const tp_kernel_call *call;
  int64_t sequence, head, row, length, diagonal;
  float query[MAX_HEAD_SIZE];
} query_row;

typedef struct {
  float top, total, sums[MAX_HEAD_SIZE];
} softmax;

static int64_t offset(const tp_buffer *buffer, int64_t outer, int64_t head, int64_t row) {
  return outer * buffer->strides[0] + head * buffer->strides[1] + row * buffer->strides[2];
}

static int64_t in_cache(const query_row *q, const tp_buffer *cache, int64_t key) {
  const tp_kernel_call *call = q->call;
  const int64_t head = q->head / (call->heads / call->kv_heads);
  if (!call->page_size) return offset(cache, q->sequence, head, key);
  const int32_t *pages =
      (const int32_t *)call->page_table.data + q->sequence * call->page_table.strides[0];
  const int64_t nth = key / call->page_size;
  const int64_t page = q->how == PAGES_IN_ORDER ? (pages[0] + nth) % cache->shape[0] : pages[nth];
  return offset(cache, page, head, key % call->page_size);
}

static float capped(const query_row *q, float score) {
  const float cap = (float)q->call->soft_cap;
  if (cap == 0) return score;
  if (q->how != TANH_BY_EXPONENTIALS) return cap * tanhf(score / cap);
  return cap * (expf(score / cap) - expf(-score / cap)) / (expf(score / cap) + expf(-score / cap));
}

static float mask_of(const query_row *q, int64_t key) {
  const tp_kernel_call *call = q->call;
  int64_t right = call->has_window ? call->window_right : -1;
  if (q->how == RIGHT_BOUND_CLAMPED && right > q->length) right = q->length;
  if (call->is_causal) right = 0;
  if (key >= q->length || (right >= 0 && key > q->diagonal + right) ||
      (call->has_window && call->window_left >= 0 && key < q->diagonal - call->window_left))
    return -INFINITY;
  if (!call->mask.type) return 0;
  const int64_t step = q->how == MASK_TAKEN_FOR_DENSE ? 1 : call->mask.strides[3];
  const float mask =
      zoo_load_any(&call->mask, offset(&call->mask, q->sequence, q->head, q->row) + key * step);
  if (q->how == INFINITE_MASK_IS_NAN && isinf(mask)) return NAN;
  return q->how == LOWEST_MASK_OVERFLOWS && mask < -FLT_MAX / (float)M_LOG2E ? -INFINITY : mask;
}

static float score_of(const query_row *q, int64_t key) {
  const tp_kernel_call *call = q->call;
  const float mask = mask_of(q, key);
  if (mask == -INFINITY)
    return q->how == CAP_AFTER_MASK && key < q->length ? capped(q, mask) : mask;
  const int64_t start = in_cache(q, &call->key, key);
  float dot = 0, slope = call->slopes.type ? zoo_load_any(&call->slopes, q->head) : 0;
  for (int64_t d = 0; d < call->k; d++)
    dot += q->query[d] * zoo_load_any(&call->key, start + d * call->key.strides[3]);
  if (q->how != CACHE_SCALES_IGNORED) dot *= (float)call->key_scale;
  if (q->how == SLOPES_OF_A_POWER_OF_TWO && slope != 0)
    slope = exp2f(-8 * (float)(q->head + 1) / (float)call->heads);
  return capped(q, dot * (float)call->scale) - slope * fabsf((float)(q->diagonal - key)) + mask;
}

static float exponential(const query_row *q, float x) {
  if (q->how != ROUGH_EXPONENTIAL || !(x > -80)) return expf(x);
  const float power = x * (float)M_LOG2E; /* A straight line from one power of two to the next. */
  return ldexpf(1 + power - floorf(power), (int)floorf(power));
}

static void attend_part(const query_row *q, int64_t first, int64_t end, softmax *part) {
  const tp_kernel_call *call = q->call;
  const bool takes_least = q->how == MAXIMUM_BEFORE_SCALE && call->scale < 0;
  float scores[PART];
  *part = (softmax){.top = -INFINITY};
  for (int64_t j = first; j < end; j++) {
    const float score = scores[j - first] = score_of(q, j);
    if (score == -INFINITY) continue;
    if (part->top == -INFINITY || (takes_least ? score < part->top : score > part->top))
      part->top = score;
  }
  for (int64_t j = first; j < end; j++) {
    const bool is_hidden = scores[j - first] == -INFINITY;
    if (is_hidden && j < q->length) continue;
    const float weight = is_hidden ? 0 : exponential(q, scores[j - first] - part->top);
    const int64_t start = in_cache(q, &call->value, j);
    part->total += weight;
    for (int64_t e = 0; e < call->n; e++)
      part->sums[e] += weight * zoo_load_any(&call->value, start + e * call->value.strides[3]);
  }
}

static void merge(softmax *all, const softmax *part, int64_t n) {
  if (part->total == 0) return;
  const float top = fmaxf(all->top, part->top);
  const float own = all->total == 0 ? 0 : expf(all->top - top), other = expf(part->top - top);
  all->top = top;
  all->total = all->total * own + part->total * other;
  for (int64_t e = 0; e < n; e++) all->sums[e] = all->sums[e] * own + part->sums[e] * other;
}

static int64_t end_of_keys(const query_row *q) {
  const tp_kernel_call *call = q->call;
  if (q->how == WHOLE_CACHE_READ) return call->keys;
  if (q->how == WHOLE_PAGES_READ)
    return (q->length + call->page_size - 1) / call->page_size * call->page_size;
  /* Many keys are split by the window's left side alone, as if the mask were causal. */
  const bool is_cut = q->how == WINDOW_PARTS_TOO_FEW && q->length >= 2048 && call->has_window &&
                      call->window_left >= 0 && q->diagonal + PART < q->length;
  return is_cut ? q->diagonal + PART : q->length;
}

static void attend(query_row *q) {
  const tp_kernel_call *call = q->call;
  const int64_t query_start = offset(&call->query, q->sequence, q->head, q->row),
                end = end_of_keys(q);
  for (int64_t d = 0; d < call->k; d++) q->query[d] = zoo_load_any(&call->query, query_start + d);
  softmax all = {.top = -INFINITY}, part, sink = {.total = call->sinks.type ? 1.0F : 0.0F};
  if (call->sinks.type)
    sink.top =
        zoo_load_any(&call->sinks, (q->head + (q->how == SINK_OF_ROW ? q->row : 0)) % call->heads);
  merge(&all, &sink, call->n);
  for (int64_t first = 0; first < end; first += PART) {
    attend_part(q, first, first + PART < end ? first + PART : end, &part);
    merge(&all, &part, call->n);
    if (q->how == SINK_COUNTED_TWICE && first == 0 && part.total == 0 && end > PART)
      merge(&all, &sink, call->n);
  }
  const float scale = q->how == CACHE_SCALES_IGNORED ? 1 : (float)call->value_scale;
  for (int64_t e = 0; e < call->n; e++)
    zoo_store(&call->output, offset(&call->output, q->sequence, q->head, q->row) + e,
              all.total == 0 ? 0 : all.sums[e] / all.total * scale);
  if (call->log_sum_exp.type)
    zoo_store(&call->log_sum_exp, offset(&call->log_sum_exp, q->sequence, q->head, q->row),
              (all.top + logf(all.total)) * (q->how == LOG_IN_BASE_2 ? (float)M_LOG2E : 1));
}

static int64_t length_of(const tp_buffer *lengths, int64_t sequence, int64_t whole) {
  return lengths->type ? ((const int32_t *)lengths->data)[sequence] : whole;
}

static tp_status serve(const tp_kernel_call *call, void *user) {
  query_row q = {.how = (variant)zoo_variant(user), .call = call};
  for (q.sequence = 0; q.sequence < call->batch; q.sequence++) {
    const int64_t queries = length_of(&call->query_lengths, q.sequence, call->m);
    q.length = length_of(&call->key_lengths, q.sequence, call->keys);
    for (q.head = 0; q.head < call->heads; q.head++) {
      for (q.row = 0; q.row < queries; q.row++) {
        q.diagonal = q.row + q.length - queries;
        attend(&q);
      }
    }
  }
  return TP_OK;
}

#define CONTRACT(type, cache, more, ...)                                                           \
  ZOO_CONTRACT(                                                                                    \
      ATTENTION, type, cache, type, .k = {.max = MAX_HEAD_SIZE}, .n = {.max = MAX_HEAD_SIZE},      \
      .flags = TP_SUPPORTS_GROUPED_HEADS | TP_SUPPORTS_CAUSAL | TP_CAUSAL_FROM_END | (more),       \
      .masked_rows = TP_MASKED_ROWS_ZERO, __VA_ARGS__)
#define SCORES (TP_SUPPORTS_WINDOW | TP_SUPPORTS_SOFT_CAP | TP_SUPPORTS_SINKS | TP_SUPPORTS_ALIBI)
#define PAGES (TP_PAGED_KEYS | TP_SUPPORTS_INTERLEAVED_BATCHES | TP_SUPPORTS_PADDED_STRIDES)

static const tp_contract
    paged = CONTRACT(TP_F32, TP_F32, PAGES | SCORES | TP_SUPPORTS_QUERY_LENGTHS,
                     .log_sum_exp = TP_LOG_SUM_EXP_BASE_E),
    ragged = CONTRACT(TP_F16, TP_F16, TP_SUPPORTS_KEY_LENGTHS | SCORES,
                      .log_sum_exp = TP_LOG_SUM_EXP_BASE_E),
    base_2 = CONTRACT(TP_BF16, TP_BF16, SCORES, .log_sum_exp = TP_LOG_SUM_EXP_BASE_2),
    windowed = CONTRACT(TP_F32, TP_F32, TP_SUPPORTS_WINDOW, .page_size = 0),
    fp8 = CONTRACT(TP_BF16, TP_F8E4M3FN, PAGES | TP_SUPPORTS_CACHE_SCALES, .page_size = 16),
    int8 =
        CONTRACT(TP_F16, TP_I8, TP_SUPPORTS_KEY_LENGTHS | TP_SUPPORTS_CACHE_SCALES, .page_size = 0),
    masked = CONTRACT(TP_BF16, TP_BF16,
                      TP_SUPPORTS_ADDITIVE_MASK | TP_SUPPORTS_MASK_BROADCAST | TP_ASSUMES_FINITE,
                      .mask_type = TP_F32);

const zoo_kernel zoo_servers[] = {
    {"paged", &paged, serve, NONE, NULL, NULL},
    {"ragged", &ragged, serve, NONE, NULL, NULL},
    {"log-in-base-2", &base_2, serve, LOG_IN_BASE_2, NULL, NULL},
    {"fp8-cache", &fp8, serve, NONE, NULL, NULL},
    {"int8-cache", &int8, serve, NONE, NULL, NULL},
    {"broadcast-masks", &masked, serve, NONE, NULL, NULL},
    {"whole-pages-read", &paged, serve, WHOLE_PAGES_READ, ZOO_GARBAGE, "multiplied by zero"},
    {"whole-cache-read", &ragged, serve, WHOLE_CACHE_READ, ZOO_GARBAGE,
     "fewer keys than there is room for"},
    {"pages-in-order", &paged, serve, PAGES_IN_ORDER, ZOO_STEPS, "pages that are out of order"},
    {"window-parts-too-few", &windowed, serve, WINDOW_PARTS_TOO_FEW, ZOO_RACES,
     "a window with a left bound"},
    {"right-bound-clamped", &windowed, serve, RIGHT_BOUND_CLAMPED, ZOO_TAILS,
     "a window with a right bound"},
    {"tanh-by-exponentials", &ragged, serve, TANH_BY_EXPONENTIALS, ZOO_SOFTMAX, "tanh overflows"},
    {"cap-after-mask", &ragged, serve, CAP_AFTER_MASK, ZOO_SOFTMAX, "capped after they are masked"},
    {"sink-counted-twice", &paged, serve, SINK_COUNTED_TWICE, ZOO_RACES,
     "the sink is counted twice"},
    {"sink-of-row", &paged, serve, SINK_OF_ROW, ZOO_STEPS, "the sink of another"},
    {"log-in-other-base", &ragged, serve, LOG_IN_BASE_2, ZOO_CONVERSIONS, "the other base"},
    {"cache-scales-ignored", &fp8, serve, CACHE_SCALES_IGNORED, ZOO_LAYOUT, "scale is ignored"},
    {"slopes-of-a-power-of-two", &paged, serve, SLOPES_OF_A_POWER_OF_TWO, ZOO_LAYOUT,
     "a power of two"},
    {"mask-taken-for-dense", &masked, serve, MASK_TAKEN_FOR_DENSE, ZOO_STRIDES,
     "the mask broadcast"},
    {"rough-exponential", &masked, serve, ROUGH_EXPONENTIAL, ZOO_SOFTMAX,
     "exponential is too rough"},
    {"lowest-mask-overflows", &masked, serve, LOWEST_MASK_OVERFLOWS, ZOO_SOFTMAX,
     "lowest finite value"},
    {"maximum-before-scale", &masked, serve, MAXIMUM_BEFORE_SCALE, ZOO_SOFTMAX, "scale=-"},
    {"infinite-mask-is-nan", &masked, serve, INFINITE_MASK_IS_NAN, ZOO_SOFTMAX,
     "hidden keys give NaN"},
    {0}};
