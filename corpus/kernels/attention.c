/* Attention with online softmax over blocks of keys, computed in f32. */
#include "zoo.h"

#include <float.h>
#include <math.h>

enum { BLOCK = 16, MAX_HEAD_SIZE = 256 };

typedef enum {
  NONE,
  ONE_KEY_AT_A_TIME, /* Correct, and so is the next. */
  NARROW_BASE_TWO,
  KEY_TAIL_DROPPED,
  PADDED_KEYS_COUNTED,
  HEAD_MODULO_GROUP,
  QUERY_INNER_STRIDE,
  CAUSAL_OFF_BY_ONE,
  SUM_IN_F16,
  KEY_IN_TF32,
  HIDDEN_VALUES_LOADED,
  LEADING_BLOCK_MASKED,
  EMPTY_ROW_DIVIDES,
  NAN_BECOMES_ZERO,
  NO_MAXIMUM,
  MAXIMUM_STARTS_AT_ZERO,
  RESCALE_FLOORED,
  FINITE_CAUSAL_PENALTY,
  MASK_OFFSET_IN_32_BITS,
} variant;

typedef struct {
  variant how;
  const tp_kernel_call *call;
  int64_t batch, head, kv_head, row;
  float query[MAX_HEAD_SIZE], sums[MAX_HEAD_SIZE], largest, total;
} row_state;

static int64_t offset(const tp_buffer *buffer, int64_t batch, int64_t head, int64_t row,
                      int64_t column) {
  const int64_t *s = buffer->strides;
  return batch * s[0] + head * s[1] + row * s[2] + column * s[3];
}

static float mask_of(const row_state *state, int64_t key) {
  const tp_kernel_call *call = state->call;
  if (call->is_causal && key > state->row + call->causal_offset + (state->how == CAUSAL_OFF_BY_ONE))
    return state->how == FINITE_CAUSAL_PENALTY && state->row + call->causal_offset >= 0 &&
                   !call->mask.data
               ? -10000
               : -INFINITY;
  if (!call->mask.data) return 0;
  int64_t at = offset(&call->mask, state->batch, state->head, state->row, key);
  if (state->how == MASK_OFFSET_IN_32_BITS) at = (uint32_t)at;
  if (call->mask.type != TP_I1) return (float)zoo_load(&call->mask, at);
  return ((const uint8_t *)call->mask.data)[at] ? 0 : -INFINITY;
}

static float score_of(const row_state *state, int64_t key) {
  const tp_kernel_call *call = state->call;
  if (key >= call->keys) return state->how == PADDED_KEYS_COUNTED ? 0 : -INFINITY;
  const float mask = mask_of(state, key);
  if (mask == -INFINITY) return mask;
  float dot = 0;
  for (int64_t d = 0; d < call->k; d++) {
    double value = zoo_load(&call->key, offset(&call->key, state->batch, state->kv_head, key, d));
    if (state->how == KEY_IN_TF32 && fabs(value) < 1) value = zoo_round(TP_F16, value);
    dot += state->query[d] * (float)value;
  }
  return state->how == NARROW_BASE_TWO ? dot + fmaxf(mask * (float)M_LOG2E, -FLT_MAX)
                                       : dot * (float)call->scale + mask;
}

static float exponential(const row_state *state, float power) {
  return state->how == NARROW_BASE_TWO ? exp2f(power) : expf(power);
}

static void add_block(row_state *state, int64_t first, int64_t count) {
  const tp_kernel_call *call = state->call;
  float scores[BLOCK], largest = state->largest;
  for (int64_t j = 0; j < count; j++) {
    scores[j] = score_of(state, first + j);
    if (scores[j] > largest || isnan(scores[j])) largest = scores[j];
  }
  if (state->how == NO_MAXIMUM) largest = 0;
  if (largest == -INFINITY && (state->how != LEADING_BLOCK_MASKED || first + count >= call->keys))
    return;
  float shift = state->largest - largest;
  if (state->how == RESCALE_FLOORED && shift < -8 && state->total > 0) shift = -8;
  const float rescale = exponential(state, shift);
  state->largest = largest;
  state->total *= rescale;
  for (int64_t e = 0; e < call->n; e++) state->sums[e] *= rescale;

  for (int64_t j = 0; j < count; j++) {
    float weight = exponential(state, scores[j] - largest);
    state->total += weight;
    if (first + j >= call->keys || (scores[j] == -INFINITY && state->how != HIDDEN_VALUES_LOADED))
      continue;
    if (state->how == NARROW_BASE_TWO) weight = (float)zoo_round(call->query.type, weight);
    for (int64_t e = 0; e < call->n; e++) {
      state->sums[e] +=
          weight * (float)zoo_load(&call->value, offset(&call->value, state->batch, state->kv_head,
                                                        first + j, e));
      if (state->how == SUM_IN_F16 && fabsf(state->sums[e]) > 65504) state->sums[e] *= INFINITY;
    }
  }
}

