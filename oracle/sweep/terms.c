#include "sweep/terms.h"

#include "base/dtype.h"
#include "sweep/canary.h"
#include "sweep/family.h"

#include <string.h>

enum { MAX_SIZE = 1 << 20, MAX_TILE = 1 << 10, MAX_ALIGNMENT = 4096, MAX_REPEAT = 100000 };
/* Leaves a row stride within the int of BLAS. */
static const int64_t max_gap = ((int64_t)1 << 31) - ((int64_t)1 << 23);

static const struct {
  uint64_t flag;
  const char *text;
} flag_names[] = {
    {TP_SUPPORTS_TRANSPOSED_A, "transposed A"},
    {TP_SUPPORTS_TRANSPOSED_B, "transposed B"},
    {TP_SUPPORTS_TRANSPOSED_C, "transposed C"},
    {TP_SUPPORTS_PADDED_STRIDES, "padded strides"},
    {TP_SUPPORTS_INNER_STRIDES, "inner strides"},
    {TP_SUPPORTS_INTERLEAVED_BATCHES, "interleaved batches"},
    {TP_SUPPORTS_BROADCAST, "broadcast"},
    {TP_SUPPORTS_ALPHA, "any alpha"},
    {TP_SUPPORTS_BETA, "any beta"},
    {TP_SUPPORTS_ACCUMULATE, "beta 0 or 1"},
    {TP_SUPPORTS_ZERO_POINTS, "zero points"},
    {TP_SUPPORTS_C_OFFSET, "C offsets"},
    {TP_SUPPORTS_PADDING_VALUE, "any padding value"},
    {TP_SUPPORTS_GROUPED_HEADS, "grouped heads"},
    {TP_SUPPORTS_CAUSAL, "causal"},
    {TP_SUPPORTS_BOOLEAN_MASK, "boolean masks"},
    {TP_SUPPORTS_ADDITIVE_MASK, "additive masks"},
    {TP_ALWAYS_ACCUMULATES, "beta 1"},
    {TP_ASSUMES_FINITE, "finite data only"},
    {TP_FLUSHES_SUBNORMALS, "may flush subnormals"},
    {TP_NO_HUGE_STRIDES, "no huge strides"},
    {TP_CAUSAL_FROM_END, "causal from the end"},
    {TP_IGNORES_MASKED_KEYS, "ignores masked keys"},
    {TP_NOT_REPEATABLE, "not repeatable"},
    {TP_READS_C_AT_ZERO_ALPHA, "may read C when alpha is 0"},
    {TP_SAME_HEAD_SIZES, "one head size"},
    {TP_SUPPORTS_KEY_LENGTHS, "key lengths"},
    {TP_SUPPORTS_QUERY_LENGTHS, "query lengths"},
    {TP_SUPPORTS_WINDOW, "windows"},
    {TP_SUPPORTS_SOFT_CAP, "soft caps"},
    {TP_SUPPORTS_SINKS, "sinks"},
    {TP_SUPPORTS_ALIBI, "ALiBi"},
    {TP_SUPPORTS_CACHE_SCALES, "cache scales"},
    {TP_SUPPORTS_MASK_BROADCAST, "broadcast masks"},
    {TP_SUPPORTS_BIAS, "a bias"},
    {TP_SUPPORTS_BROADCAST_BIAS, "any broadcast bias"},
    {TP_SUPPORTS_C_QUANTIZATION, "C's scale and zero point"},
    {TP_SUPPORTS_FILTER_STRIDES, "filter strides"},
    {TP_SUPPORTS_DILATION, "dilation"},
    {TP_SUPPORTS_EVEN_PADDING, "even padding"},
    {TP_SUPPORTS_ANY_PADDING, "any padding"},
    {TP_ALWAYS_TRANSPOSED_A, "A always transposed"},
    {TP_ALWAYS_TRANSPOSED_B, "B always transposed"},
    {TP_ALWAYS_TRANSPOSED_C, "C always transposed"},
    {TP_NO_SHARED_INPUTS, "no shared inputs"},
    {TP_PACKS_B_ONCE, "B packed once"},
    {TP_POSITIVE_SCALE, "a positive scale"},
    {TP_LOWEST_MASK_HIDES, "the lowest mask hides"},
    {TP_PAGED_KEYS, "paged keys"},
};

void tp_refuse_contract(tp_context *ctx, const char *reason) {
  tp_raise(ctx, TP_INVALID_INPUT, TP_NOWHERE, "bad contract: %s", reason);
}

