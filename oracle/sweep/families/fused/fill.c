/* Quantized inputs whose sums are exact in f32, wherever the scales and zero points are applied.
 * Elements are whole multiples of a grain, and scales are powers of two that differ from block to
 * block, which shows a scale that goes to the wrong block. The terms' magnitudes, with each zero
 * point counted apart from its element, stay within a budget. B never depends on m. */
#include "sweep/families/fused/fused.h"
#include "sweep/families/values.h"

enum { SMALL_LIMIT = 7, LOWEST_SHIFT = -12 };

typedef struct {
  tp_whole_range range, zero_range;
  double grain, absent_zero;
  size_t block;
  int64_t scales, zero_points; /* TP_BY_* */
  int shift;                   /* Of the elements. */
  int scale_shift, spread;     /* Scales are 2 to from the first to the sum of the two. */
  int precision;               /* Of a full mantissa, in the elements or the scales; or 0. */
} side_plan;

typedef struct {
  const tp_rig *rig;
  const tp_block_codec *codec;
  int64_t fill;
  uint64_t hash;
  side_plan sides[2];
  bool rounds_a;
  size_t k, step, window; /* A row of A has `window` live terms, in stretches of `step`. */
} plan;

static bool has_one_term(int64_t fill) {
  return fill == TP_FUSED_MANTISSA_A || fill == TP_FUSED_MANTISSA_SCALES;
}

static bool allows_fill(const tp_contract *contract, const int64_t *of) {
  const bool has_float_a = tp_is_wide_float(contract->a_type);
  const bool is_plain = !contract->a_quantization.format && tp_is_float(contract->c_type);
  switch (of[TP_P_FILL]) {
  case TP_FUSED_LARGE:
    return has_float_a && tp_is_float(contract->c_type) && contract->c_type != TP_F16;
  case TP_FUSED_MANTISSA_A: return is_plain && has_float_a && !tp_codec_of(contract);
  case TP_FUSED_MANTISSA_SCALES:
    return is_plain && !tp_codec_of(contract) && (of[TP_P_SCALES] || of[TP_P_SCALES + 1]);
  case TP_FUSED_NAN:
    return is_plain && has_float_a && !of[TP_P_ACTIVATION] &&
           !(contract->flags & TP_ASSUMES_FINITE);
  default: return true;
  }
}

void tp_fused_conform_fill(const tp_terms *terms, tp_sweep_recipe *recipe) {
  if (!allows_fill(&terms->contract, recipe->of)) recipe->of[TP_P_FILL] = TP_FUSED_INTEGERS;
}

static tp_part side_of(tp_part role) {
  return role < TP_C ? role : (role - TP_SCALES) % 2;
}

/* The same for all the spots of scales or zero points that share one element. */
static uint64_t shared_hash(const plan *fill, tp_spot spot) {
  const tp_buffer *buffer = tp_operand_of((tp_problem *)&fill->rig->problem, spot.role);
  const int64_t *strides = buffer->strides + buffer->rank - 2;
  const size_t batch = buffer->rank == 3 && buffer->strides[0] ? spot.batch : 0;
  return tp_mix(tp_row_hash(fill->rig, spot.role, batch, strides[0] ? spot.row : 0),
                strides[1] ? spot.column : 0);
}

static double scale_at(const void *recipe, tp_spot spot) {
  const plan *fill = recipe;
  const side_plan *own = &fill->sides[side_of(spot.role)];
  const uint64_t hash = shared_hash(fill, spot);
  const double mantissa = own->precision && fill->fill == TP_FUSED_MANTISSA_SCALES
                              ? fabs(tp_hash_mantissa(hash, own->precision))
                              : 1;
  return ldexp(mantissa, own->scale_shift + (int)tp_hash_below(hash, (size_t)own->spread + 1));
}

static double zero_point_at(const void *recipe, tp_spot spot) {
  const plan *fill = recipe;
  if (has_one_term(fill->fill)) return 0;
  return tp_hash_nonzero(shared_hash(fill, spot), fill->sides[side_of(spot.role)].zero_range);
}

static double zero_of(const plan *fill, tp_spot spot) {
  const side_plan *own = &fill->sides[spot.role];
  if (!own->zero_points) return own->absent_zero;
  const bool is_a = spot.role == TP_A;
  return zero_point_at(fill, (tp_spot){TP_ZERO_POINTS + spot.role, spot.batch,
                                       is_a ? spot.row : spot.row / own->block,
                                       is_a ? spot.column / own->block : spot.column, 0});
}

