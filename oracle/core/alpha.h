/* Equality of expressions up to the names of bound variables. */
#ifndef TP_CORE_ALPHA_H
#define TP_CORE_ALPHA_H

#include "core/expr.h"

/* A token that two bodies share only if they are the same function of their `count` parameters.
 * They do if they differ only in those, in the variables of reductions, and in the order of
 * commutative operands. */
const void *tp_alpha_class(tp_core *core, const tp_expr *body, const tp_expr *const *params,
                           size_t count);

#endif
