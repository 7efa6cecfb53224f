/* Models of known faults. One explains a failure if it predicts the wrong outputs. */
#include "sweep/diagnose.h"
#include "sweep/families/attention/attention.h"

#include <math.h>

typedef enum {
  CAPS_LAST,
  NO_KEYS,
  OTHER_BASE,
  NO_SCALE,
  NO_MASK,
  SEES_MORE,
  SEES_LESS,
  NOT_CAUSAL,
  NO_KEY_SCALE,
  NO_VALUE_SCALE,
  NO_CACHE_SCALES,
  NO_LENGTHS,
  LONGER_WINDOW,
  SHORTER_WINDOW,
  NO_WINDOW,
  NO_CAP,
  NO_SINK,
  SINK_TWICE,
  OTHER_SINK,
  NO_SLOPE,
  SLOPES_IN_ONE_RUN,
  NAN_LOST,
  DROPS_KEYS, /* And each later bit one more key. */
} model;

static const char *const explanations[] = {
    [NO_KEYS] = "a fully masked row breaks the declared rule",
    [OTHER_BASE] = "the log-sum-exp is in the other base",
    [NO_SCALE] = "the scale is ignored",
    [NO_MASK] = "the mask is ignored",
    [SEES_MORE] = "the causal mask or the window lets each query see one key too many",
    [SEES_LESS] = "the causal mask or the window hides one key too many",
    [NOT_CAUSAL] = "the causal mask, or the window's right bound, is ignored",
    [NO_KEY_SCALE] = "the keys' scale is ignored",
    [NO_VALUE_SCALE] = "the values' scale is ignored",
    [NO_CACHE_SCALES] = "the scales of keys and values are ignored",
    [NO_LENGTHS] = "keys past the length of a sequence are attended",
    [LONGER_WINDOW] = "the window reaches back one key too many",
    [SHORTER_WINDOW] = "the window reaches back one key too few",
    [NO_WINDOW] = "the window's left bound is ignored",
    [NO_CAP] = "the soft cap is ignored",
    [CAPS_LAST] = "scores are capped after they are masked",
    [NO_SINK] = "the sink is ignored",
    [SINK_TWICE] = "the sink is counted twice",
    [OTHER_SINK] = "a head takes the sink of another",
    [NO_SLOPE] = "ALiBi is ignored",
    [SLOPES_IN_ONE_RUN] = "the slopes are those for a count of heads that is a power of two",
    [NAN_LOST] = "a NaN does not reach the output",
    [DROPS_KEYS] = "the last keys are dropped",
};

static void add_fault(tp_query_row *query, unsigned fault) {
  const tp_problem *problem = query->problem;
  const tp_kernel_call *call = &problem->call;
  if (fault == NO_KEY_SCALE || fault == NO_CACHE_SCALES) query->scale = call->scale;
  if (fault == NO_VALUE_SCALE || fault == NO_CACHE_SCALES) query->value_scale = 1;
  switch (fault) {
  case NO_SCALE: query->scale = call->key_scale; break;
  case NO_MASK: query->mask = NULL; break;
  case SEES_MORE: query->ahead++; break;
  case SEES_LESS: query->ahead--; break;
  case NOT_CAUSAL: query->ahead = INT32_MAX; break;
  case NO_LENGTHS: query->key_count = (size_t)call->keys; break;
  case LONGER_WINDOW: query->back++; break;
  case SHORTER_WINDOW: query->back--; break;
  case NO_WINDOW: query->back = INT32_MAX; break;
  case NO_CAP: query->cap = 0; break;
  case CAPS_LAST: query->caps_last = true; break;
  case NO_SINK: query->sink = -INFINITY; break;
  case SINK_TWICE: query->sink += M_LN2; break;
  case OTHER_SINK: /* Of a pair of heads, to which a failure shrinks. */
    if (call->sinks.type)
      query->sink = problem->values[TP_SINKS][(query->head + 1) % (size_t)call->heads];
    break;
  case NO_SLOPE: query->slope = 0; break;
  case SLOPES_IN_ONE_RUN:
    if (call->slopes.type)
      query->slope = exp2(-8.0 * (double)(query->head + 1) / (double)call->heads);
    break;
  default: break;
  }
}

static bool explains(const tp_rig *rig, tp_part output, unsigned fault, size_t position,
                     tp_attended *result) {
  const size_t width = output == TP_C ? rig->problem.grids[TP_C].size[TP_COLUMNS] : 1;
  const double expected = rig->expected[output][position];
  tp_query_row query = tp_query_at(&rig->problem, position / width);
  const size_t dropped = fault >= DROPS_KEYS ? fault - DROPS_KEYS + 1 : 0;
  if (dropped > query.key_count) return false;
  query.key_count -= dropped;
  add_fault(&query, fault);
  tp_attend(&query, result);
  if (fault == NO_KEYS) return !result->sees_key;
  if (fault == NAN_LOST) return result->sees_key && isnan(expected);
  double factor = tp_log_base_factor(rig->problem.call.contract);
  if (fault == OTHER_BASE) factor = M_LOG2E / factor;
  const double predicted = output == TP_C ? result->outputs[position % width] * query.value_scale
                                          : result->log_sum * factor;
  return fabs(predicted - rig->actual[output][position]) <=
         rig->radii[output][position] + fabs(predicted - expected) / 64;
}

uint64_t tp_attention_explain(tp_rig *rig, tp_part output) {
  enum { ELEMENTS_TRIED = 16 };
  tp_attended result = tp_attended_new(&rig->arena, &rig->problem);
  uint64_t alive = UINT64_MAX;
  for (size_t i = 0, tried = 0;
       i < tp_grid_count(&rig->problem.grids[output]) && tried < ELEMENTS_TRIED; i++) {
    if (!tp_is_wrong(rig, output, i)) continue;
    tried++;
    for (unsigned bit = 0; bit < 64; bit++)
      if (alive >> bit & 1 && !explains(rig, output, bit, i, &result))
        alive &= ~((uint64_t)1 << bit);
  }
  return alive;
}

const char *tp_attention_explanation(unsigned bit) {
  return explanations[bit < DROPS_KEYS ? bit : DROPS_KEYS];
}

void tp_attention_last_clues(tp_diagnosis *state) {
  const int64_t *of = state->of;
  if (!state->failure->seen.are_not_finite) return;
  if (of[TP_P_CAP])
    TP_CLUE(state, "the soft cap's tanh overflows");
  else if (of[TP_P_PATTERN] || of[TP_P_CAUSAL] || of[TP_P_KEYS_BACK])
    TP_CLUE(state,
            "hidden keys give NaN: exp(-inf - -inf) when a row's leading block is all masked");
}
