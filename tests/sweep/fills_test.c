/* The sweep's claims against MPFR: that no operation on a contraction's inputs rounds, in any
 * order, and that attention's bounds hold the true result. */
#include "base/dtype.h"
#include "base/random.h"
#include "kernels/zoo.h"
#include "support/test.h"
#include "sweep/draw.h"
#include "sweep/families/attention/attention.h"
#include "sweep/families/matmul/contraction.h"

#include <math.h>
#include <mpfr.h>

#define QUANTIZED (ZOO_BLAS | TP_SUPPORTS_ZERO_POINTS)
#define ATTENTION(type, sums)                                                                      \
  ZOO_CONTRACT(ATTENTION, type, type, type, .accumulator = sums,                                   \
               .flags = TP_SUPPORTS_CAUSAL | TP_SUPPORTS_ADDITIVE_MASK | TP_ASSUMES_FINITE)

static const struct row {
  const char *name;
  tp_contract contract;
} rows[] = {
    {"f64", ZOO_CONTRACT(MATMUL, TP_F64, TP_F64, TP_F64, .flags = ZOO_BLAS)},
    {"f32", ZOO_CONTRACT(BATCH_REDUCE, TP_F32, TP_F32, TP_F32, .flags = ZOO_BLAS)},
    {"f16 f32", ZOO_CONTRACT(MATMUL, TP_F16, TP_F16, TP_F32, .flags = ZOO_BLAS)},
    {"f16", ZOO_CONTRACT(BATCH_REDUCE, TP_F16, TP_F16, TP_F16, .flags = ZOO_BLAS)},
    {"bf16 f32", ZOO_CONTRACT(MATMUL, TP_BF16, TP_BF16, TP_F32, .flags = ZOO_BLAS)},
    {"bf16", ZOO_CONTRACT(BATCH_REDUCE, TP_BF16, TP_BF16, TP_BF16, .flags = ZOO_BLAS)},
    {"f8 f16", ZOO_CONTRACT(MATMUL, TP_F8E4M3FN, TP_F8E4M3FN, TP_F16, .flags = ZOO_BLAS)},
    {"f16 i4", ZOO_CONTRACT(MATMUL, TP_F16, TP_I4, TP_F16, .flags = QUANTIZED)},
    {"bf16 u8", ZOO_CONTRACT(MATMUL, TP_BF16, TP_U8, TP_BF16, .flags = QUANTIZED)},
    {"u8 s8", ZOO_CONTRACT(MATMUL, TP_U8, TP_I8, TP_I32, .flags = QUANTIZED)},
    {"u8 u8", ZOO_CONTRACT(BATCH_REDUCE, TP_U8, TP_U8, TP_I32, .flags = QUANTIZED)},
    {"i16", ZOO_CONTRACT(BATCH_REDUCE, TP_I16, TP_I16, TP_I32, .flags = QUANTIZED)},
    {"u16", ZOO_CONTRACT(MATMUL, TP_U16, TP_U16, TP_I32, .flags = QUANTIZED)},
    {"attention f64", ATTENTION(TP_F64, TP_F64)},
    {"attention f32", ATTENTION(TP_F32, TP_F32)},
    {"attention bf16", ATTENTION(TP_BF16, TP_F32)},
    {"attention f16", ATTENTION(TP_F16, TP_F16)},
};

static void expect_held(tp_rig *rig, mpfr_srcptr value) {
  const tp_dtype type = rig->problem.call.contract->accumulator;
  const double real = mpfr_get_d(value, MPFR_RNDN);
  const double held = tp_is_float(type)         ? tp_float_round(type, real)
                      : fabs(real) <= INT32_MAX ? rint(real)
                                                : NAN;
  if (isnan(held) || mpfr_cmp_d(value, held) != 0)
    fail_msg("%a is rounded in %s", real,
             tp_recipe_text(&rig->arena, rig->problem.terms, &rig->recipe));
}

/* Every partial sum lies between the sum of the negative terms and that of the positive ones, and
 * is a multiple of their common unit; so those two and a running sum stand for every order. */
static void check_sum(tp_rig *rig, size_t i, size_t j) {
  const tp_problem *problem = &rig->problem;
  const tp_kernel_call *call = &problem->call;
  const size_t m = (size_t)call->m, n = (size_t)call->n, k = (size_t)call->k;
  MPFR_DECL_INIT(term, 256);
  mpfr_t sums[3];
  for (size_t s = 0; s < 3; s++) mpfr_init2(sums[s], 2048), mpfr_set_zero(sums[s], 1);
  for (size_t p = 0, depth = (size_t)call->batch * k; p <= depth; p++) {
    if (p == depth) {
      mpfr_set_d(term, call->beta != 0 ? problem->values[TP_C][i * n + j] : 0, MPFR_RNDN);
    } else {
      mpfr_set_d(term,
                 problem->values[TP_A][(p / k * m + i) * k + p % k] - (double)call->a_zero_point,
                 MPFR_RNDN);
      mpfr_mul_d(term, term, problem->values[TP_B][p * n + j] - (double)call->b_zero_point,
                 MPFR_RNDN);
      expect_held(rig, term);
    }
    mpfr_mul_d(term, term, p == depth ? call->beta : call->alpha, MPFR_RNDN);
    expect_held(rig, term);
    for (size_t s = 0; s < 3; s++) {
      if (s == 2 || s == (mpfr_signbit(term) ? 1U : 0U))
        mpfr_add(sums[s], sums[s], term, MPFR_RNDN);
      expect_held(rig, sums[s]);
    }
  }
  assert_true(mpfr_cmp_d(sums[2], rig->expected[TP_C][i * n + j]) == 0);
  for (size_t s = 0; s < 3; s++) mpfr_clear(sums[s]);
}

