/* Bad calls are refused and write nothing; good ones run on the path that was asked for. */
#include "adapter.h"
#include "support/test.h"

#include <string.h>

static float inputs[4][512], output[512];

#define DENSE(data, type, ...)                                                                     \
  tp_strided_dense(data, type, TEST_COUNT(((int64_t[]){__VA_ARGS__})), (int64_t[]){__VA_ARGS__})

/* A valid call of every kernel, for a row to spoil. */
typedef struct call {
  tp_strided a, b, c, value, mask;
  tp_store_mode store;
  int64_t inner_dims_pos[2], outer_dims_perm[2];
  const void *padding;
  tp_attention_rules rules;
  tp_launch launch;
} call;

static call valid_call(tp_contract_op op) {
  static const float zero = 0;
  call c = {.inner_dims_pos = {0, 1},
            .outer_dims_perm = {0, 1},
            .padding = &zero,
            .rules = TP_ATTENTION_RULES_INIT,
            .launch = TP_LAUNCH_INIT};
  if (op == TP_CONTRACT_MATMUL) {
    c.a = DENSE(inputs[0], TP_F32, 3, 4), c.b = DENSE(inputs[1], TP_F32, 4, 5);
    c.c = DENSE(output, TP_F32, 3, 5);
  } else if (op == TP_CONTRACT_MMT4D) {
    c.a = DENSE(inputs[0], TP_F32, 2, 3, 4, 1), c.b = DENSE(inputs[1], TP_F32, 2, 3, 8, 1);
    c.c = DENSE(output, TP_F32, 2, 2, 4, 8);
  } else if (op == TP_CONTRACT_VNNI_MM2D) {
    c.a = DENSE(inputs[0], TP_BF16, 3, 12), c.b = DENSE(inputs[1], TP_BF16, 2, 3, 2, 5, 2);
    c.c = DENSE(output, TP_F32, 3, 10);
  } else if (op == TP_CONTRACT_PACK) {
    c.a = DENSE(inputs[0], TP_F32, 5, 6), c.c = DENSE(output, TP_F32, 2, 3, 4, 2);
  } else {
    c.a = DENSE(inputs[0], TP_F32, 4, 3, 8), c.b = DENSE(inputs[1], TP_F32, 2, 5, 8);
    c.value = DENSE(inputs[2], TP_F32, 2, 5, 6), c.mask = DENSE(inputs[3], TP_F32, 4, 3, 5);
    c.c = DENSE(output, TP_F32, 4, 3, 6);
  }
  return c;
}

static tp_status make_call(tp_contract_op op, call *c) {
  switch (op) {
  case TP_CONTRACT_MATMUL: return tp_matmul(&c->a, &c->b, &c->c, c->store, &c->launch);
  case TP_CONTRACT_MMT4D: return tp_mmt4d(&c->a, &c->b, &c->c, c->store, &c->launch);
  case TP_CONTRACT_VNNI_MM2D: return tp_vnni_mm2d(&c->a, &c->b, &c->c, c->store, &c->launch);
  case TP_CONTRACT_PACK:
    return tp_pack(&c->a, &c->c, c->inner_dims_pos, c->outer_dims_perm, c->padding, &c->launch);
  default: return tp_attention(&c->a, &c->b, &c->value, &c->mask, &c->c, &c->rules, &c->launch);
  }
}

