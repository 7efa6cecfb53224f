/* Attention: its contracts and shapes, and the faults that can be recognised. */
#include "sweep/families/attention/attention.h"

#include "sweep/naive.h"
#include "sweep/observe.h"
#include "sweep/values.h"

#include <inttypes.h>
#include <string.h>

/* The classes of loops that make up each operand's rows and columns. */
static const int row_params[TP_ROLE_COUNT] = {TP_P_M, TP_P_KEYS, TP_P_M, TP_P_KEYS, TP_P_M};
static const int column_params[TP_ROLE_COUNT] = {TP_P_K, TP_P_K, TP_P_N, TP_P_N, TP_P_KEYS};

static bool has_maps(const tp_terms *terms) {
  return terms->contract.query_map != NULL;
}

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
  const tp_dtype types[] = {contract->a_type,      contract->b_type,    contract->c_type,
                            contract->accumulator, contract->mask_type, contract->intermediate};
  for (size_t i = 0; i < TP_COUNT(types); i++)
    if (!tp_is_float(types[i]) || tp_dtype_bits(types[i]) < 16)
      tp_refuse_contract(ctx, "attention takes f64, f32, f16 and bf16");
  if ((unsigned)contract->masked_rows > TP_MASKED_ROWS_NAN)
    tp_refuse_contract(ctx, "unknown rule for fully masked rows");
}

static void admit(tp_arena *arena, tp_terms *terms) {
  tp_contract *contract = &terms->contract;
  int64_t *most = terms->most.of;
  admit_types(arena->ctx, contract);
  terms->loops = tp_attention_loops_of(arena, contract);
  if (contract->k.min == 0) contract->k.min = 1;
  if (contract->heads.min == 0) contract->heads.min = 1;
  const tp_size_range ranges[] = {
      [TP_P_BATCH] = contract->batch, [TP_P_HEADS] = contract->heads, [TP_P_GROUP] = {1, 8, 1},
      [TP_P_M] = contract->m,         [TP_P_N] = contract->n,         [TP_P_K] = contract->k,
      [TP_P_KEYS] = contract->keys};
  for (size_t loop = 0; loop < terms->loops.count; loop++) {
    const int param = size_param_of(&terms->loops, loop);
    tp_allow_size(terms, param, ranges[param]);
  }
  if (!has_maps(terms) && tp_terms_have(terms, TP_SUPPORTS_GROUPED_HEADS))
    tp_allow_size(terms, TP_P_GROUP, ranges[TP_P_GROUP]);
  for (tp_role role = 0; role < TP_ROLE_COUNT; role++) {
    tp_allow_layout(terms, role, true, terms->loops.ranks[role] > 2);
    if (role != TP_EXTRA) most[TP_LAYOUT(role, TP_BROADCAST)] = 0;
  }
  const bool takes_mask =
      tp_terms_have(terms, TP_SUPPORTS_BOOLEAN_MASK | TP_SUPPORTS_ADDITIVE_MASK);
  most[TP_P_MASK] = takes_mask ? TP_MASK_ADDITIVE : 0;
  most[TP_P_PATTERN] = TP_PATTERN_COUNT - 1;
  most[TP_P_CAUSAL] = tp_terms_have(terms, TP_SUPPORTS_CAUSAL);
  most[TP_P_SCALE] = TP_SCALE_COUNT - 1;
}

static void conform(const tp_terms *terms, tp_recipe *recipe) {
  int64_t *of = recipe->of;
  const int64_t heads = of[TP_P_HEADS] * of[TP_P_GROUP];
  if (!has_maps(terms) && heads > terms->most.of[TP_P_HEADS]) of[TP_P_GROUP] = 1;
  if (tp_terms_have(terms, TP_SAME_HEAD_SIZES) && terms->most.of[TP_P_N]) of[TP_P_N] = of[TP_P_K];
  if (of[TP_P_MASK] && !tp_terms_have(terms, TP_SUPPORTS_BOOLEAN_MASK))
    of[TP_P_MASK] = TP_MASK_ADDITIVE;
  if (of[TP_P_MASK] && !tp_terms_have(terms, TP_SUPPORTS_ADDITIVE_MASK))
    of[TP_P_MASK] = TP_MASK_BOOLEAN;
  if (!of[TP_P_MASK]) {
    of[TP_P_PATTERN] = 0;
    memset(&of[TP_LAYOUT(TP_EXTRA, 0)], 0, TP_LAYOUT_PARAM_COUNT * sizeof *of);
  }
  if (of[TP_P_FILL] == TP_FILL_NAN && tp_terms_have(terms, TP_ASSUMES_FINITE))
    of[TP_P_FILL] = TP_FILL_SMALL;
}

