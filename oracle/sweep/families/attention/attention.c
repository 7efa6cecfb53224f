/* Attention: its contracts and shapes. */
#include "sweep/families/attention/attention.h"

#include "sweep/families/values.h"

#include <inttypes.h>

/* The classes of loops that make up each operand's rows and columns. */
static const int row_params[] = {TP_P_M, TP_P_KEYS, TP_P_M, TP_P_KEYS, TP_P_M};
static const int column_params[] = {TP_P_K, TP_P_K, TP_P_N, TP_P_N, TP_P_KEYS};

/* With maps, the innermost loop of a class takes its size, and the others those of the heads. */
static int size_param_of(const tp_attention_loops *loops, size_t loop) {
  const int own = loops->size_params[loop];
  for (size_t inner = loop + 1; inner < loops->count; inner++)
    if (loops->size_params[inner] == own) return own == TP_P_BATCH ? TP_P_HEADS : TP_P_GROUP;
  return own;
}

static void admit_types(tp_context *ctx, tp_contract *contract) {
  if (!contract->accumulator) contract->accumulator = contract->c_type == TP_F64 ? TP_F64 : TP_F32;
  if (!contract->mask_type) contract->mask_type = contract->accumulator;
  if (!contract->intermediate) contract->intermediate = contract->a_type;
  const tp_dtype types[] = {contract->a_type, contract->c_type, contract->accumulator,
                            contract->mask_type, contract->intermediate};
  const tp_dtype cache = contract->b_type;
  bool fits = (tp_is_float(cache) && !tp_is_storage_only(cache)) ||
              (cache == TP_I8 && contract->flags & TP_SUPPORTS_CACHE_SCALES);
  for (size_t i = 0; i < TP_COUNT(types); i++) fits &= tp_is_wide_float(types[i]);
  if (!fits)
    tp_refuse_contract(ctx,
                       "attention takes f64, f32, f16 and bf16, and keys and values in an 8-bit "
                       "float, or in i8 with cache scales");
  if ((unsigned)contract->log_sum_exp > TP_LOG_SUM_EXP_BASE_2)
    tp_refuse_contract(ctx, "unknown base for the log-sum-exp");
  if ((unsigned)contract->masked_rows > TP_MASKED_ROWS_NAN)
    tp_refuse_contract(ctx, "unknown rule for fully masked rows");
}

static void admit_sizes(tp_terms *terms) {
  tp_contract *contract = &terms->contract;
  const tp_attention_loops *loops = terms->own;
  if (contract->k.min == 0) contract->k.min = 1;
  if (contract->heads.min == 0) contract->heads.min = 1;
  if (contract->groups.min == 0) contract->groups.min = 1;
  if (contract->groups.max == 0) contract->groups.max = 128;
  const tp_size_range ranges[] = {[TP_P_BATCH] = contract->batch,  [TP_P_HEADS] = contract->heads,
                                  [TP_P_GROUP] = contract->groups, [TP_P_M] = contract->m,
                                  [TP_P_N] = contract->n,          [TP_P_K] = contract->k,
                                  [TP_P_KEYS] = contract->keys};
  for (size_t loop = 0; loop < (loops ? loops->count : TP_COUNT(ranges)); loop++) {
    const int param = loops ? size_param_of(loops, loop) : (int)loop;
    if (loops || param != TP_P_GROUP || tp_terms_have(terms, TP_SUPPORTS_GROUPED_HEADS))
      tp_allow_size(terms, param, ranges[param]);
  }
  terms->tiles[TP_P_M] = contract->m0, terms->tiles[TP_P_N] = contract->n0;
  terms->tiles[TP_P_K] = contract->k0;
}