/* Tails go wrong most, so the live terms often end at the very end. */
static bool is_live(const plan *fill, tp_spot spot) {
  if (fill->window >= fill->k) return true;
  const uint64_t hash = tp_mix(fill->hash, spot.row);
  const size_t count = fill->k / fill->step;
  const size_t last = hash % 4 == 0 ? count - 1 : tp_hash_below(hash, count);
  return (last + count - spot.column / fill->step) % count < fill->window / fill->step;
}

static double element_at(const void *recipe, tp_spot spot) {
  const plan *fill = recipe;
  const side_plan *own = &fill->sides[spot.role];
  if (spot.role == TP_A && !is_live(fill, spot)) return zero_of(fill, spot);
  double value = tp_hash_nonzero(spot.hash, own->range);
  if (has_one_term(fill->fill)) {
    const bool is_full = spot.role == TP_A && fill->fill == TP_FUSED_MANTISSA_A;
    const double zero = zero_of(fill, spot);
    if (is_full) return tp_hash_mantissa(spot.hash, own->precision);
    return zero + (zero + 2 > own->range.high ? -1 : 1 + (double)(spot.hash % 2));
  }
  if (fill->fill == TP_FUSED_EXTREMES)
    value = spot.hash % 2 && own->range.low != 0 ? own->range.low : own->range.high;
  if (spot.role == TP_A && fill->rounds_a) {
    const uint64_t hash = tp_mix(tp_mix(fill->hash + 1, spot.row), spot.column / own->block);
    if (spot.column % own->block == tp_hash_below(hash, own->block)) value = copysign(127, value);
  }
  return own->shift ? ldexp(value, own->shift) : value * own->grain;
}

static double byte_at(const void *recipe, tp_spot spot) {
  const plan *fill = recipe;
  const tp_block_codec *codec = fill->codec;
  const side_plan *own = &fill->sides[TP_B];
  const size_t at = spot.column % codec->bytes, scale_size = tp_dtype_size(codec->scale_type);
  if (at >= codec->scale_count * scale_size) {
    /* A kernel may decode into A's type, and bf16 would round Q4_K's largest values. */
    const bool is_narrowed =
        codec->scale_count == 2 && at < 16 && fill->rig->problem.call.a.type == TP_BF16;
    const unsigned byte = (unsigned)tp_hash_below(spot.hash, 256) & (is_narrowed ? 0x07 : 0xFF);
    /* No quantizer gives Q8_0 a -128. */
    return byte == 0x80 && codec->magnitude == 127 ? 0x81 : byte;
  }
  const uint64_t hash = tp_mix(tp_row_hash(fill->rig, TP_SCALES + TP_B, spot.batch, spot.row),
                               spot.column / codec->bytes);
  const int exponent = own->scale_shift + (int)tp_hash_below(hash, (size_t)own->spread + 1) +
                       (at >= scale_size && hash & 2);
  const double sign =
      codec->scale_type == TP_F16 && codec->scale_count == 1 ? tp_hash_sign(hash) : 1;
  return (double)(tp_float_encode(codec->scale_type, ldexp(sign, exponent)) >>
                      8 * (at % scale_size) &
                  0xFF);
}

static double reach_of(tp_whole_range range) {
  return fmax(-range.low, range.high);
}

static bool is_encoded(const plan *fill, tp_part side) {
  return side == TP_B && fill->codec;
}

/* In grains times the smallest scale of one line. */
static double magnitude_of(const plan *fill, tp_part side) {
  const side_plan *own = &fill->sides[side];
  double magnitude = reach_of(own->range) +
                     (own->zero_points ? reach_of(own->zero_range) : fabs(own->absent_zero));
  if (is_encoded(fill, side)) magnitude = fill->codec->magnitude / own->grain;
  if (side == TP_A && fill->rounds_a) magnitude += ceil(127.0 / (double)own->block);
  return ldexp(magnitude, own->scales == TP_BY_BLOCK ? own->spread : 0);
}

static double term_of(const plan *fill) {
  return magnitude_of(fill, TP_A) * magnitude_of(fill, TP_B);
}

static void limit_side(side_plan *own, double limit) {
  own->range = tp_range_within(own->range, limit);
  own->zero_range = tp_range_within(own->zero_range, limit);
}

