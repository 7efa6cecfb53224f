/* The sweep's interface: contracts, options, isolation and reports. */
#include "kernels/zoo.h"
#include "support/test.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <tileproof/case.h>
#include <tileproof/cmocka.h>
#include <unistd.h>

static tp_context *ctx;
static const tp_contract plain = TP_CONTRACT_INIT(TP_CONTRACT_MATMUL, TP_F32, TP_F32, TP_F32);

static tp_status reference(const tp_kernel_call *call, void *user) {
  (void)user;
  return tp_reference(ctx, call);
}

static tp_sweep_options with_effort(double effort) {
  tp_sweep_options options = TP_SWEEP_OPTIONS_INIT;
  options.effort = effort;
  return options;
}

static void expect_words(const char *text, const char *words) {
  if (!strstr(text, words)) fail_msg("\"%s\" is not in: %s", words, text);
}

static void expect_refusal(const tp_contract *contract, tp_kernel_callback kernel,
                           const tp_sweep_options *options, const char *words) {
  tp_sweep_report *report;
  assert_int_equal(tp_sweep(ctx, contract, kernel, NULL, options, &report), TP_INVALID_INPUT);
  assert_null(report);
  expect_words(tp_diagnostic_message(tp_context_diagnostic(ctx)), words);
}

#define F32(op, ...) ZOO_CONTRACT(op, TP_F32, TP_F32, TP_F32, __VA_ARGS__)
#define LOOPS "(b, h, m, k, j, n) -> "
#define MAPS(q, k, v, o)                                                                           \
  .query_map = LOOPS q, .key_map = LOOPS k, .value_map = LOOPS v, .output_map = LOOPS o

static const struct bad_contract {
  const char *name;
  tp_contract contract;
} bad_contracts[] = {
    {"`size` field", {.size = 1}},
    {"unknown op", {.size = sizeof(tp_contract), .op = (tp_contract_op)99}},
    {"unknown flags", F32(MATMUL, .flags = (uint64_t)1 << 63)},
    {"takes integers", ZOO_CONTRACT(MATMUL, TP_I8, TP_I8, TP_F32, .flags = 0)},
    {"C offsets", F32(MATMUL, .flags = TP_SUPPORTS_C_OFFSET)},
    {"an epilogue needs", F32(MATMUL, .flags = TP_SUPPORTS_BIAS)},
    {"quantized operands need", F32(MMT4D, .b_quantization = TP_QUANTIZATION_MX)},
    {"cannot be tested with any alpha", F32(FUSED_MATMUL, .flags = TP_SUPPORTS_ALPHA)},
    {"must be TP_U8", F32(FUSED_MATMUL, .b_quantization = {.format = TP_FORMAT_Q4_0})},
    {"only an integer operand", F32(FUSED_MATMUL, .a_quantization = {.zero_points = TP_PER_LINE})},
    {"alignment", F32(MATMUL, .alignment = 24)},
    {"readable_after", F32(MATMUL, .readable_after = 5000)},
    {"tiles must", F32(MMT4D, .m0 = -1)},
    {"holds no size", F32(MATMUL, .k = {5, 7, 4})},
    {"no whole tile", F32(MMT4D, .m0 = 8, .m = {1, 7, 1})},
    {"vnni must divide", F32(VNNI_MM4D, .k0 = 3, .vnni = 2)},
    {"same type", ZOO_CONTRACT(PACK, TP_I8, 0, TP_I16, .flags = 0)},
    {"permutation for", F32(PACK, .rank = 2, .outer_dims_perm = {1, 1})},
    {"attention takes", ZOO_CONTRACT(ATTENTION, TP_I8, TP_I8, TP_I32, .flags = 0)},
    {"fully masked", F32(ATTENTION, .masked_rows = (tp_masked_rows)3)},
    {"every operand", F32(ATTENTION, .query_map = LOOPS "(m, k)")},
    {"projected permutation", F32(ATTENTION, MAPS("(m + k)", "(j, k)", "(j, n)", "(m, n)"))},
    {"do not classify", F32(ATTENTION, MAPS("(b, h, m, k)", "(j, k)", "(j, n)", "(m, n)"))},
};

