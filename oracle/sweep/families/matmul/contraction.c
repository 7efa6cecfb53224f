/* Matmul and its batched, tiled and interleaved forms: their contracts and shapes. */
#include "sweep/families/matmul/contraction.h"

#include "sweep/families/values.h"

#include <inttypes.h>
#include <string.h>

/* The axes of A, B and C. b is the batch; x, y and z are all of m, n and k; M, N and K count the
 * tiles m, n and k; v is the VNNI factor, which divides k into q and z into Z. */
static const char *const forms[][3] = {
    [TP_CONTRACT_MATMUL] = {"xz", "zy", "xy"},
    [TP_CONTRACT_BATCH_MATMUL] = {"bxz", "bzy", "bxy"},
    [TP_CONTRACT_BATCH_REDUCE] = {"bxz", "bzy", "xy"},
    [TP_CONTRACT_MMT4D] = {"MKmk", "NKnk", "MNmn"},
    [TP_CONTRACT_BATCH_MMT4D] = {"bMKmk", "bNKnk", "bMNmn"},
    [TP_CONTRACT_MM4D] = {"MKmk", "NKkn", "MNmn"},
    [TP_CONTRACT_VNNI_MM2D] = {"xz", "NKqnv", "xy"},
    [TP_CONTRACT_VNNI_MM4D] = {"MKmk", "NKqnv", "MNmn"},
    [TP_CONTRACT_VNNI_BRMM3D] = {"bxz", "bZyv", "xy"},
};

static bool has_axis(const tp_terms *terms, tp_part role, const char *axes) {
  return strpbrk(forms[terms->contract.op][role], axes) != NULL;
}

bool tp_reduces_batches(const tp_terms *terms) {
  return has_axis(terms, TP_A, "b") && !has_axis(terms, TP_C, "b");
}

static bool is_narrow_integer(tp_dtype type, unsigned most_bits) {
  const unsigned bits = tp_dtype_bits(type);
  return tp_is_integer(type) && bits <= most_bits && (bits == 4 || bits == 8 || bits == 16);
}

double tp_alpha_of(const tp_sweep_recipe *recipe) {
  static const double alphas[TP_ALPHA_COUNT] = {1, 2, -1, -4, 0.5, -0.25, 0};
  return alphas[recipe->of[TP_P_ALPHA]];
}

static void check_types(tp_context *ctx, const tp_contract *contract) {
  const bool is_integer = is_narrow_integer(contract->a_type, 16) &&
                          is_narrow_integer(contract->b_type, 16) && contract->c_type == TP_I32 &&
                          contract->accumulator == TP_I32;
  const bool is_float = tp_is_float(contract->a_type) &&
                        (tp_is_float(contract->b_type) || is_narrow_integer(contract->b_type, 8)) &&
                        tp_is_wide_float(contract->c_type) &&
                        tp_is_wide_float(contract->accumulator);
  if (!is_integer && !is_float)
    tp_refuse_contract(ctx, "a contraction takes integers of 4, 8 or 16 bits into i32, or floats "
                            "times floats or integer weights into a float of 16 bits or more");
  if (tp_is_storage_only(contract->a_type) || tp_is_storage_only(contract->b_type))
    tp_refuse_contract(ctx, "microscaled operands need a fused or a grouped matmul");
  if (is_float && (contract->flags & TP_SUPPORTS_C_OFFSET))
    tp_refuse_contract(ctx, "C offsets are for integers");
}

