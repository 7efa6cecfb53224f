/* Inputs whose result is the same in every order of summation, fused or not, in the accumulator or
 * any wider type, wherever alpha is applied. Either all terms are multiples of one power of two and
 * their magnitudes sum to what the accumulator holds, or each sum has one term. */
#include "sweep/families/matmul/contraction.h"
#include "sweep/families/values.h"

#include <string.h>

enum {
  SMALL_LIMIT = 7,
  /* Integer kernels may apply alpha and beta in f32. These limits keep that exact, even for one
   * that adds 128 to a signed operand and compensates afterwards. */
  SCALED_SUM_LIMIT = 1 << 21,
  SCALED_DEPTH_LIMIT = 2048,
  SCALED_FULL_RANGE_DEPTH = 8,
  SCALED_ZERO_POINT_LIMIT = 4,
  INTEGER_C_LIMIT = 1 << 18,
  SUBNORMAL_WORK_LIMIT = 1 << 14, /* Some CPUs take a hundred times longer over them. */
};

double tp_exact_sum_limit(const tp_contract *contract) {
  if (!tp_is_float(contract->c_type)) return INT32_MAX - 16 * INTEGER_C_LIMIT;
  const double largest = fmin(tp_float_format_of(contract->c_type)->largest,
                              tp_float_format_of(contract->accumulator)->largest);
  return fmin(fmin(tp_whole_range_of(contract->accumulator).high, 0x1p50), floor(largest / 8));
}

static int64_t depth_of(const tp_terms *terms, const tp_sweep_recipe *recipe) {
  return recipe->of[TP_P_K] * (tp_reduces_batches(terms) ? recipe->of[TP_P_BATCH] : 1);
}

static bool is_scaled(const tp_sweep_recipe *recipe) {
  return recipe->of[TP_P_ALPHA] || recipe->of[TP_P_BETA] > 1;
}

/* Integers scaled by a fraction stay whole if A holds multiples of this. */
static double granule_of(const tp_sweep_recipe *recipe) {
  const double alpha = fabs(tp_alpha_of(recipe));
  return alpha > 0 && alpha < 1 ? 1 / alpha : 1;
}

static bool has_one_term(int64_t fill) {
  return fill == TP_FILL_MANTISSA_A || fill == TP_FILL_MANTISSA_B ||
         (fill >= TP_FILL_MANTISSA_ALPHA && fill <= TP_FILL_MANTISSA_C);
}

static bool keeps_subnormals(const tp_terms *terms) {
  const tp_contract *contract = &terms->contract;
  const tp_dtype type = contract->a_type;
  return !tp_terms_have(terms, TP_FLUSHES_SUBNORMALS) && type == contract->b_type &&
         (type == TP_F64 || type == TP_F32 || type == TP_F16) &&
         tp_float_holds(contract->accumulator, type) && tp_float_holds(contract->c_type, type);
}

static bool allows_fill(const tp_terms *terms, const tp_sweep_recipe *recipe) {
  const int64_t *of = recipe->of, *most = terms->most.of;
  const bool is_float = tp_is_float(terms->contract.c_type);
  switch (of[TP_P_FILL]) {
  case TP_FILL_MIXED:
    return tp_is_float(terms->contract.b_type) && tp_dtype_bits(terms->contract.a_type) >= 16 &&
           tp_dtype_bits(terms->contract.b_type) >= 16 &&
           32 * (double)depth_of(terms, recipe) <= tp_exact_sum_limit(&terms->contract);
  case TP_FILL_MANTISSA_ALPHA: return is_float && most[TP_P_ALPHA];
  case TP_FILL_MANTISSA_BETA: return is_float && most[TP_P_BETA] > 1;
  case TP_FILL_MANTISSA_C: return is_float && most[TP_P_BETA];
  case TP_FILL_SUBNORMAL:
    return keeps_subnormals(terms) && terms->family->cost(recipe) <= SUBNORMAL_WORK_LIMIT;
  case TP_FILL_NAN:
  case TP_FILL_ZERO_TIMES_INFINITY:
  case TP_FILL_INFINITY: return is_float && !tp_terms_have(terms, TP_ASSUMES_FINITE);
  default: return true;
  }
}

