/* What against_torch.py calls. */
#include <math.h>
#include <tileproof/kernels.h>

TP_API tp_status tp_bench_attention(const float *query, const float *key, const float *value,
                                    float *out, int64_t keys, int64_t head, bool causal) {
  const int64_t shape[] = {keys, head};
  const tp_strided q = tp_strided_dense(query, TP_F32, 2, shape);
  const tp_strided k = tp_strided_dense(key, TP_F32, 2, shape);
  const tp_strided v = tp_strided_dense(value, TP_F32, 2, shape);
  const tp_strided o = tp_strided_dense(out, TP_F32, 2, shape);
  const tp_attention_rules rules = {sizeof rules, 1 / sqrtf((float)head), .causal = causal};
  return tp_attention(&q, &k, &v, NULL, &o, &rules, &(tp_launch){sizeof(tp_launch), .threads = 1});
}
