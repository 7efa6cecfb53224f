/* Whole numbers whose sums are exact in f32, or one full mantissa in each sum. A filter too large
 * for that keeps only a stretch of its weights. */
#include "sweep/families/convolution/convolution.h"
#include "sweep/families/values.h"

enum { SMALL_LIMIT = 7, LOWEST_SHIFT = -12 };

typedef struct {
  int64_t fill;
  uint64_t hash;
  tp_multiples numbers[2]; /* Of the input and the filter. */
  int precisions[2];
  size_t k, rows, columns, window; /* Of the filter. */
} plan;

static double value_at(const void *recipe, tp_spot spot) {
  const plan *fill = recipe;
  if (spot.role == TP_B) {
    const size_t depth = fill->k * fill->rows * fill->columns;
    const size_t at = (spot.batch % fill->k * fill->rows + spot.row) * fill->columns + spot.column;
    const size_t last = tp_hash_below(tp_mix(fill->hash, spot.batch / fill->k), depth);
    if ((last + depth - at) % depth >= fill->window) return 0;
  }
  if (!fill->precisions[spot.role]) return tp_multiple_at(&fill->numbers[spot.role], spot);
  return tp_hash_mantissa(spot.hash, fill->precisions[spot.role]);
}

static void plan_whole_numbers(plan *fill, tp_rig *rig) {
  const tp_kernel_call *call = &rig->problem.call;
  const double depth = fmax((double)(fill->k * fill->rows * fill->columns), 1);
  const bool is_small = fill->fill == TP_CONVOLUTION_SMALL || fill->fill == TP_CONVOLUTION_NAN;
  const double budget = tp_epilogue_budget(call->contract, 1);
  double term = 1;
  for (tp_part side = TP_A; side <= TP_B; side++) {
    tp_whole_range *range = &fill->numbers[side].range;
    *range = tp_range_within(tp_whole_range_of(rig->problem.grids[side].type),
                             fmin(is_small ? SMALL_LIMIT : INFINITY, sqrt(budget / depth)));
    term *= fmax(-range->low, range->high) + (side == TP_A ? fabs((double)call->a_zero_point) : 0);
    if (fill->fill == TP_CONVOLUTION_POSITIVE) range->low = ceil(range->high / 2);
  }
  fill->window = (size_t)(budget / term);
  const double live = fmax(fmin(depth, (double)fill->window), 1);
  const double typical = term * (fill->fill == TP_CONVOLUTION_POSITIVE ? live : sqrt(live)) / 3;
  const int shift = tp_is_wide_float(call->a.type) ? tp_epilogue_wanted_shift(rig, typical) : 0;
  const double unit = ldexp(1, (int)fmin(fmax(shift, LOWEST_SHIFT), 0));
  fill->numbers[TP_A].unit = unit, fill->numbers[TP_B].unit = 1;
  tp_epilogue_fill(rig, unit, budget / 2 * unit, typical * unit);
}

void tp_convolution_fill(tp_rig *rig) {
  const tp_kernel_call *call = &rig->problem.call;
  plan fill = {.fill = rig->recipe.of[TP_P_FILL],
               .hash = tp_case_hash(rig, 0),
               .k = (size_t)call->k,
               .rows = (size_t)call->b.shape[2],
               .columns = (size_t)call->b.shape[3]};
  if (fill.fill == TP_CONVOLUTION_MANTISSA_A || fill.fill == TP_CONVOLUTION_MANTISSA_B) {
    const tp_part full = fill.fill == TP_CONVOLUTION_MANTISSA_A ? TP_A : TP_B;
    const tp_dtype type = rig->problem.grids[full].type;
    fill.precisions[full] =
        tp_float_format_of(type == TP_F64 ? call->contract->accumulator : type)->precision;
    fill.precisions[!full] = 1;
    fill.window = 1;
  } else {
    plan_whole_numbers(&fill, rig);
  }
  tp_fill_each(rig, TP_A, value_at, &fill);
  tp_fill_each(rig, TP_B, value_at, &fill);
  if (fill.fill == TP_CONVOLUTION_NAN) (void)tp_plant(rig, TP_A, NAN);
}