/* Attention with every operation rounded to `precision`. */
static double attend(const tp_problem *problem, size_t i, size_t e, mpfr_prec_t precision) {
  const size_t keys = (size_t)problem->call.keys, k = (size_t)problem->call.k,
               n = (size_t)problem->call.n;
  const tp_query_row query = tp_query_at(problem, i);
  mpfr_t score, term, largest, total, sum;
  mpfr_inits2(precision, score, term, largest, total, sum, (mpfr_ptr)NULL);
  mpfr_set_inf(largest, -1), mpfr_set_zero(total, 1), mpfr_set_zero(sum, 1);
  for (size_t step = 0; step < 2 * keys; step++) {
    const size_t j = step % keys;
    if (tp_is_hidden(&query, j)) continue;
    mpfr_set_zero(score, 1);
    for (size_t d = k; d-- > 0;) {
      mpfr_set_d(term, problem->values[TP_A][i * k + d], MPFR_RNDN);
      mpfr_mul_d(term, term, problem->call.scale, MPFR_RNDN);
      mpfr_mul_d(term, term, problem->values[TP_B][j * k + d], MPFR_RNDN);
      mpfr_add(score, score, term, MPFR_RNDN);
    }
    if (problem->values[TP_EXTRA])
      mpfr_add_d(score, score, problem->values[TP_EXTRA][i * keys + j], MPFR_RNDN);
    mpfr_max(largest, largest, score, MPFR_RNDN);
    if (step < keys) continue;
    mpfr_sub(score, score, largest, MPFR_RNDN);
    mpfr_exp(term, score, MPFR_RNDN);
    mpfr_add(total, total, term, MPFR_RNDN);
    mpfr_mul_d(term, term, problem->values[TP_V][j * n + e], MPFR_RNDN);
    mpfr_add(sum, sum, term, MPFR_RNDN);
  }
  mpfr_div(sum, sum, total, MPFR_RNDN);
  const double result = mpfr_get_d(sum, MPFR_RNDN);
  mpfr_clears(score, term, largest, total, sum, (mpfr_ptr)NULL);
  return result;
}

static void check_bound(tp_rig *rig, size_t i, size_t e) {
  const tp_contract *contract = rig->problem.call.contract;
  const size_t at = i * (size_t)rig->problem.call.n + e;
  const mpfr_prec_t precisions[] = {200, tp_float_format_of(contract->accumulator)->precision};
  for (size_t p = 0; p < TEST_COUNT(precisions) && rig->radii[TP_C][at] != INFINITY; p++) {
    const double result =
        tp_float_round(contract->c_type, attend(&rig->problem, i, e, precisions[p]));
    if (!(fabs(result - rig->expected[TP_C][at]) <= rig->radii[TP_C][at]))
      fail_msg("%g is not within %g of %g", result, rig->radii[TP_C][at], rig->expected[TP_C][at]);
  }
}

static void check_contract(void *argument) {
  tp_rig *rig = argument;
  const tp_terms *terms = rig->problem.terms;
  const bool is_attention = terms->family == &tp_attention_family;
  for (uint64_t seed = 0; seed < (is_attention ? 60 : 300); seed++) {
    tp_chooser chooser = {.random = {.seed = seed}};
    tp_sweep_recipe recipe = tp_draw_recipe(terms, &chooser, 2);
    recipe.of[TP_P_M] = recipe.of[TP_P_N] = 2;
    if (!is_attention && seed % 16 == 0) recipe.of[TP_P_K] *= 40;
    if (recipe.of[TP_P_FILL] >= TP_FILL_NAN) continue;
    tp_recipe_conform(terms, &recipe);
    assert_true(tp_rig_build(rig, &recipe, TP_CONTENTS_FILL));
    tp_rig_expect(rig);
    (is_attention ? check_bound : check_sum)(rig, seed % 2, seed / 2 % 2);
  }
}

static void agrees_with_mpfr(void **state) {
  tp_context *ctx;
  assert_int_equal(tp_context_create(&ctx), TP_OK);
  tp_arena arena = {.ctx = ctx};
  tp_rig rig = {.arena = arena};
  rig.problem.terms = tp_terms_create(&arena, &((const struct row *)*state)->contract);
  assert_int_equal(tp_protect(ctx, check_contract, &rig), TP_OK);
  tp_rig_release(&rig);
  tp_arena_release(&arena);
  tp_context_destroy(ctx);
}

int main(void) {
  const int failures = RUN_ROWS(rows, agrees_with_mpfr);
  mpfr_free_cache();
  return failures;
}
