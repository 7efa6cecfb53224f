/* Fused and grouped matmuls: their contracts and shapes. */
#include "sweep/families/fused/fused.h"

#include "sweep/families/values.h"

#include <inttypes.h>

enum { ALL_CHOICES = TP_ABSENT | TP_PER_TENSOR | TP_PER_LINE | TP_PER_BLOCK };

static bool is_grouped(const tp_contract *contract) {
  return contract->op == TP_CONTRACT_GROUPED_MATMUL || contract->op == TP_CONTRACT_GROUPED_K_MATMUL;
}

/* Whether A, B or C has a batch or the groups in front. */
static bool has_batches(const tp_contract *contract, tp_part role) {
  return contract->op == TP_CONTRACT_FUSED_BATCH_MATMUL ||
         (contract->op == TP_CONTRACT_GROUPED_MATMUL && role == TP_B) ||
         (contract->op == TP_CONTRACT_GROUPED_K_MATMUL && role == TP_C);
}

static bool is_small_integer(tp_dtype type) {
  return tp_is_integer(type) && (tp_dtype_bits(type) == 4 || tp_dtype_bits(type) == 8);
}

/* NULL if one side's quantization makes sense. */
static const char *flaw_of(const tp_contract *contract, tp_part side) {
  const tp_quantization *own = tp_quantization_of(contract, side);
  const tp_dtype type = side == TP_A ? contract->a_type : contract->b_type;
  const bool has_zero_points = own->zero_points != TP_ABSENT || own->absent_zero_point;
  const bool is_packed_float = type == TP_F4E2M1FN;
  if (!is_small_integer(type) && !is_packed_float &&
      (!tp_is_float(type) || tp_is_storage_only(type)))
    return "a fused op takes floats, or integers of 4 or 8 bits";
  if ((own->scales | own->zero_points) & ~(uint32_t)ALL_CHOICES) return "unknown kind of scales";
  if (!tp_is_float(own->scale_type) || tp_dtype_bits(own->scale_type) < 8)
    return "scales must be floats of 8 bits or more";
  if (has_zero_points && (tp_is_float(type) || !tp_dtype_size(own->zero_point_type) ||
                          tp_is_storage_only(own->zero_point_type)))
    return "only an integer operand has zero points, and they need a type";
  const tp_whole_range range = tp_whole_range_of(type);
  if ((double)own->absent_zero_point < range.low || (double)own->absent_zero_point > range.high)
    return "absent_zero_point is outside the operand's type";
  if (own->block < 0 || own->block > 1024 || own->block_lines < 1 || own->block_lines > 1024)
    return "a block has up to 1024 steps and lines";
  if (own->block_lines > 1 && own->zero_points != TP_ABSENT)
    return "blocks of several lines have no zero points";
  if (!own->format) return NULL;
  if (own->scales != TP_ABSENT || has_zero_points)
    return "a format has no other scales or zero points";
  if (side == TP_B)
    return tp_codec_of(contract) && type == TP_U8 ? NULL : "B in blocks must be TP_U8";
  return own->format == TP_FORMAT_ROUNDED_TO_8_BITS && own->block && tp_is_wide_float(type)
             ? NULL
             : "A can only be rounded to 8 bits, from a float and in blocks of a given size";
}

static void summarize_choices(tp_terms *terms, int param, uint32_t choices, tp_dtype type) {
  const tp_param_info *info = &terms->family->params[param];
  if (choices == TP_ABSENT) return;
  tp_append(&terms->summary, ", %s in %s:", info->name, tp_dtype_name(type));
  for (int choice = TP_BY_NOTHING; choice <= TP_BY_BLOCK; choice++)
    if (choices >> choice & 1) tp_append(&terms->summary, " %s", info->words[choice]);
}

