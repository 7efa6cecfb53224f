/* How far a correct attention kernel can be from the exact result.
 *
 * Let each weight w be off by a factor within exp(+-d), the same in the numerator and the
 * denominator. The result o then moves by at most sum(w (exp(d) - 1) |v - o|) / sum(w exp(-d)),
 * which vanishes when one key dominates. The roundings that numerator and denominator do not share
 * add a few units in the last place of sum(w |v|). */
#include "base/dtype.h"
#include "sweep/families/attention/attention.h"
#include "sweep/naive.h"

#include <math.h>

enum {
  EXP_ERROR = 16, /* Of one exp(), in units of rounding. */
  NEGLIGIBLE_GAP = 28,
  LARGEST_GAP = 300,
};
/* Kernels may flush weights below exp(-20) of the largest. */
static const double flushed_weight = 0x1p-28;

typedef struct {
  const tp_problem *problem;
  size_t keys, k, n;
  double sum_unit, narrow_unit, output_unit; /* Relative errors of one rounding. */
  double sum_tiny, narrow_tiny, output_tiny; /* Absolute errors near 0. */
  double *scores, *errors, *row;             /* One for each key, key and column. */
  double *moved, *mass, *flushed, *widest, *largest;
} bounder;

static double unit_of(tp_dtype type) {
  return ldexp(1, -tp_float_format_of(type)->precision) + 0x1p-53; /* The reference rounds too. */
}

static double tiny_of(const tp_terms *terms, tp_dtype type) {
  const tp_float_format *format = tp_float_format_of(type);
  const bool is_flushed = type != TP_F16 || tp_terms_have(terms, TP_FLUSHES_SUBNORMALS);
  return ldexp(1, format->min_exponent - (is_flushed ? 0 : format->precision - 1));
}

/* Sets each score's error, and returns the least that the largest score can be. */
static double bound_scores(const bounder *state, size_t batch, size_t query) {
  const tp_problem *problem = state->problem;
  const size_t m = problem->grids[TP_A].size[TP_ROWS], k = state->k;
  const double *q = problem->values[TP_A] + (batch * m + query) * k;
  const double *key = problem->values[TP_B] + batch * state->keys * k;
  const double dot_unit = 3 * state->narrow_unit + expm1((double)(k + 4) * state->sum_unit);
  double largest = -INFINITY, floor = -INFINITY;
  for (size_t j = 0; j < state->keys; j++)
    if (state->scores[j] > largest) largest = state->scores[j];
  for (size_t j = 0; j < state->keys; j++) {
    if (!isfinite(state->scores[j])) continue;
    double magnitude = 0, key_magnitude = 0;
    for (size_t d = 0; d < k; d++) {
      magnitude += fabs(q[d] * key[j * k + d]);
      key_magnitude += fabs(key[j * k + d]);
    }
    state->errors[j] = dot_unit * fabs(problem->call.scale) * magnitude +
                       state->narrow_tiny * key_magnitude +
                       (state->narrow_unit + 4 * state->sum_unit) *
                           (fabs(state->scores[j]) + largest - state->scores[j] + 2);
    floor = fmax(floor, state->scores[j] - state->errors[j]);
  }
  return floor;
}

static void bound_row(const bounder *state, size_t batch, size_t query, double *out_radii) {
  const size_t n = state->n;
  const double *value = state->problem->values[TP_V] + batch * state->keys * n;
  const double floor = bound_scores(state, batch, query);
  double live = 0, least_total = 0;
  for (size_t j = 0; j < state->keys; j++)
    live +=
        isfinite(state->scores[j]) && state->scores[j] + state->errors[j] > floor - NEGLIGIBLE_GAP;
  /* Online softmax may rescale a weight once for each live key. */
  const double rescaling = (live + 2) * EXP_ERROR * state->sum_unit;
  const double flush_limit = fmax(flushed_weight, state->narrow_tiny + state->sum_tiny);

  for (size_t e = 0; e < n; e++)
    state->moved[e] = state->mass[e] = state->flushed[e] = state->widest[e] = state->largest[e] = 0;
  for (size_t j = 0; j < state->keys; j++) {
    if (!isfinite(state->scores[j])) continue;
    const double error = state->errors[j] + rescaling, gap = state->scores[j] - floor;
    const double most = exp(fmin(gap + error, LARGEST_GAP)), least = exp(gap - error);
    least_total += least;
    if (most == 0) continue;
    for (size_t e = 0; e < n; e++) {
      const double size = fabs(value[j * n + e]), distance = fabs(value[j * n + e] - state->row[e]);
      state->moved[e] += (most - least) * distance;
      state->mass[e] += most * size;
      state->flushed[e] += (most < flush_limit ? most : flush_limit) * (size + distance);
      state->widest[e] = distance > state->widest[e] ? distance : state->widest[e];
      state->largest[e] = size > state->largest[e] ? size : state->largest[e];
    }
  }
  const double rounding = expm1((2 * live + 8) * state->sum_unit + 2 * state->narrow_unit);
  for (size_t e = 0; e < n; e++) {
    const double radius = fmin(state->moved[e] / least_total, state->widest[e]) +
                          rounding * fmin(state->mass[e] / least_total, state->largest[e]) +
                          2 * state->flushed[e] + (live + 1) * state->sum_tiny;
    out_radii[e] =
        radius + state->output_unit * (fabs(state->row[e]) + radius) + state->output_tiny;
  }
}

