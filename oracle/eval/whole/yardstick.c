#include "eval/whole/yardstick.h"

/* Larger numbers are masks, whose noise says nothing about the other elements. */
static const double LARGEST_ORDINARY = 0x1p60;
/* Nothing wider shows the noise of f64, so it is taken to be this large. */
static const double NOISE_OF_F64 = 0x1p-40;

tp_whole_outcome tp_yardstick_pass(tp_yardstick *yardstick, tp_pass pass) {
  static const tp_whole_style styles[TP_PASS_COUNT] = {
      [TP_PASS_WIDE] = {.least_format = TP_F64},
      [TP_PASS_REORDERED] = {.summation = TP_SUM_IN_BLOCKS}};
  tp_whole *whole = &yardstick->passes[pass];
  if (!whole->function) {
    *whole = yardstick->model;
    whole->style = styles[pass];
    yardstick->outcomes[pass] = tp_evaluate_whole(whole);
  }
  return yardstick->outcomes[pass];
}

double tp_gap(tp_dtype type, tp_number a, tp_number b) {
  if (!tp_is_float(type)) return a.integer == b.integer ? 0 : INFINITY;
  if (isnan(a.real) || isnan(b.real)) return isnan(a.real) && isnan(b.real) ? 0 : INFINITY;
  return a.real == b.real ? 0 : fabs(a.real - b.real);
}

static tp_dtype type_of(const tp_yardstick *yardstick, size_t result) {
  return yardstick->model.function->results.items[result]->type;
}

/* Of one element alone: how far the passes lie from f64, and at least one rounding. */
static double own_noise(const tp_yardstick *yardstick, size_t result, size_t position) {
  const tp_dtype type = type_of(yardstick, result);
  const tp_value wide = tp_pass_value(yardstick, TP_PASS_WIDE, result, position);
  double noise = 0;
  for (tp_pass pass = 0; pass < TP_PASS_COUNT; pass++) {
    const tp_value value = tp_pass_value(yardstick, pass, result, position);
    if (value.state || wide.state) return INFINITY;
    noise = fmax(noise, tp_gap(type, value.number, wide.number));
  }
  const tp_float_format *format = tp_float_format_of(type);
  if (!format || !isfinite(wide.number.real)) return noise;
  const double magnitude = fmax(fabs(wide.number.real), tp_power_of_two(format->min_exponent));
  return fmax(noise, magnitude * fmax(tp_power_of_two(-format->precision), NOISE_OF_F64));
}

static bool is_ordinary(const tp_yardstick *yardstick, size_t result, size_t position) {
  const tp_value wide = tp_pass_value(yardstick, TP_PASS_WIDE, result, position);
  return tp_is_float(type_of(yardstick, result)) && fabs(wide.number.real) < LARGEST_ORDINARY;
}

bool tp_measure_noise(tp_yardstick *yardstick) {
  const size_t result_count = yardstick->model.function->results.count;
  for (tp_pass pass = 0; pass < TP_PASS_COUNT; pass++) {
    if (tp_yardstick_pass(yardstick, pass) != TP_WHOLE_DONE) return false;
    for (size_t i = 0; i < result_count; i++)
      if (yardstick->passes[pass].results[i]->count != yardstick->passes[0].results[i]->count)
        return false;
  }
  yardstick->noise = TP_NEW_ARRAY(&yardstick->passes[0].lasting, double, result_count);
  for (size_t i = 0; i < result_count; i++) {
    for (size_t at = 0; at < yardstick->passes[0].results[i]->count; at++) {
      const double noise = is_ordinary(yardstick, i, at) ? own_noise(yardstick, i, at) : 0;
      if (isfinite(noise) && noise > yardstick->noise[i]) yardstick->noise[i] = noise;
    }
  }
  return true;
}

double tp_noise_at(const tp_yardstick *yardstick, size_t result, size_t position) {
  const double noise = own_noise(yardstick, result, position);
  return is_ordinary(yardstick, result, position) ? fmax(noise, yardstick->noise[result]) : noise;
}

void tp_yardstick_release(tp_yardstick *yardstick) {
  for (tp_pass pass = 0; pass < TP_PASS_COUNT; pass++) tp_whole_release(&yardstick->passes[pass]);
}
