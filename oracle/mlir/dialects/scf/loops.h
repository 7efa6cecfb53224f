/* What the ops that loop or wrap a region share  (sequential.c). */
#ifndef TP_MLIR_DIALECTS_SCF_LOOPS_H
#define TP_MLIR_DIALECTS_SCF_LOOPS_H

#include "mlir/lower/lowering.h"
#include "mlir/syntax/parser.h"

typedef struct tp_range {
  const tp_expr *lower, *upper, *step;
  tp_dtype type; /* Of the induction variable, if it is no index. */
  bool is_unsigned;
} tp_range;

/* `keyword(%argument = %initial, ...) -> (types)`, if it follows. Appends to the operands, the
 * results and `arguments`. */
void tp_parse_carried(tp_parser *p, tp_operation *op, const char *keyword, tp_ssa_list *arguments);

/* Requires the step to be positive, and the last one not to wrap. Negative for some empty ranges.
 */
const tp_expr *tp_trip_count(tp_lowering *l, tp_range range);
const tp_expr *tp_induction_value(tp_lowering *l, tp_range range, const tp_expr *counter);

/* The operands from `first`, checked against the results and the last arguments of `body`. */
const tp_tensor **tp_initial_values(tp_lowering *l, const tp_operation *op, size_t first,
                                    const tp_region *body);
/* Lowers a region that ends by yielding one value for each result of `op`, and gives those. */
const tp_tensor **tp_lower_yielding(tp_lowering *l, const tp_operation *op, const tp_region *region,
                                    const char *terminator);

#endif
