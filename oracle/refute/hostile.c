/* Inputs on which a law of real numbers, or of unbounded integers, fails.
 *
 * Each round takes a harmless background and applies one attack to one argument or to all. The
 * numbers come from the functions' own constants, the limits of their types, and rounding ties. */
#include "base/random.h"
#include "refute/search.h"

enum {
  ROUND_STEPS = 300,    /* After the first element: many rounds find more than long ones. */
  ROUND_OVERHEAD = 150, /* What a round costs beside its steps. */
  LEAST_ROUNDS = 16,    /* Where elements are dear, these may overrun the budget, up to the next. */
  OVERRUN = 16,
  MOST_STEPS = 32000000,
  SIZE_ROUNDS = 12,
  INDEX_ROUNDS = 2000,
  SIZE_STEPS = 4000000,
  LARGEST_FACTOR_EXPONENT = 10,
};

typedef struct {
  const tp_tester *tester;
  tp_random random;
  uint64_t round;
} attacker;

static uint64_t below(attacker *a, uint64_t count) {
  return tp_random_bits(&a->random) % count;
}

static int between(attacker *a, int low, int high) {
  return (int)tp_random_between(&a->random, low, high);
}

#define ONE_OF(a, array) (array)[below(a, TP_COUNT(array))]

/* Numbers */

static const tp_float_format *any_format(attacker *a, tp_dtype own) {
  const tp_dtype type = (tp_dtype)between(a, TP_F64, TP_F8E3M4);
  const tp_dtype common = (tp_dtype)between(a, TP_F64, TP_BF16);
  const unsigned formats = a->tester->survey.formats;
  if (formats >> type & 1) return tp_float_format_of(type);
  return tp_float_format_of(formats >> common & 1 ? common : own);
}

static double limit_of_a_format(attacker *a, tp_dtype own) {
  const tp_float_format *format = any_format(a, own);
  const int precision = format->precision, least = format->min_exponent;
  const double smallest = ldexp(1, least - precision + 1);
  const double tie =
      ldexp(1 + between(a, 0, 3) * ldexp(2, -precision) + ldexp(1, -precision), between(a, -2, 2));
  const double limits[] = {format->largest,
                           format->largest * 0.75,
                           format->largest * (1 + ldexp(1, -precision)),
                           2 * sqrt(format->largest),
                           log(format->largest) + 1,
                           log(smallest) - 1,
                           ldexp(1, least),
                           smallest,
                           smallest / 2,
                           sqrt(smallest) / 2,
                           ldexp(1, precision - 1),
                           ldexp(1, precision),
                           tie,
                           tie};
  return ONE_OF(a, limits);
}

static double near_a_constant(attacker *a) {
  const tp_survey *survey = &a->tester->survey;
  const tp_exprs *list = survey->reals.count && (!survey->integers.count || below(a, 4))
                             ? &survey->reals
                             : &survey->integers;
  if (!list->count) return between(a, 1, 8) - 0.5;
  const tp_expr *constant = list->items[below(a, list->count)];
  const double c =
      tp_is_float(constant->type) ? constant->number.real : (double)constant->number.integer;
  const double whole = between(a, 2, 64);
  const double related[] = {
      c,       c,     c,     c * whole, c * whole, c * (whole + 0.5), whole / c, (whole + 0.5) / c,
      c + 0.5, c - 1, 2 * c, c / 2};
  return ONE_OF(a, related);
}

/* Finite, in `type`. */
static double hostile_real(attacker *a, tp_dtype type) {
  static const double plain[] = {0,      0,      1,    0.5,  1.5,   2.5,   2,      3,
                                 0.1,    127.5,  128,  256,  32768, 65536, 0x1p31, 0x1p32,
                                 0x1p63, 0x1p64, 1e-4, 1e-9, 100,   1e4,   1e9,    1e30};
  const tp_float_format *format = tp_float_format_of(type);
  const uint64_t source = below(a, 3);
  double real = ONE_OF(a, plain);
  if (source == 1) real = limit_of_a_format(a, type);
  if (source == 2) real = near_a_constant(a);
  const double nudges[] = {
      0, 0, 0, 0, ldexp(1.5, -format->precision), -ldexp(1, -format->precision)};
  real = fmin(fabs(real * (1 + ONE_OF(a, nudges))), format->largest);
  return tp_float_round(type, below(a, 2) ? real : -real);
}

