#include "attention/attention.h"

#include <math.h>

enum { MASK_CHUNK = 256 };

int64_t tpk_careful_scratch_bytes(const tpk_attention *a) {
  const int64_t k1 = a->query.size[TPK_FEATURE], n = a->out.size[TPK_FEATURE];
  return n * (int64_t)sizeof(double) + (n + 2 * k1) * (int64_t)sizeof(float);
}

static void read_row(const tpk_attention *a, float *to, const tpk_tensor *tensor, tpk_span row) {
  const tpk_tensor matrix = tpk_span_of(tensor, row);
  tpk_widen_matrix(&a->call, to, &matrix);
}

void tpk_attend_carefully(const tpk_attention *a, tpk_span query, char *scratch) {
  const int64_t k1 = a->query.size[TPK_FEATURE], n = a->out.size[TPK_FEATURE];
  const int64_t end = tpk_min(a->key.size[TPK_POSITION], query.first + a->reach + 1);
  double *sums = (double *)scratch, maximum = -INFINITY, total = 0;
  float *values = (float *)(sums + n), *q = values + n, *k = q + k1, terms[MASK_CHUNK];
  read_row(a, q, &a->query, query);
  for (int64_t i = 0; i < n; i++) sums[i] = 0;

  for (tpk_span key = {query.batch, query.head / a->group, 0, 1}; key.first < end && !isnan(total);
       key.first++) {
    const int64_t in_chunk = key.first % MASK_CHUNK;
    if (in_chunk == 0)
      tpk_mask_terms(a, terms, query, key.first, tpk_min(MASK_CHUNK, end - key.first));
    if (terms[in_chunk] == -INFINITY) continue;
    read_row(a, k, &a->key, key);
    double score = 0;
    for (int64_t i = 0; i < k1; i++) score += (double)q[i] * k[i];
    score = score * a->scale + terms[in_chunk];
    if (score == -INFINITY) continue;

    const double highest = fmax(maximum, score);
    const double rescale = exp(maximum - highest), weight = exp(score - highest);
    maximum = highest;
    total = total * rescale + weight;
    read_row(a, values, &a->value, key);
    for (int64_t i = 0; i < n; i++) sums[i] = sums[i] * rescale + weight * values[i];
  }
  for (int64_t i = 0; i < n; i++) values[i] = total == 0 ? a->masked_row : (float)(sums[i] / total);
  const tpk_tensor results = tpk_matrix((char *)values, TP_F32, 1, n, 0, sizeof(float));
  tpk_store_outputs(a, query, &results);
}