void tp_refuse_flags(tp_arena *arena, const tp_terms *terms, uint64_t flags) {
  for (size_t i = 0; i < TP_COUNT(flag_names); i++)
    if (tp_terms_have(terms, flags & flag_names[i].flag))
      tp_refuse_contract(arena->ctx,
                         tp_format(arena, "this op cannot be tested with %s", flag_names[i].text));
}

void tp_allow_size(tp_terms *terms, int param, tp_size_range range) {
  if (range.max == 0 || range.max > MAX_SIZE) range.max = MAX_SIZE;
  if (range.multiple == 0) range.multiple = 1;
  terms->ranges[param] = range;
  terms->most.of[param] = range.max;
}

void tp_allow_tile(tp_terms *terms, int param, int64_t size) {
  tp_allow_size(terms, param, (tp_size_range){size ? size : 1, size ? size : MAX_TILE, 1});
}

void tp_allow_layout(tp_terms *terms, tp_part role, uint64_t flags, bool is_plain,
                     bool has_batches) {
  const tp_operand_info *operand = &terms->family->operands[role];
  int64_t *most = &terms->most.of[TP_LAYOUT(role, 0)];
  int64_t gap = flags & TP_NO_HUGE_STRIDES ? 4096 : max_gap;
  if (!(flags & TP_SUPPORTS_PADDED_STRIDES)) gap = 0;
  terms->least.of[TP_LAYOUT(role, TP_TRANSPOSED)] = is_plain && flags & operand->must_transpose;
  most[TP_TRANSPOSED] = is_plain && flags & (operand->may_transpose | operand->must_transpose);
  most[TP_INTERLEAVED] = is_plain && has_batches && flags & TP_SUPPORTS_INTERLEAVED_BATCHES;
  most[TP_BROADCAST] = has_batches && !operand->is_output && flags & TP_SUPPORTS_BROADCAST;
  most[TP_INNER_GAP] = is_plain && flags & TP_SUPPORTS_INNER_STRIDES ? 3 : 0;
  most[TP_ROW_GAP] = gap;
  most[TP_BATCH_GAP] = has_batches ? gap : 0;
  most[TP_ROW_ROUND] = gap > MAX_SIZE ? MAX_SIZE : gap;
  most[TP_PLACE] = TP_PLACE_START;
  most[TP_SHIFT] = 63;
}

void tp_clear_layout(tp_sweep_recipe *recipe, tp_part role) {
  memset(&recipe->of[TP_LAYOUT(role, 0)], 0, TP_LAYOUT_PARAM_COUNT * sizeof *recipe->of);
}

int64_t tp_fit_size(const tp_terms *terms, int param, int64_t size, int64_t tile) {
  const tp_size_range *range = &terms->ranges[param];
  int64_t unit = range->multiple;
  while (unit % tile) unit += range->multiple;
  if (size < range->min) size = range->min;
  if (size > range->max) size = range->max;
  size = (size + unit - 1) / unit * unit;
  if (size > range->max) size -= unit;
  return size >= range->min ? size : -1;
}

void tp_recipe_conform(const tp_terms *terms, tp_sweep_recipe *recipe) {
  for (int param = 0; param < TP_PARAM_COUNT; param++) {
    int64_t *value = &recipe->of[param];
    const int64_t most = terms->most.of[param];
    const int64_t least = terms->least.of[param];
    if (param < TP_SIZE_PARAM_COUNT)
      *value = most ? tp_fit_size(terms, param, *value, 1) : 1;
    else
      *value = *value < least ? least : *value > most ? most : *value;
  }
  for (tp_part role = 0; role < TP_ROLE_COUNT; role++)
    if (recipe->of[TP_LAYOUT(role, TP_PLACE)]) recipe->of[TP_LAYOUT(role, TP_SHIFT)] = 0;
  terms->family->conform(terms, recipe);
}

