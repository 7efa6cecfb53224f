/* The calls for those who own their loop, and the references on values worked out by hand. */
#include "base/random.h"
#include "kernels/zoo.h"
#include "support/test.h"

#include <math.h>
#include <tileproof/case.h>

static tp_context *ctx;

static tp_buffer dense(void *data, tp_dtype type, size_t rank, const int64_t *shape) {
  tp_buffer buffer = {.data = data, .type = type, .rank = rank};
  for (int64_t d = (int64_t)rank, stride = 1; d-- > 0; stride *= shape[d])
    buffer.shape[d] = shape[d], buffer.strides[d] = stride;
  return buffer;
}
#define DENSE(data, type, ...)                                                                     \
  dense(data, type, TEST_COUNT(((int64_t[]){__VA_ARGS__})), (int64_t[]){__VA_ARGS__})
#define CALL(its_contract, ...)                                                                    \
  (&(tp_kernel_call){.size = sizeof(tp_kernel_call), .contract = its_contract, __VA_ARGS__})

static void multiplies_nibbles(void **state) {
  (void)state;
  const tp_contract contract = TP_CONTRACT_INIT(TP_CONTRACT_MATMUL, TP_I16, TP_I4, TP_I32);
  int16_t a[] = {-300, 2};
  uint8_t b[] = {0xF1, 0x78}; /* 1 -1 / -8 7 */
  int32_t c[] = {10, 20};
  tp_kernel_call *call = CALL(&contract, .a = DENSE(a, TP_I16, 1, 2), .b = DENSE(b, TP_I4, 2, 2),
                              .c = DENSE(c, TP_I32, 1, 2), .alpha = 2, .beta = 1);
  assert_int_equal(tp_reference(ctx, call), TP_OK);
  assert_memory_equal(c, ((int32_t[]){-622, 648}), sizeof c);
  call->b.shape[0] = 3;
  assert_int_equal(tp_reference(ctx, call), TP_INVALID_INPUT);
  call->b.type = TP_I8;
  assert_int_equal(tp_reference(ctx, call), TP_INVALID_INPUT);
}

/* The example in linalg.pack's rules: p[a, b, c, i, j] = s[b, 3c + j, 2a + i]. */
static void packs_with_a_permutation(void **state) {
  (void)state;
  const tp_contract contract = TP_CONTRACT_INIT(TP_CONTRACT_PACK, TP_I32, 0, TP_I32);
  int32_t source[5][6][7], packed[4][5][2][2][3];
  for (int32_t i = 0; i < 5 * 6 * 7; i++) source[i / 42][i / 7 % 6][i % 7] = i;
  tp_kernel_call *call =
      CALL(&contract, .a = DENSE(source, TP_I32, 5, 6, 7),
           .c = DENSE(packed, TP_I32, 4, 5, 2, 2, 3), .tile_count = 2, .inner_dims_pos = {2, 1},
           .inner_tiles = {2, 3}, .outer_dims_perm = {2, 0, 1}, .padding_value = -1);
  assert_int_equal(tp_reference(ctx, call), TP_OK);
  assert_int_equal(packed[2][4][1][1][2], source[4][5][5]);
  assert_int_equal(packed[3][1][0][0][1], source[1][1][6]);
  assert_int_equal(packed[3][1][0][1][1], -1);
  call->inner_tiles[0] = 4;
  assert_int_equal(tp_reference(ctx, call), TP_INVALID_INPUT);
}

/* Scores 0 and 1 weigh 10 and 20 to 17.310586. Here V is transposed, and two heads share it. */
static void attends_through_maps(void **state) {
  (void)state;
  const tp_contract contract = ZOO_CONTRACT(
      ATTENTION, TP_F32, TP_F32, TP_F32, .query_map = "affine_map<(h, m, k, j, n) -> (h, m, k)>",
      .key_map = "(h, m, k, j, n) -> (j, k)", .value_map = "(h, m, k, j, n) -> (n, j)",
      .output_map = "(h, m, k, j, n) -> (m, h, n)");
  float q[] = {1, 0}, k[] = {0, 1}, v[] = {10, 20, 3, 3}, out[4];
  tp_kernel_call *call =
      CALL(&contract, .query = DENSE(q, TP_F32, 2, 1, 1), .key = DENSE(k, TP_F32, 2, 1),
           .value = DENSE(v, TP_F32, 2, 2), .output = DENSE(out, TP_F32, 1, 2, 2), .scale = 1);
  assert_int_equal(tp_reference(ctx, call), TP_OK);
  assert_memory_equal(out, ((float[]){17.31058579F, 3, 15, 3}), sizeof out);
  call->key.shape[0] = 1;
  assert_int_equal(tp_reference(ctx, call), TP_INVALID_INPUT);
}

