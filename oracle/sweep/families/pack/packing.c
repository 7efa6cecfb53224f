/* Pack and unpack. */
#include "base/array.h"
#include "sweep/families/common.h"
#include "sweep/families/values.h"
#include "sweep/observe.h"

#include <string.h>

enum { MAX_RANK = TP_CONTRACT_MAX_TILES, MAX_TILE_AREA = 2048 };

enum { TP_P_GEOMETRY = TP_FIRST_OPTION, TP_P_PADDING };
enum { TP_FILL_SMALL, TP_FILL_FRACTIONS, TP_FILL_NAN };

static bool packs(const tp_terms *terms) {
  return terms->contract.op == TP_CONTRACT_PACK;
}

static bool is_valid_geometry(size_t rank, size_t tile_count, const int64_t *positions,
                              const int64_t *permutation) {
  if (rank < 1 || rank > MAX_RANK || tile_count > TP_CONTRACT_MAX_TILES) return false;
  unsigned seen = 0;
  for (size_t d = 0; d < rank; d++)
    if (permutation[d] >= 0 && permutation[d] < (int64_t)rank) seen |= 1u << permutation[d];
  for (size_t t = 0; t < tile_count; t++)
    if (positions[t] < 0 || positions[t] >= (int64_t)rank) return false;
  return seen == (1u << rank) - 1;
}

static void admit(tp_arena *arena, tp_terms *terms) {
  tp_contract *contract = &terms->contract;
  tp_refuse_quantization(arena, terms);
  tp_refuse_epilogue(arena, terms);
  tp_refuse_flags(arena, terms, TP_SERVING_FLAGS | TP_FILTER_FLAGS);
  if (tp_is_storage_only(contract->a_type) || tp_is_storage_only(contract->c_type))
    tp_refuse_contract(arena->ctx,
                       "microscaled elements are packed as the integers of their width");
  if (!tp_dtype_size(contract->a_type) ||
      (contract->a_type != contract->c_type &&
       !(tp_is_float(contract->a_type) && tp_is_float(contract->c_type))))
    tp_refuse_contract(arena->ctx, "a_type and c_type must be the same type, or two float types");
  tp_append(&terms->summary, "%s to %s", tp_dtype_name(contract->a_type),
            tp_dtype_name(contract->c_type));
  terms->tiles[TP_P_M] = contract->m0, terms->tiles[TP_P_N] = contract->n0;
  if (!memcmp(contract->outer_dims_perm, (int64_t[MAX_RANK]){0}, sizeof contract->outer_dims_perm))
    for (int64_t d = 0; d < MAX_RANK; d++) contract->outer_dims_perm[d] = d;
  const bool is_fixed = contract->rank != 0;
  if (is_fixed && !is_valid_geometry(contract->rank, contract->tile_count, contract->inner_dims_pos,
                                     contract->outer_dims_perm))
    tp_refuse_contract(arena->ctx, "a pack has a rank and a tile count up to 4, inner_dims_pos "
                                   "below the rank, and a permutation for outer_dims_perm");

  const size_t rank = is_fixed ? contract->rank : MAX_RANK;
  tp_allow_size(terms, TP_P_N, contract->n);
  if (rank > 1) tp_allow_size(terms, TP_P_M, contract->m);
  if (rank > 2) tp_allow_size(terms, TP_P_BATCH, contract->batch);
  if (rank > 3) tp_allow_size(terms, TP_P_HEADS, contract->batch);
  for (int t = 0; t < (is_fixed ? (int)contract->tile_count : TP_CONTRACT_MAX_TILES); t++)
    tp_allow_tile(terms, TP_P_TILE + t, is_fixed ? contract->inner_tiles[t] : 0);
  tp_allow_layout(terms, packs(terms) ? TP_A : TP_C, contract->flags, true, rank > 2);
  tp_allow_layout(terms, packs(terms) ? TP_C : TP_A, contract->flags, false, false);
  terms->most.of[TP_P_GEOMETRY] = is_fixed ? 0 : UINT16_MAX;
  terms->most.of[TP_P_PADDING] = packs(terms) && tp_terms_have(terms, TP_SUPPORTS_PADDING_VALUE);
}

