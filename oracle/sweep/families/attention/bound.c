/* How far a correct attention kernel can be from the exact result.
 *
 * Let each weight w be off by a factor within exp(+-d), the same in the numerator and the
 * denominator. The result o then moves by at most sum(w (exp(d) - 1) |v - o|) / sum(w exp(-d)),
 * which vanishes when one key dominates. The roundings that numerator and denominator do not share
 * add a few units in the last place of sum(w |v|). A sink is one more key, whose value is 0. */
#include "base/dtype.h"
#include "sweep/families/attention/attention.h"

#include <math.h>

enum {
  EXP_ERROR = 16, /* Of one exp() or tanh(), in units of rounding. */
  NEGLIGIBLE_GAP = 28,
  LARGEST_GAP = 300,
};
/* Kernels may flush weights below exp(-20) of the largest. */
static const double flushed_weight = 0x1p-28;

typedef struct {
  double sum_unit, narrow_unit, output_unit; /* Relative errors of one rounding. */
  double sum_tiny, narrow_tiny, output_tiny; /* Absolute errors near 0. */
  double dequantizing_unit;                  /* Of scaling a key or a value. */
  double lowest_mask;

  tp_query_row query;
  tp_attended exact;
  double *errors;                                            /* One for each key. */
  double *moved, *mass, *flushed, *widest, *largest, *zeros; /* One for each column. */
} bounder;

static double unit_of(tp_dtype type) {
  return ldexp(1, -tp_float_format_of(type)->precision) + 0x1p-53; /* The reference rounds too. */
}

static double tiny_of(const tp_terms *terms, tp_dtype type) {
  const tp_float_format *format = tp_float_format_of(type);
  const bool is_flushed = type != TP_F16 || tp_terms_have(terms, TP_FLUSHES_SUBNORMALS);
  return ldexp(1, format->min_exponent - (is_flushed ? 0 : format->precision - 1));
}

static const double *operand_at(const bounder *state, tp_part role, size_t key) {
  if (key == state->query.key_count) return state->zeros;
  return state->query.problem->values[role] + tp_key_offset(&state->query, role, key);
}

/* Of a key's product with the query, after the cap. */
static double product_error(const bounder *state, size_t j, double dot_unit) {
  const tp_query_row *query = &state->query;
  const double *key = operand_at(state, TP_B, j);
  double error = dot_unit * state->exact.magnitudes[j], size = fabs(state->exact.products[j]);
  for (size_t d = 0; state->narrow_tiny > 0x1p-100 && d < query->k; d++)
    error += state->narrow_tiny * fabs(key[d]);
  if (query->cap == 0) return error;
  const double flatness = cosh(fmin(fmax(size - error, 0) / query->cap, LARGEST_GAP));
  return error / flatness / flatness + EXP_ERROR * state->sum_unit * query->cap +
         2 * state->narrow_unit * fmin(size, query->cap);
}

/* Sets each score's error, and returns the least that the largest score can be. */
static double bound_scores(const bounder *state) {
  const tp_query_row *query = &state->query;
  const tp_attended *exact = &state->exact;
  const double dot_unit = 3 * state->narrow_unit + state->dequantizing_unit +
                          expm1((double)(query->k + 4) * state->sum_unit);
  const double unit = state->narrow_unit + 4 * state->sum_unit;
  /* ALiBi may be counted from the first key, which shifts the whole row. */
  const double slope_error = 8 * state->sum_unit * query->slope *
                             ((double)query->key_count + fabs((double)query->diagonal));
  double floor = -INFINITY;
  for (size_t j = 0; j <= query->key_count; j++) {
    const double score = exact->scores[j];
    if (!isfinite(score)) continue;
    /* The score, its gap to the largest and its weight may each be rounded. */
    state->errors[j] = unit * fabs(score) + unit * (exact->largest - score) + unit;
    if (j < query->key_count)
      state->errors[j] += product_error(state, j, dot_unit) + slope_error +
                          4 * state->sum_unit * fabs(exact->biases[j]);
    floor = fmax(floor, score - state->errors[j]);
  }
  return floor;
}

static void add_key(const bounder *state, const double *value, double most, double least) {
  const double flush_limit = fmax(flushed_weight, state->narrow_tiny + state->sum_tiny);
  const double flushed = most < flush_limit ? most : flush_limit;
  for (size_t e = 0; e < state->query.n; e++) {
    const double size = fabs(value[e]), distance = fabs(value[e] - state->exact.outputs[e]);
    state->moved[e] += (most - least) * distance;
    state->mass[e] += most * size;
    state->flushed[e] += flushed * (size + distance);
    state->widest[e] = distance > state->widest[e] ? distance : state->widest[e];
    state->largest[e] = size > state->largest[e] ? size : state->largest[e];
  }
}

