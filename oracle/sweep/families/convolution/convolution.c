/* Convolution: its contracts and shapes. A recipe gives the output's size, from which the input's
 * follows. */
#include "sweep/families/convolution/convolution.h"

#include "sweep/families/values.h"

#include <inttypes.h>

/* Each of the pairs is along the height, and then along the width. */
enum { GROUPS = TP_P_HEADS, HEIGHT = TP_P_M, WIDTH = TP_P_KEYS, FILTER = TP_P_TILE };
enum {
  STRIDE = TP_AFTER_EPILOGUE_PARAMS, /* Less 1, as is the dilation. */
  DILATION = STRIDE + 2,
  BEFORE = STRIDE + 4,
  AFTER = STRIDE + 6,
  SPARE = STRIDE + 8, /* Rows and columns of the input that a last stride does not reach. */
  A_ZERO,
};
enum { MOST_FILTER = 11, MOST_PADDING = 15 };

static void admit_types(tp_arena *arena, const tp_contract *contract) {
  const bool has_floats = tp_is_wide_float(contract->a_type) && tp_is_wide_float(contract->b_type);
  const bool has_integers = tp_is_integer(contract->a_type) && tp_is_integer(contract->b_type) &&
                            tp_dtype_bits(contract->a_type) == 8 &&
                            tp_dtype_bits(contract->b_type) == 8;
  if (has_floats ? contract->accumulator == TP_I32 : !has_integers)
    tp_refuse_contract(arena->ctx,
                       "a convolution takes floats of 16 bits or more, or 8-bit integers");
}

static tp_size_range from_one(tp_size_range range) {
  if (!range.min) range.min = 1;
  return range;
}

static void admit(tp_arena *arena, tp_terms *terms) {
  tp_contract *contract = &terms->contract;
  int64_t *most = terms->most.of;
  admit_types(arena, contract);
  tp_refuse_quantization(arena, terms);
  tp_refuse_flags(arena, terms, TP_SUPPORTS_BROADCAST | TP_SUPPORTS_INTERLEAVED_BATCHES);
  tp_epilogue_admit(arena, terms, 4);
  tp_allow_size(terms, TP_P_BATCH, contract->batch);
  if (contract->groups.min || contract->groups.max || contract->groups.multiple)
    tp_allow_size(terms, GROUPS, from_one(contract->groups));
  tp_allow_size(terms, HEIGHT, from_one(contract->m));
  tp_allow_size(terms, WIDTH, from_one(contract->m));
  tp_allow_size(terms, TP_P_N, from_one(contract->n));
  tp_allow_size(terms, TP_P_K, from_one(contract->k));
  if (!contract->filter.max) contract->filter.max = contract->filter.min + MOST_FILTER;
  for (int d = 0; d < 2; d++) {
    tp_allow_size(terms, FILTER + d, from_one(contract->filter));
    most[STRIDE + d] = most[SPARE] = tp_terms_have(terms, TP_SUPPORTS_FILTER_STRIDES) ? 3 : 0;
    most[DILATION + d] = tp_terms_have(terms, TP_SUPPORTS_DILATION) ? 3 : 0;
    if (tp_terms_have(terms, TP_SUPPORTS_EVEN_PADDING | TP_SUPPORTS_ANY_PADDING))
      most[BEFORE + d] = MOST_PADDING;
    if (tp_terms_have(terms, TP_SUPPORTS_ANY_PADDING)) most[AFTER + d] = MOST_PADDING;
  }
  for (tp_part role = TP_A; role <= TP_C; role++)
    tp_allow_layout(terms, role, contract->flags, true, true);
  if (tp_terms_have(terms, TP_SUPPORTS_ZERO_POINTS) && !tp_is_float(contract->a_type)) {
    terms->least.of[A_ZERO] = (int64_t)tp_whole_range_of(contract->a_type).low;
    most[A_ZERO] = (int64_t)tp_whole_range_of(contract->a_type).high;
  }
}

static int64_t reach_of(const int64_t *of, int d) {
  return (of[FILTER + d] - 1) * (of[DILATION + d] + 1);
}

static int64_t padding_after(const tp_terms *terms, const int64_t *of, int d) {
  return of[(terms->most.of[AFTER] ? AFTER : BEFORE) + d];
}

