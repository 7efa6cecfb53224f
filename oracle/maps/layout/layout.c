/* From an encoding and a tile to three packs. */
#include "maps/layout/layout.h"

#include "base/object.h"
#include "maps/classify/classification.h"
#include "maps/layout/emit.h"

/* Finds the batch, M, N and K loops. Returns why IREE drops the encoding instead, or NULL. */
static const char *find_loops(tp_arena *arena, tp_layout *layout) {
  const tp_encoding_parts *parts = &layout->encoding->parts;
  if (parts->chain_count == 0) return "the encoding has no maps";
  const tp_affine_map *maps[] = {parts->chains[TP_A].maps[0], parts->chains[TP_B].maps[0],
                                 parts->chains[TP_C].maps[0]};
  tp_loop_classes classes = {0};
  if (!tp_infer_contraction(maps, &classes)) return "the result's map is no projected permutation";
  for (size_t i = TP_CONTRACTION_BATCH; i <= TP_CONTRACTION_K; i++) {
    static const char *const names[] = {"batch", "M", "N", "K"};
    const tp_dim_set loops = classes.loops[i];
    if (tp_count_dims(loops) > 1) return tp_format(arena, "there are several %s loops", names[i]);
    *(i == TP_CONTRACTION_BATCH ? &layout->batch_loop : &layout->loops[i - TP_CONTRACTION_M]) =
        loops ? (int)tp_lowest_dim(loops) : TP_NOT_A_DIM;
  }
  if (layout->loops[TP_K] == TP_NOT_A_DIM)
    TP_REJECT(arena, "the op has no K loop, and IREE asserts that it has one");
  return NULL;
}

static void swap_last_two(int64_t *values, size_t count) {
  const int64_t last = values[count - 1];
  values[count - 1] = values[count - 2];
  values[count - 2] = last;
}

static int axis_of(const tp_affine_map *map, int loop) {
  return loop == TP_NOT_A_DIM ? TP_NOT_A_DIM : tp_affine_position_of(map, (size_t)loop);
}

static const tp_pack_geometry *pack_of(tp_arena *arena, const tp_layout *layout, size_t operand,
                                       tp_era rule) {
  const tp_map *composed = layout->encoding->composed[operand];
  if (!composed) return tp_pack_new(arena, &(tp_pack_geometry){0});
  const tp_affine_map *map = composed->folded;
  int64_t positions[TP_MNK], tiles[TP_MNK], order[1 + TP_MNK];
  tp_pack_geometry pack = {.rank = map->result_count,
                           .shape = tp_type_under(arena, map, layout->sizes, TP_DTYPE_NONE).shape,
                           .inner_dims_pos = positions,
                           .inner_tiles = tiles};
  if (!layout->has_tile) return tp_pack_new(arena, &pack);

  size_t outer_count = 0;
  if (axis_of(map, layout->batch_loop) != TP_NOT_A_DIM)
    order[outer_count++] = axis_of(map, layout->batch_loop);
  for (size_t i = 0; i < TP_MNK; i++) {
    const int axis = axis_of(map, layout->loops[i]);
    if (axis == TP_NOT_A_DIM) continue;
    order[outer_count++] = positions[pack.tile_count] = axis;
    tiles[pack.tile_count++] = layout->tile[i];
  }
  if (outer_count != pack.rank)
    TP_REJECT(arena,
              "the %s has an axis that is none of batch, M, N and K, so IREE's "
              "outer_dims_perm for it is too short",
              tp_encoding_role_name(operand));
  if (operand == TP_C && layout->is_transposed && pack.tile_count >= 2) {
    swap_last_two(positions, pack.tile_count);
    swap_last_two(tiles, pack.tile_count);
    swap_last_two(order, outer_count);
  }
  bool is_implied = rule == TP_ERA_2023 && operand != TP_B;
  for (size_t i = 0; i < outer_count; i++) is_implied &= order[i] == (int64_t)i;
  pack.outer_dims_perm = is_implied ? NULL : order;
  return tp_pack_new(arena, &pack);
}

typedef struct request {
  const tp_encoding *encoding;
  const tp_layout_options *options;
} request;

static void *choose(tp_arena *arena, const void *argument) {
  const request *given = argument;
  const tp_encoding_parts *parts = &given->encoding->parts;
  tp_layout_options options = TP_LAYOUT_OPTIONS_INIT;
  tp_read_options(arena->ctx, &options, sizeof options, given->options);
  if ((unsigned)options.rule > TP_ERA_CURRENT) TP_REJECT(arena, "%d is no rule", options.rule);
  if (options.rule == TP_ERA_AS_SPELLED) options.rule = parts->era;
  if (parts->op != TP_ENCODED_MATMUL)
    tp_raise(arena->ctx, TP_UNSUPPORTED, TP_NOWHERE, "there are no tile tables for op_type = %s",
             tp_encoded_op_name(parts->op));

  tp_layout *layout = TP_NEW(arena, tp_layout);
  *layout = (tp_layout){.encoding = tp_encoding_new(arena, parts, TP_NOWHERE),
                        .batch_loop = TP_NOT_A_DIM,
                        .loops = {TP_NOT_A_DIM, TP_NOT_A_DIM, TP_NOT_A_DIM}};
  for (size_t i = 0; i < TP_MAP_MAX_DIMS; i++) {
    layout->sizes[i] = i < parts->size_count ? parts->sizes[i] : TP_DYNAMIC;
    if (layout->sizes[i] == TP_DYNAMIC && parts->has_tensor_sizes)
      layout->sizes[i] = parts->tensor_sizes[i];
  }
  layout->reason = find_loops(arena, layout);
  if (!layout->reason) tp_choose_tile(arena, layout, &options);
  for (size_t i = 0; i < TP_ABC; i++) layout->packs[i] = pack_of(arena, layout, i, options.rule);
  return layout;
}

tp_status tp_layout_choose(tp_context *ctx, const tp_encoding *encoding,
                           const tp_layout_options *options, tp_layout **out_layout) {
  return tp_object_create(ctx, choose, &(request){encoding, options}, out_layout);
}

void tp_layout_destroy(tp_layout *layout) {
  if (layout) tp_arena_release(&layout->storage);
}

const int64_t *tp_layout_tile(const tp_layout *layout) {
  return layout->has_tile ? layout->tile : NULL;
}
bool tp_layout_is_transposed(const tp_layout *layout) {
  return layout->is_transposed;
}
const char *tp_layout_reason(const tp_layout *layout) {
  return layout->reason;
}
const tp_pack_geometry *tp_layout_pack(const tp_layout *layout, size_t operand) {
  return operand < TP_ABC ? layout->packs[operand] : NULL;
}