static void shuffle(int64_t *items, size_t count, uint64_t hash) {
  for (size_t left = count; left > 1; left--) {
    const size_t chosen = tp_hash_below(tp_mix(hash, left), left);
    const int64_t kept = items[left - 1];
    items[left - 1] = items[chosen];
    items[chosen] = kept;
  }
}

/* Geometry 0 tiles both dimensions of a matrix; the others are drawn from their number. */
static size_t choose_geometry(const tp_contract *contract, int64_t geometry, tp_kernel_call *call) {
  static const size_t ranks[] = {2, 2, 2, 2, 3, 3, 4, 1};
  if (contract->rank) {
    call->tile_count = contract->tile_count;
    memcpy(call->inner_dims_pos, contract->inner_dims_pos, sizeof call->inner_dims_pos);
    memcpy(call->outer_dims_perm, contract->outer_dims_perm, sizeof call->outer_dims_perm);
    return contract->rank;
  }
  const uint64_t hash = tp_mix(0, (uint64_t)geometry);
  const size_t rank = ranks[(size_t)geometry % TP_COUNT(ranks)];
  for (int64_t d = 0; d < (int64_t)rank; d++)
    call->inner_dims_pos[d] = call->outer_dims_perm[d] = d;
  call->tile_count = rank == 2 && geometry % 4 < 3 ? 2 : 1 + tp_hash_below(hash, rank);
  if (geometry) shuffle(call->inner_dims_pos, rank, hash + 1);
  if (geometry && hash % 2) shuffle(call->outer_dims_perm, rank, hash + 2);
  for (size_t t = call->tile_count; t < rank; t++) call->inner_dims_pos[t] = 0;
  return rank;
}

static void conform(const tp_terms *terms, tp_sweep_recipe *recipe) {
  static const int size_params[MAX_RANK] = {TP_P_N, TP_P_M, TP_P_BATCH, TP_P_HEADS};
  int64_t *of = recipe->of;
  tp_kernel_call call = {0};
  const size_t rank = choose_geometry(&terms->contract, of[TP_P_GEOMETRY], &call);
  for (size_t d = rank; d < MAX_RANK; d++)
    if (terms->most.of[size_params[d]])
      of[size_params[d]] = tp_fit_size(terms, size_params[d], 1, 1);
  for (int64_t t = 0, area = 1; t < TP_CONTRACT_MAX_TILES; area *= of[TP_P_TILE + t++]) {
    const bool is_free = !terms->contract.rank || !terms->contract.inner_tiles[t];
    if (is_free && (t >= (int64_t)call.tile_count || area * of[TP_P_TILE + t] > MAX_TILE_AREA))
      of[TP_P_TILE + t] = 1;
  }
  if (of[TP_P_FILL] == TP_FILL_NAN && !terms->most.of[TP_P_NAN_GAPS])
    of[TP_P_FILL] = TP_FILL_FRACTIONS;
}

static double cost(const tp_sweep_recipe *recipe) {
  const int64_t *of = recipe->of;
  const double tiles =
      (double)(of[TP_P_TILE] * of[TP_P_TILE + 1] * of[TP_P_TILE + 2] * of[TP_P_TILE + 3]);
  const double margin = fmin(tiles, 32);
  return 50 * (double)(of[TP_P_BATCH] * of[TP_P_HEADS]) * ((double)of[TP_P_M] + margin) *
         ((double)of[TP_P_N] + margin);
}

static void packed_shape(const tp_kernel_call *call, size_t rank, const int64_t *plain,
                         int64_t *out_shape) {
  for (size_t d = 0; d < rank; d++) {
    out_shape[d] = plain[call->outer_dims_perm[d]];
    for (size_t t = 0; t < call->tile_count; t++)
      if (call->inner_dims_pos[t] == call->outer_dims_perm[d])
        out_shape[d] = (out_shape[d] + call->inner_tiles[t] - 1) / call->inner_tiles[t];
  }
  for (size_t t = 0; t < call->tile_count; t++) out_shape[rank + t] = call->inner_tiles[t];
}