static int64_t hostile_integer(attacker *a, tp_dtype type) {
  static const int widths[] = {7, 8, 15, 16, 24, 30, 31, 32, 53, 62, 63};
  const tp_exprs *constants = &a->tester->survey.integers;
  const unsigned bits = tp_dtype_bits(type);
  const uint64_t source = below(a, 4);
  uint64_t value = below(a, 6);
  if (source == 1) value = (uint64_t)1 << (bits - 1);
  if (source == 2) value = (uint64_t)1 << ((unsigned)ONE_OF(a, widths) % bits);
  if (source == 3 && constants->count)
    value =
        (uint64_t)constants->items[below(a, constants->count)]->number.integer * (1 + below(a, 2));
  value += below(a, 3) - 1;
  return tp_sign_extend(below(a, 3) ? value : 0 - value, bits);
}

static tp_number hostile_number(attacker *a, tp_dtype type) {
  static const double specials[] = {NAN, INFINITY, -INFINITY};
  if (!tp_is_float(type)) return (tp_number){.integer = hostile_integer(a, type)};
  const double special = ONE_OF(a, specials), finite = hostile_real(a, type);
  return (tp_number){.real = below(a, 8) ? finite : tp_float_round(type, special)};
}

/* Attacks */

static void cover(attacker *a, tp_input *input, size_t count, unsigned rarity) {
  input->overlay = (tp_overlay){.count = count, .rarity = input->rank ? rarity : 0};
  for (size_t i = 0; i < count; i++) input->overlay.values[i] = hostile_number(a, input->type);
}

static void attack_with_one_value(attacker *a, tp_input *input) {
  cover(a, input, 1, 0);
}

/* Terms that cancel in one grouping of a sum and overflow in another, among ordinary ones. */
static void attack_with_the_largest(attacker *a, tp_input *input) {
  static const double shares[] = {1, -1, 0.625, -0.625};
  if (!input->rank && below(a, 2)) return;
  cover(a, input, TP_COUNT(shares), 1);
  for (size_t i = 0; i < TP_COUNT(shares); i++)
    input->overlay.values[i].real =
        tp_float_round(input->type, shares[i] * tp_float_format_of(input->type)->largest);
}

static void attack_with_many_values(attacker *a, tp_input *input) {
  if (tp_is_float(input->type) && a->round % 3 == 2) {
    attack_with_the_largest(a, input);
    return;
  }
  cover(a, input, (size_t)between(a, 2, TP_MAX_OVERLAY_VALUES), 0);
}

static void attack_with_outliers(attacker *a, tp_input *input) {
  cover(a, input, 1, (unsigned)between(a, 1, 4));
}

static void attack_with_nans(attacker *a, tp_input *input) {
  static const double specials[] = {NAN, NAN, INFINITY, -INFINITY, -0.0};
  cover(a, input, 1, (unsigned)between(a, 0, 4));
  if (tp_is_float(input->type))
    input->overlay.values[0].real = tp_float_round(input->type, ONE_OF(a, specials));
}

