/* Whether a pass gave encoded tensors the tiles that `tileproof layout` chooses. Any tiles keep the
 * meaning, so this is said beside a verdict, and never changes it. */
#ifndef TP_VERIFY_TILES_H
#define TP_VERIFY_TILES_H

#include "mlir/syntax/ir.h"

typedef struct tp_tile_comparison {
  const char *details; /* An indented line for each argument, result or binding; or "". */
  /* The worst of those: "same", "unknown" or "different". NULL if none has become its tiles. */
  const char *summary;
} tp_tile_comparison;

tp_tile_comparison tp_compare_tiles(tp_arena *arena, const tp_func *before, const tp_func *after);

#endif