static void shape(tp_rig *rig) {
  const tp_terms *terms = rig->problem.terms;
  const tp_contract *contract = &terms->contract;
  const int64_t *of = rig->recipe.of;
  tp_kernel_call *call = &rig->problem.call;
  const size_t rank = choose_geometry(contract, of[TP_P_GEOMETRY], call);
  for (size_t t = 0; t < call->tile_count; t++) call->inner_tiles[t] = of[TP_P_TILE + t];
  call->batch = of[TP_P_BATCH], call->m = of[TP_P_M], call->n = of[TP_P_N];
  if (of[TP_P_PADDING]) {
    const tp_whole_range range = tp_whole_range_of(contract->c_type);
    call->padding_value = tp_hash_nonzero(tp_case_hash(rig, 0), range);
    call->padding_bits = tp_is_float(contract->c_type)
                             ? tp_float_encode(contract->c_type, call->padding_value)
                             : tp_zero_extend((uint64_t)(int64_t)call->padding_value,
                                              tp_dtype_bits(contract->c_type));
  }

  const int64_t all_sizes[MAX_RANK] = {of[TP_P_HEADS], of[TP_P_BATCH], of[TP_P_M], of[TP_P_N]};
  const int64_t *plain = all_sizes + MAX_RANK - rank;
  int64_t packed[TP_BUFFER_MAX_RANK];
  packed_shape(call, rank, plain, packed);
  const tp_part plain_role = packs(terms) ? TP_A : TP_C, packed_role = packs(terms) ? TP_C : TP_A;
  const tp_dtype types[] = {[TP_A] = contract->a_type, [TP_C] = contract->c_type};
  tp_rig_lay_out(rig, plain_role, types[plain_role], rank, plain, tp_plain_row_axis(rank));
  tp_rig_lay_out(rig, packed_role, types[packed_role], rank + call->tile_count, packed, 0);
}

static void view(tp_arena *arena, tp_problem *problem) {
  const tp_terms *terms = problem->terms;
  const tp_kernel_call *call = &problem->call;
  const tp_buffer *plain = packs(terms) ? &call->a : &call->c;
  const tp_buffer *packed = packs(terms) ? &call->c : &call->a;
  bool fits = is_valid_geometry(plain->rank, call->tile_count, call->inner_dims_pos,
                                call->outer_dims_perm) &&
              packed->rank == plain->rank + call->tile_count;
  for (size_t t = 0; fits && t < call->tile_count; t++)
    fits = call->inner_tiles[t] > 0 && call->inner_tiles[t] <= INT32_MAX;
  if (fits) {
    int64_t expected[TP_BUFFER_MAX_RANK];
    problem->grids[TP_A] = tp_grid_in_order(arena, &call->a);
    problem->grids[TP_C] = tp_grid_in_order(arena, &call->c);
    packed_shape(call, plain->rank, plain->shape, expected);
    fits = memcmp(expected, packed->shape, packed->rank * sizeof *expected) == 0;
  }
  if (!fits)
    tp_raise(arena->ctx, TP_INVALID_INPUT, TP_NOWHERE,
             "the operands' shapes do not fit the tiles and the permutation");
}

/* For each element of the packed operand, its position in the plain one, or -1 for padding. */
static const int64_t *sources_of(tp_arena *arena, const tp_kernel_call *call) {
  const bool is_pack = call->contract->op == TP_CONTRACT_PACK;
  const tp_buffer *plain = is_pack ? &call->a : &call->c, *packed = is_pack ? &call->c : &call->a;
  size_t count = 1;
  for (size_t d = 0; d < packed->rank; d++) count *= (size_t)packed->shape[d];
  int64_t *sources = TP_NEW_ARRAY(arena, int64_t, count), index[TP_BUFFER_MAX_RANK] = {0};
  for (size_t i = 0; i < count; i++, tp_next_index(index, packed->shape, packed->rank)) {
    int64_t from[TP_CONTRACT_MAX_TILES] = {0};
    for (size_t d = 0; d < plain->rank; d++) from[call->outer_dims_perm[d]] = index[d];
    for (size_t t = 0; t < call->tile_count; t++) {
      int64_t *tiled = &from[call->inner_dims_pos[t]];
      *tiled = *tiled * call->inner_tiles[t] + index[plain->rank + t];
    }
    for (size_t d = 0; d < plain->rank && sources[i] >= 0; d++)
      sources[i] = from[d] < plain->shape[d] ? sources[i] * plain->shape[d] + from[d] : -1;
  }
  return sources;
}

