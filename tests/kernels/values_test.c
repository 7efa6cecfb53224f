/* What the oracle's sweep does not reach: sizes past the outer blocks, thread counts on inexact
 * data, negative strides, streaming stores, and every 16-bit float. */
#include "adapter.h"
#include "support/test.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <tileproof/case.h>
#include <tileproof/number.h>

#define FOR_EACH_PATH(launch)                                                                      \
  for (tp_launch launch = {sizeof launch, TP_ISA_PORTABLE, .threads = 1}; tp_isa_name(launch.isa); \
       launch.isa++)                                                                               \
    if (isa_runs(launch.isa))

static float *random_floats(int64_t count) {
  float *data = malloc((size_t)count * sizeof *data);
  assert_non_null(data);
  for (int64_t i = 0; i < count; i++) data[i] = (float)(2 * drand48() - 1);
  return data;
}

static const struct large {
  const char *name;
  type_triple types;
  int64_t m, n, k;
  bool is_b_transposed;
} large_products[] = {
    {"several blocks of A", {TP_F32, TP_F32, TP_F32}, 1700, 70, 1031, false},
    {"several blocks of B", {TP_F64, TP_F64, TP_F64}, 401, 300, 523, false},
    {"several biased blocks", {TP_I8, TP_I8, TP_I32}, 19, 300, 4101, false},
    {"several widened blocks", {TP_F16, TP_F16, TP_F32}, 50, 300, 1031, false},
    {"one long row", {TP_F32, TP_F32, TP_F32}, 1, 4500, 75, false},
    {"a few long rows", {TP_BF16, TP_BF16, TP_F32}, 9, 8203, 75, false},
    {"narrow, by rows", {TP_F32, TP_F32, TP_F32}, 31, 1043, 77, false},
    {"narrow, by columns", {TP_F32, TP_F32, TP_F32}, 15, 211, 2101, true},
    {"narrow the other way", {TP_F32, TP_F32, TP_F32}, 301, 3, 1301, true},
    {"narrow bytes, by rows", {TP_U8, TP_I8, TP_I32}, 3, 2811, 101, false},
    {"narrow bytes, by columns", {TP_U8, TP_I8, TP_I32}, 15, 211, 4203, true},
    {"blocks of bytes, by rows", {TP_U8, TP_I8, TP_I32}, 55, 331, 1101, false},
    {"blocks of bytes, by columns", {TP_I8, TP_I8, TP_I32}, 55, 331, 1101, true},
    {"A packed in place of B", {TP_F32, TP_F32, TP_F32}, 37, 211, 1301, true},
    {"several blocks of B, by columns", {TP_F32, TP_F32, TP_F32}, 305, 301, 523, true},
    {"a small B, transposed first", {TP_F32, TP_F32, TP_F32}, 37, 48, 67, true},
    {"one row of bytes", {TP_U8, TP_I8, TP_I32}, 1, 4211, 103, false},
    {"one row and several blocks", {TP_F32, TP_F32, TP_F32}, 1, 75, 7001, false},
    {"two rows and deep panels", {TP_F32, TP_F32, TP_F32}, 2, 75, 1536, false},
};

static tp_buffer new_matrix(tp_dtype type, int64_t rows, int64_t columns) {
  void *data = malloc((size_t)(rows * columns) * tp_dtype_size(type));
  assert_non_null(data);
  return (tp_buffer){data, type, 2, {rows, columns}, {columns, 1}, false, columns};
}

static void large_product_is_exact(void **state) {
  const struct large *row = *state;
  const type_triple t = row->types;
  const tp_contract contract = tuned_contract(TP_CONTRACT_MATMUL, t.a, t.b, t.c);
  tp_kernel_call call = {sizeof call,
                         &contract,
                         1,
                         row->m,
                         row->n,
                         row->k,
                         new_matrix(t.a, row->m, row->k),
                         new_matrix(t.b, row->k, row->n),
                         new_matrix(t.c, row->m, row->n),
                         .alpha = 1};
  if (row->is_b_transposed) call.b.strides[0] = 1, call.b.strides[1] = row->k;
  tp_context *ctx;
  assert_int_equal(tp_context_create(&ctx), TP_OK);
  assert_int_equal(tp_fill_exact(ctx, &call, 1), TP_OK);
  static const adapter ways[] = {{.threads = 1},
                                 {.threads = 3},
                                 {.threads = 3, .prepacks = true},
                                 {.isa = TP_ISA_PORTABLE, .threads = 1}};
  for (size_t i = 0; i < TEST_COUNT(ways); i++) {
    adapter way = ways[i];
    int64_t wrong[3];
    memset(call.c.data, 0x7F, (size_t)(row->m * row->n) * tp_dtype_size(t.c));
    assert_int_equal(call_tuned_kernel(&call, &way), TP_OK);
    assert_int_equal(tp_judge_exact(ctx, &call, 1, wrong), TP_OK);
    assert_int_equal(wrong[1], -1);
  }
  tp_context_destroy(ctx);
  free(call.a.data), free(call.b.data), free(call.c.data);
}