static void admit(tp_arena *arena, tp_terms *terms) {
  tp_contract *contract = &terms->contract;
  int64_t *most = terms->most.of;
  if (!contract->accumulator) contract->accumulator = contract->c_type;
  tp_refuse_quantization(arena, terms);
  tp_refuse_epilogue(arena, terms);
  tp_refuse_flags(arena, terms, TP_SERVING_FLAGS | TP_FILTER_FLAGS);
  check_types(arena->ctx, contract);
  tp_summarize_types(terms);
  if (!has_axis(terms, TP_B, "v"))
    contract->vnni = 1;
  else if (!contract->vnni)
    contract->vnni = contract->b_type == TP_F64 ? 1 : 32 / tp_dtype_bits(contract->b_type);

  if (has_axis(terms, TP_A, "b")) tp_allow_size(terms, TP_P_BATCH, contract->batch);
  tp_allow_size(terms, TP_P_M, contract->m);
  tp_allow_size(terms, TP_P_N, contract->n);
  tp_allow_size(terms, TP_P_K, contract->k);
  if (has_axis(terms, TP_A, "m")) tp_allow_tile(terms, TP_P_TILE, contract->m0);
  if (has_axis(terms, TP_B, "n")) tp_allow_tile(terms, TP_P_TILE + 1, contract->n0);
  if (has_axis(terms, TP_B, "kq")) {
    if (contract->k0 % contract->vnni) tp_refuse_contract(arena->ctx, "vnni must divide k0");
    tp_allow_tile(terms, TP_P_TILE + 2, contract->k0);
    terms->ranges[TP_P_TILE + 2].multiple = contract->vnni;
  }
  const int64_t tiles[] = {contract->m0, contract->n0, contract->k0};
  for (int d = 0; d < 3; d++) {
    terms->tiles[TP_P_M + d] = tiles[d];
    if (most[TP_P_TILE + d]) terms->steps[TP_P_M + d] = tiles[d] ? tiles[d] : 3;
  }
  if (contract->op <= TP_CONTRACT_BATCH_REDUCE && contract->a_type == contract->b_type &&
      !tp_terms_have(terms, TP_NO_SHARED_INPUTS))
    most[TP_P_SHARED] = TP_SHARED_SAME;
  most[TP_P_PERIODIC] = 1;
  for (tp_part role = TP_A; role <= TP_C; role++) {
    tp_allow_layout(terms, role, contract->flags, !has_axis(terms, role, "MNKv"),
                    has_axis(terms, role, "b"));
    /* Summing one batch many times would outgrow what the fills keep exact. */
    if (tp_reduces_batches(terms)) most[TP_LAYOUT(role, TP_BROADCAST)] = 0;
  }
  if (tp_terms_have(terms, TP_SUPPORTS_ALPHA)) most[TP_P_ALPHA] = TP_ALPHA_COUNT - 1;
  if (tp_terms_have(terms, TP_SUPPORTS_ACCUMULATE | TP_ALWAYS_ACCUMULATES)) most[TP_P_BETA] = 1;
  if (tp_terms_have(terms, TP_SUPPORTS_BETA) && !tp_terms_have(terms, TP_ALWAYS_ACCUMULATES))
    most[TP_P_BETA] = TP_BETA_COUNT - 1;
  if (tp_terms_have(terms, TP_SUPPORTS_ZERO_POINTS)) {
    most[TP_P_A_ZERO] = tp_is_float(contract->a_type) ? 0 : UINT8_MAX;
    most[TP_P_B_ZERO] = tp_is_float(contract->b_type) ? 0 : UINT8_MAX;
    for (int param = TP_P_A_ZERO; param <= TP_P_B_ZERO; param++)
      terms->least.of[param] = -most[param];
  }
  terms->least.of[TP_P_BETA] = tp_terms_have(terms, TP_ALWAYS_ACCUMULATES);
  if (tp_terms_have(terms, TP_SUPPORTS_C_OFFSET)) {
    most[TP_P_OFFSET] = TP_OFFSET_BY_COLUMN;
    most[TP_LAYOUT(TP_EXTRA, TP_PLACE)] = TP_PLACE_START;
  }
}

/* B can be a view of A if the contract allows it the sizes and the layout that it then has. */
static void conform_sharing(const tp_terms *terms, tp_sweep_recipe *recipe) {
  int64_t *of = recipe->of;
  const int b_transposed = TP_LAYOUT(TP_B, TP_TRANSPOSED);
  const int64_t is_transposed =
      of[TP_LAYOUT(TP_A, TP_TRANSPOSED)] != (of[TP_P_SHARED] == TP_SHARED_TRANSPOSED);
  const int64_t depth = of[of[TP_P_SHARED] == TP_SHARED_SAME ? TP_P_M : TP_P_K];
  if (is_transposed < terms->least.of[b_transposed] ||
      is_transposed > terms->most.of[b_transposed] ||
      tp_fit_size(terms, TP_P_N, of[TP_P_M], 1) != of[TP_P_M] ||
      tp_fit_size(terms, TP_P_K, depth, 1) != depth) {
    of[TP_P_SHARED] = TP_SHARED_NONE;
    return;
  }
  of[TP_P_N] = of[TP_P_M], of[TP_P_K] = depth;
  tp_clear_layout(recipe, TP_B);
  of[b_transposed] = terms->least.of[b_transposed];
}