static void admit_serving(tp_arena *arena, tp_terms *terms) {
  static const struct {
    uint64_t flags;
    int param;
    int64_t most;
    tp_part operand; /* 0 for none. */
  } features[] = {{TP_SUPPORTS_KEY_LENGTHS | TP_PAGED_KEYS, TP_P_RAGGED_KEYS, 1, TP_KEY_LENGTHS},
                  {TP_SUPPORTS_QUERY_LENGTHS, TP_P_RAGGED_QUERIES, 1, TP_QUERY_LENGTHS},
                  {TP_PAGED_KEYS, TP_P_SHUFFLED, 1, TP_PAGE_TABLE},
                  {TP_SUPPORTS_SINKS, TP_P_SINKS, 1, TP_SINKS},
                  {TP_SUPPORTS_ALIBI, TP_P_ALIBI, 1, TP_SLOPES},
                  {TP_SUPPORTS_WINDOW, TP_P_KEYS_BACK, 1 << 21, 0},
                  {TP_SUPPORTS_WINDOW, TP_P_KEYS_AHEAD, 1 << 21, 0},
                  {TP_SUPPORTS_SOFT_CAP, TP_P_CAP, 3, 0},
                  {TP_SUPPORTS_CACHE_SCALES, TP_P_CACHE_SCALES, 3, 0},
                  {TP_SUPPORTS_MASK_BROADCAST, TP_P_MASK_SHARED, 15, 0}};
  const tp_contract *contract = &terms->contract;
  if (terms->own && (tp_terms_have(terms, TP_SERVING_FLAGS) || contract->log_sum_exp))
    tp_refuse_contract(arena->ctx, "attention with indexing maps has no serving features");
  for (size_t i = 0; i < TP_COUNT(features); i++) {
    if (!tp_terms_have(terms, features[i].flags)) continue;
    terms->most.of[features[i].param] = features[i].most;
    if (features[i].operand) tp_allow_layout(terms, features[i].operand, 0, true, false);
  }
  if (contract->page_size < 0 || contract->page_size > 1 << 16)
    tp_refuse_contract(arena->ctx, "a page holds up to 65536 keys");
  if (tp_terms_have(terms, TP_PAGED_KEYS)) tp_allow_tile(terms, TP_P_PAGE, contract->page_size);
  if (!contract->log_sum_exp) return;
  tp_allow_layout(terms, TP_LOG_SUMS, 0, true, false);
  tp_append(&terms->summary, ", log-sum-exp in base %s",
            contract->log_sum_exp == TP_LOG_SUM_EXP_BASE_2 ? "2" : "e");
}

static void admit(tp_arena *arena, tp_terms *terms) {
  tp_contract *contract = &terms->contract;
  int64_t *most = terms->most.of;
  tp_refuse_quantization(arena, terms);
  tp_refuse_epilogue(arena, terms);
  tp_refuse_flags(arena, terms, TP_FILTER_FLAGS);
  admit_types(arena->ctx, contract);
  tp_summarize_types(terms);
  if (contract->masked_rows)
    tp_append(&terms->summary, ", fully masked rows are %s",
              contract->masked_rows == TP_MASKED_ROWS_ZERO ? "zero" : "NaN");
  const tp_attention_loops *loops = terms->own = tp_attention_loops_of(arena, contract);
  admit_sizes(terms);
  admit_serving(arena, terms);
  const bool takes_mask =
      tp_terms_have(terms, TP_SUPPORTS_BOOLEAN_MASK | TP_SUPPORTS_ADDITIVE_MASK);
  for (tp_part role = 0; role < TP_EXTRA + (unsigned)takes_mask; role++)
    tp_allow_layout(terms, role, contract->flags & ~(role == TP_EXTRA ? 0 : TP_SUPPORTS_BROADCAST),
                    true, !loops || loops->ranks[role] > 2);
  most[TP_P_MASK] = takes_mask ? TP_MASK_ADDITIVE : 0;
  most[TP_P_PATTERN] = TP_PATTERN_COUNT - 1;
  most[TP_P_CAUSAL] = tp_terms_have(terms, TP_SUPPORTS_CAUSAL);
  most[TP_P_SCALE] = tp_terms_have(terms, TP_POSITIVE_SCALE) ? TP_SCALE_RSQRT : TP_SCALE_ZERO;
  /* A score added to the lowest mask must stay finite. */
  most[TP_P_LOWEST] =
      contract->accumulator != TP_F16 && tp_float_holds(contract->accumulator, contract->mask_type);
  most[TP_P_FINE_MASK] = 1;
  most[TP_P_VALUE_IS_KEY] = !loops && !tp_terms_have(terms, TP_NO_SHARED_INPUTS);
  most[TP_P_JUDGED] = 1024;
}