/* Bytes take another way if all of A is from 0 to 127, so one larger byte must be noticed wherever
 * it is. A pair of products saturates 16 bits if it is not. */
static const struct byte_shape {
  const char *name;
  int64_t m, n, k, gap; /* Between the rows of A. */
} byte_shapes[] = {
    {"bytes, shorter than a vector", 19, 21, 14, 0},
    {"bytes with gaps", 18, 41, 70, 3},
    {"bytes in two blocks", 17, 35, 1099, 0},
};

static void expect_byte_product(const struct byte_shape *s, const tp_strided *lhs,
                                const tp_strided *rhs) {
  const int64_t count = s->m * s->n;
  int32_t *expected = calloc(2 * (size_t)count, sizeof *expected), *actual = expected + count;
  assert_non_null(expected);
  for (int64_t at = 0; at < count; at++)
    for (int64_t k = 0; k < s->k; k++) {
      const uint8_t a = ((uint8_t *)lhs->data)[at / s->n * lhs->strides[0] + k];
      const int8_t *b = (int8_t *)rhs->data + k * rhs->strides[0] + at % s->n * rhs->strides[1];
      expected[at] += (lhs->type == TP_I8 ? (int8_t)a : a) * *b;
    }
  const tp_strided out = tp_strided_matrix(actual, TP_I32, s->m, s->n, s->n, 1);
  FOR_EACH_PATH(launch) {
    assert_int_equal(tp_matmul(lhs, rhs, &out, TP_STORE_OVERWRITE, &launch), TP_OK);
    assert_memory_equal(actual, expected, (size_t)count * sizeof *actual);
  }
  free(expected);
}

static void one_large_byte_is_noticed(void **state) {
  const struct byte_shape *s = *state;
  const int64_t pitch = s->k + s->gap, last = (s->m - 1) * pitch + s->k - 1;
  uint8_t *a = calloc((size_t)last + 1, 1);
  int8_t *b = malloc((size_t)(s->k * s->n));
  assert_true(a && b);
  for (int64_t i = 0; i <= last; i++) a[i] = (uint8_t)(127 - lrand48() % 8);
  for (int64_t i = 0; i < s->k * s->n; i++) b[i] = (int8_t)(i % 5 ? lrand48() % 8 - 128 : 127);
  const int64_t places[] = {0, s->k - 1, pitch, s->m / 2 * pitch + s->k / 2, last - 1, last};
  for (int form = 0; form < 4; form++) {
    const tp_strided lhs = tp_strided_matrix(a, form & 1 ? TP_I8 : TP_U8, s->m, s->k, pitch, 1);
    const tp_strided rhs = form & 2 ? tp_strided_matrix(b, TP_I8, s->k, s->n, 1, s->k)
                                    : tp_strided_matrix(b, TP_I8, s->k, s->n, s->n, 1);
    expect_byte_product(s, &lhs, &rhs);
    for (size_t i = 0; i < TEST_COUNT(places); i++) {
      a[places[i]] ^= 0x80;
      expect_byte_product(s, &lhs, &rhs);
      a[places[i]] ^= 0x80;
    }
  }
  free(a), free(b);
}

static const struct threaded {
  const char *name;
  bool attention;
  int64_t m, n, k;
} threaded_calls[] = {
    {"packed matmul", false, 390, 75, 1100},      {"matmul with a small B", false, 101, 83, 2100},
    {"matrix times vector", false, 900, 1, 1100}, {"vector times matrix", false, 1, 4200, 300},
    {"a few rows", false, 9, 1500, 300},          {"causal attention", true, 700, 24, 24},
};