static void conform(const tp_terms *terms, tp_sweep_recipe *recipe) {
  int64_t *of = recipe->of;
  for (int d = 0; d < 3; d++) {
    const int64_t vnni = d == 2 ? terms->contract.vnni : 1;
    int64_t *tile = &of[TP_P_TILE + d], *size = &of[TP_P_M + d];
    if (terms->most.of[TP_P_TILE + d] && tp_fit_size(terms, TP_P_M + d, *size, *tile) < 0)
      *tile = tp_fit_size(terms, TP_P_TILE + d, 1, 1);
    *size = tp_fit_size(terms, TP_P_M + d, *size, *tile > vnni ? *tile : vnni);
  }
  if (of[TP_P_SHARED]) conform_sharing(terms, recipe);
  tp_contraction_conform_fill(terms, recipe);
  if (of[TP_P_BETA] ||
      (of[TP_P_ALPHA] == TP_ALPHA_ZERO && tp_terms_have(terms, TP_READS_C_AT_ZERO_ALPHA)))
    of[TP_P_NAN_OUTPUT] = 0;
  if (!of[TP_P_OFFSET]) of[TP_LAYOUT(TP_EXTRA, TP_PLACE)] = 0;
}

static double cost(const tp_sweep_recipe *recipe) {
  const double m = (double)recipe->of[TP_P_M], n = (double)recipe->of[TP_P_N];
  const double k = (double)recipe->of[TP_P_K];
  /* Only the kernel does all the work of a periodic case. */
  const double share = recipe->of[TP_P_PERIODIC] ? 0.125 : 1;
  return (double)recipe->of[TP_P_BATCH] * (share * m * n * k + 10 * (m * k + k * n + m * n));
}

static int64_t size_of_axis(const tp_kernel_call *call, char axis) {
  switch (axis) {
  case 'b': return call->batch;
  case 'x': return call->m;
  case 'y': return call->n;
  case 'z': return call->k;
  case 'M': return call->m / call->m0;
  case 'N': return call->n / call->n0;
  case 'K': return call->k / call->k0;
  case 'm': return call->m0;
  case 'n': return call->n0;
  case 'k': return call->k0;
  case 'q': return call->k0 / call->vnni;
  case 'Z': return call->k / call->vnni;
  default: return call->vnni;
  }
}

static void shape(tp_rig *rig) {
  static const double betas[TP_BETA_COUNT] = {0, 1, 2, -1, 0.5, -1.5, 3};
  const tp_contract *contract = &rig->problem.terms->contract;
  const int64_t *of = rig->recipe.of;
  tp_kernel_call *call = &rig->problem.call;
  call->batch = of[TP_P_BATCH];
  call->m = of[TP_P_M], call->n = of[TP_P_N], call->k = of[TP_P_K];
  call->m0 = of[TP_P_TILE], call->n0 = of[TP_P_TILE + 1], call->k0 = of[TP_P_TILE + 2];
  call->vnni = contract->vnni;
  call->alpha = tp_alpha_of(&rig->recipe);
  call->beta = betas[of[TP_P_BETA]];
  call->a_zero_point = of[TP_P_A_ZERO], call->b_zero_point = of[TP_P_B_ZERO];

  const tp_dtype types[] = {contract->a_type, contract->b_type, contract->c_type};
  for (tp_part role = TP_A; role <= TP_C; role++) {
    const char *axes = forms[contract->op][role];
    int64_t sizes[TP_BUFFER_MAX_RANK];
    for (size_t d = 0; axes[d]; d++) sizes[d] = size_of_axis(call, axes[d]);
    tp_rig_lay_out(rig, role, types[role], strlen(axes), sizes, axes[0] == 'b');
  }
  if (of[TP_P_SHARED]) tp_rig_lend(rig, TP_A, TP_B, of[TP_P_SHARED] == TP_SHARED_TRANSPOSED);
  if (of[TP_P_OFFSET])
    call->c_offset = (tp_buffer){
        .type = contract->c_type,
        .rank = 2,
        .shape = {call->m, call->n},
        .strides = {of[TP_P_OFFSET] == TP_OFFSET_BY_ROW, of[TP_P_OFFSET] == TP_OFFSET_BY_COLUMN}};
}

static tp_grid grid_of(tp_arena *arena, const tp_buffer *buffer, const char *axes,
                       const char *row_axes) {
  int roles[TP_BUFFER_MAX_RANK] = {0};
  if (buffer->rank != strlen(axes))
    tp_raise(arena->ctx, TP_INVALID_INPUT, TP_NOWHERE, "an operand has rank %zu, not %zu",
             buffer->rank, strlen(axes));
  for (size_t d = 0; axes[d]; d++)
    roles[d] = axes[d] == 'b' ? TP_BATCHES : strchr(row_axes, axes[d]) ? TP_ROWS : TP_COLUMNS;
  return tp_grid_of(arena, buffer, roles);
}

