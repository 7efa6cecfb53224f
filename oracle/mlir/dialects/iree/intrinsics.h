/* The matrix instructions that IREE tiles for, and how the elements of their tiles lie. */
#ifndef TP_MLIR_DIALECTS_IREE_INTRINSICS_H
#define TP_MLIR_DIALECTS_IREE_INTRINSICS_H

#include "core/expr.h"
#include "mlir/syntax/ir.h"

/* A scaled matmul has one scale for each K, and sums over a block of elements within it. */
typedef enum tp_axis {
  TP_AXIS_BATCH,
  TP_AXIS_M,
  TP_AXIS_N,
  TP_AXIS_K,
  TP_AXIS_BLOCK,
  TP_AXIS_COUNT
} tp_axis;

typedef enum tp_mma_role {
  TP_MMA_LHS,
  TP_MMA_RHS,
  TP_MMA_LHS_SCALES,
  TP_MMA_RHS_SCALES,
  TP_MMA_SUM
} tp_mma_role;

/* Of an operand of an op that has `count` of them, which is 3 or 5. */
static inline tp_mma_role tp_mma_role_of(size_t position, size_t count) {
  return position + 1 == count ? TP_MMA_SUM : (tp_mma_role)position;
}

/* One dimension of a tile. An element's coordinate along an axis is the sum, over the digits of
 * that axis, of its index times `stride`. */
typedef struct tp_digit {
  tp_axis axis;
  int64_t size, stride;
  bool is_across_threads;
} tp_digit;

enum { TP_MAX_DIGITS = 16 };

typedef struct tp_tile {
  size_t rank;
  tp_digit digits[TP_MAX_DIGITS];
} tp_tile;

int64_t tp_tile_extent(const tp_tile *tile, tp_axis axis);
/* The index along `digit` of the elements that have this coordinate. */
const tp_expr *tp_digit_of(tp_core *core, const tp_digit *digit, const tp_expr *coordinate);

/* The instructions of one family and shape. */
typedef struct tp_intrinsic {
  const char *family; /* How their names start. */
  int64_t m, n, k;
  unsigned bits; /* The widths of input that some of them take, ORed. */
  const struct tp_register_layout *registers;
} tp_intrinsic;

/* Those whose registers have a known layout. The list ends in {0}. */
extern const tp_intrinsic tp_intrinsics[];

bool tp_runs_on_cpu(const tp_intrinsic *intrinsic);
bool tp_takes_scales(const tp_intrinsic *intrinsic);

/* Above any real one, and low enough that no product of a tile's sizes overflows. */
enum { TP_MAX_FACTOR = 1024 };

/* The `kind` of an inner_tiled op: one instruction, or a block of them. */
typedef struct tp_mma {
  const char *name;
  int64_t extents[TP_AXIS_COUNT]; /* Of one instruction. 0 for an axis that it lacks. */
  bool is_unsigned[2];            /* The LHS and the RHS. */

  /* The rest is for a data-tiled kind, whose tiles lie as the registers take them. */
  const tp_intrinsic *intrinsic;
  int64_t repeats[TP_AXIS_COUNT], subgroups[TP_AXIS_COUNT];
  /* Sets of roles, as bits: those whose repeats along an axis lie side by side within a thread, and
   * those that are left in row-major order. */
  unsigned interleaved[TP_AXIS_COUNT], unswizzled;
} tp_mma;

/* The data-tiled kind of one instruction. */
tp_mma tp_single_mma(const tp_intrinsic *intrinsic);
/* False for an attribute that is not known. */
bool tp_read_mma(const tp_attr *kind, tp_mma *out_mma);
tp_tile tp_mma_tile(const tp_mma *mma, tp_mma_role role);

#endif