static void conform_mask(const tp_terms *terms, tp_sweep_recipe *recipe) {
  int64_t *of = recipe->of;
  if (of[TP_P_MASK] && !tp_terms_have(terms, TP_SUPPORTS_BOOLEAN_MASK))
    of[TP_P_MASK] = TP_MASK_ADDITIVE;
  if (of[TP_P_MASK] && !tp_terms_have(terms, TP_SUPPORTS_ADDITIVE_MASK))
    of[TP_P_MASK] = TP_MASK_BOOLEAN;
  if (of[TP_P_MASK] != TP_MASK_ADDITIVE) of[TP_P_LOWEST] = of[TP_P_FINE_MASK] = 0;
  /* Scores that differ by more than the lowest f16 would show through it. */
  const bool has_wide_scores =
      of[TP_P_FILL] >= TP_ATTEND_SELECTION && of[TP_P_FILL] <= TP_ATTEND_RISING;
  if (of[TP_P_FILL] == TP_ATTEND_NAN || (has_wide_scores && terms->contract.mask_type == TP_F16))
    of[TP_P_LOWEST] = 0;
  if (of[TP_P_MASK]) return;
  of[TP_P_PATTERN] = of[TP_P_MASK_SHARED] = 0;
  tp_clear_layout(recipe, TP_EXTRA);
}

static void conform(const tp_terms *terms, tp_sweep_recipe *recipe) {
  int64_t *of = recipe->of;
  const int64_t heads = of[TP_P_HEADS] * of[TP_P_GROUP];
  if (!terms->own && heads > terms->most.of[TP_P_HEADS] && terms->most.of[TP_P_GROUP])
    of[TP_P_GROUP] = tp_fit_size(terms, TP_P_GROUP, 1, 1);
  if (tp_terms_have(terms, TP_SAME_HEAD_SIZES) && terms->most.of[TP_P_N]) of[TP_P_N] = of[TP_P_K];
  if (of[TP_P_FILL] == TP_ATTEND_NAN && tp_terms_have(terms, TP_ASSUMES_FINITE))
    of[TP_P_FILL] = TP_ATTEND_SMALL;
  if (of[TP_P_FILL] == TP_ATTEND_FAR && terms->contract.accumulator == TP_F16)
    of[TP_P_FILL] = TP_ATTEND_SHIFTED;
  const bool doubles_far_scores = of[TP_P_FILL] == TP_ATTEND_FAR && of[TP_P_SCALE] == 2;
  if (doubles_far_scores || (of[TP_P_FILL] == TP_ATTEND_NAN && of[TP_P_SCALE] == TP_SCALE_ZERO))
    of[TP_P_SCALE] = 0;
  conform_mask(terms, recipe);
  /* Other fills have keys too large to be summed as values. */
  if (of[TP_P_N] != of[TP_P_K] || of[TP_P_FILL] > TP_ATTEND_DIAGONAL) of[TP_P_VALUE_IS_KEY] = 0;
  if (of[TP_P_VALUE_IS_KEY]) {
    tp_clear_layout(recipe, TP_V);
    of[TP_LAYOUT(TP_V, TP_TRANSPOSED)] = terms->least.of[TP_LAYOUT(TP_V, TP_TRANSPOSED)];
  }
  if (of[TP_P_CAUSAL]) of[TP_P_KEYS_AHEAD] = 0;
  if (!of[TP_P_SINKS]) tp_clear_layout(recipe, TP_SINKS);
  if (!of[TP_P_ALIBI]) tp_clear_layout(recipe, TP_SLOPES);
  /* Every page is a batch, and each batch with a huge gap is a mapping of its own. */
  for (tp_part role = TP_B; terms->most.of[TP_P_PAGE] && role <= TP_V; role += TP_V - TP_B) {
    int64_t *layout = &of[TP_LAYOUT(role, 0)];
    if (layout[TP_ROW_GAP] + layout[TP_ROW_ROUND] + layout[TP_BATCH_GAP] >= TP_HUGE_GAP)
      of[TP_P_PAGE] = tp_fit_size(terms, TP_P_PAGE, of[TP_P_KEYS], 1);
  }
}