static void refuses_a_bad_contract(void **state) {
  const struct bad_contract *row = *state;
  expect_refusal(&row->contract, reference, NULL, row->name);
}

static void refuses_bad_options(void **state) {
  (void)state;
  tp_sweep_options options = with_effort(0);
  expect_refusal(&plain, reference, &options, "effort");
  expect_refusal(&plain, NULL, NULL, "NULL");
  expect_refusal(NULL, reference, NULL, "NULL");
  static const char *const lines[][2] = {{"m=1", "starts with v1"},
                                         {"v1,m=x", "cannot read 'm=x'"},
                                         {"v1,fill=none", "cannot read"},
                                         {"v1,beta=2", "does not allow beta=2"},
                                         {"v1,m=1000000,k=1000000", "limit of 2^26"}};
  options = with_effort(1);
  for (size_t i = 0; i < TEST_COUNT(lines); i++) {
    options.replay = lines[i][0];
    expect_refusal(&plain, reference, &options, lines[i][1]);
  }
}

static tp_status declines_odd_k(const tp_kernel_call *call, void *user) {
  return call->k % 2 || !user ? TP_UNSUPPORTED : reference(call, user);
}

static void count_case(const char *replay, void *user) {
  *(uint64_t *)user += strncmp(replay, "v1,", 3) == 0;
}

static void counts_what_ran(void **state) {
  (void)state;
  tp_sweep_options options = with_effort(0.003);
  expect_refusal(&plain, declines_odd_k, &options, "nothing ran");

  uint64_t announced = 0, staged = 0, count;
  tp_sweep_report *report;
  options.on_case = count_case;
  options.seconds = 0.05;
  assert_int_equal(tp_sweep(ctx, &plain, declines_odd_k, &announced, &options, &report), TP_OK);
  assert_int_equal(tp_sweep_finding(report), TP_FINDING_NONE);
  assert_true(tp_sweep_skipped_count(report) > 0 && tp_sweep_element_count(report) > 0);
  assert_int_equal(tp_sweep_case_count(report) + tp_sweep_skipped_count(report), announced);
  for (size_t i = 0; tp_sweep_stage(report, i, &count); i++) staged += count;
  assert_int_equal(staged, tp_sweep_case_count(report));
  expect_words(tp_sweep_text(report), "declined");
  assert_string_equal(tp_sweep_replay(report), "");
  tp_sweep_report_destroy(report);
}

static tp_status checks_its_limits(const tp_kernel_call *call, void *user) {
  const bool is_within = call->m >= 8 && call->m <= 40 && call->m % 8 == 0 && call->k % 3 == 0 &&
                         call->beta == 1 && call->alpha == 1 && (uintptr_t)call->b.data % 64 == 0 &&
                         (call->c.ld == call->n || call->c.ld % 16 == 0 || !call->n) &&
                         call->a.ld < 1 << 20 && !call->a.is_transposed;
  if (call->n && call->k)
    (void)((volatile const char *)call->a.data)[((call->m - 1) * call->a.ld + call->k) * 4 + 15];
  return is_within ? reference(call, user) : TP_INVALID_INPUT;
}

static void stays_within_the_contract(void **state) {
  (void)state;
  const tp_contract contract =
      F32(MATMUL, .m = {5, 41, 8}, .k = {.multiple = 3}, .alignment = 64, .readable_after = 16,
          .flags = TP_ALWAYS_ACCUMULATES | TP_SUPPORTS_PADDED_STRIDES | TP_NO_HUGE_STRIDES |
                   TP_ASSUMES_FINITE);
  const tp_sweep_options options = with_effort(0.01);
  tp_assert_kernel_with(&contract, checks_its_limits, NULL, &options);
}

static tp_status notes_sizes(const tp_kernel_call *call, void *user) {
  bool(*seen)[64][64] = user;
  const int64_t sizes[] = {call->m, call->n, call->k, call->m};
  for (size_t d = 0; d < 3; d++)
    if (sizes[d] < 64 && sizes[d + 1] < 64) seen[d][sizes[d]][sizes[d + 1]] = true;
  return call->m == 1 ? reference(call, user) : TP_UNSUPPORTED;
}