/* Halves the wider range, or else a spread, until a term is at most `limit` or nothing can give. */
static void limit_terms(plan *fill, double limit, double least_reach) {
  side_plan *a = &fill->sides[TP_A], *b = &fill->sides[TP_B];
  while (term_of(fill) > limit) {
    side_plan *wider = !fill->codec && reach_of(b->range) > reach_of(a->range) ? b : a;
    side_plan *more_spread = b->spread > a->spread ? b : a;
    if (reach_of(wider->range) > least_reach)
      limit_side(wider, reach_of(wider->range) / 2);
    else if (more_spread->spread > (least_reach > 1))
      more_spread->spread--;
    else
      return;
  }
}

static side_plan side_plan_of(const plan *fill, tp_part side) {
  const tp_kernel_call *call = &fill->rig->problem.call;
  const tp_quantization *quantization = tp_quantization_of(call->contract, side);
  const tp_dtype type = side == TP_A ? call->a.type : call->b.type;
  side_plan own = {.range = tp_whole_range_of(type),
                   .grain = 1,
                   .absent_zero = (double)quantization->absent_zero_point,
                   .block = (size_t)(side == TP_A ? call->a_block : call->b_block),
                   .scales = fill->rig->recipe.of[TP_P_SCALES + side],
                   .zero_points = fill->rig->recipe.of[TP_P_ZERO_POINTS + side]};
  /* Storing rounds these halves to the nearest that the type has, which are halves too. */
  if (type == TP_F4E2M1FN) own.range = (tp_whole_range){-12, 12}, own.grain = 0.5;
  /* An operand that a kernel converts to the other's type must fit that. */
  own.range = tp_range_within(own.range, side == TP_A && fill->rounds_a ? 127 : 255);
  const tp_whole_range zeros = tp_whole_range_of(quantization->zero_point_type);
  own.zero_range =
      (tp_whole_range){fmax(zeros.low, own.range.low), fmin(zeros.high, own.range.high)};
  if (is_encoded(fill, side)) own.grain = fill->codec->grain, own.scales = TP_BY_BLOCK;
  own.spread = own.scales && fill->fill != TP_FUSED_LARGE ? 3 : 0;
  if ((fill->fill == TP_FUSED_SMALL || fill->fill == TP_FUSED_NAN) && tp_dtype_bits(type) > 4)
    limit_side(&own, SMALL_LIMIT);
  return own;
}

static tp_dtype scale_type_of(const plan *fill, tp_part side) {
  if (is_encoded(fill, side)) return fill->codec->scale_type;
  return tp_quantization_of(fill->rig->problem.call.contract, side)->scale_type;
}

/* Spreads a power of two below 1 over the scales and A, as far as they stay normal numbers. */
static void shift_down(plan *fill, int shift) {
  shift = shift < LOWEST_SHIFT ? LOWEST_SHIFT : shift;
  for (tp_part side = TP_B + 1; side-- > TP_A && shift < 0;) {
    const int lowest = tp_float_format_of(scale_type_of(fill, side))->min_exponent;
    if (fill->sides[side].scales)
      shift -= fill->sides[side].scale_shift = shift < lowest ? lowest : shift;
  }
  if (shift < 0 && tp_is_wide_float(fill->rig->problem.call.a.type))
    fill->sides[TP_A].shift = shift;
}

/* What every term is a multiple of, in the line with the smallest scale or with the largest. */
static double unit_of(const plan *fill, bool is_largest) {
  double unit = 1;
  for (const side_plan *own = fill->sides; own < fill->sides + 2; own++)
    unit *= ldexp(own->grain, own->shift + own->scale_shift +
                                  (is_largest && own->scales != TP_BY_BLOCK ? own->spread : 0));
  return unit;
}

static double typical_sum(const plan *fill) {
  const double count = fmax((double)(fill->window < fill->k ? fill->window : fill->k), 1);
  const bool has_one_sign = fill->sides[TP_A].range.low >= 0 && fill->sides[TP_B].range.low >= 0 &&
                            !fill->sides[TP_B].zero_points && fill->sides[TP_B].absent_zero == 0;
  return term_of(fill) * sqrt(unit_of(fill, false) * unit_of(fill, true)) *
         (has_one_sign ? count : sqrt(count)) / 6;
}