static void clamp_zero_point(int64_t *zero_point, tp_dtype type, double limit, double granule) {
  const tp_whole_range range = tp_whole_range_of(type);
  const double value =
      fmax(fmin((double)*zero_point, fmin(range.high, limit)), fmax(range.low, -limit));
  *zero_point = (int64_t)(trunc(value / granule) * granule);
}

void tp_contraction_conform_fill(const tp_terms *terms, tp_sweep_recipe *recipe) {
  int64_t *of = recipe->of;
  const bool is_integer = !tp_is_float(terms->contract.c_type);
  const int64_t depth = depth_of(terms, recipe);
  if (!allows_fill(terms, recipe))
    of[TP_P_FILL] = is_integer && of[TP_P_FILL] % 2 ? TP_FILL_EXTREMES : TP_FILL_INTEGERS;
  if (is_integer && depth > SCALED_DEPTH_LIMIT) {
    of[TP_P_ALPHA] = 0;
    of[TP_P_BETA] = of[TP_P_BETA] != 0;
  }
  const bool is_small = is_integer && is_scaled(recipe) && depth > SCALED_FULL_RANGE_DEPTH;
  if (is_small || of[TP_P_SHARED]) of[TP_P_FILL] = TP_FILL_SMALL;

  const int64_t fill = of[TP_P_FILL];
  if (fill == TP_FILL_SUBNORMAL || fill == TP_FILL_MANTISSA_ALPHA) of[TP_P_ALPHA] = 0;
  /* BLAS need not read A and B when alpha is 0, and other kernels may. */
  if (fill >= TP_FILL_NAN && of[TP_P_ALPHA] == TP_ALPHA_ZERO) of[TP_P_ALPHA] = 0;
  if (fill == TP_FILL_MANTISSA_BETA) of[TP_P_BETA] = 2;
  if (fill == TP_FILL_MANTISSA_C && (!of[TP_P_BETA] || of[TP_P_BETA] > 4)) of[TP_P_BETA] = 1;
  const double limit = has_one_term(fill) || of[TP_P_SHARED] ? 0
                       : is_small || !is_integer             ? SCALED_ZERO_POINT_LIMIT
                                                             : UINT8_MAX;
  clamp_zero_point(&of[TP_P_A_ZERO], terms->contract.a_type, limit, granule_of(recipe));
  clamp_zero_point(&of[TP_P_B_ZERO], terms->contract.b_type, limit, 1);
}

typedef struct {
  const tp_rig *rig;
  int64_t fill;
  size_t k, depth;
  bool reduces_batches;
  uint64_t hash;

  tp_whole_range ranges[2]; /* Of A and B. */
  double units[2], zeros[2], granule;
  size_t window; /* Terms of a row of A that are not 0. */

  tp_part full_role; /* With one term: the operand whose values use every bit. */
  int precisions[3]; /* Of A, B and C; 0 for integers. */
  int spreads[2];    /* Of the exponents of the full operand and of the other. */
} plan;

static size_t depth_at(const plan *fill, tp_spot spot) {
  return (fill->reduces_batches ? spot.batch * fill->k : 0) +
         (spot.role == TP_A ? spot.column : spot.row);
}

/* The row of A or the column of B. */
static size_t line_at(tp_spot spot) {
  return spot.role == TP_A ? spot.row : spot.column;
}

/* Where a line's live terms end. Tails go wrong most, so that is often the very end. */
static size_t last_live(const plan *fill, tp_spot spot) {
  const uint64_t hash = tp_mix(fill->hash + spot.role, line_at(spot));
  return hash % 4 == 0 ? fill->depth - 1 : tp_hash_below(hash, fill->depth);
}

static double whole_number_at(const void *recipe, tp_spot spot) {
  const plan *fill = recipe;
  const tp_whole_range range = fill->ranges[spot.role];
  if (spot.role == TP_A && fill->window < fill->depth &&
      (last_live(fill, spot) + fill->depth - depth_at(fill, spot)) % fill->depth >= fill->window)
    return fill->zeros[TP_A];
  double value = tp_hash_nonzero(spot.hash, range);
  if (fill->fill == TP_FILL_SPARSE &&
      (spot.hash % 2 || tp_mix(fill->hash + spot.role, depth_at(fill, spot)) % 4 == 0))
    return fill->zeros[spot.role];
  if (fill->fill == TP_FILL_EXTREMES) {
    const uint64_t choice = fill->hash % 2 ? spot.hash : fill->hash >> (1 + spot.role);
    value = choice % 2 && range.low != 0 ? range.low : range.high;
  }
  if (spot.role == TP_A && fill->granule > 1) value = trunc(value / fill->granule) * fill->granule;
  return value * fill->units[spot.role];
}

