/* Inputs that steer softmax: to one key, to equal weights, or to the edges of its range. Whatever
 * they are, the bound is derived from them; they only make it tight. */
#include "sweep/families/attention/attention.h"
#include "sweep/values.h"

typedef struct {
  int64_t fill, pattern;
  uint64_t hash;
  size_t m, keys, k;
  int precisions[TP_ROLE_COUNT];
  bool is_boolean;
  double hidden; /* An additive mask's value for a hidden key. */
  double scale;
  double query_unit;  /* Keeps ordinary scores within a few units. */
  double score_limit; /* For scores before and after scaling. */
  double large_value;
  size_t block; /* Keys that rise, or are masked, together. */
} plan;

static double eighths(uint64_t hash) {
  return tp_hash_nonzero(hash, (tp_whole_range){-8, 8}) / 8;
}

/* Each key is a pattern of signs, and a query is a multiple of the pattern that it selects. */
static double code_of(const plan *fill, size_t key, size_t column) {
  return tp_hash_sign(column < 12 ? key >> column : tp_mix(tp_mix(fill->hash, key), column));
}

static double query_at(const void *recipe, tp_spot spot) {
  const plan *fill = recipe;
  const uint64_t row_hash = tp_mix(tp_mix(fill->hash, spot.batch), spot.row);
  switch (fill->fill) {
  case TP_FILL_MEAN: return 0;
  case TP_FILL_FRACTIONS:
    return tp_hash_mantissa(spot.hash, fill->precisions[TP_A]) * fill->query_unit / 2;
  case TP_FILL_SELECTION: {
    const size_t key = row_hash % 4 ? tp_hash_below(row_hash, fill->keys) : fill->keys - 1;
    const double gain = fmin(16 / fill->scale, fill->score_limit / (double)fill->k);
    return ldexp(code_of(fill, key, spot.column), ilogb(gain));
  }
  case TP_FILL_RISING:
    if (spot.column == 0) return row_hash % 4 ? 1 : -1;
    break;
  case TP_FILL_SHIFTED:
    if (spot.column == 0)
      return tp_hash_sign(row_hash) * fmin(row_hash & 2 ? 8 : 64, fill->score_limit / 16);
    break;
  default: break;
  }
  return eighths(spot.hash) * fill->query_unit;
}

static double key_at(const void *recipe, tp_spot spot) {
  const plan *fill = recipe;
  if (fill->fill == TP_FILL_FRACTIONS)
    return tp_hash_mantissa(spot.hash, fill->precisions[TP_B]) / 2;
  if (fill->fill == TP_FILL_SELECTION) return code_of(fill, spot.row, spot.column);
  if (fill->fill == TP_FILL_SHIFTED && spot.column == 0) return 16;
  if (fill->fill == TP_FILL_RISING && spot.column == 0) {
    static const double rises[] = {2, 24, 128, 4096};
    const size_t step = spot.row / fill->block;
    return fmin((double)step * rises[(fill->hash >> 8) % 4], fill->score_limit);
  }
  return eighths(spot.hash);
}

static double value_at(const void *recipe, tp_spot spot) {
  const plan *fill = recipe;
  if (fill->fill == TP_FILL_FRACTIONS || fill->fill == TP_FILL_SELECTION)
    return ldexp(tp_hash_mantissa(spot.hash, fill->precisions[TP_V]),
                 tp_hash_exponent(spot.hash, 3));
  if (fill->fill == TP_FILL_LARGE_VALUES)
    return fill->large_value * tp_hash_nonzero(spot.hash, (tp_whole_range){4, 8}) / 8;
  /* With few values that are not 0, one lost key of thousands shows even in a narrow output. */
  if (fill->fill == TP_FILL_MEAN && fill->hash % 2 && spot.row + 1 != fill->keys &&
      tp_hash_below(tp_mix(spot.hash, 0), fill->keys) > 2)
    return 0;
  return tp_hash_nonzero(spot.hash, (tp_whole_range){-7, 7});
}

static bool is_hidden(const plan *fill, tp_spot spot) {
  const uint64_t row_hash = tp_mix(tp_mix(fill->hash + 1, spot.batch), spot.row);
  /* Half the cases treat all rows alike, so that whole tiles are hidden. */
  const uint64_t shared_hash = fill->hash >> 16 & 1 ? tp_mix(fill->hash, spot.batch) : row_hash;
  const size_t kept = tp_hash_below(shared_hash, fill->keys), key = spot.column;
  const size_t diagonal = spot.row + fill->keys > fill->m ? spot.row + fill->keys - fill->m : 0;
  switch (fill->pattern) {
  case TP_PATTERN_RANDOM: return key != kept && spot.hash % 2;
  case TP_PATTERN_LEADING: return key < (shared_hash % 4 ? kept : fill->keys - 1);
  case TP_PATTERN_TRAILING: return key > kept;
  case TP_PATTERN_WINDOW: return key > diagonal || key + 10 <= diagonal;
  case TP_PATTERN_BLOCKS: return key != kept && tp_mix(shared_hash, key / fill->block) % 2;
  case TP_PATTERN_EMPTY_ROWS: return shared_hash % 3 == 0 || spot.hash % 4 == 0;
  default: return false;
  }
}

static double mask_at(const void *recipe, tp_spot spot) {
  const plan *fill = recipe;
  if (fill->is_boolean) return !is_hidden(fill, spot);
  if (is_hidden(fill, spot)) return fill->hidden;
  return fill->fill == TP_FILL_MEAN ? 0 : 2 * eighths(tp_mix(spot.hash, 0));
}

void tp_attention_fill(tp_rig *rig) {
  const tp_problem *problem = &rig->problem;
  const tp_contract *contract = &problem->terms->contract;
  const double largest_sum = tp_float_format_of(contract->accumulator)->largest;
  plan fill = {.fill = rig->recipe.of[TP_P_FILL],
               .pattern = rig->recipe.of[TP_P_PATTERN],
               .hash = tp_case_hash(rig, 0),
               .m = problem->grids[TP_A].size[TP_ROWS],
               .keys = problem->grids[TP_B].size[TP_ROWS],
               .k = problem->grids[TP_B].size[TP_COLUMNS],
               .is_boolean = problem->grids[TP_EXTRA].type == TP_I1,
               .scale = problem->call.scale,
               .block = (size_t)1 << tp_case_hash(rig, 1) % 7};
  for (tp_role role = 0; role < TP_EXTRA; role++)
    fill.precisions[role] = tp_float_format_of(problem->grids[role].type)->precision;
  const bool is_finite =
      tp_terms_have(problem->terms, TP_ASSUMES_FINITE) || tp_case_hash(rig, 2) % 4 == 0;
  fill.hidden = is_finite ? -8192 : -INFINITY;
  fill.query_unit = ldexp(1, ilogb(fmin(4, 8 / (fill.scale * (double)fill.k))));
  fill.score_limit =
      contract->accumulator == TP_F16 || contract->intermediate == TP_F16 ? 4096 : 32768;
  fill.large_value = fmin(32768, largest_sum / 4 / fmax((double)fill.keys, 1));

  tp_fill_each(rig, TP_A, query_at, &fill);
  tp_fill_each(rig, TP_B, key_at, &fill);
  tp_fill_each(rig, TP_V, value_at, &fill);
  if (problem->values[TP_EXTRA]) tp_fill_each(rig, TP_EXTRA, mask_at, &fill);
  static const tp_role inputs[] = {TP_A, TP_B, TP_V};
  if (fill.fill == TP_FILL_NAN) tp_plant(rig, inputs[tp_case_hash(rig, 3) % 3], NAN);
}