static double cost(const tp_recipe *recipe) {
  const int64_t *of = recipe->of;
  const double m = (double)of[TP_P_M], keys = (double)of[TP_P_KEYS];
  const double width = (double)(of[TP_P_K] + of[TP_P_N]);
  return (double)(of[TP_P_BATCH] * of[TP_P_HEADS] * of[TP_P_GROUP]) *
         (m * keys * (3 * width + 60) + 10 * (m + keys) * width);
}

static void shape(tp_rig *rig) {
  const tp_terms *terms = rig->problem.terms;
  const tp_contract *contract = &terms->contract;
  const int64_t *of = rig->recipe.of;
  tp_kernel_call *call = &rig->problem.call;
  call->batch = of[TP_P_BATCH], call->keys = of[TP_P_KEYS];
  call->m = of[TP_P_M], call->n = of[TP_P_N], call->k = of[TP_P_K];
  call->kv_heads = of[TP_P_HEADS], call->heads = of[TP_P_HEADS] * of[TP_P_GROUP];
  const double scales[TP_SCALE_COUNT] = {1, 0.5, 2, 1.0 / 3, 1 / sqrt((double)call->k)};
  call->scale = tp_float_round(contract->accumulator, scales[of[TP_P_SCALE]]);
  call->is_causal = of[TP_P_CAUSAL];
  if (call->is_causal && tp_terms_have(terms, TP_CAUSAL_FROM_END))
    call->causal_offset = call->keys - call->m;

  const tp_dtype types[TP_ROLE_COUNT] = {
      contract->a_type, contract->b_type, contract->c_type, contract->b_type,
      of[TP_P_MASK] == TP_MASK_BOOLEAN ? TP_I1 : contract->mask_type};
  for (tp_role role = 0; role < (of[TP_P_MASK] ? TP_ROLE_COUNT : TP_EXTRA); role++) {
    int64_t sizes[TP_BUFFER_MAX_RANK] = {
        call->batch, role == TP_B || role == TP_V ? call->kv_heads : call->heads,
        of[row_params[role]], of[column_params[role]]};
    const size_t rank = has_maps(terms) ? terms->loops.ranks[role] : 4;
    for (size_t d = 0; has_maps(terms) && d < rank; d++)
      sizes[d] = of[size_param_of(&terms->loops, terms->loops.loop_of_axis[role][d])];
    tp_rig_lay_out(rig, role, types[role], rank, sizes, tp_plain_row_axis(rank));
  }
}

static _Noreturn void refuse_shapes(tp_arena *arena) {
  tp_raise(arena->ctx, TP_INVALID_INPUT, TP_NOWHERE, "the operands' ranks or sizes disagree");
}

/* Splits the axis of the heads into kv heads and the heads within a group. */
static void split_heads(tp_arena *arena, tp_buffer *buffer, int64_t kv_heads) {
  if (buffer->rank != 4 || kv_heads < 1 || buffer->shape[1] % kv_heads) refuse_shapes(arena);
  for (size_t d = buffer->rank++; d > 1; d--)
    buffer->shape[d] = buffer->shape[d - 1], buffer->strides[d] = buffer->strides[d - 1];
  buffer->shape[1] = kv_heads;
  buffer->shape[2] /= kv_heads;
  if (__builtin_mul_overflow(buffer->strides[2], buffer->shape[2], &buffer->strides[1]))
    refuse_shapes(arena);
}

/* Gives the operand an axis for each loop of its classes, in the order of the loops. */
static tp_grid grid_of(tp_arena *arena, const tp_attention_loops *loops, const int64_t *sizes,
                       const tp_buffer *buffer, tp_role role) {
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
      if (buffer->shape[d] != sizes[loop]) refuse_shapes(arena);
      full.strides[full.rank] = buffer->strides[d];
    }
    full.shape[full.rank++] = sizes[loop];
  }
  return tp_grid_of(arena, &full, roles);
}

static void view(tp_arena *arena, const tp_terms *terms, const tp_kernel_call *call,
                 tp_grid out_grids[TP_ROLE_COUNT]) {
  tp_kernel_call split = *call;
  tp_buffer *const buffers[TP_ROLE_COUNT] = {&split.query, &split.key, &split.output, &split.value,
                                             &split.mask};
  const tp_role count = call->mask.type ? TP_ROLE_COUNT : TP_EXTRA;
  int64_t sizes[TP_BUFFER_MAX_RANK] = {0};
  for (tp_role role = 0; role < count; role++) {
    if (!has_maps(terms) && role != TP_B && role != TP_V)
      split_heads(arena, buffers[role], call->key.shape[1]);
    if (buffers[role]->rank != terms->loops.ranks[role]) refuse_shapes(arena);
    for (size_t d = 0; d < buffers[role]->rank; d++)
      sizes[terms->loops.loop_of_axis[role][d]] = buffers[role]->shape[d];
  }
  for (tp_role role = 0; role < count; role++)
    out_grids[role] = grid_of(arena, &terms->loops, sizes, buffers[role], role);
}