static void check_common_fields(tp_context *ctx, const tp_contract *contract) {
  uint64_t unknown_flags = contract->flags;
  for (size_t i = 0; i < TP_COUNT(flag_names); i++) unknown_flags &= ~flag_names[i].flag;
  if (!tp_find_served_op(contract->op)) tp_refuse_contract(ctx, "unknown op");
  if (unknown_flags) tp_refuse_contract(ctx, "unknown flags");
  if (contract->alignment > MAX_ALIGNMENT || (contract->alignment & (contract->alignment - 1)))
    tp_refuse_contract(ctx, "the alignment must be a power of two up to 4096");
  if (contract->readable_after > MAX_ALIGNMENT)
    tp_refuse_contract(ctx, "readable_after is above 4096");
  const int64_t tiles[] = {contract->m0, contract->n0, contract->k0, contract->vnni};
  for (size_t i = 0; i < TP_COUNT(tiles); i++)
    if (tiles[i] < 0 || tiles[i] > MAX_TILE || contract->inner_tiles[i] < 0 ||
        contract->inner_tiles[i] > MAX_TILE)
      tp_refuse_contract(ctx, "tiles must be from 0 to 1024");
}

static void check_ranges(tp_context *ctx, tp_terms *terms) {
  for (int param = 0; param < TP_SIZE_PARAM_COUNT; param++) {
    const tp_size_range *range = &terms->ranges[param];
    if (terms->most.of[param] &&
        (range->min < 0 || range->max < range->min || range->multiple < 1 ||
         range->multiple > MAX_SIZE || tp_fit_size(terms, param, 1, 1) < 0))
      tp_refuse_contract(ctx, "a range of sizes is negative or holds no size up to 2^20");
  }
  for (int param = 0; param < TP_SIZE_PARAM_COUNT; param++) terms->simplest.of[param] = 1;
  tp_recipe_conform(terms, &terms->simplest);
  for (int param = 0; param < TP_SIZE_PARAM_COUNT; param++)
    if (terms->simplest.of[param] < 0)
      tp_refuse_contract(ctx, "a range of sizes holds no whole tile");
}

const tp_terms *tp_terms_create(tp_arena *arena, const tp_contract *contract) {
  tp_terms *terms = TP_NEW(arena, tp_terms);
  tp_contract *own = &terms->contract;
  if (!contract) tp_refuse_contract(arena->ctx, "it is NULL");
  tp_read_options(arena->ctx, own, sizeof *own, contract);
  own->size = sizeof *own;
  check_common_fields(arena->ctx, own);
  if (tp_thread_flushes_subnormals()) own->flags |= TP_FLUSHES_SUBNORMALS;

  terms->family = tp_find_served_op(own->op)->family;
  terms->summary.arena = arena;
  tp_append(&terms->summary, "%s, ", tp_find_served_op(own->op)->name);
  int64_t *most = terms->most.of;
  const bool takes_nan = !tp_terms_have(terms, TP_ASSUMES_FINITE);
  most[TP_P_FILL] = (int64_t)terms->family->fill_count - 1;
  most[TP_P_NAN_OUTPUT] = takes_nan && tp_is_float(own->c_type);
  most[TP_P_NAN_GAPS] = takes_nan && tp_is_float(own->a_type);
  most[TP_P_DIRTY] = 1;
  most[TP_P_REPEAT] = MAX_REPEAT;
  most[TP_P_SEED] = UINT32_MAX;
  terms->family->admit(arena, terms);
  check_ranges(arena->ctx, terms);
  return terms;
}

static void append_range(tp_text *text, const tp_terms *terms, int param) {
  const tp_size_range *range = &terms->ranges[param];
  const bool is_fixed = range->min == range->max;
  if (!terms->most.of[param] || (terms->family->params[param].kind == TP_TILE_SIZE && !is_fixed) ||
      (range->min <= (terms->family->params[param].kind == TP_OUTER_SIZE) &&
       range->max == MAX_SIZE && range->multiple == 1))
    return;
  tp_append(text, ", ");
  tp_append_param(text, terms, param, range->min);
  if (!is_fixed) tp_append(text, "..");
  if (!is_fixed && range->max != MAX_SIZE) tp_append(text, "%lld", (long long)range->max);
  if (!is_fixed && range->multiple > 1) tp_append(text, " by %lld", (long long)range->multiple);
}

const char *tp_terms_text(tp_arena *arena, const tp_terms *terms) {
  tp_text text = {.arena = arena};
  tp_append(&text, "%s", terms->summary.chars);
  for (int param = 0; param < TP_SIZE_PARAM_COUNT; param++) append_range(&text, terms, param);
  for (size_t i = 0; i < TP_COUNT(flag_names); i++)
    if (tp_terms_have(terms, flag_names[i].flag)) tp_append(&text, ", %s", flag_names[i].text);
  return text.chars;
}
