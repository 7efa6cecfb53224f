#include "attention/attention.h"

#include <math.h>

/* Scratch holds whole heads for a few hundred positions, and its size must not overflow. */
#define MOST_FEATURES (INT64_C(1) << 32)

float *tpk_take_floats(char *base, int64_t *used, int64_t count) {
  float *taken = base ? (float *)(base + *used) : NULL;
  *used += tpk_round_up(count * (int64_t)sizeof(float), TPK_LINE);
  return taken;
}

tpk_tensor tpk_widen_matrix(const tpk_call *call, float *to, const tpk_tensor *matrix) {
  const tpk_tensor wide = tpk_dense_like(matrix, TP_F32, (char *)to);
  tpk_copy(call, &wide, matrix);
  return wide;
}

void tpk_store_outputs(const tpk_attention *a, tpk_span queries, const tpk_tensor *results) {
  const tpk_tensor out = tpk_span_of(&a->out, queries);
  tpk_copy(&a->call, &out, results);
}

static inline void terms_of_bits(float *restrict terms, const char *bits, int64_t stride,
                                 int64_t count) {
  for (int64_t j = 0; j < count; j++) terms[j] = bits[j * stride] & 1 ? 0.0F : -INFINITY;
}

void tpk_mask_terms(const tpk_attention *a, float *terms, tpk_span queries, int64_t first_key,
                    int64_t keys) {
  if (!a->masked) {
    for (int64_t at = 0; at < queries.count * keys; at++) terms[at] = 0;
    return;
  }
  tpk_tensor mask = tpk_span_of(&a->mask, queries);
  mask.data += first_key * mask.stride[1];
  mask.size[1] = keys;
  if (mask.type != TP_I1) {
    tpk_widen_matrix(&a->call, terms, &mask);
    return;
  }
  for (int64_t i = 0; i < queries.count; i++, terms += keys) {
    const char *bits = mask.data + i * mask.stride[0];
    /* The constant stride lets the compiler vectorize. */
    mask.stride[1] == 1 ? terms_of_bits(terms, bits, 1, keys)
                        : terms_of_bits(terms, bits, mask.stride[1], keys);
  }
}

static bool is_narrow_float(tp_dtype type) {
  return type == TP_F32 || type == TP_F16 || type == TP_BF16;
}

static bool has_shape(const tpk_tensor *tensor, int64_t batch, int64_t heads, int64_t positions,
                      int64_t features) {
  const int64_t *size = tensor->size;
  return size[TPK_SEQUENCE_BATCH] == batch && size[TPK_HEAD] == heads &&
         size[TPK_POSITION] == positions && size[TPK_FEATURE] == features;
}

static tp_status check_shapes(tpk_attention *a) {
  const int64_t batch = a->query.size[TPK_SEQUENCE_BATCH], heads = a->query.size[TPK_HEAD];
  const int64_t queries = a->query.size[TPK_POSITION], k1 = a->query.size[TPK_FEATURE];
  const int64_t key_heads = a->key.size[TPK_HEAD], keys = a->key.size[TPK_POSITION];
  const int64_t n = a->value.size[TPK_FEATURE];
  if (!has_shape(&a->key, batch, key_heads, keys, k1) ||
      !has_shape(&a->value, batch, key_heads, keys, n) ||
      !has_shape(&a->out, batch, heads, queries, n) ||
      (a->masked && !has_shape(&a->mask, batch, heads, queries, keys)))
    return tpk_fail(&a->call, TP_INVALID_INPUT, "the shapes do not agree");
  a->group = key_heads ? heads / key_heads : 0;
  if (a->group * key_heads != heads)
    return tpk_fail(&a->call, TP_INVALID_INPUT, "the key heads do not divide the query heads");
  if (tpk_max(k1, n) > MOST_FEATURES)
    return tpk_fail(&a->call, TP_INVALID_INPUT, "a head size is above 2^32");
  return TP_OK;
}

tp_status tp_attention(const tp_strided *query, const tp_strided *key, const tp_strided *value,
                       const tp_strided *mask, const tp_strided *out,
                       const tp_attention_rules *rules, tp_launch *launch) {
  tpk_attention a = {.masked = mask != NULL};
  const tpk_call *call = &a.call;
  TPK_TRY(tpk_call_begin(&a.call, launch));
  if (!rules || rules->size < sizeof *rules)
    return tpk_fail(call, TP_INVALID_INPUT, "the rules are missing, or their size is not set");
  TPK_TRY(tpk_check_output(call, out, &a.out));
  const tp_strided *views[] = {query, key, value, mask};
  tpk_tensor *inputs[] = {&a.query, &a.key, &a.value, &a.mask};
  for (int i = 0; i < 3 + a.masked; i++) {
    TPK_TRY(tpk_check_input(call, views[i], inputs[i]));
    TPK_TRY(tpk_check_apart(call, inputs[i], &a.out));
    if (a.out.rank < 2 || a.out.rank > TPK_ATTENTION_RANK || inputs[i]->rank != a.out.rank)
      return tpk_fail(call, TP_INVALID_INPUT, "the operands must have one rank, from 2 to 4");
    tpk_raise_rank(inputs[i], TPK_ATTENTION_RANK);
  }
  tpk_raise_rank(&a.out, TPK_ATTENTION_RANK);
  if (!is_narrow_float(a.query.type) || a.key.type != a.query.type ||
      a.value.type != a.query.type || !is_narrow_float(a.out.type) ||
      (a.masked && a.mask.type != TP_I1 && !is_narrow_float(a.mask.type)))
    return tpk_fail(call, TP_UNSUPPORTED, "no attention kernel takes these types");
  TPK_TRY(check_shapes(&a));

  const int64_t keys = a.key.size[TPK_POSITION], queries = a.query.size[TPK_POSITION];
  a.scale = rules->scale;
  a.scales_first = a.masked || !(a.scale > 0x1p-60F && a.scale < 0x1p60F);
  a.to_base_2 = (float)(M_LOG2E * (a.scales_first ? 1 : a.scale));
  a.masked_row = rules->nan_for_masked_rows ? NAN : 0;
  a.reach = rules->causal ? tpk_max(tpk_min(rules->causal_offset, keys), -queries) : keys;
  if (tpk_count(&a.out) == 0) return TP_OK;
  return tpk_is_narrow_attention(&a) ? tpk_attend_narrow(&a) : tpk_attend_tiled(&a);
}