/* All but the last key, whole rows, and then other leading and trailing blocks. */
static void attack_with_a_mask(attacker *a, tp_input *input) {
  const tp_float_format *format = tp_float_format_of(input->type);
  if (!format || !input->rank) return;
  const double masks[] = {
      -INFINITY, -format->largest, -INFINITY, -format->largest, fmax(-1e9, -format->largest), -1e4};
  const bool is_first = a->round < LEAST_ROUNDS;
  tp_overlay *mask = &input->overlay;
  *mask = (tp_overlay){.count = 1,
                       .dim = is_first || below(a, 2) ? input->rank - 1 : below(a, input->rank)};
  mask->values[0].real =
      tp_float_round(input->type, is_first ? masks[a->round % 2] : ONE_OF(a, masks));
  const int64_t size = input->shape[mask->dim];
  switch (is_first ? a->round % 2 : below(a, 5)) {
  case 0: mask->end = size - 1; break;
  case 1: break;
  case 2: mask->end = tp_random_between(&a->random, 0, size); break;
  case 3: mask->first = tp_random_between(&a->random, 0, mask->end = size); break;
  default: mask->rarity = 1;
  }
}

static int any_exponent(attacker *a, const tp_float_format *format) {
  const int top = ilogb(format->largest);
  if (below(a, 2)) return between(a, top > 16 ? 4 : -top, top > 16 ? 16 : top);
  return between(a, format->min_exponent - format->precision / 2, top);
}

static void attack_with_a_scale(attacker *a, tp_input *input) {
  static const tp_pattern patterns[] = {TP_PATTERN_ALL_BITS, TP_PATTERN_POSITIVE,
                                        TP_PATTERN_NEGATIVE, TP_PATTERN_UNIFORM,
                                        TP_PATTERN_BINADES};
  input->pattern = ONE_OF(a, patterns);
  if (tp_is_float(input->type) && input->pattern != TP_PATTERN_BINADES)
    input->scale = ldexp(1, any_exponent(a, tp_float_format_of(input->type)));
}

/* Numbers that share their leading digits, down to all but the last. */
static void attack_with_an_offset(attacker *a, tp_input *input) {
  const tp_float_format *format = tp_float_format_of(input->type);
  if (!format) return;
  input->pattern = below(a, 2) ? TP_PATTERN_UNIFORM : TP_PATTERN_FRACTIONS;
  input->offset =
      below(a, 2) ? hostile_real(a, input->type) : ldexp(1, between(a, 0, format->precision));
  input->scale = ldexp(fabs(input->offset), -between(a, 2, format->precision));
}

typedef void attack(attacker *a, tp_input *input);

static attack *attack_for(attacker *a) {
  static attack *const attacks[] = {
      attack_with_a_scale,     attack_with_one_value, attack_with_an_offset, attack_with_nans,
      attack_with_many_values, attack_with_a_mask,    attack_with_outliers};
  const bool wants_masks = a->tester->survey.has_exponentials && a->round % 8 < 2;
  return wants_masks ? attack_with_a_mask : attacks[a->round % TP_COUNT(attacks)];
}

/* Restraints */

static double within_binades(double real, int binades) {
  const double limit = ldexp(1, binades);
  return real == 0 || isnan(real) ? real : copysign(fmin(fmax(fabs(real), 1 / limit), limit), real);
}

/* Every form of attention scales and normalizes at another point, so each has queries, keys and
 * values near the limits at which it alone overflows. Scores and masks do get such numbers. */
static void moderate(tp_input *input) {
  const int binades =
      tp_dtype_bits(input->type) <= 16 && input->type != TP_BF16 ? 0 : LARGEST_FACTOR_EXPONENT;
  for (size_t i = 0; i < input->overlay.count; i++) {
    double *real = &input->overlay.values[i].real;
    if (isinf(*real)) *real = copysign(1, *real);
    if (binades) *real = within_binades(*real, binades);
  }
  if (!binades) return;
  if (input->pattern == TP_PATTERN_BINADES) input->pattern = TP_PATTERN_ALL_BITS;
  input->scale = within_binades(input->scale, binades);
  input->offset = within_binades(input->offset, binades);
}

static void restrain(const tp_tester *tester, size_t position, tp_input *input) {
  const tp_survey *survey = &tester->survey;
  const tp_float_format *format = tp_float_format_of(input->type);
  if (!format) return;
  for (size_t i = 0; tester->has_finite_inputs && i < input->overlay.count; i++) {
    double *real = &input->overlay.values[i].real;
    if (!isfinite(*real)) *real = isnan(*real) ? 0 : copysign(format->largest, *real);
  }
  if (survey->has_exponentials && survey->has_reductions && !survey->roles[position].is_score &&
      tester->prover->is_finite)
    moderate(input);
}