static int64_t input_size(const tp_terms *terms, const int64_t *of, int d) {
  const int64_t spare = of[SPARE] < of[STRIDE + d] ? of[SPARE] : of[STRIDE + d];
  return (of[d ? WIDTH : HEIGHT] - 1) * (of[STRIDE + d] + 1) + reach_of(of, d) + 1 + spare -
         of[BEFORE + d] - padding_after(terms, of, d);
}

static void conform(const tp_terms *terms, tp_sweep_recipe *recipe) {
  int64_t *of = recipe->of;
  for (int d = 0; d < 2; d++) {
    int64_t *before = &of[BEFORE + d], *after = &of[AFTER + d];
    /* Libraries differ on a window that lies wholly in the padding. */
    while (*before > reach_of(of, d) || *after > reach_of(of, d) || input_size(terms, of, d) < 1)
      --*(*after > *before ? after : before);
  }
  tp_epilogue_conform(terms, recipe);
  const bool has_floats =
      tp_is_float(terms->contract.a_type) && tp_is_float(terms->contract.c_type);
  const bool takes_nan = !tp_terms_have(terms, TP_ASSUMES_FINITE) && !of[TP_P_ACTIVATION];
  if (of[TP_P_FILL] >= TP_CONVOLUTION_MANTISSA_A &&
      (!has_floats || (of[TP_P_FILL] == TP_CONVOLUTION_NAN && !takes_nan)))
    of[TP_P_FILL] = TP_CONVOLUTION_INTEGERS;
}

static double cost(const tp_sweep_recipe *recipe) {
  const int64_t *of = recipe->of;
  const double n = (double)of[TP_P_N], k = (double)of[TP_P_K];
  const double taps = (double)(of[FILTER] * of[FILTER + 1]),
               pixels = (double)(of[HEIGHT] * of[WIDTH]);
  const double area = (double)(of[HEIGHT] * (of[STRIDE] + 1) + reach_of(of, 0)) *
                      (double)(of[WIDTH] * (of[STRIDE + 1] + 1) + reach_of(of, 1));
  return (double)of[GROUPS] * ((double)of[TP_P_BATCH] * (3 * (pixels + 4) * n * k * taps +
                                                         10 * (area * k + pixels * n)) +
                               10 * n * k * taps);
}

/* Lays an operand out in the order in which it is stored, and then names its axes as usual. */
static void lay_out(tp_rig *rig, tp_part role, tp_dtype type, const int64_t shape[4]) {
  static const size_t channels_last[] = {0, 2, 3, 1};
  int64_t *is_transposed = &rig->recipe.of[TP_LAYOUT(role, TP_TRANSPOSED)], stored[4];
  const bool has_channels_last = *is_transposed;
  for (size_t d = 0; d < 4; d++) stored[d] = shape[has_channels_last ? channels_last[d] : d];
  *is_transposed = false;
  tp_rig_lay_out(rig, role, type, 4, stored, 2);
  *is_transposed = has_channels_last;
  tp_buffer *buffer = tp_operand_of(&rig->problem, role);
  const tp_buffer as_stored = *buffer;
  buffer->is_transposed = has_channels_last;
  for (size_t d = 0; has_channels_last && d < 4; d++) {
    buffer->shape[channels_last[d]] = as_stored.shape[d];
    buffer->strides[channels_last[d]] = as_stored.strides[d];
  }
}

static void shape(tp_rig *rig) {
  const tp_terms *terms = rig->problem.terms;
  const tp_contract *contract = &terms->contract;
  const int64_t *of = rig->recipe.of;
  tp_kernel_call *call = &rig->problem.call;
  for (int d = 0; d < 2; d++) {
    call->filter_strides[d] = of[STRIDE + d] + 1, call->dilations[d] = of[DILATION + d] + 1;
    call->padding_before[d] = of[BEFORE + d], call->padding_after[d] = padding_after(terms, of, d);
  }
  call->a_zero_point = of[A_ZERO];
  const int64_t channels = of[GROUPS] * of[TP_P_N];
  lay_out(rig, TP_A, contract->a_type,
          (int64_t[]){of[TP_P_BATCH], of[GROUPS] * of[TP_P_K], input_size(terms, of, 0),
                      input_size(terms, of, 1)});
  lay_out(rig, TP_B, contract->b_type,
          (int64_t[]){channels, of[TP_P_K], of[FILTER], of[FILTER + 1]});
  lay_out(rig, TP_C, contract->c_type,
          (int64_t[]){of[TP_P_BATCH], channels, of[HEIGHT], of[WIDTH]});
  tp_epilogue_shape(rig, 1);
}

