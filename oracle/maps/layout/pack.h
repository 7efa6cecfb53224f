#ifndef TP_MAPS_LAYOUT_PACK_H
#define TP_MAPS_LAYOUT_PACK_H

#include "base/arena.h"

#include <tileproof/pack.h>

struct tp_pack_geometry {
  tp_arena storage; /* Empty in a pack that another object owns. */
  size_t rank, tile_count;
  const int64_t *shape, *inner_dims_pos, *inner_tiles;
  const int64_t *outer_dims_perm; /* May be NULL. */
  const int64_t *packed_shape;
};

/* Checks and copies `given`, and works out the packed shape. */
tp_pack_geometry *tp_pack_new(tp_arena *arena, const tp_pack_geometry *given);

/* The axis that outer dim `position` comes from. */
static inline size_t tp_pack_outer_axis(const tp_pack_geometry *pack, size_t position) {
  return pack->outer_dims_perm ? (size_t)pack->outer_dims_perm[position] : position;
}
/* Which of the tiles divides this axis; `tile_count` if none does. */
size_t tp_pack_tile_of(const tp_pack_geometry *pack, size_t axis);

#endif