static double cost(const tp_sweep_recipe *recipe) {
  const int64_t *of = recipe->of;
  const double m = (double)of[TP_P_M], keys = (double)of[TP_P_KEYS], group = (double)of[TP_P_GROUP];
  const double width = (double)(of[TP_P_K] + of[TP_P_N]);
  /* Only the kernel computes the rows that are not judged. */
  const double share = 1 / fmin(fmax((double)of[TP_P_JUDGED], 1), 8);
  return (double)(of[TP_P_BATCH] * of[TP_P_HEADS]) *
         (group * m * (share * keys * (3 * width + 60) + 10 * width) +
          10 * (keys + (double)of[TP_P_PAGE]) * width);
}

static void set_options(tp_kernel_call *call, const tp_terms *terms, const int64_t *of) {
  static const double caps[] = {0, 2, 30, 50};
  static const double cache_scales[][2] = {{1, 1}, {0.25, 0.5}, {1, 0.125}, {0.3F, 1.7F}};
  const tp_contract *contract = &terms->contract;
  const double rsqrt = 1 / sqrt((double)call->k);
  const double scales[] = {1, 0.5, 2, 1.0 / 3, rsqrt, -1, -rsqrt, 0};
  call->scale = tp_float_round(contract->accumulator, scales[of[TP_P_SCALE]]);
  call->is_causal = of[TP_P_CAUSAL];
  call->has_window = of[TP_P_KEYS_BACK] || of[TP_P_KEYS_AHEAD];
  call->window_left = of[TP_P_KEYS_BACK] - 1, call->window_right = of[TP_P_KEYS_AHEAD] - 1;
  if ((call->is_causal || call->has_window || of[TP_P_ALIBI]) &&
      tp_terms_have(terms, TP_CAUSAL_FROM_END))
    call->causal_offset = call->keys - call->m;
  call->soft_cap = caps[of[TP_P_CAP]];
  const double unit = contract->b_type == TP_I8 ? 1.0 / 16 : 1;
  call->key_scale = unit * cache_scales[of[TP_P_CACHE_SCALES]][0];
  call->value_scale = unit * cache_scales[of[TP_P_CACHE_SCALES]][1];
}

static void lay_out_serving(tp_rig *rig) {
  const tp_kernel_call *call = &rig->problem.call;
  const int64_t *most = rig->problem.terms->most.of;
  if (most[TP_P_RAGGED_KEYS]) tp_rig_lay_out(rig, TP_KEY_LENGTHS, TP_I32, 1, &call->batch, 0);
  if (most[TP_P_RAGGED_QUERIES]) tp_rig_lay_out(rig, TP_QUERY_LENGTHS, TP_I32, 1, &call->batch, 0);
  if (rig->recipe.of[TP_P_SINKS]) tp_rig_lay_out(rig, TP_SINKS, TP_F32, 1, &call->heads, 0);
  if (rig->recipe.of[TP_P_ALIBI]) tp_rig_lay_out(rig, TP_SLOPES, TP_F32, 1, &call->heads, 0);
  if (call->contract->log_sum_exp)
    tp_rig_lay_out(rig, TP_LOG_SUMS, call->contract->accumulator, 3, call->output.shape, 1);
}