/* ROW(name, op, status, words of the problem, how to spoil the call `c`) */
#define REFUSALS(ROW)                                                                              \
  ROW(negative_size, MATMUL, INVALID_INPUT, "negative", c->a.shape[0] = -3)                        \
  ROW(wrong_k, MATMUL, INVALID_INPUT, "agree", c->b.shape[0] = 3)                                  \
  ROW(wrong_n, MATMUL, INVALID_INPUT, "agree", c->c.shape[1] = 4)                                  \
  ROW(mixed_ranks, MATMUL, INVALID_INPUT, "rank", c->a = DENSE(inputs[0], TP_F32, 1, 3, 4))        \
  ROW(huge_rank, MATMUL, INVALID_INPUT, "rank", c->a = tp_strided_dense(NULL, TP_F32, 99, NULL))   \
  ROW(huge_shape, MATMUL, INVALID_INPUT, "too many", c->a.shape[0] = INT64_MAX)                    \
  ROW(huge_stride, MATMUL, INVALID_INPUT, "stride", c->b.strides[0] = INT64_MIN)                   \
  ROW(no_data, MATMUL, INVALID_INPUT, "no data", c->b.data = NULL)                                 \
  ROW(misaligned, MATMUL, INVALID_INPUT, "aligned", c->a.data = (char *)inputs + 2)                \
  ROW(rows_overlap, MATMUL, INVALID_INPUT, "overlap", c->c.strides[0] = 4)                         \
  ROW(broadcast_output, MATMUL, INVALID_INPUT, "overlap", c->c.strides[1] = 0)                     \
  ROW(output_in_input, MATMUL, INVALID_INPUT, "an input", c->a.data = output + 14)                 \
  ROW(unknown_type, MATMUL, INVALID_INPUT, "type", c->a.type = TP_INT(65))                         \
  ROW(mixed_types, MATMUL, UNSUPPORTED, "types", c->a.type = TP_F16)                               \
  ROW(unknown_store, MATMUL, INVALID_INPUT, "store", c->store = (tp_store_mode)2)                  \
  ROW(unknown_isa, MATMUL, INVALID_INPUT, "instruction", c->launch.isa = (tp_isa)15)               \
  ROW(foreign_isa, MATMUL, UNSUPPORTED, "lacks",                                                   \
      c->launch.isa = isa_runs(TP_ISA_NEON) ? TP_ISA_AVX2 : TP_ISA_NEON)                           \
  ROW(negative_threads, MATMUL, INVALID_INPUT, "threads", c->launch.threads = -1)                  \
  ROW(wrong_k1, MMT4D, INVALID_INPUT, "agree", c->a.shape[1] = 2)                                  \
  ROW(wrong_m0, MMT4D, INVALID_INPUT, "agree", c->c.shape[2] = 2)                                  \
  ROW(untiled_operand, MMT4D, INVALID_INPUT, "agree", c->b.rank = 2)                               \
  ROW(partial_k_block, VNNI_MM2D, INVALID_INPUT, "agree", c->a.shape[1] = 11)                      \
  ROW(partial_n_block, VNNI_MM2D, INVALID_INPUT, "agree", c->c.shape[1] = 9)                       \
  ROW(wrong_v, VNNI_MM2D, INVALID_INPUT, "V must",                                                 \
      c->b = DENSE(inputs[1], TP_BF16, 2, 3, 1, 5, 4))                                             \
  ROW(f16_weights, VNNI_MM2D, UNSUPPORTED, "VNNI", c->a.type = c->b.type = TP_F16)                 \
  ROW(no_padding, PACK, INVALID_INPUT, "padding", c->padding = NULL)                               \
  ROW(too_few_tiles, PACK, INVALID_INPUT, "number of tiles", c->c.shape[0] = 1)                    \
  ROW(excess_tiles, PACK, INVALID_INPUT, "number of tiles", c->c.shape[0] = 3)                     \
  ROW(empty_tile, PACK, INVALID_INPUT, "tile size", c->c.shape[3] = 0)                             \
  ROW(repeated_outer_dim, PACK, INVALID_INPUT, "permutation", c->outer_dims_perm[1] = 0)           \
  ROW(missing_dim, PACK, INVALID_INPUT, "range", c->inner_dims_pos[1] = 2)                         \
  ROW(converting_pack, PACK, INVALID_INPUT, "types", c->c.type = TP_I32)                           \
  ROW(lower_rank, PACK, INVALID_INPUT, "ranks", c->c.rank = 1)                                     \
  ROW(uneven_groups, ATTENTION, INVALID_INPUT, "divide", c->b.shape[0] = c->value.shape[0] = 3)    \
  ROW(short_mask, ATTENTION, INVALID_INPUT, "agree", c->mask.shape[2] = 4)                         \
  ROW(short_values, ATTENTION, INVALID_INPUT, "agree", c->value.shape[1] = 4)                      \
  ROW(mask_of_lower_rank, ATTENTION, INVALID_INPUT, "rank", c->mask.rank = 2)                      \
  ROW(integer_mask, ATTENTION, UNSUPPORTED, "types", c->mask.type = TP_I32)                        \
  ROW(unsized_rules, ATTENTION, INVALID_INPUT, "rules", c->rules.size = 0)

#define SPOILER(name, op, status, words, spoil)                                                    \
  static void name(call *c) {                                                                      \
    spoil;                                                                                         \
  }
REFUSALS(SPOILER)

static const struct refusal {
  const char *name;
  tp_contract_op op;
  tp_status status;
  const char *words;
  void (*spoil)(call *c);
} refusals[] = {
#define REFUSAL(name, op, status, words, spoil) {#name, TP_CONTRACT_##op, TP_##status, words, name},
    REFUSALS(REFUSAL)};

