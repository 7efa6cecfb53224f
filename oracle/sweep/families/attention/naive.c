/* The reference: one query at a time, in f64. */
#include "sweep/families/attention/attention.h"

#include <math.h>

static size_t key_capacity(const tp_problem *problem) {
  return problem->values[TP_PAGE_TABLE] ? (size_t)problem->call.keys
                                        : problem->grids[TP_B].size[TP_ROWS];
}

static double value_or(const tp_problem *problem, tp_part role, size_t at, double absent) {
  return problem->values[role] ? problem->values[role][at] : absent;
}

tp_query_row tp_query_at(const tp_problem *problem, size_t row) {
  const tp_kernel_call *call = &problem->call;
  const size_t m = problem->grids[TP_A].size[TP_ROWS], capacity = key_capacity(problem);
  /* With maps, every operand has all the batches. */
  const size_t heads = problem->terms->own ? 1 : (size_t)call->heads;
  tp_query_row query = {
      .problem = problem,
      .k = problem->grids[TP_A].size[TP_COLUMNS],
      .n = problem->grids[TP_C].size[TP_COLUMNS],
      .sequence = row / m / heads,
      .head = row / m % heads,
      .back = call->has_window && call->window_left >= 0 ? call->window_left : INT32_MAX,
      .ahead = call->has_window && call->window_right >= 0 ? call->window_right : INT32_MAX,
      .scale = call->scale * call->key_scale,
      .value_scale = call->value_scale,
      .cap = call->soft_cap};
  if (heads > 1) query.kv_head = query.head / (heads / (size_t)call->kv_heads);
  query.key_count = (size_t)value_or(problem, TP_KEY_LENGTHS, query.sequence, (double)capacity);
  const size_t length = (size_t)value_or(problem, TP_QUERY_LENGTHS, query.sequence, (double)m);
  query.is_padding = row % m >= length;
  query.values = problem->values[TP_A] + row * query.k;
  if (problem->values[TP_EXTRA]) query.mask = problem->values[TP_EXTRA] + row * capacity;
  if (problem->values[TP_PAGE_TABLE])
    query.pages = problem->values[TP_PAGE_TABLE] +
                  query.sequence * problem->grids[TP_PAGE_TABLE].size[TP_COLUMNS];
  query.diagonal = (int64_t)(row % m) % call->m + call->causal_offset;
  if (tp_terms_have(problem->terms, TP_CAUSAL_FROM_END) &&
      (call->key_lengths.type || call->query_lengths.type))
    query.diagonal = (int64_t)(row % m) + (int64_t)query.key_count - (int64_t)length;
  if (call->is_causal) query.ahead = 0;
  query.slope = value_or(problem, TP_SLOPES, query.head, 0);
  query.sink = value_or(problem, TP_SINKS, query.head, -INFINITY);
  return query;
}

size_t tp_key_offset(const tp_query_row *query, tp_part role, size_t key) {
  const tp_problem *problem = query->problem;
  const size_t *size = problem->grids[role].size, rows = size[TP_ROWS];
  const size_t kv_heads = problem->terms->own ? 1 : (size_t)problem->call.kv_heads;
  size_t outer = query->sequence;
  if (query->pages) outer = (size_t)query->pages[key / rows], key %= rows;
  return ((outer * kv_heads + query->kv_head) * rows + key) * size[TP_COLUMNS];
}

static double mask_at(const tp_query_row *query, size_t key) {
  if (!query->mask) return 0;
  if (query->problem->grids[TP_EXTRA].type != TP_I1) return query->mask[key];
  return query->mask[key] != 0 ? 0 : -INFINITY;
}

/* With maps, only the innermost loop of the keys counts. */
static int64_t distance_of(const tp_query_row *query, size_t key) {
  const int64_t keys = query->problem->call.keys;
  return ((int64_t)key < keys ? (int64_t)key : (int64_t)key % keys) - query->diagonal;
}

bool tp_is_hidden(const tp_query_row *query, size_t key) {
  const int64_t distance = distance_of(query, key);
  return distance > query->ahead || -distance > query->back || mask_at(query, key) == -INFINITY;
}