static void shape(tp_rig *rig) {
  const tp_terms *terms = rig->problem.terms;
  const tp_contract *contract = &terms->contract;
  const tp_attention_loops *loops = terms->own;
  const int64_t *of = rig->recipe.of;
  tp_kernel_call *call = &rig->problem.call;
  call->batch = of[TP_P_BATCH], call->keys = of[TP_P_KEYS];
  call->m = of[TP_P_M], call->n = of[TP_P_N], call->k = of[TP_P_K];
  call->kv_heads = of[TP_P_HEADS], call->heads = of[TP_P_HEADS] * of[TP_P_GROUP];
  call->page_size = terms->most.of[TP_P_PAGE] ? of[TP_P_PAGE] : 0;
  set_options(call, terms, of);
  const int64_t table[] = {call->batch, (call->keys + of[TP_P_PAGE] - 1) / of[TP_P_PAGE]};
  if (call->page_size) tp_rig_lay_out(rig, TP_PAGE_TABLE, TP_I32, 2, table, 0);

  const tp_dtype types[] = {contract->a_type, contract->b_type, contract->c_type, contract->b_type,
                            of[TP_P_MASK] == TP_MASK_BOOLEAN ? TP_I1 : contract->mask_type};
  for (tp_part role = 0; role < TP_EXTRA + (of[TP_P_MASK] ? 1u : 0u); role++) {
    const bool is_cache = role == TP_B || role == TP_V;
    int64_t sizes[TP_BUFFER_MAX_RANK] = {call->batch, is_cache ? call->kv_heads : call->heads,
                                         of[row_params[role]], of[column_params[role]]};
    if (is_cache && call->page_size) sizes[0] = table[0] * table[1] + 1, sizes[2] = call->page_size;
    const size_t rank = loops ? loops->ranks[role] : 4;
    for (size_t d = 0; loops && d < rank; d++)
      sizes[d] = of[size_param_of(loops, loops->loop_of_axis[role][d])];
    tp_rig_lay_out_shared(rig, role, types[role], rank, sizes,
                          role == TP_EXTRA ? (unsigned)of[TP_P_MASK_SHARED] : 0);
  }
  if (of[TP_P_VALUE_IS_KEY]) tp_rig_lend(rig, TP_B, TP_V, false);
  lay_out_serving(rig);
}

/* Gives the operand an axis for each loop of its classes, in the order of the loops. */
static tp_grid grid_of(tp_arena *arena, const tp_attention_loops *loops, const int64_t *sizes,
                       const tp_buffer *buffer, tp_part role) {
  tp_buffer full = {.data = buffer->data, .type = buffer->type};
  int roles[TP_BUFFER_MAX_RANK] = {0};
  for (size_t loop = 0; loop < loops->count; loop++) {
    const int param = loops->size_params[loop];
    if (param != TP_P_BATCH && param != row_params[role] && param != column_params[role]) continue;
    roles[full.rank] = param == TP_P_BATCH         ? TP_BATCHES
                       : param == row_params[role] ? TP_ROWS
                                                   : TP_COLUMNS;
    for (size_t d = 0; d < buffer->rank; d++) {
      if (loops->loop_of_axis[role][d] != loop) continue;
      if (buffer->shape[d] != sizes[loop]) tp_refuse_shapes(arena);
      full.strides[full.rank] = buffer->strides[d];
    }
    full.shape[full.rank++] = sizes[loop];
  }
  return tp_grid_of(arena, &full, roles);
}