static void refuses_and_writes_nothing(void **state) {
  const struct refusal *row = *state;
  call c = valid_call(row->op);
  assert_int_equal(make_call(row->op, &c), TP_OK);
  assert_null(c.launch.problem);

  unsigned char marker[sizeof output];
  memset(marker, 0x5A, sizeof marker);
  memcpy(output, marker, sizeof output);
  row->spoil(&c);
  assert_int_equal(make_call(row->op, &c), row->status);
  assert_memory_equal(output, marker, sizeof output);
  assert_null(c.launch.ran);
  if (!strstr(c.launch.problem, row->words)) fail_msg("the problem is: %s", c.launch.problem);
}

static void refuses_missing_arguments(void **state) {
  (void)state;
  call c = valid_call(TP_CONTRACT_PACK);
  assert_int_equal(tp_mmt4d(&c.a, &c.a, NULL, TP_STORE_OVERWRITE, NULL), TP_INVALID_INPUT);
  assert_int_equal(tp_pack(&c.a, &c.c, NULL, NULL, c.padding, NULL), TP_INVALID_INPUT);
  c.launch.size = 0;
  assert_int_equal(make_call(TP_CONTRACT_PACK, &c), TP_INVALID_INPUT);
}

static void a_forced_path_runs_its_own_microkernels(void **state) {
  (void)state;
  const tp_microkernel *row;
  size_t count = 0;
  for (size_t i = 0; (row = tp_microkernel_at(i)); i++) {
    if (!isa_runs(row->isa)) continue;
    const type_triple *types = product_types;
    while (types->a != row->lhs) types++;
    static double a[64], b[256], c[256];
    const tp_strided lhs = DENSE(a, row->lhs, 1, 2, 4, row->k0);
    const tp_strided rhs = DENSE(b, row->rhs, 1, 2, row->lanes, row->k0);
    const tp_strided out = DENSE(c, types->c, 1, 1, 4, row->lanes);
    tp_launch launch = TP_LAUNCH_INIT;
    launch.isa = row->isa;
    assert_int_equal(tp_mmt4d(&lhs, &rhs, &out, TP_STORE_OVERWRITE, &launch), TP_OK);
    assert_string_equal(launch.ran, row->name);
    assert_int_equal(launch.ran_isa, row->isa);
    count++;
  }
  assert_true(count >= 9);
}

static void weights_are_a_copy_for_one_type_and_path(void **state) {
  (void)state;
  float b[2][3] = {{1, 2, 3}, {4, 5, 6}}, c[2][1][3] = {{{0}}};
  const float a[2][1][2] = {{{1, 10}}, {{-1, 0}}}, expected[] = {41, 52, 63, -1, -2, -3};
  const tp_strided lhs = DENSE(a, TP_F32, 2, 1, 2), rhs = DENSE(b, TP_F32, 2, 3),
                   out = DENSE(c, TP_F32, 2, 1, 3);
  tp_weights *weights = NULL;
  assert_int_equal(tp_weights_create(&rhs, TP_U8, NULL, &weights), TP_UNSUPPORTED);
  assert_int_equal(tp_weights_create(&lhs, TP_F32, NULL, &weights), TP_INVALID_INPUT);
  assert_int_equal(tp_weights_create(&rhs, TP_F32, NULL, NULL), TP_INVALID_INPUT);
  assert_int_equal(tp_weights_create(&rhs, TP_F32, NULL, &weights), TP_OK);
  memset(b, 0, sizeof b);

  tp_launch other = {.size = sizeof other, .isa = TP_ISA_PORTABLE};
  const tp_strided narrower = DENSE(c, TP_F32, 2, 1, 2), halves = DENSE(a, TP_F16, 2, 1, 2);
  assert_int_equal(tp_matmul_weights(&lhs, weights, &out, TP_STORE_OVERWRITE, &other),
                   TP_INVALID_INPUT);
  assert_int_equal(tp_matmul_weights(&halves, weights, &out, TP_STORE_OVERWRITE, NULL),
                   TP_INVALID_INPUT);
  assert_int_equal(tp_matmul_weights(&lhs, weights, &narrower, TP_STORE_OVERWRITE, NULL),
                   TP_INVALID_INPUT);
  assert_int_equal(tp_matmul_weights(&lhs, NULL, &out, TP_STORE_OVERWRITE, NULL), TP_INVALID_INPUT);
  assert_int_equal(tp_matmul_weights(&lhs, weights, &out, TP_STORE_ACCUMULATE, NULL), TP_OK);
  assert_memory_equal(c, expected, sizeof c);
  tp_weights_destroy(weights);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(refuses_missing_arguments),
                                     cmocka_unit_test(weights_are_a_copy_for_one_type_and_path),
                                     cmocka_unit_test(a_forced_path_runs_its_own_microkernels)};
  return RUN_ROWS(refusals, refuses_and_writes_nothing) + cmocka_run_group_tests(tests, NULL, NULL);
}
