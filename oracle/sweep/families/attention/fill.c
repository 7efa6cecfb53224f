/* Inputs that steer softmax: to one key, to equal weights, or to the edges of its range. Whatever
 * they are, the bound is derived from them; they only make it tight. */
#include "sweep/families/attention/attention.h"
#include "sweep/families/values.h"

typedef struct {
  const tp_problem *problem;
  int64_t fill, pattern;
  uint64_t hash;
  size_t m, keys, k;
  int precisions[TP_EXTRA + 1];
  bool is_boolean;
  double hidden;      /* An additive mask's value for a hidden key. */
  double scale;       /* Its magnitude, or 1 for 0. */
  double far;         /* The factor that a query and a key each add to a far score. */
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

/* The key that a query selects: any, or one at or near an end of what it sees. */
static size_t selected_key(const plan *fill, tp_spot spot, uint64_t hash) {
  if (fill->fill == TP_ATTEND_SELECTION)
    return hash % 4 ? tp_hash_below(hash, fill->keys) : fill->keys - 1;
  const tp_query_row query = tp_query_at(fill->problem, spot.batch * fill->m + spot.row);
  const int64_t last =
      (int64_t)fmin((double)(query.diagonal + query.ahead), (double)query.key_count - 1);
  const int64_t first = (int64_t)fmax((double)(query.diagonal - query.back), 0);
  const int64_t keys[] = {last, last + 1, last - (int64_t)tp_hash_below(hash, 130), first,
                          first - 1};
  return (size_t)keys[hash % (first ? 5 : 3)];
}

static double query_at(const void *recipe, tp_spot spot) {
  const plan *fill = recipe;
  const uint64_t row_hash = tp_mix(tp_mix(fill->hash, spot.batch), spot.row);
  switch (fill->fill) {
  case TP_ATTEND_MEAN: return 0;
  case TP_ATTEND_FRACTIONS:
    return tp_hash_mantissa(spot.hash, fill->precisions[TP_A]) * fill->query_unit / 2;
  case TP_ATTEND_WEIGHTS:
    return spot.column ? 0 : copysign(ldexp(1, -ilogb(fill->scale)), fill->problem->call.scale);
  case TP_ATTEND_FAR: return spot.column ? 0 : tp_hash_sign(row_hash) * fill->far;
  case TP_ATTEND_DIAGONAL:
  case TP_ATTEND_SELECTION: {
    const size_t key = selected_key(fill, spot, row_hash);
    const double gain = fmin(16 / fill->scale, fill->score_limit / (double)fill->k);
    return ldexp(code_of(fill, key, spot.column) * copysign(1, fill->problem->call.scale),
                 ilogb(gain));
  }
  case TP_ATTEND_RISING:
    if (spot.column == 0) return row_hash % 4 ? 1 : -1;
    break;
  case TP_ATTEND_SHIFTED:
    if (spot.column == 0)
      return tp_hash_sign(row_hash) * fmin(row_hash & 2 ? 8 : 64, fill->score_limit / 16);
    break;
  default: break;
  }
  return eighths(spot.hash) * fill->query_unit;
}

static double key_at(const void *recipe, tp_spot spot) {
  const plan *fill = recipe;
  if (fill->fill == TP_ATTEND_FRACTIONS)
    return tp_hash_mantissa(spot.hash, fill->precisions[TP_B]) / 2;
  if (fill->fill == TP_ATTEND_SELECTION || fill->fill == TP_ATTEND_DIAGONAL)
    return code_of(fill, spot.row, spot.column);
  /* Most keys score exactly 0, so an output shows the exponential of one score, and little else. */
  if (fill->fill == TP_ATTEND_WEIGHTS)
    return spot.column || spot.row % 4 != 1 ? 0 : -(double)(1 + tp_hash_below(spot.hash, 48)) / 64;
  if (fill->fill == TP_ATTEND_FAR) return spot.column ? 0 : fill->far * 0.875;
  if (fill->fill == TP_ATTEND_SHIFTED && spot.column == 0) return 16;
  if (fill->fill == TP_ATTEND_RISING && spot.column == 0) {
    static const double rises[] = {2, 24, 128, 4096};
    const size_t step = spot.row / fill->block;
    return fmin((double)step * rises[(fill->hash >> 8) % 4], fill->score_limit);
  }
  return eighths(spot.hash);
}

static double value_at(const void *recipe, tp_spot spot) {
  const plan *fill = recipe;
  if (fill->fill == TP_ATTEND_WEIGHTS)
    return spot.row == 1 + 4 * (spot.column % ((fill->keys + 2) / 4 + (fill->keys < 2)));
  if (fill->fill == TP_ATTEND_FAR) return tp_hash_nonzero(spot.hash, (tp_whole_range){4, 7});
  if (fill->fill == TP_ATTEND_FRACTIONS || fill->fill == TP_ATTEND_SELECTION ||
      fill->fill == TP_ATTEND_DIAGONAL)
    return ldexp(tp_hash_mantissa(spot.hash, fill->precisions[TP_V]),
                 tp_hash_exponent(spot.hash, 3));
  if (fill->fill == TP_ATTEND_LARGE_VALUES)
    return fill->large_value * tp_hash_nonzero(spot.hash, (tp_whole_range){4, 8}) / 8;
  /* With few values that are not 0, one lost key of thousands shows even in a narrow output. */
  if (fill->fill == TP_ATTEND_MEAN && fill->hash % 2 && spot.row + 1 != fill->keys &&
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
  if (fill->fill == TP_ATTEND_MEAN || fill->fill == TP_ATTEND_WEIGHTS) return 0;
  const uint64_t hash = tp_mix(spot.hash, 0);
  return 2 * (fill->precisions[TP_EXTRA] ? tp_hash_mantissa(hash, fill->precisions[TP_EXTRA])
                                         : eighths(hash));
}

static void fill_lengths(const tp_rig *rig, tp_part role, bool is_ragged, size_t most) {
  for (size_t s = 0; rig->problem.values[role] && s < (size_t)rig->problem.call.batch; s++) {
    const uint64_t hash = tp_mix(tp_case_hash(rig, 10 + role), s);
    const size_t lengths[] = {most, most > 0, most - (most > 0), 0, tp_hash_below(hash, most + 1)};
    rig->problem.values[role][s] = (double)lengths[!is_ragged ? 0 : hash % 10 < 4 ? hash % 10 : 4];
  }
}

/* Every sequence has pages of its own, and one page belongs to none. */
static void fill_page_table(const tp_rig *rig) {
  const size_t count = tp_grid_count(&rig->problem.grids[TP_PAGE_TABLE]);
  double *pages = rig->problem.values[TP_PAGE_TABLE];
  const bool is_shuffled = rig->recipe.of[TP_P_SHUFFLED];
  for (size_t i = 0; i < count; i++) {
    const size_t other = is_shuffled ? tp_hash_below(tp_mix(tp_case_hash(rig, 4), i), i + 1) : i;
    pages[i] = pages[other];
    pages[other] = (double)(i + is_shuffled);
  }
}

/* Heads beyond a power of two take every other slope of twice as many heads. */
static void fill_heads(const tp_rig *rig) {
  const size_t heads = (size_t)rig->problem.call.heads;
  const double whole = ldexp(1, ilogb((double)heads));
  for (size_t h = 0; h < heads; h++) {
    const double step = (double)h < whole ? (double)h + 1 : (double)h - whole + 0.5;
    if (rig->problem.values[TP_SLOPES]) rig->problem.values[TP_SLOPES][h] = exp2(-8 * step / whole);
    if (rig->problem.values[TP_SINKS])
      rig->problem.values[TP_SINKS][h] = 4 * eighths(tp_mix(tp_case_hash(rig, 5), h));
  }
}

/* What lies where nothing should be read. */
static double garbage_of(const tp_rig *rig, tp_part role) {
  if (rig->recipe.of[TP_P_NAN_GAPS] && tp_is_float(rig->problem.grids[role].type)) return NAN;
  return role == TP_V ? 15 : 1;
}

/* Keys or values, up to each sequence's length and wherever its pages are. */
static void fill_cache(const tp_rig *rig, tp_part role, double (*at)(const void *, tp_spot),
                       const plan *fill) {
  const tp_problem *problem = &rig->problem;
  const tp_grid *grid = &problem->grids[role];
  const tp_float_format *format = tp_float_format_of(grid->type);
  const double gain = format ? 1 : 16, largest = format ? format->largest : INT8_MAX;
  const size_t group =
      problem->terms->own ? 1 : (size_t)(problem->call.heads / problem->call.kv_heads);
  for (size_t i = 0, count = tp_grid_count(grid); i < count; i++)
    problem->values[role][i] = garbage_of(rig, role);
  for (size_t batch = group - 1; fill->m && batch < problem->grids[TP_A].size[TP_BATCHES];
       batch += group) {
    const tp_query_row query = tp_query_at(problem, batch * fill->m);
    for (size_t j = 0; j < query.key_count; j++) {
      double *row = problem->values[role] + tp_key_offset(&query, role, j);
      const uint64_t hash = tp_row_hash(rig, role, batch, j);
      for (size_t d = 0; d < grid->size[TP_COLUMNS]; d++) {
        const double value = gain * at(fill, (tp_spot){role, batch, j, d, tp_mix(hash, d)});
        row[d] = fabs(value) > largest ? copysign(largest, value) : value;
      }
    }
  }
}

static plan plan_of(const tp_rig *rig) {
  const tp_problem *problem = &rig->problem;
  const tp_contract *contract = &problem->terms->contract;
  const int64_t *of = rig->recipe.of;
  plan fill = {.problem = problem,
               .fill = of[TP_P_FILL],
               .pattern = of[TP_P_PATTERN],
               .hash = tp_case_hash(rig, 0),
               .m = problem->grids[TP_A].size[TP_ROWS],
               .keys =
                   problem->terms->own ? problem->grids[TP_B].size[TP_ROWS] : (size_t)of[TP_P_KEYS],
               .k = problem->grids[TP_B].size[TP_COLUMNS],
               .is_boolean = problem->grids[TP_EXTRA].type == TP_I1,
               .hidden = tp_case_hash(rig, 2) % 4 == 0 ? -8192 : -INFINITY,
               .scale = problem->call.scale != 0 ? fabs(problem->call.scale) : 1,
               .block = (size_t)1 << tp_case_hash(rig, 1) % 7};
  for (tp_part role = 0; role < TP_EXTRA + (of[TP_P_FINE_MASK] ? 1u : 0u); role++) {
    const tp_float_format *format = tp_float_format_of(problem->grids[role].type);
    fill.precisions[role] = format ? format->precision : 5;
  }
  if (of[TP_P_LOWEST]) fill.hidden = -tp_float_format_of(contract->mask_type)->largest;
  fill.query_unit = ldexp(1, ilogb(fmin(4, 8 / (fill.scale * (double)fill.k))));
  const bool has_f16 = contract->accumulator == TP_F16 || contract->intermediate == TP_F16;
  fill.score_limit = has_f16 ? 4096 : 32768;
  /* Beyond 2^24, a fused exp2(score * c - maximum * c) would overflow in a correct kernel. */
  fill.far = has_f16 ? 256 : 256 << tp_case_hash(rig, 6) % 5;
  fill.large_value = fmin(32768, tp_float_format_of(contract->accumulator)->largest / 4 /
                                     fmax((double)fill.keys, 1));
  return fill;
}

void tp_attention_fill(tp_rig *rig) {
  static const tp_part inputs[] = {TP_A, TP_B, TP_V};
  const tp_problem *problem = &rig->problem;
  const plan fill = plan_of(rig);
  fill_lengths(rig, TP_KEY_LENGTHS, rig->recipe.of[TP_P_RAGGED_KEYS], fill.keys);
  fill_lengths(rig, TP_QUERY_LENGTHS, rig->recipe.of[TP_P_RAGGED_QUERIES], fill.m);
  if (problem->values[TP_PAGE_TABLE]) fill_page_table(rig);
  fill_heads(rig);
  tp_fill_each(rig, TP_A, query_at, &fill);
  const size_t rows = problem->grids[TP_A].size[TP_BATCHES] * fill.m;
  for (size_t row = 0; problem->values[TP_QUERY_LENGTHS] && row < rows; row++)
    for (size_t d = tp_query_at(problem, row).is_padding ? 0 : fill.k; d < fill.k; d++)
      problem->values[TP_A][row * fill.k + d] = garbage_of(rig, TP_A);
  fill_cache(rig, TP_B, key_at, &fill);
  fill_cache(rig, TP_V, value_at, &fill);
  if (problem->values[TP_EXTRA]) tp_fill_each(rig, TP_EXTRA, mask_at, &fill);
  const tp_part role = inputs[tp_case_hash(rig, 3) % 3];
  if (fill.fill == TP_ATTEND_NAN)
    (void)tp_plant(rig, tp_is_float(problem->grids[role].type) ? role : TP_A, NAN);
}
