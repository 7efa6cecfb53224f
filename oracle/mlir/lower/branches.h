/* Control flow that chooses: each path is lowered under its guard, and the outcomes are merged. */
#ifndef TP_MLIR_LOWER_BRANCHES_H
#define TP_MLIR_LOWER_BRANCHES_H

#include "mlir/lower/memory/memory.h"

/* What one path leaves behind: the memory, and the values that it passes on. */
typedef struct tp_path_end {
  tp_cells cells;
  size_t count;
  const tp_binding *values;
} tp_path_end;

/* With the memory as it is now. */
tp_path_end tp_path_end_of(tp_lowering *l, const tp_binding *values, size_t count);
tp_path_end tp_choose_path(tp_lowering *l, const tp_expr *condition, tp_path_end then,
                           tp_path_end otherwise);
/* One condition chooses a whole value, and so its sizes too. */
tp_binding tp_choose_value(tp_lowering *l, const tp_expr *condition, tp_binding then,
                           tp_binding otherwise);

/* Lowers a region of several blocks, whose arguments are bound. Gives a terminator like those by
 * which the region is left, whose operands are bound to the values of the one that is reached. */
const tp_operation *tp_lower_blocks(tp_lowering *l, const tp_region *region);

/* Where a branch goes, for each of its successors. The row's `data` is a tp_branch_rule. */
typedef struct tp_edge {
  const tp_expr *guard;
  size_t first, count; /* The operands that it passes. */
} tp_edge;
typedef struct tp_branch_rule {
  void (*find_edges)(tp_lowering *l, const tp_operation *op, tp_edge *out_edges);
} tp_branch_rule;

#endif