tp_attended tp_attended_new(tp_arena *arena, const tp_problem *problem) {
  tp_attended made = {.outputs =
                          TP_NEW_ARRAY(arena, double, problem->grids[TP_C].size[TP_COLUMNS])};
  double **const by_key[] = {&made.scores, &made.products, &made.magnitudes, &made.biases};
  for (size_t i = 0; i < TP_COUNT(by_key); i++)
    *by_key[i] = TP_NEW_ARRAY(arena, double, key_capacity(problem) + 1);
  return made;
}

static double capped(const tp_query_row *query, double score) {
  return query->cap != 0 ? query->cap * tanh(score / query->cap) : score;
}

static void score(const tp_query_row *query, size_t j, tp_attended *out) {
  const double *key = query->problem->values[TP_B] + tp_key_offset(query, TP_B, j);
  double product = 0, magnitude = 0;
  for (size_t d = 0; d < query->k; d++) {
    product += query->values[d] * key[d];
    magnitude += fabs(query->values[d] * key[d]);
  }
  out->products[j] = product *= query->scale;
  out->magnitudes[j] = magnitude * fabs(query->scale);
  const double bias = out->biases[j] =
      mask_at(query, j) - query->slope * fabs((double)distance_of(query, j));
  out->scores[j] = query->caps_last ? capped(query, product + bias) : capped(query, product) + bias;
}

void tp_attend(const tp_query_row *query, tp_attended *out) {
  const size_t count = query->key_count;
  double largest = out->scores[count] = query->sink;
  out->sees_key = false;
  for (size_t j = 0; j < count; j++) {
    if (tp_is_hidden(query, j))
      out->scores[j] = query->caps_last && query->cap != 0 ? -query->cap : -INFINITY;
    else
      score(query, j, out);
    out->sees_key |= out->scores[j] != -INFINITY;
    if (out->scores[j] > largest) largest = out->scores[j];
  }
  double total = query->sink == -INFINITY ? 0 : exp(query->sink - largest);
  double *restrict outputs = out->outputs;
  for (size_t e = 0; e < query->n; e++) outputs[e] = 0;
  for (size_t j = 0; j < count; j++) {
    if (out->scores[j] == -INFINITY) continue;
    const double weight = exp(out->scores[j] - largest);
    const double *value = query->problem->values[TP_V] + tp_key_offset(query, TP_V, j);
    total += weight;
    for (size_t e = 0; e < query->n; e++) outputs[e] += weight * value[e];
  }
  out->largest = largest;
  out->log_sum = largest + log(total);
  if (total == 0 && query->problem->call.contract->masked_rows == TP_MASKED_ROWS_ZERO) return;
  for (size_t e = 0; e < query->n; e++) outputs[e] = total == 0 ? NAN : outputs[e] / total;
}

double tp_log_base_factor(const tp_contract *contract) {
  return contract->log_sum_exp == TP_LOG_SUM_EXP_BASE_2 ? M_LOG2E : 1;
}

static void expect_below(tp_arena *arena, const tp_problem *problem, tp_part role, double end) {
  for (size_t i = 0; problem->values[role] && i < tp_grid_count(&problem->grids[role]); i++)
    if (!(problem->values[role][i] >= 0 && problem->values[role][i] < end))
      tp_raise(arena->ctx, TP_INVALID_INPUT, TP_NOWHERE, "entry %zu of %s is out of range", i,
               problem->terms->family->operands[role].name);
}

void tp_attention_compute(tp_arena *arena, const tp_problem *problem, double *const *out_values) {
  const size_t *size = problem->grids[TP_C].size, n = size[TP_COLUMNS];
  expect_below(arena, problem, TP_KEY_LENGTHS, (double)key_capacity(problem) + 1);
  expect_below(arena, problem, TP_QUERY_LENGTHS, (double)size[TP_ROWS] + 1);
  expect_below(arena, problem, TP_PAGE_TABLE, (double)problem->call.key.shape[0]);
  tp_attended result = tp_attended_new(arena, problem);
  for (size_t row = 0; row < size[TP_BATCHES] * size[TP_ROWS]; row++) {
    const tp_query_row query = tp_query_at(problem, row);
    if (query.is_padding) continue;
    tp_attend(&query, &result);
    for (size_t e = 0; e < n; e++)
      out_values[TP_C][row * n + e] = result.outputs[e] * query.value_scale;
    if (out_values[TP_LOG_SUMS])
      out_values[TP_LOG_SUMS][row] = result.log_sum * tp_log_base_factor(problem->call.contract);
  }
}