static void compute(tp_arena *arena, const tp_problem *problem, double *const *outputs) {
  double *out_values = outputs[TP_C];
  const bool is_pack = problem->call.contract->op == TP_CONTRACT_PACK;
  const int64_t *sources = sources_of(arena, &problem->call);
  const double *in = problem->values[TP_A];
  for (size_t i = 0, count = tp_grid_count(&problem->grids[is_pack ? TP_C : TP_A]); i < count;
       i++) {
    if (is_pack)
      out_values[i] = sources[i] < 0 ? problem->call.padding_value : in[sources[i]];
    else if (sources[i] >= 0)
      out_values[sources[i]] = in[i];
  }
}

typedef struct {
  int64_t fill;
  tp_whole_range range;
  const tp_float_format *from, *to;
} plan;

static double value_at(const void *recipe, tp_spot spot) {
  const plan *fill = recipe;
  if (fill->fill == TP_FILL_SMALL || !fill->from) return tp_hash_nonzero(spot.hash, fill->range);
  if (fill->fill == TP_FILL_NAN && spot.hash % 16 == 0) return NAN;
  if (fill->fill == TP_FILL_NAN && spot.hash % 16 == 1 && fill->to->specials == TP_SPECIALS_IEEE)
    return INFINITY;
  /* One bit more than the destination holds makes a tie. */
  const bool is_tie = fill->to->precision < fill->from->precision && spot.hash >> 60 < 4;
  const int spread = -(int)fmax(fill->from->min_exponent, fill->to->min_exponent) - 1;
  return ldexp(
      tp_hash_mantissa(spot.hash, is_tie ? fill->to->precision + 1 : fill->from->precision),
      tp_hash_exponent(spot.hash, (int)fmin(spread, ilogb(fill->to->largest) - 1)));
}

static void fill(tp_rig *rig) {
  const tp_contract *contract = rig->problem.call.contract;
  plan values = {rig->recipe.of[TP_P_FILL], tp_whole_range_of(contract->a_type),
                 tp_float_format_of(contract->a_type), tp_float_format_of(contract->c_type)};
  if (values.fill == TP_FILL_SMALL) {
    const double high = fmin(fmin(values.range.high, tp_whole_range_of(contract->c_type).high), 99);
    values.range = (tp_whole_range){0, high};
  }
  tp_fill_each(rig, TP_A, value_at, &values);
}

static const char *const explanations[] = {
    "the padding is never written",
    "the padding holds the wrong value",
    "values pass through an integer type",
    "the conversion truncates instead of rounding",
    "elements go to the wrong places: the layout is not the declared one",
};

static bool occurs(const double *values, size_t count, double value) {
  for (size_t i = 0; i < count; i++)
    if (values[i] == value) return true;
  return false;
}