static void view(tp_arena *arena, tp_problem *problem) {
  const tp_terms *terms = problem->terms;
  const tp_kernel_call *call = &problem->call;
  tp_grid *grids = problem->grids;
  const char *const *axes = forms[terms->contract.op];
  const size_t *a = grids[TP_A].size, *b = grids[TP_B].size, *c = grids[TP_C].size;
  grids[TP_A] = grid_of(arena, &call->a, axes[TP_A], "xMm");
  grids[TP_B] = grid_of(arena, &call->b, axes[TP_B], "zKkqZv");
  grids[TP_C] = grid_of(arena, &call->c, axes[TP_C], "xMm");
  bool fits = a[TP_BATCHES] == b[TP_BATCHES] && a[TP_COLUMNS] == b[TP_ROWS] &&
              a[TP_ROWS] == c[TP_ROWS] && b[TP_COLUMNS] == c[TP_COLUMNS] &&
              (tp_reduces_batches(terms) || a[TP_BATCHES] == c[TP_BATCHES]);
  if (call->c_offset.type) {
    const size_t *offset = grids[TP_EXTRA].size;
    grids[TP_EXTRA] = grid_of(arena, &call->c_offset, "xy", "x");
    fits &= offset[TP_ROWS] == c[TP_ROWS] && offset[TP_COLUMNS] == c[TP_COLUMNS];
  }
  if (!fits) tp_refuse_shapes(arena);
}

static void describe(const tp_kernel_call *call, tp_text *text) {
  if (forms[call->contract->op][TP_A][0] == 'b')
    tp_append(text, "batch %" PRId64 ", ", call->batch);
  tp_append(text, "m %" PRId64 ", n %" PRId64 ", k %" PRId64 ", alpha %.17g, beta %.17g", call->m,
            call->n, call->k, call->alpha, call->beta);
  if (call->a_zero_point || call->b_zero_point)
    tp_append(text, ", zero points %" PRId64 " and %" PRId64, call->a_zero_point,
              call->b_zero_point);
}

static int64_t draw_beta(tp_chooser *chooser) {
  return tp_one_in(chooser, 3) ? tp_choose(chooser, 1, TP_BETA_COUNT - 1) : tp_one_in(chooser, 3);
}

/* Sharing would overrule the sizes that a stage chooses, so it has a stage of its own. */
static size_t shared_count(const tp_terms *terms) {
  return terms->most.of[TP_P_SHARED] ? 320 : 0;
}

static void draw_shared(tp_drawing *draw, size_t position) {
  int64_t *of = draw->recipe.of;
  of[TP_P_SHARED] = position % 4 ? TP_SHARED_TRANSPOSED : TP_SHARED_SAME;
  if (position % 5 == 0) of[TP_P_M] = tp_draw_past(draw, 16 << position / 5 % 5);
  if (position % 10 == 0) of[TP_P_K] = tp_draw_past(draw, 16 << position / 10 % 4);
}

/* A large case must multiply, and a single row must not be rounded up to a tile. */
static void finish_large(tp_drawing *draw) {
  int64_t *of = draw->recipe.of;
  if (of[TP_P_ALPHA] == TP_ALPHA_ZERO) of[TP_P_ALPHA] = 0;
  for (int d = 0; d < 2; d++)
    if (of[TP_P_M + d] < of[TP_P_TILE + d]) of[TP_P_TILE + d] = of[TP_P_M + d];
}

static void draw_large(tp_drawing *draw, size_t position) {
  tp_draw_large_product(draw, position);
  if (position == TP_LARGE_COUNT - 1) draw->recipe.of[TP_P_FILL] = TP_FILL_MIXED;
  finish_large(draw);
}

static void draw_thin(tp_drawing *draw, size_t position) {
  tp_draw_thin_product(draw, position);
  finish_large(draw);
}

static void draw_layer(tp_drawing *draw, size_t position) {
  tp_draw_layer_product(draw, position);
  draw->recipe.of[TP_P_PERIODIC] = 1;
  finish_large(draw);
}

static const tp_stage stages[] = {
    {"A and B in the same memory", 0, draw_shared, 2e7, shared_count},
    {"several sizes past cache blocks", TP_LARGE_COUNT, draw_large, 1.6e8, NULL},
    {"few rows or columns, and long K", TP_THIN_COUNT, draw_thin, 3e7, NULL},
    {"sizes of real layers", TP_LAYER_COUNT, draw_layer, 2.6e8, NULL},
};