static void allow_shared(tp_terms *terms, tp_part role, int param, uint32_t choices,
                         const tp_quantization *own) {
  if (choices == TP_ABSENT) return;
  uint64_t flags = terms->contract.flags & TP_NO_HUGE_STRIDES;
  if (own->has_transposed_scales) flags |= TP_ALWAYS_TRANSPOSED_A;
  if (own->has_strided_scales)
    flags = TP_NO_HUGE_STRIDES | TP_SUPPORTS_TRANSPOSED_A | TP_SUPPORTS_PADDED_STRIDES;
  terms->most.of[param] = TP_BY_BLOCK;
  tp_allow_layout(terms, role, flags, true, has_batches(&terms->contract, (role - TP_SCALES) % 2));
}

static void admit_side(tp_arena *arena, tp_terms *terms, tp_part side) {
  tp_contract *contract = &terms->contract;
  tp_quantization *own = side == TP_A ? &contract->a_quantization : &contract->b_quantization;
  if (!own->scales) own->scales = TP_ABSENT;
  if (!own->zero_points) own->zero_points = TP_ABSENT;
  if (!own->scale_type) own->scale_type = TP_F32;
  if (!own->zero_point_type)
    own->zero_point_type = side == TP_A ? contract->a_type : contract->b_type;
  if (!own->block_lines) own->block_lines = 1;
  const char *flaw = flaw_of(contract, side);
  if (flaw) tp_refuse_contract(arena->ctx, flaw);
  if (side == TP_B && own->format) own->block = (int64_t)tp_codec_of(contract)->elements;
  own->has_whole_blocks |= own->format != TP_FORMAT_PLAIN;
  if (own->format || (own->scales | own->zero_points) & TP_PER_BLOCK)
    tp_allow_size(terms, TP_P_BLOCK + (int)side,
                  own->block ? (tp_size_range){own->block, own->block, 1}
                             : (tp_size_range){16, 512, 16});
  allow_shared(terms, TP_SCALES + side, TP_P_SCALES + (int)side, own->scales, own);
  allow_shared(terms, TP_ZERO_POINTS + side, TP_P_ZERO_POINTS + (int)side, own->zero_points, own);
}

static void summarize(tp_terms *terms) {
  const tp_contract *contract = &terms->contract;
  for (int side = TP_A; side <= TP_B; side++) {
    const tp_quantization *own = tp_quantization_of(contract, (tp_part)side);
    summarize_choices(terms, TP_P_SCALES + side, own->scales, own->scale_type);
    summarize_choices(terms, TP_P_ZERO_POINTS + side, own->zero_points, own->zero_point_type);
  }
  if (contract->a_quantization.format) tp_append(&terms->summary, ", A rounded to 8 bits");
  if (tp_codec_of(contract)) tp_append(&terms->summary, ", B in %s", tp_codec_of(contract)->name);
}

static void admit(tp_arena *arena, tp_terms *terms) {
  tp_contract *contract = &terms->contract;
  tp_refuse_flags(arena, terms, TP_FILTER_FLAGS | TP_SUPPORTS_ZERO_POINTS);
  admit_side(arena, terms, TP_A);
  admit_side(arena, terms, TP_B);
  tp_epilogue_admit(arena, terms, 2 + has_batches(contract, TP_C));
  summarize(terms);
  const tp_block_codec *codec = tp_codec_of(contract);
  if (codec && contract->alignment < 2 && codec->scale_type == TP_F16) contract->alignment = 2;
  if (contract->op == TP_CONTRACT_FUSED_BATCH_MATMUL)
    tp_allow_size(terms, TP_P_BATCH, contract->batch);
  if (contract->groups.min == 0) contract->groups.min = 1;
  if (is_grouped(contract)) {
    tp_allow_size(terms, TP_P_GROUPS, contract->groups);
    tp_allow_layout(terms, TP_STARTS, 0, true, false);
  }
  tp_allow_size(terms, TP_P_M, contract->m);
  tp_allow_size(terms, TP_P_N, contract->n);
  tp_allow_size(terms, TP_P_K, contract->k);
  terms->tiles[TP_P_M] = contract->m0, terms->tiles[TP_P_N] = contract->n0;
  for (tp_part role = TP_A; role <= TP_C; role++) {
    /* Batches that shared an operand would have to share its scales too. */
    const bool is_quantized = role != TP_C && (terms->most.of[TP_P_SCALES + role] ||
                                               terms->most.of[TP_P_ZERO_POINTS + role]);
    tp_allow_layout(terms, role, contract->flags & ~(is_quantized ? TP_SUPPORTS_BROADCAST : 0),
                    role != TP_B || !codec, has_batches(contract, role));
    const tp_quantization *own = tp_quantization_of(contract, role);
    if (role != TP_C && own->has_whole_blocks && own->block > terms->steps[TP_P_K])
      terms->steps[TP_P_K] = own->block;
  }
  terms->most.of[TP_P_REUSE] = tp_terms_have(terms, TP_PACKS_B_ONCE);
}

