/* The tiles that each target offers. */
#ifndef TP_MAPS_LAYOUT_TILE_TABLE_H
#define TP_MAPS_LAYOUT_TILE_TABLE_H

#include "maps/classify/nest.h"

#include <tileproof/encoding.h>

typedef enum tp_target {
  TP_X86_64,
  TP_ARM64,
  TP_RISCV32,
  TP_RISCV64,
  TP_VMVX,
  TP_OTHER_TARGET
} tp_target;

/* Stand in a row for several element types. */
enum {
  TP_ANY_TYPE = 0x1000,
  TP_ANY_FLOAT,
  TP_F32_OR_16_BIT_FLOAT,
  TP_F32_OR_BF16,
};

enum {
  TP_IN_2023 = 1 << TP_ERA_2023,
  TP_IN_2024 = 1 << TP_ERA_2024,
  TP_IN_CURRENT = 1 << TP_ERA_CURRENT,
  TP_NEEDS_UKERNELS = 1 << 8,
  TP_NEEDS_PLAIN_SHAPE = 1 << 9, /* No batch loop, and nothing narrow. */
};

enum { TP_MAX_M0_COUNT = 5, TP_VLEN_OVER_8 = -8 };

typedef struct tp_tile_row {
  tp_target target;
  tp_dtype types[TP_ABC];
  const char *needs;           /* Features, all of which must be on. */
  int64_t m0[TP_MAX_M0_COUNT]; /* From the largest; zeros follow. The 2023 rule has the first. */
  int64_t n0, k0;              /* N0 may be TP_VLEN_OVER_8. */
  unsigned flags;
  int64_t vlen; /* That the row needs, or 0. */
} tp_tile_row;

/* NULL past the last row. */
const tp_tile_row *tp_tile_row_at(size_t position);
const char *tp_target_name(tp_target target);

typedef struct tp_tile_query {
  const char *target, *features;
  const tp_dtype *types;
  tp_era era;
  bool has_ukernels, has_plain_shape;
} tp_tile_query;

typedef struct tp_tiles {
  const char *source; /* The row, in words, or why there is none. */
  size_t count;
  const int64_t *sizes; /* M0, N0 and K0 of each. */
} tp_tiles;

/* The candidates of the first row that matches. Raises for an unknown target or bad features. */
tp_tiles tp_look_up_tiles(tp_arena *arena, const tp_tile_query *query);

#endif