static double magnitude_of(const plan *fill, tp_part role) {
  return fmax(-fill->ranges[role].low, fill->ranges[role].high) + fabs(fill->zeros[role]);
}

static void plan_whole_numbers(plan *fill, double budget) {
  const tp_contract *contract = &fill->rig->problem.terms->contract;
  const double per_term = budget / fmax((double)fill->depth, 1);
  const bool is_float = tp_is_float(contract->c_type);
  if (fill->fill == TP_FILL_SMALL || fill->fill >= TP_FILL_SUBNORMAL) {
    fill->ranges[TP_A] = tp_range_within(fill->ranges[TP_A], SMALL_LIMIT);
    fill->ranges[TP_B] = tp_range_within(fill->ranges[TP_B], SMALL_LIMIT);
  }
  if (is_float || fill->fill != TP_FILL_EXTREMES) {
    fill->ranges[TP_B] = tp_range_within(fill->ranges[TP_B], sqrt(per_term));
    fill->ranges[TP_A] = tp_range_within(fill->ranges[TP_A], per_term / magnitude_of(fill, TP_B) -
                                                                 fabs(fill->zeros[TP_A]));
  }
  /* A then stands in for B, so it must keep to B's range. */
  if (fill->rig->recipe.of[TP_P_SHARED]) fill->ranges[TP_A] = fill->ranges[TP_B];
  while (magnitude_of(fill, TP_A) * magnitude_of(fill, TP_B) > budget) {
    tp_whole_range *wider = &fill->ranges[fill->ranges[TP_B].high > fill->ranges[TP_A].high];
    *wider = tp_range_within(*wider, wider->high / 2);
  }
  fill->window = (size_t)(budget / (magnitude_of(fill, TP_A) * magnitude_of(fill, TP_B)));
  for (tp_part role = TP_A; fill->fill == TP_FILL_POSITIVE && role <= TP_B; role++)
    fill->ranges[role].low = ceil(fill->ranges[role].high / 2);

  if (fill->fill == TP_FILL_SUBNORMAL) {
    const tp_float_format *format = tp_float_format_of(contract->a_type);
    fill->units[fill->hash % 2] = ldexp(1, format->min_exponent - format->precision + 1);
  } else if (fill->fill != TP_FILL_SMALL) {
    const tp_dtype types[] = {contract->a_type, contract->b_type};
    for (tp_part role = TP_A; role <= TP_B; role++)
      if (tp_is_float(types[role]) && tp_dtype_bits(types[role]) >= 16)
        fill->units[role] = ldexp(1, -(int)(tp_case_hash(fill->rig, 1 + role) % 4));
  }
}

/* beta * C is a multiple of the products' unit, and within `budget` of those. */
static void fill_old_output(const plan *fill, double budget) {
  const tp_kernel_call *call = &fill->rig->problem.call;
  tp_multiples old = {tp_whole_range_of(call->c.type), 2};
  old.range = tp_range_within(old.range, fill->fill == TP_FILL_SMALL ? SMALL_LIMIT : budget / 6);
  if (tp_is_float(call->c.type))
    old.unit *= (call->alpha != 0 ? fabs(call->alpha) : 1) * fill->units[TP_A] * fill->units[TP_B];
  else
    old.range = tp_range_within(old.range, INTEGER_C_LIMIT);
  if (call->beta != 0) tp_fill_each(fill->rig, TP_C, tp_multiple_at, &old);
}

static void fill_offset(const plan *fill) {
  const double limit = fill->fill == TP_FILL_SMALL ? SMALL_LIMIT : INTEGER_C_LIMIT;
  if (fill->rig->problem.values[TP_EXTRA])
    tp_fill_each(fill->rig, TP_EXTRA, tp_multiple_at, &(tp_multiples){{-limit, limit}, 1});
}

static void plant_special(const plan *fill) {
  const tp_problem *problem = &fill->rig->problem;
  tp_part role = (tp_part)(tp_case_hash(fill->rig, 3) % (problem->call.beta != 0 ? 3 : 2));
  if (!tp_is_float(problem->grids[role].type)) role = TP_A;
  (void)tp_plant(fill->rig, role,
                 fill->fill == TP_FILL_NAN ? NAN : tp_hash_sign(fill->hash) * INFINITY);
}