#define ANY_LAYOUT                                                                                 \
  (ZOO_BLAS | TP_SUPPORTS_INNER_STRIDES | TP_SUPPORTS_BROADCAST | TP_SUPPORTS_INTERLEAVED_BATCHES)
#define LOOPS "(g, h, m, k, j, n) -> "

static const struct named_contract {
  const char *name;
  tp_contract contract;
} contracts[] = {
    {"f16", ZOO_CONTRACT(BATCH_MATMUL, TP_F16, TP_F16, TP_F16, .flags = ANY_LAYOUT)},
    {"f8", ZOO_CONTRACT(MMT4D, TP_F8E4M3FNUZ, TP_F8E5M2, TP_F32, .flags = ANY_LAYOUT)},
    {"u4 weights", ZOO_CONTRACT(VNNI_MM2D, TP_BF16, TP_U4, TP_F32,
                                .flags = ANY_LAYOUT | TP_SUPPORTS_ZERO_POINTS)},
    {"i16", ZOO_CONTRACT(BATCH_REDUCE, TP_I16, TP_I16, TP_I32,
                         .flags = ANY_LAYOUT | TP_SUPPORTS_C_OFFSET)},
    {"any pack",
     ZOO_CONTRACT(PACK, TP_I4, 0, TP_I4, .flags = ANY_LAYOUT | TP_SUPPORTS_PADDING_VALUE)},
    {"any unpack", ZOO_CONTRACT(UNPACK, TP_F64, 0, TP_BF16, .flags = ANY_LAYOUT)},
    {"maps", ZOO_CONTRACT(ATTENTION, TP_F16, TP_F16, TP_F32, .query_map = LOOPS "(g, h, m, k)",
                          .key_map = LOOPS "(g, j, k)", .value_map = LOOPS "(g, n, j)",
                          .output_map = LOOPS "(g, m, h, n)", .mask_map = LOOPS "(m, j)",
                          .masked_rows = TP_MASKED_ROWS_NAN,
                          .flags = ANY_LAYOUT | TP_SUPPORTS_CAUSAL | TP_SUPPORTS_BOOLEAN_MASK)},
};

static tp_finding judge(tp_case *test_case) {
  tp_sweep_report *report;
  assert_int_equal(tp_case_judge(ctx, test_case, &report), TP_OK);
  const tp_finding finding = tp_sweep_finding(report);
  assert_string_equal(tp_sweep_replay(report), finding ? tp_case_replay(test_case) : "");
  tp_sweep_report_destroy(report);

  tp_array *actual, *expected, *wrong;
  assert_int_equal(tp_case_actual(ctx, test_case, &actual), TP_OK);
  assert_int_equal(tp_case_expected(ctx, test_case, &expected), TP_OK);
  assert_int_equal(tp_case_wrong(ctx, test_case, &wrong), TP_OK);
  const double *got = tp_array_data(actual), *wanted = tp_array_data(expected);
  for (size_t i = 0; i < tp_array_count(wrong); i++)
    if (((const uint8_t *)tp_array_data(wrong))[i]) assert_true(finding && got[i] != wanted[i]);
  tp_array_destroy(actual);
  tp_array_destroy(expected);
  tp_array_destroy(wrong);
  return finding;
}

static void any_bytes_make_a_case(void **state) {
  const tp_contract *contract = &((const struct named_contract *)*state)->contract;
  size_t wrong_when_idle = 0;
  for (uint64_t seed = 0; seed < 40; seed++) {
    uint64_t bytes[16];
    for (size_t i = 0; i < TEST_COUNT(bytes); i++) bytes[i] = tp_mix(seed, i);
    tp_case *drawn, *replayed;
    tp_array *first, *second;
    assert_int_equal(tp_case_from_bytes(ctx, contract, bytes, seed ? sizeof bytes : 0, &drawn),
                     TP_OK);
    assert_int_equal(tp_case_parse(ctx, contract, tp_case_replay(drawn), &replayed), TP_OK);
    assert_int_equal(tp_case_expected(ctx, drawn, &first), TP_OK);
    assert_int_equal(tp_case_expected(ctx, replayed, &second), TP_OK);
    assert_int_equal(tp_array_count(first), tp_array_count(second));
    assert_memory_equal(tp_array_data(first), tp_array_data(second),
                        tp_array_count(first) * sizeof(double));

    wrong_when_idle += judge(replayed) == TP_FINDING_WRONG_VALUE;
    assert_int_equal(tp_reference(ctx, tp_case_call(drawn)), TP_OK);
    assert_int_equal(judge(drawn), TP_FINDING_NONE);
    assert_int_equal(judge(drawn), TP_FINDING_NONE);
    tp_array_destroy(first);
    tp_array_destroy(second);
    tp_case_destroy(drawn);
    tp_case_destroy(replayed);
  }
  assert_true(wrong_when_idle >= 25);
}