/* Rounds */

/* A mask goes to the last argument that can take one first, since that is where masks are. */
static size_t target_of(attacker *a, attack *chosen, size_t count) {
  size_t target = below(a, 2) ? count : below(a, count);
  if (chosen != attack_with_a_mask) return target;
  size_t scores = 0;
  for (size_t i = 0; i < count; i++) scores += a->tester->survey.roles[i].is_score;
  size_t skipped = scores ? a->round / 8 % scores : 0;
  for (size_t i = count; i-- > 0;)
    if (a->tester->survey.roles[i].is_score && skipped-- == 0) target = i;
  return target;
}

static void negate(tp_input *input) {
  if (!tp_is_float(input->type)) return;
  for (size_t i = 0; i < input->overlay.count; i++)
    input->overlay.values[i].real = tp_float_round(input->type, -input->overlay.values[i].real);
  input->offset = -input->offset;
}

static void prepare_round(const tp_tester *tester, tp_input *inputs, uint64_t round) {
  static const tp_pattern backgrounds[] = {TP_PATTERN_SMALL,    TP_PATTERN_FRACTIONS,
                                           TP_PATTERN_POSITIVE, TP_PATTERN_ALL_BITS,
                                           TP_PATTERN_ONES,     TP_PATTERN_SIGNS};
  const size_t count = tester->sides[TP_BEFORE]->arguments.count;
  attacker a = {tester, {.seed = tp_mix(~tester->seed, round)}, round};
  tp_apply_style(tester, inputs, (tp_input_style){.pattern = ONE_OF(&a, backgrounds)}, round);
  attack *chosen = attack_for(&a);
  const size_t target = target_of(&a, chosen, count);
  /* Arguments that draw the same numbers make equal and close pairs, or ones that cancel. */
  const bool are_alike = below(&a, 2), leaves_tables = below(&a, 4) == 0;
  const size_t opposed =
      are_alike && chosen != attack_with_a_mask ? tp_mix(round, 1) % (2 * count) : count;
  const tp_random start = a.random;
  for (size_t i = 0; i < count; i++) {
    if (are_alike) a.random = start;
    if (target == count || target == i) chosen(&a, &inputs[i]);
    if (opposed == i) negate(&inputs[i]);
    restrain(tester, i, &inputs[i]);
    if (!leaves_tables) tp_limit_to_table(&tester->survey.roles[i], inputs, &inputs[i]);
  }
}

bool tp_search_hostile_values(const tp_sizes *sizes, int64_t steps) {
  tp_tester *tester = sizes->tester;
  const size_t size_count = sizes->valid.count;
  if (!size_count || !tester->sides[TP_BEFORE]->arguments.count) return size_count > 0;
  tp_input **inputs = TP_NEW_ARRAY(tester->core->arena, tp_input *, size_count);
  for (size_t i = 0; i < size_count; i++)
    inputs[i] = tp_inputs_of_sizes(sizes, sizes->valid.items[i]);
  const int64_t start = tester->steps_spent;
  const int64_t most = OVERRUN * steps < MOST_STEPS ? OVERRUN * steps : MOST_STEPS;
  const tp_effort effort = {.usual = ROUND_STEPS, .most = most / 4, .repeats_sizes = true};
  uint64_t round = 0;
  for (; !tester->finding.fault &&
         tester->steps_spent - start < (round < LEAST_ROUNDS ? most : steps);
       round++) {
    /* The second sizes are those past likely tiles. */
    const size_t at = round < LEAST_ROUNDS ? size_count > 1 : tp_mix(0, round) % size_count;
    prepare_round(tester, inputs[at], round);
    tester->steps_spent += ROUND_OVERHEAD;
    if (tp_run_trial(tester, inputs[at], NULL, effort) == TP_UNFINISHED && round < LEAST_ROUNDS)
      return false;
  }
  return round >= LEAST_ROUNDS;
}