static void view_through_maps(tp_arena *arena, tp_problem *problem) {
  const tp_attention_loops *loops = problem->terms->own;
  tp_kernel_call *call = &problem->call;
  const tp_part count = TP_EXTRA + (call->mask.type ? 1u : 0u);
  int64_t sizes[TP_BUFFER_MAX_RANK] = {0};
  for (tp_part role = 0; role < count; role++) {
    const tp_buffer *buffer = tp_operand_of(problem, role);
    if (buffer->rank != loops->ranks[role]) tp_refuse_shapes(arena);
    for (size_t d = 0; d < buffer->rank; d++)
      sizes[loops->loop_of_axis[role][d]] = buffer->shape[d];
  }
  for (tp_part role = 0; role < count; role++)
    problem->grids[role] = grid_of(arena, loops, sizes, tp_operand_of(problem, role), role);
  /* The caller may say which part of the rows and keys a causal mask compares. */
  if (call->m < 1) call->m = (int64_t)problem->grids[TP_A].size[TP_ROWS];
  if (call->keys < 1) call->keys = (int64_t)problem->grids[TP_B].size[TP_ROWS];
}

static void view_plainly(tp_arena *arena, tp_problem *problem) {
  tp_kernel_call *call = &problem->call;
  const int64_t *query = call->query.shape, *key = call->key.shape, *table = call->page_table.shape;
  const bool is_paged = call->page_table.type;
  const int64_t outer = is_paged ? key[0] : query[0], n = call->value.shape[3];
  tp_view_as(arena, problem, TP_A, 4, query);
  tp_view_as(arena, problem, TP_B, 4, (int64_t[]){outer, key[1], key[2], query[3]});
  tp_view_as(arena, problem, TP_V, 4, (int64_t[]){outer, key[1], key[2], n});
  tp_view_as(arena, problem, TP_C, 4, (int64_t[]){query[0], query[1], query[2], n});
  tp_view_as(arena, problem, TP_PAGE_TABLE, 2, (int64_t[]){query[0], table[1]});
  int64_t capacity = key[2];
  if (key[1] < 1 || query[1] % key[1] ||
      (is_paged && __builtin_mul_overflow(table[1], key[2], &capacity)))
    tp_refuse_shapes(arena);
  call->heads = query[1], call->kv_heads = key[1], call->m = query[2];
  if (!is_paged || call->keys < 1 || call->keys > capacity) call->keys = capacity;
  tp_view_as(arena, problem, TP_EXTRA, 4, (int64_t[]){query[0], query[1], query[2], call->keys});
  tp_view_as(arena, problem, TP_LOG_SUMS, 3, query);
  for (tp_part role = TP_KEY_LENGTHS; role <= TP_SLOPES; role++)
    if (role != TP_PAGE_TABLE) tp_view_as(arena, problem, role, 1, &query[role >= TP_SINKS]);
}

static void view(tp_arena *arena, tp_problem *problem) {
  if (!tp_terms_have(problem->terms, TP_SUPPORTS_CACHE_SCALES))
    problem->call.key_scale = problem->call.value_scale = 1;
  (problem->terms->own ? view_through_maps : view_plainly)(arena, problem);
}

static void describe_lengths(const tp_buffer *lengths, const char *name, tp_text *text) {
  for (int64_t s = 0; lengths->data && s < lengths->shape[0] && s < 8; s++)
    tp_append(text, "%s %d", s ? "," : name, ((const int32_t *)lengths->data)[s]);
}

static void describe(const tp_kernel_call *call, tp_text *text) {
  tp_append(text, "queries %" PRId64 ", keys %" PRId64 ", scale %.9g", call->m, call->keys,
            call->scale);
  if (call->is_causal) tp_append(text, ", causal with offset %" PRId64, call->causal_offset);
  if (call->has_window)
    tp_append(text, ", window %" PRId64 " and %" PRId64, call->window_left, call->window_right);
  if (call->soft_cap != 0) tp_append(text, ", soft cap %g", call->soft_cap);
  if (call->key_scale != 1 || call->value_scale != 1)
    tp_append(text, ", cache scales %.9g and %.9g", call->key_scale, call->value_scale);
  describe_lengths(&call->key_lengths, ", key lengths", text);
  describe_lengths(&call->query_lengths, ", query lengths", text);
}

