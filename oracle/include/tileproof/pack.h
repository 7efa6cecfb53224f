/* The geometry of linalg.pack. */
#ifndef TILEPROOF_PACK_H
#define TILEPROOF_PACK_H

#include <stdbool.h>
#include <tileproof/context.h>
#include <tileproof/dtype.h>

TP_BEGIN_DECLS

typedef struct tp_pack_geometry tp_pack_geometry;

/* A pack of a tensor with this shape. Sizes and tiles may be TP_DYNAMIC. `outer_dims_perm` has
 * `rank` entries, or is NULL. Rejects what MLIR's verifier rejects, a rank above 64, and padded
 * sizes that overflow. */
TP_API TP_MUST_USE tp_status tp_pack_create(tp_context *ctx, size_t rank, const int64_t *shape,
                                            size_t tile_count, const int64_t *inner_dims_pos,
                                            const int64_t *inner_tiles,
                                            const int64_t *outer_dims_perm,
                                            tp_pack_geometry **out_pack);
TP_API void tp_pack_destroy(tp_pack_geometry *pack);

typedef enum tp_pack_list {
  TP_PACK_INNER_DIMS_POS = 0,
  TP_PACK_INNER_TILES = 1,
  TP_PACK_OUTER_DIMS_PERM = 2, /* Empty where the op has none. */
  TP_PACK_SHAPE = 3,
  TP_PACK_PACKED_SHAPE = 4,
} tp_pack_list;

/* Lives as long as the pack. */
TP_API const int64_t *tp_pack_get(const tp_pack_geometry *pack, tp_pack_list list,
                                  size_t *out_count);

/* Where an element lands. False if `index` is outside the shape, or a tile is dynamic. */
TP_API TP_MUST_USE bool tp_pack_index(const tp_pack_geometry *pack, const int64_t *index,
                                      int64_t *out_packed_index);
/* The inverse. False if `packed_index` is padding or is outside, or a tile is dynamic. Along a
 * dynamic size, nothing counts as padding. */
TP_API TP_MUST_USE bool tp_pack_logical_index(const tp_pack_geometry *pack,
                                              const int64_t *packed_index, int64_t *out_index);

TP_END_DECLS

#endif