static void restrain_all(const tp_tester *tester, tp_input *inputs) {
  for (size_t i = 0; i < tester->sides[TP_BEFORE]->arguments.count; i++) {
    restrain(tester, i, &inputs[i]);
    tp_limit_to_table(&tester->survey.roles[i], inputs, &inputs[i]);
  }
}

static void fill_with_large_terms(const tp_tester *tester, tp_input *inputs, int bits) {
  tp_apply_style(tester, inputs, (tp_input_style){.pattern = TP_PATTERN_ONES}, 0);
  for (size_t i = 0; i < tester->sides[TP_BEFORE]->arguments.count; i++) {
    const tp_float_format *format = tp_float_format_of(inputs[i].type);
    if (format && inputs[i].rank)
      inputs[i].overlay = (tp_overlay){
          .count = 1,
          .values = {{.real = tp_float_round(inputs[i].type, ldexp(format->largest, -bits))}}};
  }
  restrain_all(tester, inputs);
}

/* Two terms overflow in every order and however long the sum is, and leave no doubt about its
 * rounding. They are the first two along `dim`, and the rest of that argument is zero. */
static void fill_with_two_terms(const tp_tester *tester, tp_input *inputs, size_t target,
                                size_t dim) {
  static const double JUST_OVER_HALF = 0.53125;
  tp_input *input = &inputs[target];
  const double term = JUST_OVER_HALF * tp_float_format_of(input->type)->largest;
  tp_apply_style(tester, inputs, (tp_input_style){.pattern = TP_PATTERN_ONES}, 0);
  input->pattern = TP_PATTERN_ZEROS;
  input->overlay = (tp_overlay){
      .count = 1, .values = {{.real = tp_float_round(input->type, term)}}, .dim = dim, .end = 2};
  restrain_all(tester, inputs);
}

bool tp_search_overflowing_sums(const tp_sizes *sizes) {
  enum { LONGEST_SUM_BITS = 25, MOST_SPARSE_ROUNDS = 8 };
  tp_tester *tester = sizes->tester;
  if (!sizes->valid.count || !tester->survey.has_reductions) return true;
  const uint64_t compared = tester->element_count;
  tp_input *inputs = tp_inputs_of_sizes(sizes, sizes->valid.items[sizes->valid.count > 1]);
  const tp_effort effort = {.usual = ROUND_STEPS, .most = MOST_STEPS / 4, .repeats_sizes = true};
  size_t rounds = 0;
  for (size_t i = 0; i < tester->sides[TP_BEFORE]->arguments.count; i++) {
    for (size_t dim = inputs[i].rank; tp_is_float(inputs[i].type) && dim-- > 0;) {
      if (inputs[i].shape[dim] < 2 || tester->finding.fault || ++rounds > MOST_SPARSE_ROUNDS)
        continue;
      fill_with_two_terms(tester, inputs, i, dim);
      if (tp_run_trial(tester, inputs, NULL, effort) == TP_UNFINISHED) return false;
    }
  }
  for (int bits = 1; bits <= LONGEST_SUM_BITS && !tester->finding.fault; bits += 3) {
    fill_with_large_terms(tester, inputs, bits);
    if (tp_run_trial(tester, inputs, NULL, effort) == TP_UNFINISHED) return false;
  }
  if (tester->element_count > compared) return true;
  /* Squares of all those overflow on both sides. */
  tp_apply_style(tester, inputs, (tp_input_style){.pattern = TP_PATTERN_ONES}, 0);
  restrain_all(tester, inputs);
  return tp_run_trial(tester, inputs, NULL, effort) != TP_UNFINISHED &&
         tester->element_count > compared;
}