static int64_t draw_scale(tp_chooser *chooser) {
  return tp_choose(chooser, 0, tp_one_in(chooser, 4) ? TP_SCALE_ZERO : TP_SCALE_RSQRT);
}

static int64_t draw_window(tp_chooser *chooser) {
  return tp_one_in(chooser, 3) ? tp_choose(chooser, 1, tp_one_in(chooser, 2) ? 8 : 40) : 0;
}

static int64_t draw_page(tp_chooser *chooser) {
  static const int64_t sizes[] = {1, 2, 3, 4, 4, 8, 16, 16, 16, 32, 64, 256};
  return TP_CHOOSE_FROM(chooser, sizes);
}

static const tp_fill_info fills[] = {
    [TP_ATTEND_SMALL] = {"small", 4, 2, NULL, false},
    [TP_ATTEND_FRACTIONS] = {"fractions", 2, 1, "values that use the whole mantissa lose precision",
                             false},
    [TP_ATTEND_MEAN] = {"mean", 2, 2, "it needs equal scores", false},
    [TP_ATTEND_SELECTION] =
        {"selection", 3, 2,
         "it needs one dominant key: check the maximum, and the values' precision", true},
    [TP_ATTEND_DIAGONAL] = {"diagonal", 1, 1,
                            "it needs a dominant key at an end of what a query sees: check the "
                            "maximum, and which blocks are skipped",
                            true},
    [TP_ATTEND_WEIGHTS] = {"weights", 1, 1, "the exponential is too rough", false},
    [TP_ATTEND_RISING] = {"rising", 2, 2,
                          "scores that rise sharply are mishandled: check the running maximum",
                          true},
    [TP_ATTEND_SHIFTED] = {"shifted", 2, 1,
                           "scores far from 0 are mishandled: check the maximum that is subtracted",
                           true},
    [TP_ATTEND_FAR] = {"far", 1, 0,
                       "huge scores are mishandled: check what the running maximum starts from",
                       true},
    [TP_ATTEND_LARGE_VALUES] = {"large-values", 2, 1,
                                "large values of one sign stall or overflow a narrow accumulator",
                                true},
    [TP_ATTEND_NAN] =
        {"nan", 2, 0,
         "a NaN in one input spreads too little, or too far by being multiplied by zero", false},
};

#define INDICES(name, prefix, field)                                                               \
  { name, prefix, TP_IN_CALL(field), .is_index = true }