static uint64_t explain(tp_rig *rig, tp_part output) {
  enum { ELEMENTS_TRIED = 64 };
  const tp_problem *problem = &rig->problem;
  const size_t count = tp_grid_count(&problem->grids[TP_C]);
  const int64_t *sources = sources_of(&rig->arena, &problem->call);
  double *unrounded = TP_NEW_ARRAY(&rig->arena, double, count);
  compute(&rig->arena, problem, (double *[]){[TP_C] = unrounded});
  uint64_t alive = ((uint64_t)1 << TP_COUNT(explanations)) - 1;
  for (size_t i = 0, tried = 0; i < count && tried < ELEMENTS_TRIED; i++) {
    if (!tp_is_wrong(rig, output, i)) continue;
    tried++;
    const bool is_padding = packs(problem->terms) && sources[i] < 0;
    const double actual = rig->actual[output][i];
    const bool fits[TP_COUNT(explanations)] = {
        is_padding && tp_is_untouched(rig, output, i), is_padding,
        rig->recipe.of[TP_P_FILL] != TP_FILL_SMALL && tp_is_float(problem->call.c.type) &&
            actual == trunc(actual) && (fabs(unrounded[i]) > 127 || actual == trunc(unrounded[i])),
        actual == tp_round_as_kernel(problem->call.c.type, unrounded[i], true),
        occurs(rig->expected[output], count, actual)};
    for (unsigned bit = 0; bit < TP_COUNT(explanations); bit++)
      if (!fits[bit]) alive &= ~((uint64_t)1 << bit);
  }
  return alive;
}

static const char *explanation(unsigned bit) {
  return explanations[bit];
}

static void describe(const tp_kernel_call *call, tp_text *text) {
  const tp_buffer *plain = call->contract->op == TP_CONTRACT_PACK ? &call->a : &call->c;
  tp_append(text, "inner_dims_pos ");
  tp_append_list(text, call->inner_dims_pos, call->tile_count);
  tp_append(text, ", inner_tiles ");
  tp_append_list(text, call->inner_tiles, call->tile_count);
  tp_append(text, ", outer_dims_perm ");
  tp_append_list(text, call->outer_dims_perm, plain->rank);
  if (plain == &call->a) tp_append(text, ", padding %.17g", call->padding_value);
}

static int64_t draw_geometry(tp_chooser *chooser) {
  return tp_one_in(chooser, 4) ? 0 : tp_choose(chooser, 0, UINT16_MAX);
}

static void draw_large(tp_drawing *draw, size_t position) {
  (void)tp_draw_large(draw, position, 0, 2);
}

static const tp_stage stages[] = {
    {"several sizes past cache blocks", TP_LARGE_COUNT, draw_large, 1.6e8, NULL}};

static const tp_fill_info fills[] = {
    [TP_FILL_SMALL] = {"small", 1, 1, NULL, false},
    [TP_FILL_FRACTIONS] = {"fractions", 2, 2, "values that use the whole mantissa lose precision",
                           false},
    [TP_FILL_NAN] = {"nan", 1, 1, "a NaN or an infinity is lost", true},
};

const tp_family tp_packing_family = {
    .operands = {[TP_A] = {"the source", "a", TP_IN_CALL(a), TP_LIKE(a, A)},
                 [TP_C] = {"the destination", "c", TP_IN_CALL(c), TP_LIKE(c, C),
                           .is_output = true}},
    .params = {[TP_P_BATCH] = TP_BATCH_PARAM,
               [TP_P_HEADS] = {"heads", .kind = TP_OUTER_SIZE, .one_in = 3,
                               .clue = "it needs a fourth dimension"},
               [TP_P_M] = {.name = "m"},
               [TP_P_N] = {.name = "n"},
               [TP_P_TILE] = TP_TILE_PARAM("tile0"),
               TP_TILE_PARAM("tile1"),
               TP_TILE_PARAM("tile2"),
               TP_TILE_PARAM("tile3"),
               [TP_P_GEOMETRY] = {"geometry", .clue = "", .draw = draw_geometry},
               [TP_P_PADDING] = {.name = "padding"}},
    .sizes = {{TP_P_M, "the rows", 50, 18, 4100}, {TP_P_N, "the columns", 50, 18, 4100}},
    .size_count = 2,
    .fills = fills,
    .fill_count = TP_COUNT(fills),
    .stages = stages,
    .stage_count = TP_COUNT(stages),
    .models_explain_stale_outputs = true,
    .admit = admit,
    .conform = conform,
    .cost = cost,
    .shape = shape,
    .view = view,
    .fill = fill,
    .compute = compute,
    .explain = explain,
    .explanation = explanation,
    .describe = describe,
};
