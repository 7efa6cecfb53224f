/* Models of known faults. One explains a failure if it predicts the wrong outputs exactly. */
#include "base/dtype.h"
#include "sweep/diagnose.h"
#include "sweep/families/matmul/contraction.h"

#include <math.h>

typedef struct {
  const char *text;
  size_t dropped_last, dropped_first;
  bool repeats_last, ignores_alpha, scales_c_by_alpha, ignores_offset, truncates_result;
  bool sets_beta;
  double beta;
  bool saturates_pairs, wraps_sum, saturates_sum;
  tp_dtype sum_type;
  /* For A and for B. */
  double shifts[2];
  bool flips_sign[2], ignores_zero_point[2], truncates[2];
} model;

#define SATURATES "pairs saturate in 16 bits"

static const model models[] = {
    {"alpha is ignored", .ignores_alpha = true},
    {"beta is ignored: C is overwritten", .sets_beta = true, .beta = 0},
    {"beta is taken to be 1", .sets_beta = true, .beta = 1},
    {"the old C is scaled by alpha too", .scales_c_by_alpha = true},
    {"C's offset is not added", .ignores_offset = true},
    {"A's zero point is not subtracted", .ignores_zero_point = {true, false}},
    {"B's zero point is not subtracted", .ignores_zero_point = {false, true}},
    {"A is read with the wrong signedness", .flips_sign = {true, false}},
    {"B is read with the wrong signedness", .flips_sign = {false, true}},
    {"A and B are read with the wrong signedness", .flips_sign = {true, true}},
    {"A is truncated to whole numbers", .truncates = {true, false}},
    {"B is truncated to whole numbers", .truncates = {false, true}},
    {SATURATES, .saturates_pairs = true},
    {SATURATES " after 128 is added to A", .saturates_pairs = true, .shifts = {128, 0}},
    {SATURATES " after 128 is added to B", .saturates_pairs = true, .shifts = {0, 128}},
    {"the sum wraps in 16 bits", .wraps_sum = true},
    {"the sum saturates in 16 bits", .saturates_sum = true},
    {"the result is truncated, not rounded", .truncates_result = true},
    {"the sum is kept in f32", .sum_type = TP_F32},
    {"the sum is kept in f16", .sum_type = TP_F16},
    {"the sum is kept in bf16", .sum_type = TP_BF16},
    {"the last term of K is added twice", .repeats_last = true},
    {"the first term of K is dropped", .dropped_first = 1},
};

/* The bits after those of `models` stand for dropping the last 1, 2, ... terms. */
enum { MODEL_COUNT = TP_COUNT(models), ELEMENTS_TRIED = 16 };

static double clamp_to_i16(double value) {
  return fmax(fmin(value, INT16_MAX), INT16_MIN);
}

static double operand_value(const tp_problem *problem, const model *fault, tp_part role,
                            size_t position) {
  const tp_dtype type = problem->grids[role].type;
  double value = problem->values[role][position];
  if (fault->truncates[role]) value = trunc(value);
  if (fault->flips_sign[role] && tp_is_integer(type)) {
    const double count = ldexp(1, (int)tp_dtype_bits(type));
    value += value < 0 ? count : value >= count / 2 ? -count : 0;
  }
  return value;
}

static double predict_sum(const tp_problem *problem, const model *fault, size_t b, size_t i,
                          size_t j) {
  const size_t m = (size_t)problem->call.m, n = (size_t)problem->call.n;
  const size_t k = (size_t)problem->call.k;
  const double a_zero = fault->ignores_zero_point[TP_A] ? 0 : (double)problem->call.a_zero_point;
  const double b_zero = fault->ignores_zero_point[TP_B] ? 0 : (double)problem->call.b_zero_point;
  double sum = 0, pair = 0;
  for (size_t p = k > 1 ? fault->dropped_first : 0; p + fault->dropped_last < k; p++) {
    const double x = operand_value(problem, fault, TP_A, (b * m + i) * k + p);
    const double y = operand_value(problem, fault, TP_B, (b * k + p) * n + j);
    sum += (x - a_zero) * (y - b_zero) * (fault->repeats_last && p + 1 == k ? 2 : 1);
    pair = (p % 2 ? pair : 0) + (x + fault->shifts[TP_A]) * (y + fault->shifts[TP_B]);
    if (fault->saturates_pairs && (p % 2 || p + 1 == k)) sum += clamp_to_i16(pair) - pair;
    if (fault->saturates_sum) sum = clamp_to_i16(sum);
    if (fault->sum_type) sum = tp_float_round(fault->sum_type, sum);
  }
  return fault->wraps_sum ? sum - 65536 * floor((sum + 32768) / 65536) : sum;
}

