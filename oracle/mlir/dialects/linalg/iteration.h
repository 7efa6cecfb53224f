/* The iteration space of a structured op, and which of its points write an element. */
#ifndef TP_MLIR_DIALECTS_LINALG_ITERATION_H
#define TP_MLIR_DIALECTS_LINALG_ITERATION_H

#include "mlir/dialects/linalg/linalg.h"

typedef struct tp_iteration {
  const tp_structured *op;
  const tp_expr **extents;
  const tp_expr **point; /* A variable for each loop, or 0 for a loop of one iteration. */
} tp_iteration;

/* Requires the operands' sizes to agree, and every map to stay within its operand. */
tp_iteration tp_iteration_of(tp_lowering *l, const tp_structured *op);

/* The points that write the element `index` of one init: `point`, for every value of the `free`
 * variables at which `inner_guard` holds, provided that `guard` does. */
typedef struct tp_writers {
  const tp_expr **index, **point;
  tp_exprs free, free_extents; /* In the order of the loops. */
  const tp_expr *guard, *inner_guard;
  bool is_box; /* The writers are all the values of some loops, the others being fixed. */
} tp_writers;

tp_writers tp_writers_of(tp_lowering *l, const tp_iteration *space, size_t operand);

/* `expr`, which is in terms of space->point, at `point`. NULL entries stay as they are. */
const tp_expr *tp_at_point(tp_core *core, const tp_iteration *space, const tp_expr *expr,
                           const tp_expr *const *point);

/* Lowers the body at `point`, binding the arguments of the first `count` operands itself
 * (lower_structured.c). */
void tp_lower_body_at(tp_lowering *l, const tp_structured *s, const tp_expr *const *point,
                      size_t count);

/* in_order.c */
/* Whether one iteration may see, through memory, what another one writes to another operand. */
bool tp_depends_on_order(tp_lowering *l, const tp_iteration *space);
/* As loops of loads and stores, which is how MLIR runs the op. */
void tp_lower_in_order(tp_lowering *l, const tp_iteration *space);
/* Records the accesses that the iteration at `point` makes to operands that are memrefs. */
void tp_touch_operands(tp_lowering *l, const tp_structured *s, const tp_expr *const *point);

#endif
