/* Number formats against MPFR: every value of 16 bits or fewer, every tie between two of them, and
 * the doubles on both sides of each. */
#include "base/dtype.h"
#include "base/random.h"
#include "support/test.h"

#include <math.h>
#include <mpfr.h>

/* From IEEE 754 and the papers that define the 8-bit formats, not from the code under test. */
typedef struct {
  const char *name;
  tp_dtype type;
  int exponent_bits, fraction_bits, bias;
  enum { IEEE, FN, FNUZ } specials;
} format;

static const format formats[] = {
    {"f64", TP_F64, 11, 52, 1023, IEEE},
    {"f32", TP_F32, 8, 23, 127, IEEE},
    {"f16", TP_F16, 5, 10, 15, IEEE},
    {"bf16", TP_BF16, 8, 7, 127, IEEE},
    {"f8E5M2", TP_F8E5M2, 5, 2, 15, IEEE},
    {"f8E4M3", TP_F8E4M3, 4, 3, 7, IEEE},
    {"f8E4M3FN", TP_F8E4M3FN, 4, 3, 7, FN},
    {"f8E5M2FNUZ", TP_F8E5M2FNUZ, 5, 2, 16, FNUZ},
    {"f8E4M3FNUZ", TP_F8E4M3FNUZ, 4, 3, 8, FNUZ},
    {"f8E4M3B11FNUZ", TP_F8E4M3B11FNUZ, 4, 3, 11, FNUZ},
    {"f8E3M4", TP_F8E3M4, 3, 4, 3, IEEE},
};

static uint64_t sign_of(const format *f) {
  return (uint64_t)1 << (f->exponent_bits + f->fraction_bits);
}

static uint64_t largest_bits(const format *f) {
  const uint64_t specials =
      f->specials == IEEE ? (uint64_t)1 << f->fraction_bits : f->specials == FN;
  return sign_of(f) - 1 - specials;
}

/* The value of a magnitude's fields, as if the format had no special values. */
static double value_of(const format *f, uint64_t magnitude) {
  const uint64_t hidden = (uint64_t)1 << f->fraction_bits, exponent = magnitude / hidden;
  MPFR_DECL_INIT(value, 64);
  mpfr_set_ui_2exp(value, magnitude % hidden + (exponent ? hidden : 0),
                   (exponent ? (long)exponent : 1) - f->bias - f->fraction_bits, MPFR_RNDN);
  return mpfr_get_d(value, MPFR_RNDN);
}

static double round_with_mpfr(const format *f, double value) {
  const mpfr_exp_t usual = mpfr_get_emin();
  mpfr_t rounded;
  mpfr_init2(rounded, f->fraction_bits + 1);
  int direction = mpfr_set_d(rounded, value, MPFR_RNDN);
  mpfr_set_emin(2 - f->bias - f->fraction_bits);
  direction = mpfr_check_range(rounded, direction, MPFR_RNDN);
  mpfr_subnormalize(rounded, direction, MPFR_RNDN);
  mpfr_set_emin(usual);
  const double result = mpfr_get_d(rounded, MPFR_RNDN);
  mpfr_clear(rounded);
  if (fabs(result) > value_of(f, largest_bits(f)))
    return f->specials == IEEE ? copysign(INFINITY, value) : NAN;
  return f->specials == FNUZ && result == 0 ? 0 : result;
}

static void expect_same(double found, double expected, double input) {
  if (isnan(found) && isnan(expected)) return;
  if (found != expected || !signbit(found) != !signbit(expected))
    fail_msg("%a gives %a, not %a", input, found, expected);
}

static void check_rounding(const format *f, double centre) {
  const double values[] = {centre, nextafter(centre, 0), nextafter(centre, INFINITY)};
  for (size_t i = 0; i < 2 * TEST_COUNT(values); i++) {
    const double value = i % 2 ? -values[i / 2] : values[i / 2];
    const double expected = round_with_mpfr(f, value);
    expect_same(tp_float_round(f->type, value), expected, value);
    expect_same(tp_float_decode(f->type, tp_float_encode(f->type, value)), expected, value);
  }
}

static void check_magnitude(const format *f, uint64_t bits) {
  const double value = value_of(f, bits);
  if (bits > largest_bits(f)) {
    const bool is_infinite = f->specials == IEEE && bits == largest_bits(f) + 1;
    expect_same(tp_float_decode(f->type, bits), is_infinite ? INFINITY : NAN, value);
    expect_same(tp_float_decode(f->type, bits | sign_of(f)), is_infinite ? -INFINITY : NAN, value);
    return;
  }
  expect_same(tp_float_decode(f->type, bits), value, value);
  expect_same(tp_float_decode(f->type, bits | sign_of(f)),
              f->specials == FNUZ && !bits ? NAN : -value, value);
  assert_int_equal(tp_float_encode(f->type, value), bits);
  check_rounding(f, value);
  check_rounding(f, value / 2 + value_of(f, bits + 1) / 2);
}

static void agrees_with_mpfr(void **state) {
  enum { EXHAUSTIVE = 1 << 15 };
  const format *f = *state;
  const uint64_t count = sign_of(f);
  for (uint64_t i = 0; i < count && i < EXHAUSTIVE; i++)
    check_magnitude(f, count <= EXHAUSTIVE ? i : tp_mix(1, i) % count);
  for (uint64_t i = 0; i < 2; i++) {
    check_magnitude(f, i);
    check_magnitude(f, ((uint64_t)1 << f->fraction_bits) - i);
    check_magnitude(f, largest_bits(f) - i);
  }
  check_rounding(f, INFINITY);
  check_rounding(f, 1e300);
  assert_true(isnan(tp_float_decode(f->type, tp_float_encode(f->type, NAN))));
  assert_true(tp_float_format_of(f->type)->largest == value_of(f, largest_bits(f)));
}

int main(void) {
  return RUN_ROWS(formats, agrees_with_mpfr);
}