static void expect_wrong_at(const tp_kernel_call *call, int64_t batch, int64_t row,
                            int64_t column) {
  int64_t wrong[3];
  assert_int_equal(tp_judge_exact(ctx, call, 7, wrong), TP_OK);
  assert_memory_equal(wrong, ((int64_t[]){batch, row, column}), sizeof wrong);
}

static void judges_every_element_of_an_exact_product(void **state) {
  (void)state;
  enum { M = 9, N = 21, K = 700 };
  static float a[2][M][K], b[2][K][N], c[2][M][N];
  const tp_contract contract = TP_CONTRACT_INIT(TP_CONTRACT_BATCH_MATMUL, TP_F32, TP_F32, TP_F32);
  tp_kernel_call *call =
      CALL(&contract, .a = DENSE(a, TP_F32, 2, M, K), .b = DENSE(b, TP_F32, 2, K, N),
           .c = DENSE(c, TP_F32, 2, M, N), .alpha = 1);
  assert_int_equal(tp_fill_exact(ctx, call, 1), TP_OK);
  for (int i = 0; i < 2 * M * N; i++)
    for (int p = K; p-- > 0;)
      c[i / N / M][i / N % M][i % N] += a[i / N / M][i / N % M][p] * b[i / N / M][p][i % N];
  expect_wrong_at(call, -1, -1, -1);

  const float errors[] = {1, 0x1p23F, 0x1p40F, 0x1p64F, NAN, INFINITY};
  for (int i = 0; i < M * N; i++) {
    float *element = &c[1][i / N][i % N];
    const float right = *element;
    *element += errors[(size_t)i % TEST_COUNT(errors)];
    expect_wrong_at(call, 1, i / N, i % N);
    *element = nextafterf(right, INFINITY);
    expect_wrong_at(call, 1, i / N, i % N);
    *element = right;
  }
  int64_t wrong[3];
  const float inexact[] = {0.5F, 0x1p24F, NAN};
  for (size_t i = 0; i < TEST_COUNT(inexact); i++) {
    b[1][3][3] = inexact[i];
    assert_int_equal(tp_judge_exact(ctx, call, 7, wrong), TP_INVALID_INPUT);
  }
  call->beta = 1;
  assert_int_equal(tp_fill_exact(ctx, call, 1), TP_INVALID_INPUT);
}

static void keeps_long_narrow_sums_exact(void **state) {
  (void)state;
  enum { K = 1000 };
  static uint16_t a[3][2][K], b[3][K][2], c[2][2];
  const tp_contract contract =
      TP_CONTRACT_INIT(TP_CONTRACT_BATCH_REDUCE, TP_BF16, TP_BF16, TP_BF16);
  const tp_kernel_call *call =
      CALL(&contract, .a = DENSE(a, TP_BF16, 3, 2, K), .b = DENSE(b, TP_BF16, 3, K, 2),
           .c = DENSE(c, TP_BF16, 2, 2), .alpha = 1);
  assert_int_equal(tp_fill_exact(ctx, call, 1), TP_OK);
  assert_int_equal(tp_reference(ctx, call), TP_OK);
  expect_wrong_at(call, -1, -1, -1);
  c[1][0] ^= 1;
  expect_wrong_at(call, 0, 1, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(multiplies_nibbles),
                                     cmocka_unit_test(packs_with_a_permutation),
                                     cmocka_unit_test(attends_through_maps),
                                     cmocka_unit_test(judges_every_element_of_an_exact_product),
                                     cmocka_unit_test(keeps_long_narrow_sums_exact)};
  if (tp_context_create(&ctx) != TP_OK) return 1;
  const int failures =
      cmocka_run_group_tests(tests, NULL, NULL) + RUN_ROWS(contracts, any_bytes_make_a_case);
  tp_context_destroy(ctx);
  return failures;
}