/* Every other line of the other operand gets a zero where it meets the infinity. */
static void plant_zero_times_infinity(const plan *fill) {
  const tp_problem *problem = &fill->rig->problem;
  const tp_float_format *format = tp_float_format_of(problem->call.b.type);
  const tp_part role = format && fill->hash >> 8 & 1 ? TP_B : TP_A;
  const size_t at = tp_plant(fill->rig, role, tp_hash_sign(fill->hash) * INFINITY);
  const size_t m = (size_t)problem->call.m, n = (size_t)problem->call.n, k = fill->k;
  for (size_t line = 0; at != SIZE_MAX && line < (role == TP_A ? n : m); line += 2) {
    if (role == TP_A)
      problem->values[TP_B][(at / k / m * k + at % k) * n + line] = fill->zeros[TP_B];
    else
      problem->values[TP_A][(at / n / k * m + line) * k + at / n % k] = 0;
  }
}

static void repeat_rows(const tp_problem *problem, tp_part role) {
  const size_t *size = problem->grids[role].size, width = size[TP_COLUMNS];
  for (size_t i = 0; i < size[TP_BATCHES] * size[TP_ROWS]; i++) {
    double *row = problem->values[role] + i * width;
    if (i % size[TP_ROWS] >= TP_ROW_PERIOD)
      memcpy(row, row - TP_ROW_PERIOD * width, width * sizeof *row);
  }
}

static double power_of_two_at(const plan *fill, tp_spot spot, int spread) {
  if (!fill->precisions[spot.role]) return 1 + (double)(spot.hash % 2);
  return ldexp(tp_hash_sign(spot.hash), tp_hash_exponent(spot.hash, spread));
}

static double one_term_at(const void *recipe, tp_spot spot) {
  const plan *fill = recipe;
  const int precision = fill->precisions[spot.role];
  if (spot.role == fill->full_role && !precision)
    return tp_hash_nonzero(spot.hash, fill->ranges[spot.role]);
  if (spot.role == fill->full_role)
    return ldexp(tp_hash_mantissa(spot.hash, precision),
                 tp_hash_exponent(spot.hash, fill->spreads[0]));
  /* Either the product or the old output is 0. */
  const bool tests_c = fill->fill == TP_FILL_MANTISSA_BETA || fill->fill == TP_FILL_MANTISSA_C;
  if (spot.role == (tests_c ? TP_A : TP_C)) return 0;
  const tp_part one_hot = fill->fill == TP_FILL_MANTISSA_A ? TP_B : TP_A;
  if (spot.role == one_hot && depth_at(fill, spot) != last_live(fill, spot)) return 0;
  return power_of_two_at(fill, spot, fill->spreads[1]);
}

/* Exponents this far from 0 are safe in every type involved, with room for alpha and for a kernel
 * that splits a number into parts. */
static int safe_exponent(const tp_contract *contract) {
  const tp_dtype types[] = {contract->a_type, contract->b_type, contract->c_type,
                            contract->accumulator};
  int safe = 1000;
  for (size_t i = 0; i < TP_COUNT(types); i++) {
    const tp_float_format *format = tp_float_format_of(types[i]);
    const int own = format ? (-format->min_exponent - 4) * 4 / 5 : safe;
    if (own < safe) safe = own;
  }
  safe -= tp_is_float(contract->b_type) ? 0 : 8;
  return safe > 0 ? safe : 0;
}

static double full_scalar(const plan *fill, int spread) {
  int precision = fill->precisions[TP_C];
  for (tp_part role = TP_A; role <= TP_B; role++)
    if (fill->precisions[role] && fill->precisions[role] < precision)
      precision = fill->precisions[role];
  const uint64_t hash = tp_case_hash(fill->rig, 4);
  if (fill->hash % 4 == 0) return 1 + ldexp(1, 1 - precision);
  return ldexp(tp_hash_mantissa(hash, precision), tp_hash_exponent(hash, spread));
}

