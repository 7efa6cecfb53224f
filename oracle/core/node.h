/* What the builders of expressions share. */
#ifndef TP_CORE_NODE_H
#define TP_CORE_NODE_H

#include "core/expr.h"

/* The one expression like `node`, whose flags, bounds and free variables are filled in here. */
const tp_expr *tp_intern(tp_core *core, tp_expr node);
/* `op` of `operands` as it stands, but for the order of commutative operands. */
const tp_expr *tp_op_node(tp_core *core, tp_op op, tp_dtype type, const tp_expr *const *operands);

/* `op` on index operands, none undefined, in normal form. */
const tp_expr *tp_apply_index(tp_core *core, tp_op op, const tp_expr *const *operands);

/* The constant, for an index that can take one value only. */
static inline const tp_expr *tp_narrowed(tp_core *core, const tp_expr *expr) {
  return expr->kind == TP_EXPR_VARIABLE && expr->high == 0 ? tp_index(core, 0) : expr;
}

#endif