static double predict(const tp_problem *problem, const model *fault, size_t position) {
  const tp_kernel_call *call = &problem->call;
  const size_t n = (size_t)call->n, area = (size_t)call->m * n;
  const bool reduces = tp_reduces_batches(problem->terms);
  double sum = 0;
  for (size_t b = 0; b < (size_t)call->batch; b++)
    if (reduces || b == position / area)
      sum += predict_sum(problem, fault, b, position % area / n, position % n);
  const double beta = fault->sets_beta ? fault->beta : call->beta;
  double value = sum * (fault->ignores_alpha ? 1 : call->alpha);
  if (beta != 0)
    value += beta * problem->values[TP_C][position] * (fault->scales_c_by_alpha ? call->alpha : 1);
  if (problem->values[TP_EXTRA] && !fault->ignores_offset)
    value += problem->values[TP_EXTRA][position % area];
  return tp_round_as_kernel(call->c.type, value, fault->truncates_result);
}

uint64_t tp_contraction_explain(tp_rig *rig, tp_part output) {
  uint64_t alive = UINT64_MAX;
  const size_t count = tp_grid_count(&rig->problem.grids[TP_C]);
  for (size_t i = 0, tried = 0; i < count && tried < ELEMENTS_TRIED; i++) {
    if (!tp_is_wrong(rig, output, i)) continue;
    tried++;
    for (unsigned bit = 0; bit < 64; bit++) {
      const model fault =
          bit < MODEL_COUNT ? models[bit] : (model){.dropped_last = bit - MODEL_COUNT + 1};
      if (alive >> bit & 1 && predict(&rig->problem, &fault, i) != rig->actual[output][i])
        alive &= ~((uint64_t)1 << bit);
    }
  }
  return alive;
}

const char *tp_contraction_explanation(unsigned bit) {
  return bit < MODEL_COUNT ? models[bit].text : "K tail dropped";
}

static bool name_lost_precision(tp_diagnosis *state) {
  static const struct {
    int64_t fill;
    const char *name;
  } subjects[] = {{TP_FILL_MANTISSA_A, "A"},
                  {TP_FILL_MANTISSA_B, "B"},
                  {TP_FILL_MANTISSA_ALPHA, "alpha"},
                  {TP_FILL_MANTISSA_BETA, "beta"},
                  {TP_FILL_MANTISSA_C, "the old C"}};
  if (state->of[TP_P_FILL] == TP_FILL_SMALL || !tp_is_float(state->terms->contract.c_type))
    return false;
  size_t named = 0;
  for (size_t i = 0; i < TP_COUNT(subjects); i++) {
    if (i >= 2 && (named || state->of[TP_P_FILL] != subjects[i].fill)) continue;
    const int bits = tp_bits_kept(state, subjects[i].fill);
    if (bits < 0) continue;
    TP_CLUE(state, "only %d mantissa bits of %s are used", bits, subjects[i].name);
    named++;
  }
  if (named == 2 && !tp_name_known_fault(state))
    TP_CLUE(state, "a narrow accumulator would do that too");
  return named;
}

/* Zeros also fit a dropped tail of K that is all of K, but not a K of whole tiles. */
static bool name_zeros(tp_diagnosis *state) {
  enum { WHOLE_TILES = 768 };
  const uint64_t named_models = ((uint64_t)1 << MODEL_COUNT) - 1;
  if (state->failure->seen.most_bits || state->failure->seen.are_not_finite ||
      state->of[TP_P_FILL] != TP_FILL_SMALL || !state->of[TP_P_K])
    return false;
  tp_sweep_recipe recipe = state->failure->recipe;
  tp_observation seen;
  recipe.of[TP_P_K] = WHOLE_TILES;
  if (!tp_probe(&state->prober, &recipe, true, &seen) || recipe.of[TP_P_K] != WHOLE_TILES ||
      seen.most_bits || seen.are_not_finite || seen.explanations & named_models)
    return false;
  TP_CLUE(state, "outputs are 0, even where K has no tail");
  return true;
}

bool tp_contraction_first_clues(tp_diagnosis *state) {
  return name_lost_precision(state) || name_zeros(state);
}