const tp_family tp_attention_family = {
    .operands = {[TP_A] = {"the query", "a", TP_IN_CALL(query), TP_LIKE(a, A)},
                 [TP_B] = {"the key", "b", TP_IN_CALL(key), TP_LIKE(b, B)},
                 [TP_C] = {"the output", "c", TP_IN_CALL(output), TP_LIKE(c, C), .is_output = true},
                 [TP_V] = {"the value", "v", TP_IN_CALL(value), TP_LIKE(b, B)},
                 [TP_EXTRA] = {"the mask", "extra", TP_IN_CALL(mask)},
                 [TP_LOG_SUMS] = {"the log-sum-exp", "lse", TP_IN_CALL(log_sum_exp),
                                  .is_output = true},
                 [TP_KEY_LENGTHS] = INDICES("the key lengths", "key-lengths", key_lengths),
                 [TP_QUERY_LENGTHS] = INDICES("the query lengths", "query-lengths", query_lengths),
                 [TP_PAGE_TABLE] = INDICES("the page table", "table", page_table),
                 [TP_SINKS] = {"the sinks", "sinks", TP_IN_CALL(sinks)},
                 [TP_SLOPES] = {"the slopes", "slopes", TP_IN_CALL(slopes)}},
    .params =
        {[TP_P_BATCH] = TP_BATCH_PARAM,
         [TP_P_HEADS] = {"heads", .kind = TP_OUTER_SIZE, .one_in = 3,
                         .clue = "it needs several heads"},
         [TP_P_GROUP] = {"group", .kind = TP_OUTER_SIZE, .one_in = 3,
                         .clue = "it needs several heads in a group"},
         [TP_P_M] = {.name = "m"},
         [TP_P_N] = {.name = "n"},
         [TP_P_K] = {.name = "k"},
         [TP_P_KEYS] = {.name = "keys"},
         [TP_P_PAGE] = {"page", .kind = TP_TILE_SIZE, .clue = "it needs pages this large",
                        .draw = draw_page},
         [TP_P_MASK] = {"mask", TP_WORDS("none", "boolean", "additive"), .can_skip_work = true},
         [TP_P_PATTERN] = {"pattern",
                           TP_WORDS("open", "random", "leading", "trailing", "window", "blocks",
                                    "empty-rows"),
                           .kind = TP_CHOICE},
         [TP_P_CAUSAL] = {.name = "causal"},
         [TP_P_SCALE] = {"scale", TP_WORDS("1", "half", "2", "third", "rsqrt", "-1", "-rsqrt", "0"),
                         .draw = draw_scale},
         [TP_P_LOWEST] = {"lowest-mask", .one_in = 4,
                          .clue = "it needs a mask of the lowest finite value"},
         [TP_P_FINE_MASK] = {"fine-mask", .one_in = 3, .clue = "the mask's values lose precision"},
         [TP_P_MASK_SHARED] = {"mask-broadcast", .kind = TP_CHOICE, .one_in = 3,
                               .clue = "it needs the mask broadcast along some axes"},
         [TP_P_RAGGED_KEYS] = {"ragged-keys", .can_skip_work = true,
                               .clue =
                                   "it needs a sequence with fewer keys than there is room for"},
         [TP_P_RAGGED_QUERIES] = {"ragged-queries", .one_in = 3, .can_skip_work = true,
                                  .clue = "it needs a sequence with fewer queries than others"},
         [TP_P_SHUFFLED] = {"shuffled", .clue = "it needs pages that are out of order"},
         [TP_P_KEYS_BACK] = {"keys-back", .clue = "it needs a window with a left bound",
                             .draw = draw_window},
         [TP_P_KEYS_AHEAD] = {"keys-ahead", .clue = "it needs a window with a right bound",
                              .draw = draw_window},
         [TP_P_CAP] = {"cap", TP_WORDS("none", "2", "30", "50"), .one_in = 3},
         [TP_P_SINKS] = {"sinks", .one_in = 3},
         [TP_P_ALIBI] = {"alibi", .one_in = 3},
         [TP_P_CACHE_SCALES] = {.name = "cache-scales"},
         [TP_P_VALUE_IS_KEY] = {"value-is-key", .one_in = 4,
                                .clue = "it needs key and value in the same memory"},
         [TP_P_JUDGED] = {"judge-every", .clue = "", .draw = tp_draw_zero}},
    .sizes = {{TP_P_M, "the queries", 34, 9, 1100},
              {TP_P_KEYS, "the keys", 66, 18, 4200},
              {TP_P_K, "the head size", 18, 9, 270},
              {TP_P_N, "the value size", 18, 9, 270}},
    .size_count = 4,
    .fills = fills,
    .fill_count = TP_COUNT(fills),
    .stages = tp_attention_stages,
    .stage_count = TP_ATTENTION_STAGE_COUNT,
    .admit = admit,
    .conform = conform,
    .cost = cost,
    .shape = shape,
    .view = view,
    .fill = tp_attention_fill,
    .compute = tp_attention_compute,
    .expect = tp_attention_expect,
    .explain = tp_attention_explain,
    .explanation = tp_attention_explanation,
    .last_clues = tp_attention_last_clues,
    .describe = describe,
};