static bool is_within(int64_t value, int64_t least) {
  return value >= least && value <= 1 << 20;
}

static void view(tp_arena *arena, tp_problem *problem) {
  tp_kernel_call *call = &problem->call;
  const int64_t *a = call->a.shape, *b = call->b.shape;
  tp_view_as(arena, problem, TP_A, 4, a);
  tp_view_as(arena, problem, TP_B, 4, b);
  if (b[1] < 1 || a[1] < b[1] || a[1] % b[1] || b[0] % (a[1] / b[1])) tp_refuse_shapes(arena);
  call->batch = a[0], call->k = b[1], call->groups = a[1] / b[1], call->n = b[0] / call->groups;
  int64_t c[] = {a[0], b[0], 0, 0};
  for (size_t d = 0; d < 2; d++) {
    if (!is_within(call->filter_strides[d], 1) || !is_within(call->dilations[d], 1) ||
        !is_within(call->padding_before[d], 0) || !is_within(call->padding_after[d], 0) ||
        !is_within(b[2 + d], 1))
      tp_refuse_shapes(arena);
    const int64_t room = a[2 + d] + call->padding_before[d] + call->padding_after[d] -
                         (b[2 + d] - 1) * call->dilations[d];
    c[2 + d] = room > 0 ? (room - 1) / call->filter_strides[d] + 1 : 0;
  }
  call->m = c[2] * c[3];
  tp_view_as(arena, problem, TP_C, 4, c);
  tp_epilogue_view(arena, problem);
}

static void describe(const tp_kernel_call *call, tp_text *text) {
  static const char *const names[] = {", strides ", ", dilations ", ", padding ", " and "};
  const int64_t *const pairs[] = {call->filter_strides, call->dilations, call->padding_before,
                                  call->padding_after};
  tp_append(text, "groups %" PRId64, call->groups);
  for (size_t i = 0; i < TP_COUNT(pairs); i++) {
    tp_append(text, "%s", names[i]);
    tp_append_list(text, pairs[i], 2);
  }
  if (call->a_zero_point) tp_append(text, ", zero point %" PRId64, call->a_zero_point);
  tp_epilogue_describe(call, text);
}

static int64_t draw_filter(tp_chooser *chooser) {
  static const int64_t sizes[] = {1, 1, 1, 2, 2, 3, 3, 3, 3, 4, 5, 7};
  return TP_CHOOSE_FROM(chooser, sizes);
}

static int64_t draw_padding(tp_chooser *chooser) {
  return tp_one_in(chooser, 3) ? 0 : tp_choose(chooser, 1, tp_one_in(chooser, 4) ? 6 : 2);
}

/* Libraries have paths of their own for square filters with the padding that keeps the size. */
static void draw_layer(tp_drawing *draw, size_t position) {
  static const struct {
    int64_t filter, stride, side, k, n, groups;
  } layers[] = {{1, 1, 14, 64, 128, 1}, {1, 2, 7, 256, 128, 1}, {1, 1, 2, 2048, 256, 1},
                {1, 1, 56, 16, 32, 1},  {3, 1, 14, 32, 32, 1},  {3, 1, 7, 128, 64, 1},
                {3, 2, 14, 16, 64, 1},  {3, 1, 56, 8, 16, 1},   {3, 1, 2, 512, 128, 1},
                {7, 2, 28, 3, 64, 1},   {3, 2, 112, 3, 16, 1},  {5, 1, 14, 16, 32, 1},
                {11, 4, 13, 3, 32, 1},  {3, 1, 28, 1, 1, 96},   {3, 2, 14, 1, 1, 384},
                {5, 1, 14, 1, 1, 240},  {7, 1, 14, 1, 1, 96},   {3, 1, 14, 1, 2, 32},
                {3, 1, 14, 4, 4, 32},   {3, 1, 14, 16, 16, 4}};
  const size_t row = position % TP_COUNT(layers);
  int64_t *of = draw->recipe.of;
  tp_draw_one_large_problem(draw);
  const int64_t ragged = position / TP_COUNT(layers) % 2 ? tp_choose(&draw->chooser, 1, 3) : 0;
  of[GROUPS] = layers[row].groups + (layers[row].groups > 1 ? ragged : 0);
  of[TP_P_K] = layers[row].k + (layers[row].k > 4 ? ragged : 0);
  of[TP_P_N] = layers[row].n + (layers[row].n > 4 ? ragged : 0);
  of[HEIGHT] = of[WIDTH] = layers[row].side + ragged;
  for (int d = 0; d < 2; d++) {
    of[FILTER + d] = layers[row].filter, of[STRIDE + d] = layers[row].stride - 1;
    of[DILATION + d] = 0, of[BEFORE + d] = of[AFTER + d] = layers[row].filter / 2;
  }
}

