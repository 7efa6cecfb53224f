#include "sweep/naive.h"

#include "base/array.h"

#include <math.h>

static void add_product(size_t m, size_t n, size_t k, const double *a, double a_zero,
                        const double *b, double b_zero, double *restrict sums) {
  for (size_t i = 0; i < m; i++)
    for (size_t p = 0; p < k; p++)
      for (size_t j = 0; j < n; j++)
        sums[i * n + j] += (a[i * k + p] - a_zero) * (b[p * n + j] - b_zero);
}

void tp_naive_contraction(tp_arena *arena, const tp_problem *problem, double *out_values) {
  (void)arena;
  const tp_kernel_call *call = &problem->call;
  const size_t *a_size = problem->grids[TP_A].size, *c_size = problem->grids[TP_C].size;
  const size_t m = c_size[TP_ROWS], n = c_size[TP_COLUMNS], k = a_size[TP_COLUMNS];
  const size_t count = tp_grid_count(&problem->grids[TP_C]);
  for (size_t i = 0; i < count; i++) out_values[i] = 0;
  for (size_t b = 0; b < a_size[TP_BATCHES]; b++)
    add_product(m, n, k, problem->values[TP_A] + b * m * k, (double)call->a_zero_point,
                problem->values[TP_B] + b * k * n, (double)call->b_zero_point,
                out_values + b % c_size[TP_BATCHES] * m * n);
  for (size_t i = 0; i < count; i++) {
    out_values[i] *= call->alpha;
    if (call->beta != 0) out_values[i] += call->beta * problem->values[TP_C][i];
    if (problem->values[TP_EXTRA]) out_values[i] += problem->values[TP_EXTRA][i % (m * n)];
  }
}

const int64_t *tp_naive_pack_sources(tp_arena *arena, const tp_kernel_call *call) {
  const bool packs = call->contract->op == TP_CONTRACT_PACK;
  const tp_buffer *plain = packs ? &call->a : &call->c, *packed = packs ? &call->c : &call->a;
  size_t count = 1;
  for (size_t d = 0; d < packed->rank; d++) count *= (size_t)packed->shape[d];
  int64_t *sources = TP_NEW_ARRAY(arena, int64_t, count), index[TP_BUFFER_MAX_RANK] = {0};
  for (size_t i = 0; i < count; i++, tp_next_index(index, packed->shape, packed->rank)) {
    int64_t from[TP_CONTRACT_MAX_TILES] = {0};
    for (size_t d = 0; d < plain->rank; d++) from[call->outer_dims_perm[d]] = index[d];
    for (size_t t = 0; t < call->tile_count; t++) {
      int64_t *tiled = &from[call->inner_dims_pos[t]];
      *tiled = *tiled * call->inner_tiles[t] + index[plain->rank + t];
    }
    for (size_t d = 0; d < plain->rank && sources[i] >= 0; d++)
      sources[i] = from[d] < plain->shape[d] ? sources[i] * plain->shape[d] + from[d] : -1;
  }
  return sources;
}

void tp_naive_packing(tp_arena *arena, const tp_problem *problem, double *out_values) {
  const bool packs = problem->call.contract->op == TP_CONTRACT_PACK;
  const int64_t *sources = tp_naive_pack_sources(arena, &problem->call);
  const double *in = problem->values[TP_A];
  for (size_t i = 0, count = tp_grid_count(&problem->grids[packs ? TP_C : TP_A]); i < count; i++) {
    if (packs)
      out_values[i] = sources[i] < 0 ? problem->call.padding_value : in[sources[i]];
    else if (sources[i] >= 0)
      out_values[sources[i]] = in[i];
  }
}

static double mask_at(const tp_problem *problem, size_t batch, size_t query, size_t key) {
  const size_t *size = problem->grids[TP_EXTRA].size;
  if (!problem->values[TP_EXTRA]) return 0;
  const double value =
      problem->values[TP_EXTRA][(batch * size[TP_ROWS] + query) * size[TP_COLUMNS] + key];
  return problem->grids[TP_EXTRA].type != TP_I1 ? value : value != 0 ? 0 : -INFINITY;
}

bool tp_is_hidden(const tp_problem *problem, size_t batch, size_t query, size_t key) {
  const tp_kernel_call *call = &problem->call;
  return mask_at(problem, batch, query, key) == -INFINITY ||
         (call->is_causal &&
          (int64_t)key % call->keys - (int64_t)query % call->m > call->causal_offset);
}

void tp_naive_attention_row(const tp_problem *problem, size_t batch, size_t query, size_t key_count,
                            double *out_scores, double *out_values) {
  const size_t m = problem->grids[TP_A].size[TP_ROWS], k = problem->grids[TP_A].size[TP_COLUMNS];
  const size_t keys = problem->grids[TP_V].size[TP_ROWS], n = problem->grids[TP_V].size[TP_COLUMNS];
  const double *q = problem->values[TP_A] + (batch * m + query) * k;
  const double *key = problem->values[TP_B] + batch * keys * k;
  const double *value = problem->values[TP_V] + batch * keys * n;

  double largest = -INFINITY, total = 0;
  for (size_t j = 0; j < key_count; j++) {
    double dot = 0;
    for (size_t d = 0; d < k; d++) dot += q[d] * key[j * k + d];
    out_scores[j] = tp_is_hidden(problem, batch, query, j)
                        ? -INFINITY
                        : problem->call.scale * dot + mask_at(problem, batch, query, j);
    if (out_scores[j] > largest) largest = out_scores[j];
  }
  for (size_t e = 0; e < n; e++) out_values[e] = 0;
  for (size_t j = 0; j < key_count; j++) {
    if (out_scores[j] == -INFINITY) continue;
    const double weight = exp(out_scores[j] - largest);
    total += weight;
    for (size_t e = 0; e < n; e++) out_values[e] += weight * value[j * n + e];
  }
  if (total == 0 && problem->terms->contract.masked_rows == TP_MASKED_ROWS_ZERO) return;
  for (size_t e = 0; e < n; e++) out_values[e] = total == 0 ? NAN : out_values[e] / total;
}

void tp_naive_attention(tp_arena *arena, const tp_problem *problem, double *out_values) {
  const size_t *size = problem->grids[TP_C].size, keys = problem->grids[TP_V].size[TP_ROWS];
  double *scores = TP_NEW_ARRAY(arena, double, keys);
  for (size_t b = 0; b < size[TP_BATCHES]; b++)
    for (size_t i = 0; i < size[TP_ROWS]; i++, out_values += size[TP_COLUMNS])
      tp_naive_attention_row(problem, b, i, keys, scores, out_values);
}