/* The next finer choice that the kernel takes, or else the finest. */
static int64_t allowed_choice(uint32_t choices, int64_t wanted) {
  return choices >> wanted ? wanted + __builtin_ctz(choices >> wanted)
                           : 31 - __builtin_clz(choices);
}

static bool has_blocks(const tp_terms *terms, const int64_t *of, tp_part side) {
  return of[TP_P_SCALES + side] == TP_BY_BLOCK || of[TP_P_ZERO_POINTS + side] == TP_BY_BLOCK ||
         tp_quantization_of(&terms->contract, side)->format;
}

static void conform(const tp_terms *terms, tp_sweep_recipe *recipe) {
  int64_t *of = recipe->of, multiple = 1;
  for (tp_part side = TP_A; side <= TP_B; side++) {
    const tp_quantization *own = tp_quantization_of(&terms->contract, side);
    int64_t *scales = &of[TP_P_SCALES + side], *zero_points = &of[TP_P_ZERO_POINTS + side];
    int64_t *block = &of[TP_P_BLOCK + side];
    *scales = allowed_choice(own->scales, *scales);
    *zero_points = allowed_choice(own->zero_points, *zero_points);
    if (!*scales) tp_clear_layout(recipe, TP_SCALES + side);
    if (!*zero_points) tp_clear_layout(recipe, TP_ZERO_POINTS + side);
    if (!own->block && terms->most.of[TP_P_BLOCK + side])
      *block = has_blocks(terms, of, side) ? (int64_t)1 << ilogb((double)*block) : 16;
    for (const int64_t step = multiple;
         own->has_whole_blocks && has_blocks(terms, of, side) && multiple % *block;)
      multiple += step;
  }
  if (tp_fit_size(terms, TP_P_K, of[TP_P_K], multiple) < 0 && multiple > 16) {
    of[TP_P_K] = -1; /* Unless smaller blocks fit. */
    for (tp_part side = TP_A; side <= TP_B; side++) {
      if (tp_quantization_of(&terms->contract, side)->block || of[TP_P_BLOCK + side] <= 16)
        continue;
      of[TP_P_BLOCK + side] /= 2;
      of[TP_P_K] = terms->most.of[TP_P_K];
      conform(terms, recipe);
    }
  } else {
    of[TP_P_K] = tp_fit_size(terms, TP_P_K, of[TP_P_K], multiple);
  }
  tp_epilogue_conform(terms, recipe);
  tp_fused_conform_fill(terms, recipe);
}

static double cost(const tp_sweep_recipe *recipe) {
  const int64_t *of = recipe->of;
  const double m = (double)of[TP_P_M], n = (double)of[TP_P_N], k = (double)of[TP_P_K];
  return (double)of[TP_P_BATCH] *
         (m * n * k + 14 * (m * k + (double)of[TP_P_GROUPS] * n * (k + m)));
}

static bool precede(tp_sweep_recipe *recipe) {
  recipe->of[TP_P_M] = recipe->of[TP_P_M] == 1 ? 19 : 1;
  return recipe->of[TP_P_REUSE];
}

/* Batch, rows and columns. An operand without batches has the last two. */
typedef struct {
  int64_t sizes[3];
  size_t rank;
} extent;

static const int64_t *shape_of(const extent *operand) {
  return operand->sizes + 3 - operand->rank;
}