static const tp_stage stages[] = {{"layers of real models", 120, draw_layer, 4e7, NULL}};

static const tp_fill_info fills[] = {
    [TP_CONVOLUTION_SMALL] = {"small", 2, 0, NULL, false},
    [TP_CONVOLUTION_INTEGERS] = {"integers", 6, 5, NULL, false},
    [TP_CONVOLUTION_POSITIVE] = {"positive", 1, 1, NULL, false},
    [TP_CONVOLUTION_MANTISSA_A] = {"mantissa-a", 1, 1, "the input loses precision", true},
    [TP_CONVOLUTION_MANTISSA_B] = {"mantissa-b", 1, 1, "the filter loses precision", true},
    [TP_CONVOLUTION_NAN] = {"nan", 1, 0, "a NaN in the input spreads too little, or too far", true},
};

#define FACTOR(name, rarity)                                                                       \
  { name, TP_WORDS("1", "2", "3", "4"), .one_in = rarity }
#define PADDING(name)                                                                              \
  { name, .draw = draw_padding }

const tp_family tp_convolution_family = {
    .operands = {[TP_A] = {"the input", "a", TP_IN_CALL(a), TP_LIKE(a, A)},
                 [TP_B] = {"the filter", "b", TP_IN_CALL(b), TP_LIKE(b, B)},
                 [TP_C] = {"the output", "c", TP_IN_CALL(c), TP_LIKE(c, C), .is_output = true},
                 [TP_EXTRA] = {"the bias", "bias", TP_IN_CALL(bias)}},
    .params = {[TP_P_BATCH] = TP_BATCH_PARAM,
               [GROUPS] = {"groups", .kind = TP_OUTER_SIZE, .one_in = 2,
                           .clue = "it needs several groups"},
               [HEIGHT] = {.name = "height"},
               [TP_P_N] = {.name = "n"},
               [TP_P_K] = {.name = "k"},
               [WIDTH] = {.name = "width"},
               [FILTER] = {"filter-y", .clue = "it needs a filter this high", .draw = draw_filter},
               {"filter-x", .clue = "it needs a filter this wide", .draw = draw_filter},
               TP_EPILOGUE_PARAMS,
               [STRIDE] = FACTOR("stride-y", 3),
               FACTOR("stride-x", 3),
               FACTOR("dilation-y", 4),
               FACTOR("dilation-x", 4),
               PADDING("pad-top"),
               PADDING("pad-left"),
               PADDING("pad-bottom"),
               PADDING("pad-right"),
               [SPARE] = {"spare", .one_in = 2},
               [A_ZERO] = {"a.zero", .draw = tp_draw_zero_point}},
    .sizes = {{WIDTH, "the width", 34, 6, 4200},
              {TP_P_N, "the output channels", 34, 5, 4200},
              {TP_P_K, "the input channels", 34, 5, 4200},
              {HEIGHT, "the height", 10, 4, 1100}},
    .size_count = 4,
    .fills = fills,
    .fill_count = TP_COUNT(fills),
    .stages = stages,
    .stage_count = TP_COUNT(stages),
    .transposed_clue = "with its channels last",
    .admit = admit,
    .conform = conform,
    .cost = cost,
    .shape = shape,
    .view = view,
    .fill = tp_convolution_fill,
    .compute = tp_convolution_compute,
    .expect = tp_convolution_expect,
    .explain = tp_convolution_explain,
    .explanation = tp_convolution_explanation,
    .describe = describe,
};