static void threads_do_not_change_the_bits(void **state) {
  const struct threaded *row = *state;
  const int64_t m = row->m, n = row->n, k = row->k, b_rows = row->attention ? m : k;
  float *a = random_floats(m * k), *b = random_floats(b_rows * n),
        *results = random_floats(2 * m * n);
  const tp_strided lhs = tp_strided_matrix(a, TP_F32, m, k, k, 1);
  const tp_strided rhs = tp_strided_matrix(b, TP_F32, b_rows, n, n, 1);
  tp_attention_rules rules = TP_ATTENTION_RULES_INIT;
  rules.causal = true;
  static const int counts[] = {1, 2, 3, 7, 26};
  for (size_t i = 0; i < TEST_COUNT(counts); i++) {
    float *c = results + (i ? m * n : 0);
    memset(c, 0xFF, (size_t)(m * n) * sizeof *c);
    const tp_strided out = tp_strided_matrix(c, TP_F32, m, n, n, 1);
    tp_launch launch = {sizeof launch, .threads = counts[i]};
    assert_int_equal(row->attention ? tp_attention(&lhs, &rhs, &rhs, NULL, &out, &rules, &launch)
                                    : tp_matmul(&lhs, &rhs, &out, TP_STORE_OVERWRITE, &launch),
                     TP_OK);
    assert_true(isfinite(c[m * n - 1]) != 0);
    assert_memory_equal(c, results, (size_t)(m * n) * sizeof *c);
  }
  free(a), free(b), free(results);
}

static void negative_strides_reverse_an_operand(void **state) {
  (void)state;
  enum { N = 37, LAST = N * N - 1 };
  float a[N * N], b[N * N], c[N * N];
  for (int i = 0; i <= LAST; i++) a[i] = (float)(i % 11 - 5), b[i] = (float)(i % 13 - 6);
  for (int reversed = 0; reversed < 64; reversed++) {
    tp_strided views[3];
    float *data[] = {a, b, c};
    for (int v = 0; v < 3; v++) {
      const int64_t up = reversed >> 2 * v & 1, left = reversed >> 2 * v >> 1 & 1;
      views[v] = tp_strided_matrix(data[v] + (up * N + left) * (N - 1), TP_F32, N, N, up ? -N : N,
                                   left ? -1 : 1);
    }
    assert_int_equal(tp_matmul(&views[0], &views[1], &views[2], TP_STORE_OVERWRITE, NULL), TP_OK);
#define AT(v, i, j) ((float *)views[v].data)[(i)*views[v].strides[0] + (j)*views[v].strides[1]]
    for (int64_t i = 0; i < N; i++)
      for (int64_t j = 0; j < N; j++) {
        float sum = 0;
        for (int64_t k = 0; k < N; k++) sum += AT(0, i, k) * AT(1, k, j);
        assert_true(AT(2, i, j) == sum);
      }
  }
}

/* Above 16 MiB, a pack streams its result past the caches. */
static void huge_packs_are_right(void **state) {
  (void)state;
  enum { ROWS = 2048, COLUMNS = 2064 };
  const int64_t count = (int64_t)ROWS * COLUMNS;
  uint32_t *plain = malloc(2 * (size_t)count * sizeof *plain), *packed = plain + count;
  assert_non_null(plain);
  for (uint32_t i = 0; i < count; i++) plain[i] = i;
  const tp_strided from = tp_strided_matrix(plain, TP_I32, ROWS, COLUMNS, COLUMNS, 1);
  for (int64_t rhs = 0; rhs < 2; rhs++)
    for (int64_t tile = 8; tile <= 16; tile *= 2) {
      const int64_t order[] = {rhs, !rhs}, tiles = from.shape[rhs] / tile, k = from.shape[!rhs];
      const tp_strided to = tp_strided_dense(packed, TP_I32, 4, (int64_t[]){tiles, k, tile, 1});
      assert_int_equal(tp_pack(&from, &to, order, order, NULL, NULL), TP_OK);
      const uint32_t *at = packed;
      int64_t wrong = 0;
      for (int64_t t = 0; t < tiles; t++)
        for (int64_t j = 0; j < k; j++)
          for (int64_t i = t * tile; i < (t + 1) * tile; i++)
            wrong += *at++ != (rhs ? j * COLUMNS + i : i * COLUMNS + j);
      assert_int_equal(wrong, 0);
    }
  free(plain);
}