static extent extent_of(const tp_kernel_call *call, tp_part role) {
  const tp_block_codec *codec = tp_codec_of(call->contract);
  extent found = {{is_grouped(call->contract) ? call->groups : call->batch,
                   role == TP_B ? call->k : call->m, role == TP_A ? call->k : call->n},
                  2 + has_batches(call->contract, role)};
  if (role == TP_B && codec) {
    found.sizes[1] = call->n;
    found.sizes[2] = call->k / (int64_t)codec->elements * (int64_t)codec->bytes;
  }
  return found;
}

/* Of a side's scales and zero points. */
static extent blocks_of(const tp_kernel_call *call, tp_part side) {
  const int64_t divisors[][2] = {{call->a_block_lines, call->a_block},
                                 {call->b_block, call->b_block_lines}};
  extent found = extent_of(call, side);
  for (size_t d = 0; d < 2; d++)
    found.sizes[1 + d] = (found.sizes[1 + d] + divisors[side][d] - 1) / divisors[side][d];
  return found;
}

static void lay_out_shared(tp_rig *rig, tp_part role, tp_part side, tp_dtype type, int64_t choice) {
  const extent blocks = blocks_of(&rig->problem.call, side);
  const unsigned depth_bit = 1u << (blocks.rank - 1 - side);
  /* Each group's weights are a tensor of their own. */
  const unsigned tensor_bits = is_grouped(rig->problem.call.contract) ? 3u << (blocks.rank - 2) : 7;
  const unsigned shared[] = {
      [TP_BY_TENSOR] = tensor_bits, [TP_BY_LINE] = depth_bit, [TP_BY_BLOCK] = 0};
  if (choice)
    tp_rig_lay_out_shared(rig, role, type, blocks.rank, shape_of(&blocks), shared[choice]);
}

/* B depends on all of a recipe but m, and on nothing else. */
static uint64_t weights_id_of(const tp_rig *rig) {
  uint64_t id = tp_mix(0, rig->contents);
  for (int param = 0; param < TP_PARAM_COUNT; param++)
    if (param != TP_P_M) id = tp_mix(id, (uint64_t)rig->recipe.of[param]);
  return id | 1;
}

static void shape(tp_rig *rig) {
  const tp_terms *terms = rig->problem.terms;
  const tp_contract *contract = &terms->contract;
  const int64_t *of = rig->recipe.of;
  tp_kernel_call *call = &rig->problem.call;
  call->batch = of[TP_P_BATCH], call->groups = of[TP_P_GROUPS];
  call->m = of[TP_P_M], call->n = of[TP_P_N], call->k = of[TP_P_K];
  if (terms->most.of[TP_P_REUSE]) call->weights_id = weights_id_of(rig);
  const tp_dtype types[] = {contract->a_type, contract->b_type, contract->c_type};
  for (tp_part role = TP_A; role <= TP_C; role++) {
    const extent operand = extent_of(call, role);
    tp_rig_lay_out(rig, role, types[role], operand.rank, shape_of(&operand), operand.rank - 2);
  }
  for (tp_part side = TP_A; side <= TP_B; side++) {
    const tp_quantization *own = tp_quantization_of(contract, side);
    *(side == TP_A ? &call->a_block : &call->b_block) =
        has_blocks(terms, of, side) ? of[TP_P_BLOCK + side] : call->k + !call->k;
    *(side == TP_A ? &call->a_block_lines : &call->b_block_lines) =
        of[TP_P_SCALES + side] == TP_BY_BLOCK ? own->block_lines : 1;
  }
  for (tp_part side = TP_A; side <= TP_B; side++) {
    const tp_quantization *own = tp_quantization_of(contract, side);
    lay_out_shared(rig, TP_SCALES + side, side, own->scale_type, of[TP_P_SCALES + side]);
    lay_out_shared(rig, TP_ZERO_POINTS + side, side, own->zero_point_type,
                   of[TP_P_ZERO_POINTS + side]);
  }
  if (is_grouped(contract))
    tp_rig_lay_out(rig, TP_STARTS, TP_I32, 1, &(int64_t){call->groups + 1}, 0);
  tp_epilogue_shape(rig, call->c.rank - 1);
}