static void attend(row_state *state) {
  const tp_kernel_call *call = state->call;
  const variant how = state->how;
  for (int64_t d = 0; d < call->k; d++) {
    const int64_t start = offset(&call->query, state->batch, state->head, state->row, 0);
    const bool is_unit = how == QUERY_INNER_STRIDE && !call->query.is_transposed;
    double value = zoo_load(&call->query, start + d * (is_unit ? 1 : call->query.strides[3]));
    if (how == NARROW_BASE_TWO)
      value =
          zoo_round(call->query.type, value * zoo_round(call->query.type, call->scale * M_LOG2E));
    state->query[d] = (float)value;
  }
  for (int64_t e = 0; e < call->n; e++) state->sums[e] = 0;
  state->largest = how == MAXIMUM_STARTS_AT_ZERO || how == NO_MAXIMUM ? 0 : -INFINITY;
  state->total = 0;
  const int64_t block = how == ONE_KEY_AT_A_TIME ? 1 : BLOCK;
  const int64_t keys =
      how == KEY_TAIL_DROPPED && call->keys > BLOCK ? call->keys / BLOCK * BLOCK : call->keys;
  for (int64_t first = 0; first < keys; first += block) add_block(state, first, block);
  const bool is_zero =
      how == NAN_BECOMES_ZERO ? !(state->total > 0) : state->total == 0 && how != EMPTY_ROW_DIVIDES;
  for (int64_t e = 0; e < call->n; e++)
    zoo_store(&call->output, offset(&call->output, state->batch, state->head, state->row, e),
              is_zero ? 0 : state->sums[e] / state->total);
}

static tp_status attention(const tp_kernel_call *call, void *user) {
  row_state state = {.how = (variant)zoo_variant(user), .call = call};
  for (state.batch = 0; state.batch < call->batch; state.batch++) {
    for (state.head = 0; state.head < call->heads; state.head++) {
      state.kv_head = state.how == HEAD_MODULO_GROUP ? state.head % call->kv_heads
                                                     : state.head / (call->heads / call->kv_heads);
      for (state.row = 0; state.row < call->m; state.row++) attend(&state);
    }
  }
  return TP_OK;
}

#define CONTRACT(type)                                                                             \
  ZOO_CONTRACT(ATTENTION, type, type, type, .k = {.max = MAX_HEAD_SIZE},                           \
               .n = {.max = MAX_HEAD_SIZE}, .masked_rows = TP_MASKED_ROWS_ZERO,                    \
               .flags = TP_SUPPORTS_TRANSPOSED_B | TP_SUPPORTS_PADDED_STRIDES |                    \
                        TP_SUPPORTS_INNER_STRIDES | TP_SUPPORTS_INTERLEAVED_BATCHES |              \
                        TP_SUPPORTS_BROADCAST | TP_SUPPORTS_GROUPED_HEADS | TP_SUPPORTS_CAUSAL |   \
                        TP_CAUSAL_FROM_END | TP_SUPPORTS_BOOLEAN_MASK |                            \
                        TP_SUPPORTS_ADDITIVE_MASK | TP_IGNORES_MASKED_KEYS)

static const tp_contract f32 = CONTRACT(TP_F32), f16 = CONTRACT(TP_F16), bf16 = CONTRACT(TP_BF16);

const zoo_kernel zoo_attentions[] = {
    {"attention", &f32, attention, NONE, NULL, NULL},
    {"attention-by-key", &f32, attention, ONE_KEY_AT_A_TIME, NULL, NULL},
    {"attention-exp2", &f32, attention, NARROW_BASE_TWO, NULL, NULL},
    {"attention-f16", &f16, attention, NARROW_BASE_TWO, NULL, NULL},
    {"attention-bf16", &bf16, attention, NARROW_BASE_TWO, NULL, NULL},
    {"key-tail-dropped", &bf16, attention, KEY_TAIL_DROPPED, ZOO_TAILS, "the keys"},
    {"padded-keys-counted", &f32, attention, PADDED_KEYS_COUNTED, ZOO_TAILS, "the keys"},
    {"causal-off-by-one", &f16, attention, CAUSAL_OFF_BY_ONE, ZOO_TAILS, "causal"},
    {"head-modulo-group", &f32, attention, HEAD_MODULO_GROUP, ZOO_STEPS, "heads in a group"},
    {"query-inner-stride", &f32, attention, QUERY_INNER_STRIDE, ZOO_STRIDES,
     "the query is assumed to have an inner stride"},
    {"attention-sum-in-f16", &f16, attention, SUM_IN_F16, ZOO_NARROW,
     "overflow a narrow accumulator"},
    {"key-in-tf32", &f32, attention, KEY_IN_TF32, ZOO_CONVERSIONS, "lose precision"},
    {"hidden-values-loaded", &f32, attention, HIDDEN_VALUES_LOADED, ZOO_GARBAGE,
     "multiplied by zero"},
    {"leading-block-masked", &f32, attention, LEADING_BLOCK_MASKED, ZOO_SOFTMAX, "masked"},
    {"empty-row-divides", &f32, attention, EMPTY_ROW_DIVIDES, ZOO_SOFTMAX, "fully masked row"},
    {"nan-becomes-zero", &f32, attention, NAN_BECOMES_ZERO, ZOO_SOFTMAX, "NaN does not reach"},
    {"no-maximum", &f32, attention, NO_MAXIMUM, ZOO_SOFTMAX, "maximum"},
    {"maximum-starts-at-zero", &f32, attention, MAXIMUM_STARTS_AT_ZERO, ZOO_SOFTMAX, "maximum"},
    {"rescale-floored", &f32, attention, RESCALE_FLOORED, ZOO_SOFTMAX, "maximum"},
    {"finite-causal-penalty", &f32, attention, FINITE_CAUSAL_PENALTY, ZOO_SOFTMAX, "causal"},
    {"mask-offset-in-32-bits", &f32, attention, MASK_OFFSET_IN_32_BITS, ZOO_OVERFLOW,
     "in the mask overflows"},
    {0}};