static bool has_nan(const double *values, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (isnan(values[i])) return true;
  return false;
}

/* A kernel may skip a key that has no weight, or multiply it by 0, so its NaN may or may not show.
 */
static void excuse_weightless_nans(const bounder *state, size_t batch, size_t query,
                                   double *out_radii) {
  const tp_problem *problem = state->problem;
  const bool is_additive = tp_is_float(problem->grids[TP_EXTRA].type);
  const bool must_skip = tp_terms_have(problem->terms, TP_IGNORES_MASKED_KEYS) && !is_additive;
  const size_t m = problem->grids[TP_A].size[TP_ROWS];
  double largest = -INFINITY;
  for (size_t j = 0; j < state->keys; j++) largest = fmax(largest, state->scores[j]);
  const bool query_is_nan =
      has_nan(problem->values[TP_A] + (batch * m + query) * state->k, state->k);
  bool sees_key = false;
  for (size_t j = 0; j < state->keys; j++) {
    const size_t at = batch * state->keys + j;
    const bool is_hidden = tp_is_hidden(problem, batch, query, j);
    sees_key |= !is_hidden;
    if (is_hidden && must_skip) continue;
    const bool key_is_nan = has_nan(problem->values[TP_B] + at * state->k, state->k);
    const bool is_weightless = is_hidden || state->scores[j] < largest - 10;
    for (size_t e = 0; is_weightless && e < state->n; e++)
      if (key_is_nan || isnan(problem->values[TP_V][at * state->n + e])) out_radii[e] = INFINITY;
  }
  for (size_t e = 0; query_is_nan && !sees_key && e < state->n; e++) out_radii[e] = INFINITY;
}

static bounder bounder_of(tp_rig *rig) {
  const tp_terms *terms = rig->problem.terms;
  const tp_contract *contract = &terms->contract;
  bounder state = {.problem = &rig->problem,
                   .keys = rig->problem.grids[TP_B].size[TP_ROWS],
                   .k = rig->problem.grids[TP_B].size[TP_COLUMNS],
                   .n = rig->problem.grids[TP_V].size[TP_COLUMNS],
                   .sum_unit = unit_of(contract->accumulator),
                   .narrow_unit = unit_of(contract->intermediate),
                   .output_unit = unit_of(contract->c_type),
                   .sum_tiny = tiny_of(terms, contract->accumulator),
                   .narrow_tiny = tiny_of(terms, contract->intermediate),
                   .output_tiny = tiny_of(terms, contract->c_type)};
  state.scores = TP_NEW_ARRAY(&rig->arena, double, state.keys);
  state.errors = TP_NEW_ARRAY(&rig->arena, double, state.keys);
  double **const columns[] = {&state.row,     &state.moved,  &state.mass,
                              &state.flushed, &state.widest, &state.largest};
  for (size_t i = 0; i < TP_COUNT(columns); i++)
    *columns[i] = TP_NEW_ARRAY(&rig->arena, double, state.n);
  return state;
}

const double *tp_attention_bound(tp_rig *rig) {
  const bounder state = bounder_of(rig);
  const tp_grid *output = &rig->problem.grids[TP_C];
  const bool has_rule = rig->problem.terms->contract.masked_rows != TP_MASKED_ROWS_UNSPECIFIED;
  double *const all_radii = TP_NEW_ARRAY(&rig->arena, double, tp_grid_count(output));
  double *radii = all_radii;
  for (size_t b = 0; b < output->size[TP_BATCHES]; b++) {
    for (size_t i = 0; i < output->size[TP_ROWS]; i++, radii += state.n) {
      tp_naive_attention_row(&rig->problem, b, i, state.keys, state.scores, state.row);
      bool sees_key = false;
      for (size_t j = 0; j < state.keys; j++) sees_key |= state.scores[j] != -INFINITY;
      if (sees_key) bound_row(&state, b, i, radii);
      for (size_t e = 0; e < state.n; e++)
        if (!sees_key || isnan(state.row[e])) radii[e] = sees_key || has_rule ? 0 : INFINITY;
      if (rig->recipe.of[TP_P_FILL] == TP_FILL_NAN) excuse_weightless_nans(&state, b, i, radii);
    }
  }
  return all_radii;
}
