/* The rounding bounds behind `check` against MPFR. Each must hold both the true result and the
 * correctly rounded one: for every operand of 16 bits or fewer, and every pair of 8-bit ones. */
#include "base/random.h"
#include "eval/bulk/softmax.h"
#include "support/test.h"

#include <mpfr.h>

typedef int unary(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
typedef int binary(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

static const struct row {
  const char *name;
  tp_op op;
  unary *of_one;
  binary *of_two;
} rows[] = {
    {"add", TP_OP_ADD, NULL, mpfr_add},        {"sub", TP_OP_SUB, NULL, mpfr_sub},
    {"mul", TP_OP_MUL, NULL, mpfr_mul},        {"div", TP_OP_DIVF, NULL, mpfr_div},
    {"max", TP_OP_MAX, NULL, mpfr_max},        {"exp", TP_OP_EXP, mpfr_exp, NULL},
    {"exp2", TP_OP_EXP2, mpfr_exp2, NULL},     {"sqrt", TP_OP_SQRT, mpfr_sqrt, NULL},
    {"narrowing", TP_OP_CAST, mpfr_set, NULL},
};

static void expect_within(const tp_value *bound, mpfr_srcptr value, double a, double b) {
  MPFR_DECL_INIT(distance, 128);
  mpfr_sub_d(distance, value, bound->number.real, MPFR_RNDZ);
  if (fabs(mpfr_get_d(distance, MPFR_RNDZ)) > bound->radius)
    fail_msg("on %a and %a, %a is outside %a +- %a", a, b, mpfr_get_d(value, MPFR_RNDN),
             bound->number.real, bound->radius);
}

/* The operands are given with a radius of `spread` times themselves, and lie near one end of it. */
static size_t check(const struct row *row, tp_dtype type, double a, double b, double spread) {
  if (!isfinite(a) || !isfinite(b)) return 0;
  const tp_arithmetic bounding = {.moves_narrowing = row->op == TP_OP_CAST || spread > 0};
  const tp_dtype from = row->op == TP_OP_CAST ? TP_F64 : type;
  const tp_value operands[] = {
      {.number.real = a * (1 + spread * 0.99), .radius = fabs(a * spread)},
      {.number.real = b * (1 - spread * 0.99), .radius = fabs(b * spread)}};
  tp_value bounds[2] = {tp_value_apply(&bounding, row->op, type, from, operands),
                        {.state = TP_VALUE_UNKNOWN}};
  const tp_quick_rule rule = tp_quick_rule_for(&bounding, row->op, type, from);
  (void)tp_apply_quickly(&rule, &operands[0], &operands[1], &bounds[1]);

  MPFR_DECL_INIT(x, 53);
  MPFR_DECL_INIT(y, 53);
  MPFR_DECL_INIT(exact, 64);
  mpfr_set_d(x, a, MPFR_RNDN), mpfr_set_d(y, b, MPFR_RNDN);
  (void)(row->of_one ? row->of_one(exact, x, MPFR_RNDN) : row->of_two(exact, x, y, MPFR_RNDN));
  const double rounded = tp_float_round(type, mpfr_get_d(exact, MPFR_RNDN));
  mpfr_set_d(x, rounded, MPFR_RNDN);
  for (size_t i = 0; i < TEST_COUNT(bounds); i++) {
    if (bounds[i].state) continue;
    if (!isfinite(bounds[i].number.real) || !isfinite(rounded)) {
      assert_true(bounds[i].number.real == rounded ||
                  (isnan(bounds[i].number.real) && isnan(rounded)));
      continue;
    }
    expect_within(&bounds[i], x, a, b);
    expect_within(&bounds[i], exact, a, b);
  }
  return !bounds[0].state;
}

static void holds_for_every_operand(void **state) {
  const struct row *row = *state;
  static const tp_dtype types[] = {TP_F16, TP_BF16, TP_F8E5M2, TP_F8E4M3FN, TP_F8E4M3FNUZ};
  for (size_t t = 0; t < TEST_COUNT(types); t++) {
    const tp_dtype type = types[t];
    const bool is_byte = tp_dtype_bits(type) == 8;
    const uint64_t count = is_byte && row->of_one ? 1 << 8 : 1 << 16;
    size_t bounded = 0;
    for (uint64_t bits = 0; bits < count; bits++) {
      const double a = tp_float_decode(type, is_byte ? bits % 256 : bits);
      const double b =
          row->of_one ? 1 : tp_float_decode(type, is_byte ? bits / 256 : tp_mix(0, bits) >> 48);
      bounded += check(row, type, a, b, 0);
      if (bits % 5 == 0) check(row, type, a, b, 0x1p-6);
    }
    assert_true(bounded > count / 2);
  }
}

int main(void) {
  const int failures = RUN_ROWS(rows, holds_for_every_operand);
  mpfr_free_cache();
  return failures;
}