static const tp_fill_info fills[] = {
    [TP_FILL_SMALL] = {"small", 2, 0, NULL, false},
    [TP_FILL_INTEGERS] = {"integers", 6, 1, NULL, false},
    [TP_FILL_POSITIVE] = {"positive", 1, 1, NULL, false},
    [TP_FILL_EXTREMES] = {"extremes", 1, 1, NULL, false},
    [TP_FILL_SPARSE] = {"sparse", 1, 0, "zeros in the inputs are mishandled", false},
    [TP_FILL_MANTISSA_A] = {"mantissa-a", 1, 0, NULL, false},
    [TP_FILL_MANTISSA_B] = {"mantissa-b", 1, 0, NULL, false},
    [TP_FILL_MIXED] = {"mixed", 2, 2, NULL, false},
    [TP_FILL_MANTISSA_ALPHA] = {"mantissa-alpha", 1, 0, NULL, false},
    [TP_FILL_MANTISSA_BETA] = {"mantissa-beta", 1, 0, NULL, false},
    [TP_FILL_MANTISSA_C] = {"mantissa-c", 1, 0, NULL, false},
    [TP_FILL_SUBNORMAL] = {"subnormal", 1, 0, "subnormal numbers are flushed to zero", true},
    [TP_FILL_NAN] =
        {"nan", 2, 0,
         "a NaN in one input spreads too little, or too far by being multiplied by zero", true},
    [TP_FILL_INFINITY] =
        {"infinity", 1, 0,
         "an infinity in one input is lost, or spreads by being multiplied by zero", true},
    [TP_FILL_ZERO_TIMES_INFINITY] = {"zero-times-infinity", 1, 0,
                                     "zeros are skipped, so zero times infinity is not NaN", true},
};

const tp_family tp_contraction_family = {
    .operands = {[TP_A] = {"A", "a", TP_IN_CALL(a), TP_LIKE(a, A)},
                 [TP_B] = {"B", "b", TP_IN_CALL(b), TP_LIKE(b, B)},
                 [TP_C] = {"C", "c", TP_IN_CALL(c), TP_LIKE(c, C), .is_output = true},
                 [TP_EXTRA] = {"C's offset", "extra", TP_IN_CALL(c_offset)}},
    .params = {[TP_P_BATCH] = TP_BATCH_PARAM,
               [TP_P_M] = {.name = "m"},
               [TP_P_N] = {.name = "n"},
               [TP_P_K] = {.name = "k"},
               [TP_P_TILE] = TP_TILE_PARAM("tile0"),
               TP_TILE_PARAM("tile1"),
               TP_TILE_PARAM("tile2"),
               [TP_P_ALPHA] = {"alpha", TP_WORDS("1", "2", "-1", "-4", "0.5", "-0.25", "0"),
                               .can_skip_work = true, .one_in = 2},
               [TP_P_BETA] = {"beta", TP_WORDS("0", "1", "2", "-1", "0.5", "-1.5", "3"),
                              .draw = draw_beta},
               [TP_P_A_ZERO] = {"a.zero", .draw = tp_draw_zero_point},
               [TP_P_B_ZERO] = {"b.zero", .draw = tp_draw_zero_point},
               [TP_P_OFFSET] = {.name = "offset", TP_WORDS("none", "one", "by-row", "by-column")},
               [TP_P_SHARED] = {"b-is-a", TP_WORDS("no", "transposed", "same"), TP_CHOICE,
                                "it needs A and B in the same memory", .draw = tp_draw_zero},
               [TP_P_PERIODIC] = {"periodic", .clue = "", .draw = tp_draw_zero}},
    .sizes = {{TP_P_M, "M", 66, 18, 66000},
              {TP_P_N, "N", 66, 18, 66000},
              {TP_P_K, "K", 66, 18, 66000}},
    .size_count = 3,
    .fills = fills,
    .fill_count = TP_COUNT(fills),
    .stages = stages,
    .stage_count = TP_COUNT(stages),
    .nan_may_stand_for_infinity = true,
    .old_output_clue = "C is read when beta is 0",
    .admit = admit,
    .conform = conform,
    .cost = cost,
    .shape = shape,
    .view = view,
    .fill = tp_contraction_fill,
    .compute = tp_contraction_compute,
    .explain = tp_contraction_explain,
    .explanation = tp_contraction_explanation,
    .first_clues = tp_contraction_first_clues,
    .describe = describe,
};
