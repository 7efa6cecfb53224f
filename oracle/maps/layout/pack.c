#include "maps/layout/pack.h"

#include "base/object.h"
#include "maps/affine/algebra.h"

size_t tp_pack_tile_of(const tp_pack_geometry *pack, size_t axis) {
  size_t tile = 0;
  while (tile < pack->tile_count && (size_t)pack->inner_dims_pos[tile] != axis) tile++;
  return tile;
}

static int64_t tile_size_of(const tp_pack_geometry *pack, size_t axis) {
  const size_t tile = tp_pack_tile_of(pack, axis);
  return tile < pack->tile_count ? pack->inner_tiles[tile] : 1;
}

static bool are_distinct_axes(const int64_t *axes, size_t count, size_t rank) {
  tp_dim_set seen = 0;
  for (size_t i = 0; i < count; i++) {
    if ((uint64_t)axes[i] >= rank || (seen & tp_dim_bit((size_t)axes[i]))) return false;
    seen |= tp_dim_bit((size_t)axes[i]);
  }
  return true;
}

static int64_t outer_size(tp_arena *arena, int64_t size, int64_t tile) {
  if (size < 0 && size != TP_DYNAMIC) TP_REJECT(arena, "a size is negative");
  if (tile < 1 && tile != TP_DYNAMIC) TP_REJECT(arena, "a tile size is not positive");
  if (size == TP_DYNAMIC || tile == TP_DYNAMIC) return TP_DYNAMIC;
  const int64_t count = size / tile + (size % tile != 0);
  if (count > INT64_MAX / tile) TP_REJECT(arena, "a padded size overflows");
  return count;
}

tp_pack_geometry *tp_pack_new(tp_arena *arena, const tp_pack_geometry *given) {
  const size_t rank = given->rank, tile_count = given->tile_count;
  if (rank > TP_MAP_MAX_DIMS) TP_REJECT(arena, "a pack's rank may be at most %d", TP_MAP_MAX_DIMS);
  if (!are_distinct_axes(given->inner_dims_pos, tile_count, rank))
    TP_REJECT(arena, "inner_dims_pos must hold distinct axes below %zu", rank);
  if (given->outer_dims_perm && !are_distinct_axes(given->outer_dims_perm, rank, rank))
    TP_REJECT(arena, "outer_dims_perm must be a permutation of the %zu axes", rank);

  int64_t *packed_shape = TP_NEW_ARRAY(arena, int64_t, rank + tile_count);
  for (size_t i = 0; i < rank; i++) {
    const size_t axis = tp_pack_outer_axis(given, i);
    packed_shape[i] = outer_size(arena, given->shape[axis], tile_size_of(given, axis));
  }
  for (size_t i = 0; i < tile_count; i++) packed_shape[rank + i] = given->inner_tiles[i];
  tp_pack_geometry *pack = TP_NEW(arena, tp_pack_geometry);
  *pack = (tp_pack_geometry){.rank = rank,
                             .tile_count = tile_count,
                             .shape = TP_COPY_ARRAY(arena, int64_t, given->shape, rank),
                             .inner_dims_pos =
                                 TP_COPY_ARRAY(arena, int64_t, given->inner_dims_pos, tile_count),
                             .inner_tiles = packed_shape + rank,
                             .packed_shape = packed_shape};
  if (given->outer_dims_perm)
    pack->outer_dims_perm = TP_COPY_ARRAY(arena, int64_t, given->outer_dims_perm, rank);
  return pack;
}

static void *create(tp_arena *arena, const void *given) {
  return tp_pack_new(arena, given);
}

tp_status tp_pack_create(tp_context *ctx, size_t rank, const int64_t *shape, size_t tile_count,
                         const int64_t *inner_dims_pos, const int64_t *inner_tiles,
                         const int64_t *outer_dims_perm, tp_pack_geometry **out_pack) {
  const tp_pack_geometry given = {.rank = rank,
                                  .tile_count = tile_count,
                                  .shape = shape,
                                  .inner_dims_pos = inner_dims_pos,
                                  .inner_tiles = inner_tiles,
                                  .outer_dims_perm = outer_dims_perm};
  return tp_object_create(ctx, create, &given, out_pack);
}

void tp_pack_destroy(tp_pack_geometry *pack) {
  if (pack) tp_arena_release(&pack->storage);
}

const int64_t *tp_pack_get(const tp_pack_geometry *pack, tp_pack_list list, size_t *out_count) {
  switch (list) {
  case TP_PACK_INNER_DIMS_POS: return *out_count = pack->tile_count, pack->inner_dims_pos;
  case TP_PACK_INNER_TILES: return *out_count = pack->tile_count, pack->inner_tiles;
  case TP_PACK_OUTER_DIMS_PERM:
    return *out_count = pack->outer_dims_perm ? pack->rank : 0, pack->outer_dims_perm;
  case TP_PACK_SHAPE: return *out_count = pack->rank, pack->shape;
  case TP_PACK_PACKED_SHAPE: return *out_count = pack->rank + pack->tile_count, pack->packed_shape;
  }
  return *out_count = 0, NULL;
}

static bool is_within(int64_t index, int64_t size) {
  return index >= 0 && (size == TP_DYNAMIC || index < size);
}

bool tp_pack_index(const tp_pack_geometry *pack, const int64_t *index, int64_t *out_packed_index) {
  for (size_t i = 0; i < pack->rank; i++) {
    const size_t axis = tp_pack_outer_axis(pack, i), tile = tp_pack_tile_of(pack, axis);
    const int64_t size = tile_size_of(pack, axis);
    if (size == TP_DYNAMIC || !is_within(index[axis], pack->shape[axis])) return false;
    out_packed_index[i] = index[axis] / size;
    if (tile < pack->tile_count) out_packed_index[pack->rank + tile] = index[axis] % size;
  }
  return true;
}

bool tp_pack_logical_index(const tp_pack_geometry *pack, const int64_t *packed_index,
                           int64_t *out_index) {
  for (size_t i = 0; i < pack->rank; i++) {
    const size_t axis = tp_pack_outer_axis(pack, i), tile = tp_pack_tile_of(pack, axis);
    const int64_t size = tile_size_of(pack, axis);
    const int64_t inner = tile < pack->tile_count ? packed_index[pack->rank + tile] : 0;
    if (size == TP_DYNAMIC || !is_within(inner, size) ||
        __builtin_mul_overflow(packed_index[i], size, &out_index[axis]) ||
        __builtin_add_overflow(out_index[axis], inner, &out_index[axis]) ||
        !is_within(out_index[axis], pack->shape[axis]))
      return false;
  }
  return true;
}