/* x + x * 2^-p lands on, beside or between neighbours of x, so this rounds in every binade. */
static void sixteen_bit_results_round_once(void **state) {
  (void)state;
  enum { COUNT = 1 << 16 };
  static uint16_t all[COUNT], expected[COUNT], actual[COUNT];
  for (int i = 0; i < COUNT; i++) all[i] = (uint16_t)i;
  static const struct {
    tp_dtype type;
    uint16_t factor, infinity;
  } rows[] = {{TP_F16, 0x1000, 0x7C00}, {TP_F16, 0x3A00, 0x7C00}, {TP_BF16, 0x3B80, 0x7F80}};
  tp_context *ctx;
  assert_int_equal(tp_context_create(&ctx), TP_OK);
  for (size_t r = 0; r < TEST_COUNT(rows); r++) {
    const tp_dtype type = rows[r].type;
    const tp_contract contract = tuned_contract(TP_CONTRACT_MATMUL, type, type, type);
    tp_kernel_call call = {sizeof call,
                           &contract,
                           1,
                           1,
                           COUNT,
                           1,
                           {(void *)&rows[r].factor, type, 2, {1, 1}, {1, 1}, false, 1},
                           {all, type, 2, {1, COUNT}, {COUNT, 1}, false, COUNT},
                           {expected, type, 2, {1, COUNT}, {COUNT, 1}, false, COUNT},
                           .alpha = 1,
                           .beta = 1};
    memcpy(expected, all, sizeof all);
    assert_int_equal(tp_reference(ctx, &call), TP_OK);
    call.c.data = actual;
    FOR_EACH_PATH(launch) {
      memcpy(actual, all, sizeof all);
      assert_int_equal(call_tuned_kernel(&call, &(adapter){.isa = launch.isa}), TP_OK);
      for (int i = 0; i < COUNT; i++) {
        if ((expected[i] & 0x7FFF) > rows[r].infinity)
          assert_true((actual[i] & 0x7FFF) > rows[r].infinity);
        else if (i & 0x7FFF)
          assert_int_equal(actual[i], expected[i]);
      }
    }
  }
  tp_context_destroy(ctx);
}

/* With scores 0 and x and values 0 and 1, attention is the logistic function of x. */
static void softmax_is_accurate(void **state) {
  (void)state;
  enum { COUNT = 4001 };
  static float x[COUNT], y[COUNT], zero_and_one[] = {0, 1};
  for (int i = 0; i < COUNT; i++) x[i] = (float)(i - 2000) / 100;
  const tp_strided query = tp_strided_matrix(x, TP_F32, COUNT, 1, 1, 1);
  const tp_strided pair = tp_strided_matrix(zero_and_one, TP_F32, 2, 1, 1, 1);
  const tp_strided out = tp_strided_matrix(y, TP_F32, COUNT, 1, 1, 1);
  FOR_EACH_PATH(launch) for (int sign = -1; sign <= 1; sign++) {
    const tp_attention_rules rules = {sizeof rules, .scale = (float)sign};
    assert_int_equal(tp_attention(&query, &pair, &pair, NULL, &out, &rules, &launch), TP_OK);
    for (int i = 0; i < COUNT; i++) {
      const double score = (double)x[i] * sign, exact = 1 / (1 + exp(-score));
      assert_true(fabs(y[i] - exact) <= exact * 0x1p-24 * (6 + 2 * fabs(score)));
    }
  }
}

static const struct decoding {
  const char *name;
  int64_t queries, keys;
  int64_t first_seen, end_seen; /* Keys outside are NaN and masked; or 0 and 0, for no mask. */
  int64_t causal_offset;
} decodings[] = {
    {"one query, several blocks of keys", 1, 4503, 0, 0, 4503},
    {"three causal queries across the end of a block", 3, 2101, 0, 0, 2046},
    {"two queries, whole blocks masked", 2, 6211, 2077, 4083, 6211},
    {"seven queries, masked and causal", 7, 701, 201, 690, 571},
};

