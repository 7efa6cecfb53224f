/* Which layout a tensor with one of IREE's encodings has become.
 *
 * It follows from the encoding, the new type, the target and the `kind` of an inner_tiled op, and
 * never from the ops that move the elements: those are what is being judged. */
#ifndef TP_MLIR_DIALECTS_IREE_ENCODINGS_H
#define TP_MLIR_DIALECTS_IREE_ENCODINGS_H

#include "mlir/dialects/iree/intrinsics.h"
#include "mlir/lower/lowering.h"

/* A vector that is stored as a matrix has no dimension for one axis, and is its row 0. */
enum { TP_ABSENT = -1 };

/* The stored tensor has the dimensions `outer` of the plain one, which count tiles, and then a
 * dimension for each digit. Digit i is of the plain dimension `inner[i]`. A size may be TP_DYNAMIC
 * if its digit is the only one of that dimension: one is scalable, and two the runtime chooses. */
typedef struct tp_tiling {
  tp_integers outer, inner;
  tp_tile tile;
} tp_tiling;

/* False if no known layout leads from one type to the other. Notes what a proof then assumes. */
bool tp_find_tiling(tp_lowering *l, const tp_type *from, const tp_type *to, tp_tiling *out_tiling);

/* Whether `type` may be encoded as an input of its op, and `func` gets all its tensors with that
 * encoding from set_encoding, which pads with zeros. Other ops may leave anything there. */
bool tp_sets_input_encoding(tp_arena *arena, const tp_func *func, const tp_type *type);

/* The function's own `#hal.executable.target`, or else the only one in its file; or "". */
const char *tp_target_of(tp_arena *arena, const tp_func *func);
/* The value of `name = value` in a target, without its quotes; or NULL. */
const char *tp_target_setting(tp_arena *arena, const char *target, const char *name);

/* runtime_tiles.c */

/* Tile size 0 or 1 of an operand with this encoding, where the runtime chooses; or NULL. */
const tp_expr *tp_runtime_tile_size(tp_lowering *l, const tp_attr *encoding, size_t position);
/* Sets the two results of `op` to the sizes that the flags of VMVX's query ask for. */
void tp_answer_tile_query(tp_lowering *l, const tp_operation *op, int64_t flags);

/* For encodings.c, from swizzled_tiles.c */

/* What an encoding says of a matmul's operand. */
typedef struct tp_matmul_operand {
  tp_mma_role role;
  bool is_scaled;
  int64_t dims[TP_AXIS_COUNT];  /* Of the tensor, or TP_ABSENT. */
  int64_t sizes[TP_AXIS_COUNT]; /* Of the loops. 0 if there is none, and TP_DYNAMIC if not known. */
  tp_integers outer;
} tp_matmul_operand;

/* The tile, among those that matrix instructions take, that gives the type `to`. If it is a choice
 * among several, only a proof counts from then on. */
bool tp_find_swizzled_tile(tp_lowering *l, const tp_matmul_operand *operand, const tp_type *from,
                           const tp_type *to, tp_tile *out_tile);

#endif