/* A call that the user has put together has its sizes in its operands only. */
static void read_sizes(tp_arena *arena, tp_kernel_call *call) {
  const tp_block_codec *codec = tp_codec_of(call->contract);
  if (call->a.rank < 2 || call->c.rank < 2) tp_refuse_shapes(arena);
  call->m = call->a.shape[call->a.rank - 2], call->k = call->a.shape[call->a.rank - 1];
  call->n = call->c.shape[call->c.rank - 1];
  call->batch = has_batches(call->contract, TP_A) ? call->a.shape[0] : 1;
  call->groups = is_grouped(call->contract) ? call->group_starts.shape[0] - 1 : 1;
  int64_t *const divisors[] = {&call->a_block, &call->b_block, &call->a_block_lines,
                               &call->b_block_lines};
  for (size_t i = 0; i < TP_COUNT(divisors); i++) {
    if (!*divisors[i]) *divisors[i] = i < 2 && call->k ? call->k : 1;
    if (*divisors[i] < 1 || *divisors[i] > INT32_MAX) tp_refuse_shapes(arena);
  }
  if (call->groups < 1 || call->k > INT32_MAX || (codec && call->k % (int64_t)codec->elements) ||
      (call->group_starts.type != TP_I32) == is_grouped(call->contract))
    tp_refuse_shapes(arena);
}

static void view(tp_arena *arena, tp_problem *problem) {
  tp_kernel_call *call = &problem->call;
  read_sizes(arena, call);
  for (tp_part role = TP_A; role <= TP_C; role++) {
    const extent operand = extent_of(call, role);
    tp_view_as(arena, problem, role, operand.rank, shape_of(&operand));
  }
  for (tp_part role = TP_SCALES; role < TP_STARTS; role++) {
    const extent blocks = blocks_of(call, (role - TP_SCALES) % 2);
    tp_view_as(arena, problem, role, blocks.rank, shape_of(&blocks));
  }
  if (is_grouped(call->contract))
    tp_view_as(arena, problem, TP_STARTS, 1, &(int64_t){call->groups + 1});
  tp_epilogue_view(arena, problem);
}

static void describe(const tp_kernel_call *call, tp_text *text) {
  tp_append(text, "m %" PRId64 ", n %" PRId64 ", k %" PRId64 ", blocks of %" PRId64 " and %" PRId64,
            call->m, call->n, call->k, call->a_block, call->b_block);
  const int32_t *starts = call->group_starts.data;
  for (int64_t g = 0; starts && g < call->groups && g < 12; g++)
    tp_append(text, "%s %d", g ? "," : ", groups of", starts[g + 1] - starts[g]);
  tp_epilogue_describe(call, text);
}

static int64_t draw_block(tp_chooser *chooser) {
  return (int64_t)16 << tp_choose(chooser, 0, tp_one_in(chooser, 4) ? 5 : 1);
}

/* Several blocks of every size and groups of many rows, which small cases seldom have. */
static void draw_blocks(tp_drawing *draw, size_t position) {
  int64_t *of = draw->recipe.of;
  for (tp_part side = TP_A; side <= TP_B; side++) {
    const tp_quantization *own = tp_quantization_of(&draw->terms->contract, side);
    const int64_t block = of[TP_P_BLOCK + side] = own->block ? own->block : 16 << position / 2 % 6;
    if (!draw->terms->most.of[TP_P_BLOCK + side]) continue;
    of[TP_P_K] = block * tp_choose(&draw->chooser, 2, 5) + (position % 2 ? 0 : of[TP_P_K]);
    if (position % 3 == side) of[TP_P_M + side] += own->block_lines;
  }
  of[TP_P_GROUPS] = tp_choose(&draw->chooser, 2, 8);
  if (draw->terms->contract.op == TP_CONTRACT_GROUPED_MATMUL) of[TP_P_M] *= of[TP_P_GROUPS];
}

static const tp_stage stages[] = {
    {"several blocks and groups", 600, draw_blocks, 3e6, NULL},
    {"several sizes past cache blocks", TP_LARGE_COUNT, tp_draw_large_product, 1.6e8, NULL},
    {"few rows or columns, and long K", TP_THIN_COUNT, tp_draw_thin_product, 3e7, NULL},
    {"sizes of real layers", TP_LAYER_COUNT, tp_draw_layer_product, 2.6e8, NULL},
};