static void tries_every_pair_of_remainders(void **state) {
  (void)state;
  static bool seen[3][64][64];
  const tp_contract contract = F32(MATMUL, .m = {.max = 33}, .n = {.max = 33}, .k = {.max = 33});
  tp_assert_kernel(&contract, notes_sizes, seen);
  for (size_t d = 0; d < 3; d++)
    for (size_t i = 1; i <= 33; i++)
      for (size_t j = 1; j <= 33; j++) assert_true(seen[d][i][j]);
  assert_true(seen[0][0][0] && seen[1][0][1] && seen[2][1][0]);
}

static const struct misbehaviour {
  const char *name;
  tp_finding finding;
} misbehaviours[] = {{"SIGABRT", TP_FINDING_CRASH},
                     {"exited in the kernel with status 0", TP_FINDING_CRASH},
                     {"hung", TP_FINDING_HANG},
                     {"status 3", TP_FINDING_ERROR_STATUS},
                     {"before the start", TP_FINDING_STRAY_WRITE}};

static tp_status misbehaves(const tp_kernel_call *call, void *user) {
  const ptrdiff_t how = (const struct misbehaviour *)user - misbehaviours;
  if (call->n < 3 || !call->m) return reference(call, user);
  if (how == 0) abort();
  if (how == 1) _exit(0);
  if (how == 2)
    for (;;) pause();
  if (how == 4 && (uintptr_t)call->c.data % 4096) ((float *)call->c.data)[-1] = 0;
  return how == 3 ? TP_NO_MEMORY : reference(call, user);
}

static void survives_and_shrinks(void **state) {
  const struct misbehaviour *row = *state;
  tp_sweep_options options = with_effort(1);
  options.flags = TP_SWEEP_ISOLATE;
  options.max_findings = 1;
  options.hang_seconds = row->finding == TP_FINDING_HANG ? 0.2 : 30;
  tp_sweep_report *report;
  assert_int_equal(tp_sweep(ctx, &plain, misbehaves, *state, &options, &report), TP_OK);
  assert_int_equal(tp_sweep_finding(report), row->finding);
  expect_words(tp_sweep_evidence(report), row->name);
  if (row->finding != TP_FINDING_HANG)
    assert_string_equal(tp_sweep_replay(report), "v1,m=1,n=3,k=1");
  tp_sweep_report_destroy(report);
}

static tp_status dies_on_nans(const tp_kernel_call *call, void *user) {
  const float *a = call->a.data, *b = call->b.data;
  if (call->m && call->n && call->k && isnan(*a) && isnan(*b) && a != b) abort();
  return reference(call, user);
}

static tp_status tires(const tp_kernel_call *call, void *user) {
  static int calls; /* Of this process. */
  return ++calls == 700 ? TP_INTERNAL_ERROR : reference(call, user);
}

static const struct elusive {
  const char *name;
  tp_kernel_callback kernel;
  tp_finding finding;
  const char *in_replay;
} elusives[] = {{"NaN where the types allow", dies_on_nans, TP_FINDING_CRASH, "dirty=1"},
                {"state kept between calls", tires, TP_FINDING_ERROR_STATUS, "cases="}};

static void replays_as_it_was_found(void **state) {
  const struct elusive *row = *state;
  tp_sweep_options options = with_effort(0.05);
  options.flags = TP_SWEEP_ISOLATE;
  options.max_findings = 1;
  tp_sweep_report *found, *replayed;
  assert_int_equal(tp_sweep(ctx, &plain, row->kernel, NULL, &options, &found), TP_OK);
  expect_words(tp_sweep_cause(found), row->name);
  expect_words(tp_sweep_replay(found), row->in_replay);
  options = with_effort(1);
  options.flags = TP_SWEEP_ISOLATE;
  options.replay = tp_sweep_replay(found);
  assert_int_equal(tp_sweep(ctx, &plain, row->kernel, NULL, &options, &replayed), TP_OK);
  assert_int_equal(tp_sweep_finding(found), row->finding);
  assert_int_equal(tp_sweep_finding(replayed), row->finding);
  tp_sweep_report_destroy(found);
  tp_sweep_report_destroy(replayed);
}

