/* Choosing one tile among a row's candidates. */
#include "base/object.h"
#include "maps/layout/layout.h"
#include "maps/layout/tile_table.h"

#include <inttypes.h>
#include <string.h>

enum { NOTHING_NARROW = TP_MNK, DEFAULT_ROUNDING = 32, MAX_TILE_SIZE = 1 << 20 };

/* Everything about the op that bears on the choice. */
typedef struct demands {
  size_t narrow; /* TP_M, TP_N or NOTHING_NARROW. */
  int64_t narrow_size;
  int64_t bounds[TP_MNK];
} demands;

static int64_t power_of_two_from(int64_t size) {
  int64_t power = 1;
  while (power < size && power < MAX_TILE_SIZE) power *= 2;
  return power;
}

/* INT64_MAX if it is dynamic. A missing loop runs once. */
static int64_t size_of(const tp_layout *layout, size_t which) {
  if (layout->loops[which] == TP_NOT_A_DIM) return 1;
  const int64_t size = layout->encoding->parts.sizes[layout->loops[which]];
  return size == TP_DYNAMIC ? INT64_MAX : size;
}

static void set_narrow(demands *wanted, int64_t m, int64_t n) {
  wanted->narrow = m == n ? NOTHING_NARROW : m < n ? TP_M : TP_N;
  wanted->narrow_size = m < n ? m : n;
}

static demands demands_of(const tp_layout *layout, const tp_layout_options *options) {
  const tp_encoding_parts *parts = &layout->encoding->parts;
  demands wanted = {NOTHING_NARROW, 0, {INT64_MAX, INT64_MAX, INT64_MAX}};
  if (options->rule == TP_ERA_CURRENT && parts->has_sizes)
    set_narrow(&wanted, size_of(layout, TP_M), size_of(layout, TP_N));
  if (options->rule == TP_ERA_2024 && parts->has_rounding) {
    memcpy(wanted.bounds, parts->round_dims_to, sizeof wanted.bounds);
  } else if (options->rule == TP_ERA_2024 && parts->has_sizes) {
    for (size_t i = 0; i < TP_MNK; i++) wanted.bounds[i] = DEFAULT_ROUNDING;
    const size_t smaller = size_of(layout, TP_M) <= size_of(layout, TP_N) ? TP_M : TP_N;
    if (size_of(layout, smaller) < DEFAULT_ROUNDING)
      wanted.bounds[smaller] = power_of_two_from(size_of(layout, smaller));
  }
  if (options->rule == TP_ERA_2024) set_narrow(&wanted, wanted.bounds[TP_M], wanted.bounds[TP_N]);
  for (size_t i = 0; options->upper_bounds && i < TP_MNK; i++)
    if (options->upper_bounds[i] < wanted.bounds[i]) wanted.bounds[i] = options->upper_bounds[i];
  return wanted;
}

/* The tables narrow M only, so a narrow N takes each candidate with M0 and N0 exchanged. */
static bool pick(const tp_tiles *tiles, const demands *wanted, int64_t best[TP_MNK]) {
  const size_t first = wanted->narrow == TP_N ? TP_N : TP_M, second = TP_N - first;
  const int64_t enough =
      wanted->narrow == NOTHING_NARROW ? MAX_TILE_SIZE : power_of_two_from(wanted->narrow_size);
  int64_t least_penalty = INT64_MAX, largest_volume = 0;
  for (const int64_t *at = tiles->sizes; at < tiles->sizes + TP_MNK * tiles->count; at += TP_MNK) {
    if (at[TP_M] > wanted->bounds[first] || at[TP_N] > wanted->bounds[second] ||
        at[TP_K] > wanted->bounds[TP_K])
      continue;
    const bool is_queried = at[TP_M] == TP_DYNAMIC;
    const int64_t penalty = at[TP_M] > enough ? at[TP_M] - enough : 0;
    const int64_t volume = is_queried ? 1 : at[TP_M] * at[TP_N] * at[TP_K];
    if (penalty > least_penalty || (penalty == least_penalty && volume <= largest_volume)) continue;
    least_penalty = penalty;
    largest_volume = volume;
    best[first] = at[TP_M];
    best[second] = at[TP_N];
    best[TP_K] = at[TP_K];
  }
  return largest_volume > 0;
}

static void shrink_to_sizes(tp_layout *layout) {
  for (size_t i = 0; layout->encoding->parts.has_sizes && i < TP_MNK; i++) {
    const int64_t enough = power_of_two_from(size_of(layout, i));
    if (enough < layout->tile[i]) layout->tile[i] = enough;
  }
}

static void check_tiles(tp_arena *arena, const int64_t *sizes, size_t count, bool may_be_dynamic) {
  for (size_t i = 0; sizes && i < TP_MNK * count; i++)
    if ((sizes[i] < 1 || sizes[i] > MAX_TILE_SIZE) && !(may_be_dynamic && sizes[i] == TP_DYNAMIC))
      TP_REJECT(arena, "tile sizes and their bounds must be from 1 to %d", MAX_TILE_SIZE);
}

static tp_tiles candidates_of(tp_arena *arena, const tp_layout *layout,
                              const tp_layout_options *options, const demands *wanted) {
  if (options->candidates && options->candidate_count)
    return (tp_tiles){"the given candidates", options->candidate_count, options->candidates};
  if (!options->target) TP_REJECT(arena, "a layout needs a target, or tiles of your own");
  const tp_tile_query query = {options->target,
                               options->features ? options->features : "",
                               layout->encoding->parts.types,
                               options->rule,
                               options->has_ukernels,
                               layout->batch_loop == TP_NOT_A_DIM &&
                                   wanted->narrow == NOTHING_NARROW};
  tp_tiles tiles = tp_look_up_tiles(arena, &query);
  if (options->rule == TP_ERA_2023 && tiles.count) tiles.count = 1;
  return tiles;
}

void tp_choose_tile(tp_arena *arena, tp_layout *layout, const tp_layout_options *options) {
  check_tiles(arena, options->tile, 1, true);
  check_tiles(arena, options->upper_bounds, 1, false);
  check_tiles(arena, options->candidates, options->candidate_count, false);
  if (options->tile) {
    memcpy(layout->tile, options->tile, sizeof layout->tile);
    layout->has_tile = true;
    layout->reason = "the given tile";
    return;
  }
  const demands wanted = demands_of(layout, options);
  const tp_tiles tiles = candidates_of(arena, layout, options, &wanted);
  layout->reason = tiles.source;
  if (tiles.count == 0) return;
  if (!pick(&tiles, &wanted, layout->tile))
    TP_REJECT(arena, "every tile of %s is above the upper bounds", tiles.source);
  layout->has_tile = true;
  layout->is_transposed = wanted.narrow == TP_N;
  if (options->rule == TP_ERA_2023) shrink_to_sizes(layout);
  if (wanted.narrow != NOTHING_NARROW)
    layout->reason = tp_format(arena, "%s; %c is narrow, at %" PRId64, tiles.source,
                               "MN"[wanted.narrow], wanted.narrow_size);
}
