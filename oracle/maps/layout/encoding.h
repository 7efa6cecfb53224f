#ifndef TP_MAPS_LAYOUT_ENCODING_H
#define TP_MAPS_LAYOUT_ENCODING_H

#include "maps/classify/nest.h"

#include <tileproof/encoding.h>

enum { TP_MAX_ENCODED_OPERANDS = 8, TP_MAX_CHAIN = 8 };

/* An operand's map, then its broadcasts. */
typedef struct tp_map_chain {
  size_t count;
  const tp_affine_map *maps[TP_MAX_CHAIN];
} tp_map_chain;

/* What an attribute says, in any spelling. */
typedef struct tp_encoding_parts {
  tp_era era;
  size_t operand;
  tp_encoded_op op;
  size_t type_count, chain_count;
  tp_dtype types[TP_MAX_ENCODED_OPERANDS], original_element;
  tp_map_chain chains[TP_MAX_ENCODED_OPERANDS];
  bool has_sizes, has_rounding;
  size_t size_count;
  int64_t sizes[TP_MAP_MAX_DIMS], round_dims_to[3];
  /* Of the tensor that carried the attribute, by loop. Fills in for sizes that are absent. */
  bool has_tensor_sizes;
  int64_t tensor_sizes[TP_MAP_MAX_DIMS];
} tp_encoding_parts;

struct tp_encoding {
  tp_arena storage;
  tp_encoding_parts parts;
  tp_encoding_fields fields;
  const tp_map *composed[TP_MAX_ENCODED_OPERANDS];
  const tp_map *broadcast;
  const char *text, *user;
  bool has_batch;
};

/* Checks and copies the parts. A fault in them is reported at `loc`. */
tp_encoding *tp_encoding_new(tp_arena *arena, const tp_encoding_parts *parts, tp_loc loc);

/* As in MATMUL_I8I8I32. */
const char *tp_user_name(tp_arena *arena, bool is_batch, const tp_dtype types[TP_ABC]);

#endif