/* Equal terms as large as they come fill a narrow accumulator soonest. */
static void fill_with_equal_terms(const tp_tester *tester, tp_input *inputs, uint64_t round) {
  tp_apply_style(tester, inputs,
                 (tp_input_style){.pattern = round % 2 ? TP_PATTERN_POSITIVE : TP_PATTERN_ONES},
                 round);
  for (size_t i = 0; i < tester->sides[TP_BEFORE]->arguments.count; i++) {
    tp_input *input = &inputs[i];
    tp_limit_to_table(&tester->survey.roles[i], inputs, input);
    if (tp_is_float(input->type) || tp_dtype_bits(input->type) > 32 || input->type == TP_I1 ||
        round % 2)
      continue;
    input->overlay = (tp_overlay){.count = 1, .values = {tp_op_identity(TP_OP_MIN, input->type)}};
  }
}

static void try_long_dimension(const tp_sizes *sizes, size_t group) {
  static const int64_t lengths[SIZE_ROUNDS / 2] = {
      300, 4200, 66000, 140000, INT64_C(1) << 31 | 3, INT64_C(1) << 32 | 3};
  tp_tester *tester = sizes->tester;
  int64_t *values =
      TP_COPY_ARRAY(tester->core->arena, int64_t, sizes->valid.items[0], sizes->group_count);
  const tp_effort effort = {.usual = ROUND_STEPS, .most = SIZE_STEPS};
  for (uint64_t round = 0; round < SIZE_ROUNDS && !tester->finding.fault; round++) {
    values[group] = lengths[round / 2];
    tp_input *inputs = tp_inputs_of_sizes(sizes, values);
    if (!inputs) return;
    fill_with_equal_terms(tester, inputs, round);
    const tp_outcome outcome = tp_run_trial(tester, inputs, NULL, effort);
    if (outcome == TP_UNFINISHED || outcome == TP_EXCLUDED) return;
  }
}

static void try_index_arguments(const tp_sizes *sizes, uint64_t round) {
  tp_tester *tester = sizes->tester;
  attacker a = {tester, {.seed = tp_mix(tester->seed, ~round)}, round};
  const int64_t *valid = sizes->valid.items[round % sizes->valid.count];
  int64_t *values = TP_COPY_ARRAY(tester->core->arena, int64_t, valid, sizes->group_count);
  for (size_t group = 0; group < sizes->group_count; group++)
    if (tp_is_index_group(sizes, group) && below(&a, 4))
      values[group] = round % 2 ? hostile_integer(&a, TP_INDEX) : between(&a, -9, 9);
  tp_input *inputs = tp_inputs_of_sizes(sizes, values);
  tp_apply_style(tester, inputs, (tp_input_style){.pattern = TP_PATTERN_SMALL}, round);
  tp_run_trial(tester, inputs, NULL,
               (tp_effort){.usual = 10 * (int64_t)ROUND_STEPS,
                           .most = SIZE_STEPS / 100,
                           .repeats_sizes = true});
}

void tp_search_hostile_indices(const tp_sizes *sizes, int64_t steps) {
  tp_tester *tester = sizes->tester;
  const int64_t limit = tester->steps_spent + steps;
  bool has_indices = false;
  for (size_t group = 0; group < sizes->group_count && sizes->valid.count; group++)
    has_indices |= tp_is_index_group(sizes, group);
  for (uint64_t round = 0;
       has_indices && round < INDEX_ROUNDS && !tester->finding.fault && tester->steps_spent < limit;
       round++) {
    tester->steps_spent += ROUND_OVERHEAD;
    try_index_arguments(sizes, round);
  }
}

void tp_search_long_dimensions(const tp_sizes *sizes) {
  const tp_tester *tester = sizes->tester;
  const int64_t limit = tester->steps_spent + 4 * (int64_t)SIZE_STEPS;
  for (size_t group = 0;
       group < sizes->group_count && sizes->valid.count && tester->steps_spent < limit; group++)
    if (!tp_is_index_group(sizes, group) && sizes->fixed[group] == TP_DYNAMIC)
      try_long_dimension(sizes, group);
}
