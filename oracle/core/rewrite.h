/* Making new expressions from old ones. */
#ifndef TP_CORE_REWRITE_H
#define TP_CORE_REWRITE_H

#include "core/expr.h"

/* `expr` with other arguments, simplified again. */
const tp_expr *tp_rebuild(tp_core *core, const tp_expr *expr, const tp_expr *const *args);

/* Replaces all `variables` at once. */
const tp_expr *tp_substitute(tp_core *core, const tp_expr *expr, const tp_expr *const *variables,
                             const tp_expr *const *values, size_t count);

/* Replaces every occurrence of the subexpression `from`. */
const tp_expr *tp_replace(tp_core *core, const tp_expr *expr, const tp_expr *from,
                          const tp_expr *to);
bool tp_contains(tp_core *core, const tp_expr *expr, const tp_expr *part);

/* Whether it selects by a tp_is_threshold() at which its arms meet, as a ReLU does. */
bool tp_is_continuous_choice(tp_core *core, const tp_expr *expr);

/* A memoized rewrite from the top down. `visit` returns the replacement of a subexpression, or
 * NULL to have its arguments rewritten. Start from {core, visit, user}. */
typedef struct tp_rewriter {
  tp_core *core;
  const tp_expr *(*visit)(struct tp_rewriter *rewriter, const tp_expr *expr);
  void *user;
  tp_table done;
} tp_rewriter;

const tp_expr *tp_rewrite(tp_rewriter *rewriter, const tp_expr *expr) __attribute__((nonnull));
/* For a `visit` that works from the bottom up: `expr` with its arguments rewritten. */
const tp_expr *tp_rewrite_args(tp_rewriter *rewriter, const tp_expr *expr);

/* For a `visit` that stops at thresholds: a tp_is_continuous_choice() with the sides of its
 * comparison and its arms rewritten. NULL for any other expression. */
const tp_expr *tp_rewrite_choice(tp_rewriter *rewriter, const tp_expr *expr);

/* A condition without `variable` that `condition` implies. */
const tp_expr *tp_weaken(tp_core *core, const tp_expr *condition, const tp_expr *variable);

typedef enum tp_walk_step { TP_WALK_INTO, TP_WALK_PAST, TP_WALK_STOP } tp_walk_step;
typedef tp_walk_step tp_visitor(void *user, const tp_expr *expr);
/* Visits subexpressions from the top down, shared ones once. True if `visit` stopped the walk. */
bool tp_walk(tp_core *core, const tp_expr *expr, tp_visitor *visit, void *user);

/* For short lists that are used as sets. */
bool tp_exprs_contain(const tp_exprs *list, const tp_expr *expr);
void tp_exprs_add(tp_core *core, tp_exprs *list, const tp_expr *expr);

/* Appends the operands of a tree of `op`, such as the conjuncts of a condition. */
void tp_collect_operands(tp_core *core, const tp_expr *expr, tp_op op, tp_exprs *out_operands);

#endif
