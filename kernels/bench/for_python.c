/* What against_torch.py calls. */
#include <math.h>
#include <tileproof/kernels.h>

/* `sizes` are the query heads, key heads, queries, keys and head size. */
TP_API tp_status tp_bench_attention(const float *query, const float *key, const float *value,
                                    float *out, const int64_t *sizes, bool causal) {
  const int64_t queries[] = {sizes[0], sizes[2], sizes[4]}, keys[] = {sizes[1], sizes[3], sizes[4]};
  const tp_strided q = tp_strided_dense(query, TP_F32, 3, queries);
  const tp_strided k = tp_strided_dense(key, TP_F32, 3, keys);
  const tp_strided v = tp_strided_dense(value, TP_F32, 3, keys);
  const tp_strided o = tp_strided_dense(out, TP_F32, 3, queries);
  const tp_attention_rules rules = {sizeof rules, 1 / sqrtf((float)sizes[4]), .causal = causal};
  return tp_attention(&q, &k, &v, NULL, &o, &rules, &(tp_launch){sizeof(tp_launch), .threads = 1});
}
