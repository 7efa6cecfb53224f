/* Affine expressions and maps, as MLIR defines them. */
#ifndef TP_MLIR_SYNTAX_AFFINE_MAP_H
#define TP_MLIR_SYNTAX_AFFINE_MAP_H

#include "base/arena.h"

enum { TP_AFFINE_MAX_DEPTH = 256 };

typedef enum tp_affine_kind {
  TP_AFFINE_CONSTANT,
  TP_AFFINE_DIM,
  TP_AFFINE_SYMBOL,
  TP_AFFINE_ADD,
  TP_AFFINE_MUL,
  TP_AFFINE_FLOORDIV,
  TP_AFFINE_CEILDIV,
  TP_AFFINE_MOD,
} tp_affine_kind;

typedef struct tp_affine_expr {
  tp_affine_kind kind;
  int64_t value; /* The constant, or the position of the dim or symbol. */
  const struct tp_affine_expr *left, *right;
} tp_affine_expr;

typedef struct tp_affine_map {
  size_t dim_count, symbol_count, result_count;
  const tp_affine_expr *const *results;
} tp_affine_map;

/* Reads `(d0, d1)[s0] -> (d0 + s0, d1)` at *offset and moves *offset past it. Raises a located
 * TP_INVALID_INPUT. The depth of every expression is bounded, so recursion over one is safe. */
const tp_affine_map *tp_affine_read(tp_arena *arena, const tp_source *source, size_t *offset);
/* The same, with or without `affine_map<...>` around it. */
const tp_affine_map *tp_affine_read_attribute(tp_arena *arena, const tp_source *source,
                                              size_t *offset);
/* Reads `(d0)[s0] : (d0 >= s0, d0 == 1)` as a map whose results are all at least 0 in the set. */
const tp_affine_map *tp_affine_read_set(tp_arena *arena, const tp_source *source, size_t *offset);

typedef struct tp_affine_operands {
  /* Reads the `%name` at *offset, moves past it, and gives the dim that stands for it. */
  size_t (*read)(struct tp_affine_operands *operands, size_t *offset);
} tp_affine_operands;
/* Reads `%i * 2 + symbol(%n)`. */
const tp_affine_expr *tp_affine_read_expr(tp_arena *arena, const tp_source *source, size_t *offset,
                                          tp_affine_operands *operands);

/* The first offset from `offset` on that is neither white space nor in a `//` comment. */
size_t tp_skip_blanks(const tp_source *source, size_t offset);

#endif