enum { NO_SCALE, NO_MASK, SEES_MORE, SEES_LESS, NOT_CAUSAL, NAN_LOST, NO_KEYS, DROPS_KEYS };
static const char *const explanations[] = {
    [NO_SCALE] = "the scale is ignored",
    [NO_MASK] = "the mask is ignored",
    [SEES_MORE] = "the causal mask lets each query see one key too many",
    [SEES_LESS] = "the causal mask hides one key too many",
    [NOT_CAUSAL] = "the causal mask is ignored",
    [NAN_LOST] = "a NaN does not reach the output",
    [NO_KEYS] = "a fully masked row breaks the declared rule",
    [DROPS_KEYS] = "the last keys are dropped", /* And each later bit one more key. */
};

static bool explains(tp_rig *rig, unsigned fault, size_t position, double *scores, double *row) {
  tp_problem problem = rig->problem;
  const size_t m = problem.grids[TP_C].size[TP_ROWS], n = problem.grids[TP_C].size[TP_COLUMNS];
  const size_t keys = problem.grids[TP_V].size[TP_ROWS];
  const size_t batch = position / n / m, query = position / n % m;
  const size_t dropped = fault >= DROPS_KEYS ? fault - DROPS_KEYS + 1 : 0;
  size_t hidden = 0;
  for (size_t j = 0; j < keys; j++) hidden += tp_is_hidden(&problem, batch, query, j);
  if (fault == NO_KEYS) return hidden == keys;
  if (fault == NAN_LOST) return hidden < keys && isnan(rig->expected[position]);
  if (dropped > keys) return false;
  if (fault == NO_SCALE) problem.call.scale = 1;
  if (fault == NO_MASK) problem.values[TP_EXTRA] = NULL;
  if (fault == NOT_CAUSAL) problem.call.is_causal = false;
  problem.call.causal_offset += (fault == SEES_MORE) - (fault == SEES_LESS);
  tp_naive_attention_row(&problem, batch, query, keys - dropped, scores, row);
  const double predicted = row[position % n];
  return fabs(predicted - rig->actual[position]) <=
         rig->radius[position] + fabs(predicted - rig->expected[position]) / 64;
}

static uint64_t explain(tp_rig *rig) {
  enum { ELEMENTS_TRIED = 16 };
  const tp_grid *output = &rig->problem.grids[TP_C];
  double *scores = TP_NEW_ARRAY(&rig->arena, double, rig->problem.grids[TP_V].size[TP_ROWS]);
  double *row = TP_NEW_ARRAY(&rig->arena, double, output->size[TP_COLUMNS]);
  uint64_t alive = UINT64_MAX;
  for (size_t i = 0, tried = 0; i < tp_grid_count(output) && tried < ELEMENTS_TRIED; i++) {
    if (!tp_is_wrong(rig, i)) continue;
    tried++;
    for (unsigned bit = 0; bit < 64; bit++)
      if (alive >> bit & 1 && !explains(rig, bit, i, scores, row)) alive &= ~((uint64_t)1 << bit);
  }
  return alive;
}

static const char *explanation(unsigned bit) {
  return explanations[bit < DROPS_KEYS ? bit : DROPS_KEYS];
}

static void describe(const tp_kernel_call *call, tp_text *text) {
  tp_append(text, "queries %" PRId64 ", keys %" PRId64 ", scale %.9g", call->m, call->keys,
            call->scale);
  if (call->is_causal) tp_append(text, ", causal with offset %" PRId64, call->causal_offset);
}

static const tp_fill fills[] = {
    TP_FILL_SMALL,     TP_FILL_SMALL,  TP_FILL_FRACTIONS, TP_FILL_MEAN,         TP_FILL_SELECTION,
    TP_FILL_SELECTION, TP_FILL_RISING, TP_FILL_SHIFTED,   TP_FILL_LARGE_VALUES, TP_FILL_NAN};

const tp_family tp_attention_family = {
    .operand_names = {"the query", "the key", "the output", "the value", "the mask"},
    .sizes = {{TP_P_M, "the queries", 34, 9, 1100},
              {TP_P_KEYS, "the keys", 66, 18, 4200},
              {TP_P_K, "the head size", 18, 9, 270},
              {TP_P_N, "the value size", 18, 9, 270}},
    .size_count = 4,
    .fills = fills,
    .fill_count = TP_COUNT(fills),
    .admit = admit,
    .conform = conform,
    .cost = cost,
    .shape = shape,
    .view = view,
    .fill = tp_attention_fill,
    .compute = tp_naive_attention,
    .bound = tp_attention_bound,
    .explain = explain,
    .explanation = explanation,
    .describe = describe,
};