static double sum_rounding(const bounder *state, double live) {
  return expm1((2 * live + 8) * state->sum_unit + 2 * state->narrow_unit +
               state->dequantizing_unit);
}

/* Sets the radii of the outputs before their scale, and returns that of the logarithm. */
static double bound_row(const bounder *state, double *out_radii) {
  const size_t n = state->query.n, count = state->query.key_count + 1;
  const double *scores = state->exact.scores, floor = bound_scores(state);
  double live = 0, below_top = 0, least_total = 0, most_total = 0;
  for (size_t j = 0; j < count; j++) {
    const bool is_live =
        isfinite(scores[j]) && scores[j] + state->errors[j] > floor - NEGLIGIBLE_GAP;
    live += is_live;
    below_top += is_live && scores[j] < state->exact.largest;
  }
  /* Online softmax rescales a weight whenever the maximum rises, and when parts are merged. */
  const double rescaling = (below_top + log2(live + 1) + 2) * EXP_ERROR * state->sum_unit;

  for (size_t e = 0; e < n; e++)
    state->moved[e] = state->mass[e] = state->flushed[e] = state->widest[e] = state->largest[e] = 0;
  for (size_t j = 0; j < count; j++) {
    if (!isfinite(scores[j])) continue;
    const double error = state->errors[j] + rescaling, gap = scores[j] - floor;
    const double most = exp(fmin(gap + error, LARGEST_GAP)), least = exp(gap - error);
    least_total += least;
    most_total += gap + error < LARGEST_GAP ? most + flushed_weight : INFINITY;
    if (most > 0) add_key(state, operand_at(state, TP_V, j), most, least);
  }
  const double rounding = sum_rounding(state, live);
  for (size_t e = 0; e < n; e++)
    out_radii[e] = fmin(state->moved[e] / least_total, state->widest[e]) +
                   rounding * fmin(state->mass[e] / least_total, state->largest[e]) +
                   2 * state->flushed[e] + (live + 1) * state->sum_tiny;
  return log(most_total / least_total) + rounding +
         EXP_ERROR * state->sum_unit *
             (fabs(state->exact.log_sum) + fabs(state->exact.largest) + 1);
}

/* Whether all that the query sees is under the lowest mask, which swamps the scores. */
static bool is_swamped(const bounder *state) {
  const tp_query_row *query = &state->query;
  for (size_t j = 0; query->mask && j < query->key_count; j++)
    if (query->mask[j] != state->lowest_mask && !tp_is_hidden(query, j)) return false;
  return query->mask;
}

/* Rounding then decides the weights, but the output is still a mean of the values. */
static void bound_swamped_row(const bounder *state, double *out_radii) {
  const size_t count = state->query.key_count;
  for (size_t e = 0; e < state->query.n; e++) {
    double low = INFINITY, high = -INFINITY;
    for (size_t j = 0; j <= count; j++) {
      if (state->exact.scores[j] == -INFINITY) continue;
      low = fmin(low, operand_at(state, TP_V, j)[e]),
      high = fmax(high, operand_at(state, TP_V, j)[e]);
    }
    state->exact.outputs[e] = (low + high) / 2;
    out_radii[e] = (high - low) / 2 + sum_rounding(state, (double)count) * fmax(-low, high);
  }
}

static bool has_nan(const double *values, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (isnan(values[i])) return true;
  return false;
}

/* A kernel may skip a key that has no weight, or multiply it by 0, so its NaN may or may not show.
 * Returns whether the same goes for the logarithm. */
static bool excuse_weightless_nans(const bounder *state, double *out_radii) {
  const tp_query_row *query = &state->query;
  const bool is_additive = tp_is_float(query->problem->grids[TP_EXTRA].type);
  const bool must_skip =
      tp_terms_have(query->problem->terms, TP_IGNORES_MASKED_KEYS) && !is_additive;
  bool excuses_all = !state->exact.sees_key && has_nan(query->values, query->k);
  for (size_t j = 0; j < query->key_count; j++) {
    const bool is_hidden = tp_is_hidden(query, j);
    if (is_hidden ? must_skip : !(state->exact.scores[j] < state->exact.largest - 10)) continue;
    excuses_all |= has_nan(operand_at(state, TP_B, j), query->k);
    for (size_t e = 0; e < query->n; e++)
      if (isnan(operand_at(state, TP_V, j)[e])) out_radii[e] = INFINITY;
  }
  for (size_t e = 0; excuses_all && e < query->n; e++) out_radii[e] = INFINITY;
  return excuses_all;
}