enum { DECODED_FEATURES = 37 };

static void attend_in_f64(const struct decoding *row, int64_t i, const float *query,
                          const float *keys, const float *values, double *out) {
  double total = 0;
  memset(out, 0, DECODED_FEATURES * sizeof *out);
  for (int64_t key = 0; key < row->keys && key <= i + row->causal_offset; key++) {
    double score = 0;
    for (int f = 0; f < DECODED_FEATURES; f++)
      score += (double)query[i * DECODED_FEATURES + f] * keys[key * DECODED_FEATURES + f];
    if (isnan(score)) continue;
    const double weight = exp(score / 2);
    total += weight;
    for (int f = 0; f < DECODED_FEATURES; f++)
      out[f] += weight * values[key * DECODED_FEATURES + f];
  }
  for (int f = 0; f < DECODED_FEATURES; f++) out[f] /= total;
}

static void decoding_matches_f64(void **state) {
  const struct decoding *row = *state;
  const int64_t m = row->queries, count = row->keys, n = DECODED_FEATURES;
  float *q = random_floats(m * n), *k = random_floats(count * n), *v = random_floats(count * n),
        *results = random_floats(m * n), *terms = random_floats(count);
  for (int64_t i = 0; i < m; i++) q[i * n] = 2;
  for (int64_t key = 0; key < count; key++) {
    const bool is_seen = !row->end_seen || (key >= row->first_seen && key < row->end_seen);
    terms[key] = is_seen ? 0 : -INFINITY;
    /* Later keys score higher, so that each block rescales what came before. */
    k[key * n] = is_seen ? 3 * (float)key / (float)count : NAN;
    if (!is_seen) v[key * n] = NAN;
  }
  const tp_strided query = tp_strided_matrix(q, TP_F32, m, n, n, 1);
  const tp_strided key = tp_strided_matrix(k, TP_F32, count, n, n, 1);
  const tp_strided value = tp_strided_matrix(v, TP_F32, count, n, n, 1);
  const tp_strided mask = tp_strided_matrix(terms, TP_F32, m, count, 0, 1);
  const tp_strided out = tp_strided_matrix(results, TP_F32, m, n, n, 1);
  const tp_attention_rules rules = {sizeof rules, 0.5F, true, .causal_offset = row->causal_offset};
  FOR_EACH_PATH(launch) {
    assert_int_equal(
        tp_attention(&query, &key, &value, row->end_seen ? &mask : NULL, &out, &rules, &launch),
        TP_OK);
    for (int64_t i = 0; i < m; i++) {
      double expected[DECODED_FEATURES];
      attend_in_f64(row, i, q, k, v, expected);
      for (int64_t f = 0; f < n; f++) assert_true(fabs(results[i * n + f] - expected[f]) < 2e-6);
    }
  }
  free(q), free(k), free(v), free(results), free(terms);
}

static void sums_that_overflow_f32_still_average(void **state) {
  (void)state;
  float zero = 0, huge = 3e38F, mean = 0;
  const tp_strided query = tp_strided_matrix(&zero, TP_F32, 1, 1, 0, 0);
  const tp_strided key = tp_strided_matrix(&zero, TP_F32, 500, 1, 0, 0);
  const tp_strided value = tp_strided_matrix(&huge, TP_F32, 500, 1, 0, 0);
  const tp_strided out = tp_strided_matrix(&mean, TP_F32, 1, 1, 1, 1);
  const tp_attention_rules rules = TP_ATTENTION_RULES_INIT;
  assert_int_equal(tp_attention(&query, &key, &value, NULL, &out, &rules, NULL), TP_OK);
  assert_true(mean == huge);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(negative_strides_reverse_an_operand), cmocka_unit_test(huge_packs_are_right),
      cmocka_unit_test(sixteen_bit_results_round_once), cmocka_unit_test(softmax_is_accurate),
      cmocka_unit_test(sums_that_overflow_f32_still_average)};
  return RUN_ROWS(large_products, large_product_is_exact) +
         RUN_ROWS(byte_shapes, one_large_byte_is_noticed) +
         RUN_ROWS(decodings, decoding_matches_f64) +
         RUN_ROWS(threaded_calls, threads_do_not_change_the_bits) +
         cmocka_run_group_tests(tests, NULL, NULL);
}
