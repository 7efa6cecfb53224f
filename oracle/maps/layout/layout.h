#ifndef TP_MAPS_LAYOUT_LAYOUT_H
#define TP_MAPS_LAYOUT_LAYOUT_H

#include "maps/layout/encoding.h"
#include "maps/layout/pack.h"

#include <tileproof/layout.h>

/* Positions in a tile. */
enum { TP_M, TP_N, TP_K, TP_MNK };

struct tp_layout {
  tp_arena storage;
  const tp_encoding *encoding;
  int64_t sizes[TP_MAP_MAX_DIMS]; /* Of the loops, as far as they are known. */
  int batch_loop, loops[TP_MNK];  /* TP_NOT_A_DIM where the op has none. */
  bool has_tile, is_transposed;
  int64_t tile[TP_MNK];
  const char *reason;
  const tp_pack_geometry *packs[TP_ABC];
};

/* Sets the tile, whether it is transposed, and the reason. The loops must be set. */
void tp_choose_tile(tp_arena *arena, tp_layout *layout, const tp_layout_options *options);

#endif