static const tp_fill_info fills[] = {
    [TP_FUSED_SMALL] = {"small", 3, 1, NULL, false},
    [TP_FUSED_INTEGERS] = {"integers", 6, 4, NULL, false},
    [TP_FUSED_POSITIVE] = {"positive", 1, 1, NULL, false},
    [TP_FUSED_EXTREMES] = {"extremes", 1, 1, NULL, false},
    [TP_FUSED_LARGE] = {"large-values", 1, 0, "large values of one sign overflow a narrow sum",
                        true},
    [TP_FUSED_MANTISSA_A] = {"mantissa-a", 1, 0, "A loses precision", true},
    [TP_FUSED_MANTISSA_SCALES] = {"mantissa-scales", 2, 0, "scales lose precision or range", true},
    [TP_FUSED_NAN] = {"nan", 1, 0, "a NaN in A spreads too little, or too far", true},
};

#define CHOICES(name)                                                                              \
  { name, TP_WORDS("absent", "per-tensor", "per-line", "per-block"), .kind = TP_CHOICE }
#define SHARED(name, prefix, field)                                                                \
  { name, prefix, TP_IN_CALL(field), 0, TP_SUPPORTS_TRANSPOSED_A, TP_ALWAYS_TRANSPOSED_A }
#define BLOCK(name)                                                                                \
  { name, .kind = TP_TILE_SIZE, .clue = "it needs blocks this large", .draw = draw_block }

const tp_family tp_fused_family = {
    .operands = {[TP_A] = {"A", "a", TP_IN_CALL(a), TP_LIKE(a, A)},
                 [TP_B] = {"B", "b", TP_IN_CALL(b), TP_LIKE(b, B)},
                 [TP_C] = {"C", "c", TP_IN_CALL(c), TP_LIKE(c, C), .is_output = true},
                 [TP_EXTRA] = {"the bias", "bias", TP_IN_CALL(bias)},
                 [TP_SCALES] = SHARED("A's scales", "a-scales", a_scales),
                 SHARED("B's scales", "b-scales", b_scales),
                 SHARED("A's zero points", "a-zeros", a_zero_points),
                 SHARED("B's zero points", "b-zeros", b_zero_points),
                 [TP_STARTS] = {"the groups' starts", "starts", TP_IN_CALL(group_starts),
                                .is_index = true}},
    .params = {[TP_P_BATCH] = TP_BATCH_PARAM,
               [TP_P_GROUPS] = {"groups", .kind = TP_OUTER_SIZE, .one_in = 1,
                                .clue = "it needs several groups"},
               [TP_P_M] = {.name = "m"},
               [TP_P_N] = {.name = "n"},
               [TP_P_K] = {.name = "k"},
               [TP_P_BLOCK] = BLOCK("a.block"),
               BLOCK("b.block"),
               TP_EPILOGUE_PARAMS,
               [TP_P_SCALES] = CHOICES("a.scales"),
               CHOICES("b.scales"),
               CHOICES("a.zeros"),
               CHOICES("b.zeros"),
               [TP_P_REUSE] = {"reuse", .one_in = 4,
                               .clue = "it needs weights that were packed for another m"}},
    .sizes = {{TP_P_M, "M", 34, 10, 66000},
              {TP_P_N, "N", 66, 18, 66000},
              {TP_P_K, "K", 66, 70, 66000}},
    .size_count = 3,
    .fills = fills,
    .fill_count = TP_COUNT(fills),
    .stages = stages,
    .stage_count = TP_COUNT(stages),
    .admit = admit,
    .conform = conform,
    .cost = cost,
    .precede = precede,
    .shape = shape,
    .view = view,
    .fill = tp_fused_fill,
    .compute = tp_fused_compute,
    .expect = tp_fused_expect,
    .explain = tp_fused_explain,
    .explanation = tp_fused_explanation,
    .describe = describe,
};