static void plan_whole_numbers(plan *fill, tp_rig *rig) {
  side_plan *a = &fill->sides[TP_A];
  const double depth = fmax((double)fill->k, 1);
  /* A dead term of A is its zero point, which a kernel may sum before it takes it off. */
  if (fill->fill != TP_FUSED_EXTREMES || a->zero_points || a->absent_zero != 0)
    limit_terms(fill, TP_SUM_BUDGET / depth, SMALL_LIMIT);
  for (tp_part side = TP_A; side <= TP_B; side++)
    if (fill->fill == TP_FUSED_POSITIVE || (fill->fill == TP_FUSED_LARGE && side == TP_A))
      fill->sides[side].range.low = 0;
  fill->window = (size_t)(TP_SUM_BUDGET / term_of(fill));
  if (fill->fill == TP_FUSED_LARGE)
    a->shift = 14 - ilogb(fill->rounds_a ? 127 : a->range.high);
  else
    shift_down(fill, tp_epilogue_wanted_shift(rig, typical_sum(fill)));
  const double budget = tp_epilogue_budget(rig->problem.call.contract, unit_of(fill, true));
  limit_terms(fill, budget / (double)fill->step, 1);
  fill->window = (size_t)(budget / term_of(fill));
  tp_epilogue_fill(rig, unit_of(fill, true), budget / 2 * unit_of(fill, false), typical_sum(fill));
}

/* One term in each sum, of powers of two and one full mantissa. */
static void plan_one_term(plan *fill) {
  const tp_kernel_call *call = &fill->rig->problem.call;
  const tp_part full = fill->fill == TP_FUSED_MANTISSA_A || !fill->sides[TP_B].scales ||
                               (fill->sides[TP_A].scales && fill->hash % 2)
                           ? TP_A
                           : TP_B;
  const tp_dtype type =
      fill->fill == TP_FUSED_MANTISSA_A ? call->a.type : scale_type_of(fill, full);
  int precision = tp_float_format_of(type == TP_F64 ? TP_F32 : type)->precision;
  /* Weights may be scaled in A's type. */
  if (tp_is_wide_float(call->a.type) && tp_float_format_of(call->a.type)->precision < precision)
    precision = tp_float_format_of(call->a.type)->precision;
  fill->sides[full].precision = precision;
  fill->window = 1;
  const bool has_f16 = call->a.type == TP_F16 || call->b.type == TP_F16 || call->c.type == TP_F16;
  for (tp_part side = TP_A; side <= TP_B; side++) {
    const int lowest = tp_float_format_of(scale_type_of(fill, side))->min_exponent;
    const int reach = has_f16 || lowest > -100 ? 2 : 40;
    fill->sides[side].scale_shift = -reach, fill->sides[side].spread = 2 * reach;
  }
}

static void fill_starts(const tp_rig *rig) {
  const tp_kernel_call *call = &rig->problem.call;
  const size_t groups = (size_t)call->groups;
  double *starts = rig->problem.values[TP_STARTS];
  for (size_t g = 0; g < groups; g++) {
    const uint64_t hash = tp_mix(tp_case_hash(rig, 5), g);
    starts[g + 1] = starts[g] + (hash % 4 ? (double)(1 << tp_hash_below(hash, 5)) : 0);
  }
  const double total =
      (double)(call->contract->op == TP_CONTRACT_GROUPED_MATMUL ? call->m : call->k);
  for (size_t g = 1; g < groups; g++)
    starts[g] = floor(total * starts[g] / fmax(starts[groups], 1));
  starts[groups] = total;
}

void tp_fused_fill(tp_rig *rig) {
  const tp_problem *problem = &rig->problem;
  plan fill = {.rig = rig,
               .codec = tp_codec_of(problem->call.contract),
               .fill = rig->recipe.of[TP_P_FILL],
               .hash = tp_case_hash(rig, 0),
               .rounds_a = problem->call.contract->a_quantization.format,
               .k = (size_t)problem->call.k};
  for (tp_part side = TP_A; side <= TP_B; side++) fill.sides[side] = side_plan_of(&fill, side);
  fill.step = fill.rounds_a ? fill.sides[TP_A].block : 1;
  if (has_one_term(fill.fill))
    plan_one_term(&fill);
  else
    plan_whole_numbers(&fill, rig);
  for (tp_part side = TP_A; side <= TP_B; side++) {
    if (problem->values[TP_SCALES + side]) tp_fill_each(rig, TP_SCALES + side, scale_at, &fill);
    if (problem->values[TP_ZERO_POINTS + side])
      tp_fill_each(rig, TP_ZERO_POINTS + side, zero_point_at, &fill);
    if (is_encoded(&fill, side))
      tp_fill_each(rig, side, byte_at, &fill);
    else
      tp_fill_each(rig, side, element_at, &fill);
  }
  if (fill.fill == TP_FUSED_NAN) (void)tp_plant(rig, TP_A, NAN);
  if (problem->values[TP_STARTS]) fill_starts(rig);
}