static void cancel_early(uint64_t done, uint64_t total, void *user) {
  *(uint64_t *)user = done;
  if (done >= total / 200) tp_context_cancel(ctx);
}

static tp_status declines(const tp_kernel_call *call, void *user) {
  (void)call, (void)user;
  return TP_UNSUPPORTED;
}

static void can_be_watched_and_cancelled(void **state) {
  (void)state;
  for (uint64_t flags = 0; flags <= TP_SWEEP_ISOLATE; flags++) {
    uint64_t done = 0;
    tp_sweep_report *report;
    tp_sweep_options options = with_effort(1);
    options.flags = flags, options.on_progress = cancel_early, options.progress_user = &done;
    assert_int_equal(tp_sweep(ctx, &plain, declines, NULL, &options, &report), TP_CANCELLED);
    assert_true(done > 0 && !report);
    tp_context_resume(ctx);
  }
}

static const char *cannot_load(void *user) {
  (void)user;
  return "no such library";
}

static const char *dies_loading(void *user) {
  (void)user;
  abort();
}

static void a_failure_to_load_is_no_finding(void **state) {
  (void)state;
  tp_sweep_options options = with_effort(1);
  options.flags = TP_SWEEP_ISOLATE;
  options.prepare = cannot_load;
  expect_refusal(&plain, reference, &options, "no such library");
  options.prepare = dies_loading;
  expect_refusal(&plain, reference, &options, "died while");
}

static tp_status jitters(const tp_kernel_call *call, void *user) {
  const tp_status status = reference(call, user);
  if (call->batch && call->m && call->n && call->keys)
    *(uint32_t *)call->output.data ^= ++*(uint32_t *)user % 2;
  return status;
}

static void compares_repeated_runs(void **state) {
  (void)state;
  tp_contract contract = F32(ATTENTION, .flags = TP_ASSUMES_FINITE);
  const tp_sweep_options options = with_effort(0.003);
  uint32_t calls = 0;
  char text[2048];
  assert_false(tp_sweep_passes(&contract, jitters, &calls, &options, text, sizeof text));
  expect_words(text, "in the first call and");
  contract.flags |= TP_NOT_REPEATABLE;
  tp_assert_kernel_with(&contract, jitters, &calls, &options);
}

#if defined(__x86_64__) || defined(__aarch64__)
tp_status clobbers_a_register(const tp_kernel_call *call, void *user);
#ifdef __x86_64__
#define CLOBBER "xorl %r13d, %r13d\n xorl %eax, %eax\n"
#else
#define CLOBBER "movi d9, #0\n mov w0, #0\n"
#endif
__asm__(".pushsection .text\n.balign 16\n.globl clobbers_a_register\n.hidden "
        "clobbers_a_register\nclobbers_a_register:\n" CLOBBER "ret\n.popsection");

static void watches_registers(void **state) {
  (void)state;
  char text[2048];
  assert_false(tp_sweep_passes(&plain, clobbers_a_register, NULL, NULL, text, sizeof text));
  expect_words(text, "callee-saved register");
}
#else
static void watches_registers(void **state) {
  (void)state;
  skip();
}
#endif

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(refuses_bad_options),
                                     cmocka_unit_test(counts_what_ran),
                                     cmocka_unit_test(stays_within_the_contract),
                                     cmocka_unit_test(tries_every_pair_of_remainders),
                                     cmocka_unit_test(a_failure_to_load_is_no_finding),
                                     cmocka_unit_test(compares_repeated_runs),
                                     cmocka_unit_test(can_be_watched_and_cancelled),
                                     cmocka_unit_test(watches_registers)};
  if (tp_context_create(&ctx) != TP_OK) return 1;
  const int failures =
      cmocka_run_group_tests(tests, NULL, NULL) + RUN_ROWS(bad_contracts, refuses_a_bad_contract) +
      RUN_ROWS(elusives, replays_as_it_was_found) + RUN_ROWS(misbehaviours, survives_and_shrinks);
  tp_context_destroy(ctx);
  return failures;
}