/* Returns the radius of the logarithm. */
static double expect_row(bounder *state, bool has_nans, double *out_values, double *out_radii) {
  const tp_query_row *query = &state->query;
  const tp_terms *terms = query->problem->terms;
  const tp_masked_rows rule = terms->contract.masked_rows;
  tp_attend(query, &state->exact);
  double log_radius = INFINITY;
  bool is_open = false;
  if (!state->exact.sees_key)
    is_open =
        rule == TP_MASKED_ROWS_UNSPECIFIED || (rule == TP_MASKED_ROWS_NAN && isfinite(query->sink));
  else if (!is_swamped(state))
    log_radius = bound_row(state, out_radii);
  else if (!(is_open = tp_terms_have(terms, TP_LOWEST_MASK_HIDES)))
    bound_swamped_row(state, out_radii);
  for (size_t e = 0; e < query->n; e++) {
    out_values[e] = state->exact.outputs[e] * query->value_scale;
    const double radius = out_radii[e] * query->value_scale;
    out_radii[e] =
        radius + state->output_unit * (fabs(out_values[e]) + radius) + state->output_tiny;
    if (!state->exact.sees_key || isnan(out_values[e])) out_radii[e] = 0;
    if (is_open) out_radii[e] = INFINITY;
  }
  if (has_nans && excuse_weightless_nans(state, out_radii)) return INFINITY;
  return isnan(state->exact.log_sum) || isnan(log_radius) ? INFINITY : log_radius;
}

static bounder bounder_of(tp_rig *rig) {
  const tp_terms *terms = rig->problem.terms;
  const tp_contract *contract = &terms->contract;
  bounder state = {.sum_unit = unit_of(contract->accumulator),
                   .narrow_unit = unit_of(contract->intermediate),
                   .output_unit = unit_of(contract->c_type),
                   .sum_tiny = tiny_of(terms, contract->accumulator),
                   .narrow_tiny = tiny_of(terms, contract->intermediate),
                   .output_tiny = tiny_of(terms, contract->c_type),
                   .lowest_mask = -tp_float_format_of(contract->mask_type)->largest,
                   .exact = tp_attended_new(&rig->arena, &rig->problem)};
  if (rig->recipe.of[TP_P_CACHE_SCALES]) state.dequantizing_unit = 2 * state.narrow_unit;
  const size_t keys = rig->problem.grids[TP_B].size[TP_ROWS];
  state.errors = TP_NEW_ARRAY(&rig->arena, double, keys + (size_t)rig->problem.call.keys + 1);
  double **const columns[] = {&state.moved,  &state.mass,    &state.flushed,
                              &state.widest, &state.largest, &state.zeros};
  for (size_t i = 0; i < TP_COUNT(columns); i++)
    *columns[i] = TP_NEW_ARRAY(&rig->arena, double, rig->problem.grids[TP_C].size[TP_COLUMNS]);
  return state;
}

void tp_attention_expect(tp_rig *rig) {
  bounder state = bounder_of(rig);
  const size_t *size = rig->problem.grids[TP_C].size, n = size[TP_COLUMNS];
  const size_t rows = size[TP_BATCHES] * size[TP_ROWS],
               spacing = (size_t)rig->recipe.of[TP_P_JUDGED];
  const bool has_nans = rig->recipe.of[TP_P_FILL] == TP_ATTEND_NAN;
  const double factor = tp_log_base_factor(rig->problem.call.contract);
  double *radii = rig->radii[TP_C] = TP_NEW_ARRAY(&rig->arena, double, rows *n);
  if (rig->expected[TP_LOG_SUMS]) rig->radii[TP_LOG_SUMS] = TP_NEW_ARRAY(&rig->arena, double, rows);
  for (size_t row = 0; row < rows; row++, radii += n) {
    state.query = tp_query_at(&rig->problem, row);
    const bool is_judged = !state.query.is_padding && (!spacing || (rows - 1 - row) % spacing == 0);
    const double log_radius =
        is_judged ? expect_row(&state, has_nans, rig->expected[TP_C] + row * n, radii) : INFINITY;
    for (size_t e = 0; !is_judged && e < n; e++) radii[e] = INFINITY;
    if (!rig->expected[TP_LOG_SUMS]) continue;
    rig->expected[TP_LOG_SUMS][row] = is_judged ? state.exact.log_sum * factor : 0;
    rig->radii[TP_LOG_SUMS][row] = log_radius * factor;
  }
}
