/* Pack and unpack of a matrix, driven from the plain side, unlike the reference. */
#include "zoo.h"

#include <math.h>

typedef enum {
  NONE,
  PADDING_UNWRITTEN,
  PADDING_ALWAYS_ZERO,
  SMALLER_TILE_COPIED,
  OUTER_PERMUTATION_IGNORED,
  THROUGH_INT16,
  UNPACK_WRITES_WHOLE_TILES,
} fault;

static int64_t packed_offset(const tp_kernel_call *call, const tp_buffer *packed, fault flaw,
                             int64_t i, int64_t j) {
  int64_t index[2] = {i, j}, offset = 0;
  for (size_t t = call->tile_count; t-- > 0;) {
    int64_t *tiled = &index[call->inner_dims_pos[t]];
    offset += *tiled % call->inner_tiles[t] * packed->strides[2 + t];
    *tiled /= call->inner_tiles[t];
  }
  const bool is_permuted = call->outer_dims_perm[0] == 1 && !(flaw == OUTER_PERMUTATION_IGNORED &&
                                                              packed->shape[0] == packed->shape[1]);
  return offset + index[is_permuted] * packed->strides[0] +
         index[!is_permuted] * packed->strides[1];
}

static int64_t padded_size(const tp_kernel_call *call, int64_t size, int64_t dimension) {
  int64_t tile = 1;
  for (size_t t = 0; t < call->tile_count; t++)
    if (call->inner_dims_pos[t] == dimension) tile *= call->inner_tiles[t];
  return (size + tile - 1) / tile * tile;
}

static tp_status pack(const tp_kernel_call *call, void *user) {
  const fault flaw = (fault)zoo_variant(user);
  const bool is_smaller =
      flaw == SMALLER_TILE_COPIED && call->inner_tiles[0] == 16 && call->inner_tiles[1] == 16;
  for (int64_t i = 0, rows = padded_size(call, call->m, 0); i < rows; i++) {
    for (int64_t j = 0, columns = padded_size(call, call->n, 1); j < columns; j++) {
      const bool is_padding = i >= call->m || j >= call->n;
      if (is_padding && flaw == PADDING_UNWRITTEN) continue;
      const int64_t row = is_smaller ? i - i % 16 / 8 * 8 : i;
      double value = is_padding
                         ? (flaw == PADDING_ALWAYS_ZERO ? 0 : call->padding_value)
                         : zoo_load(&call->a, row * call->a.strides[0] + j * call->a.strides[1]);
      if (flaw == THROUGH_INT16 && fabs(value) < 32768) value = trunc(value);
      zoo_store(&call->c, packed_offset(call, &call->c, flaw, i, j), value);
    }
  }
  return TP_OK;
}

static tp_status unpack(const tp_kernel_call *call, void *user) {
  const fault flaw = (fault)zoo_variant(user);
  const int64_t rows = flaw == UNPACK_WRITES_WHOLE_TILES ? padded_size(call, call->m, 0) : call->m;
  for (int64_t i = 0; i < rows; i++)
    for (int64_t j = 0; j < call->n; j++)
      zoo_store(&call->c, i * call->c.strides[0] + j * call->c.strides[1],
                zoo_load(&call->a, packed_offset(call, &call->a, flaw, i, j)));
  return TP_OK;
}

#define FLAGS (TP_SUPPORTS_PADDED_STRIDES | TP_SUPPORTS_PADDING_VALUE | TP_SUPPORTS_TRANSPOSED_A)

static const tp_contract lhs = ZOO_CONTRACT(PACK, TP_F32, 0, TP_F32, .flags = FLAGS, .rank = 2,
                                            .tile_count = 2, .inner_dims_pos = {0, 1});
/* f32 weights to interleaved f16 panels. */
static const tp_contract weights =
    ZOO_CONTRACT(PACK, TP_F32, 0, TP_F16, .flags = FLAGS, .rank = 2, .tile_count = 3,
                 .inner_dims_pos = {0, 1, 0}, .inner_tiles = {4, 8, 2}, .outer_dims_perm = {1, 0});
static const tp_contract result =
    ZOO_CONTRACT(UNPACK, TP_F32, 0, TP_F32, .flags = TP_SUPPORTS_PADDED_STRIDES, .rank = 2,
                 .tile_count = 2, .inner_dims_pos = {0, 1});

const zoo_kernel zoo_packs[] = {
    {"pack", &lhs, pack, NONE, NULL, NULL},
    {"pack-vnni-f16", &weights, pack, NONE, NULL, NULL},
    {"unpack", &result, unpack, NONE, NULL, NULL},
    {"unpack-writes-whole-tiles", &result, unpack, UNPACK_WRITES_WHOLE_TILES, ZOO_TAILS,
     "tail of the rows"},
    {"padding-always-zero", &lhs, pack, PADDING_ALWAYS_ZERO, ZOO_TAILS,
     "the padding holds the wrong value"},
    {"smaller-tile-copied", &lhs, pack, SMALLER_TILE_COPIED, ZOO_LAYOUT, "wrong places"},
    {"outer-permutation-ignored", &weights, pack, OUTER_PERMUTATION_IGNORED, ZOO_LAYOUT,
     "wrong places"},
    {"weights-through-int16", &weights, pack, THROUGH_INT16, ZOO_CONVERSIONS, "integer type"},
    {"padding-unwritten", &lhs, pack, PADDING_UNWRITTEN, ZOO_GARBAGE,
     "the padding is never written"},
    {0}};