static void fill_one_term(plan *fill, tp_kernel_call *call) {
  const int safe = fill->hash >> 8 & 1 ? safe_exponent(call->contract) : 0;
  fill->spreads[1] = safe / 4;
  fill->spreads[0] = safe - safe / 4;
  fill->full_role = fill->fill == TP_FILL_MANTISSA_A   ? TP_A
                    : fill->fill == TP_FILL_MANTISSA_B ? TP_B
                    : fill->fill == TP_FILL_MANTISSA_C ? TP_C
                                                       : TP_ROLE_COUNT;
  if (fill->fill == TP_FILL_MANTISSA_ALPHA) call->alpha = full_scalar(fill, safe / 2);
  if (fill->fill == TP_FILL_MANTISSA_BETA) call->beta = full_scalar(fill, safe / 2);
  for (tp_part role = TP_A; role <= (call->beta != 0 ? TP_C : TP_B); role++)
    tp_fill_each(fill->rig, role, one_term_at, fill);
}

/* Most lines hold powers of two. One in eight holds a single full mantissa, A's at an even depth
 * and B's at an odd one so that they never meet. One large case thus tests sums and precision. */
static bool is_one_hot_line(const plan *fill, tp_part role, size_t line) {
  return tp_mix(fill->hash + 2 + role, line) % 8 == 0;
}

static double mixed_at(const void *recipe, tp_spot spot) {
  const plan *fill = recipe;
  if (spot.role == TP_C)
    return is_one_hot_line(fill, TP_A, spot.row) || is_one_hot_line(fill, TP_B, spot.column)
               ? 0
               : 8 * tp_hash_sign(spot.hash);
  if (!is_one_hot_line(fill, spot.role, line_at(spot)))
    return tp_hash_sign(spot.hash) * (double)(1 << tp_hash_below(spot.hash, 3));
  if (depth_at(fill, spot) != ((last_live(fill, spot) & ~(size_t)1) | spot.role)) return 0;
  return tp_hash_mantissa(spot.hash, fill->precisions[spot.role]);
}

static plan plan_of(const tp_rig *rig) {
  const tp_terms *terms = rig->problem.terms;
  const tp_float_format *sums = tp_float_format_of(terms->contract.accumulator);
  plan fill = {.rig = rig,
               .fill = rig->recipe.of[TP_P_FILL],
               .k = (size_t)rig->recipe.of[TP_P_K],
               .depth = (size_t)depth_of(terms, &rig->recipe),
               .reduces_batches = tp_reduces_batches(terms),
               .hash = tp_case_hash(rig, 0),
               .units = {1, 1},
               .zeros = {(double)rig->recipe.of[TP_P_A_ZERO], (double)rig->recipe.of[TP_P_B_ZERO]},
               .granule = sums ? 1 : granule_of(&rig->recipe)};
  for (tp_part role = TP_A; role <= TP_C; role++) {
    const tp_dtype type = rig->problem.grids[role].type;
    const tp_float_format *format = tp_float_format_of(type);
    if (role != TP_C) fill.ranges[role] = tp_whole_range_of(type);
    if (format && sums)
      fill.precisions[role] =
          format->precision < sums->precision ? format->precision : sums->precision;
  }
  return fill;
}

void tp_contraction_fill(tp_rig *rig) {
  tp_kernel_call *call = &rig->problem.call;
  plan fill = plan_of(rig);
  double budget = tp_exact_sum_limit(call->contract);
  if (tp_is_float(call->c.type) && call->beta != 0) budget /= 2;
  if (!tp_is_float(call->c.type) && is_scaled(&rig->recipe)) budget = SCALED_SUM_LIMIT;

  if (has_one_term(fill.fill) && fill.granule == 1) {
    fill_one_term(&fill, call);
  } else if (fill.fill == TP_FILL_MIXED) {
    for (tp_part role = TP_A; role <= (call->beta != 0 ? TP_C : TP_B); role++)
      tp_fill_each(rig, role, mixed_at, &fill);
  } else {
    plan_whole_numbers(&fill, budget);
    tp_fill_each(rig, TP_A, whole_number_at, &fill);
    tp_fill_each(rig, TP_B, whole_number_at, &fill);
    fill_old_output(&fill, budget);
  }
  if (fill.fill == TP_FILL_NAN || fill.fill == TP_FILL_INFINITY) plant_special(&fill);
  if (fill.fill == TP_FILL_ZERO_TIMES_INFINITY) plant_zero_times_infinity(&fill);
  if (rig->recipe.of[TP_P_PERIODIC])
    repeat_rows(&rig->problem, TP_A), repeat_rows(&rig->problem, TP_C);
  fill_offset(&fill);
}
