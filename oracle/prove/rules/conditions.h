/* Conditions under which a value is defined or finite, and what follows for its selects. */
#ifndef TP_PROVE_RULES_CONDITIONS_H
#define TP_PROVE_RULES_CONDITIONS_H

#include "prove/rules/theorem.h"

/* Implies that `expr` is defined. The variables of reductions become free in it, so use it as a
 * claim only, never as a fact. */
const tp_expr *tp_surely_defined(tp_rules *rules, const tp_expr *expr);
/* As tp_surely_defined(), and neither infinite nor NaN, given TP_LAW_FINITE. */
const tp_expr *tp_surely_finite(tp_rules *rules, const tp_expr *expr);
/* As tp_surely_finite(), or minus infinity, as a masked score is. */
const tp_expr *tp_surely_score(tp_rules *rules, const tp_expr *expr);
/* Follows from `expr` being defined. */
const tp_expr *tp_maybe_defined(tp_rules *rules, const tp_expr *expr);

/* The m of `m == -inf ? c : m`, for a finite c, which is how a softmax guards against masks. Any
 * other expression as it is. */
const tp_expr *tp_unguarded(const tp_expr *expr);

/* An expression on indices alone: always defined, and cheap for Z3 to split on. */
bool tp_is_on_indices(tp_core *core, const tp_expr *expr);
/* The condition of a select on indices, or NULL. */
const tp_expr *tp_branch_of(tp_core *core, const tp_expr *expr);
/* The condition of the first such select outside reductions, or NULL. */
const tp_expr *tp_inner_branch(tp_core *core, const tp_expr *expr);
/* Equals `expr` wherever `condition` is as `holds` says. */
const tp_expr *tp_assume(tp_core *core, const tp_expr *expr, const tp_expr *condition, bool holds);
/* Equals `expr` wherever `facts` holds: without the selects on indices that it decides. */
const tp_expr *tp_prune(tp_rules *rules, const tp_expr *facts, const tp_expr *expr);

/* `term` at each value of `variables` for which `guard` holds. */
typedef struct tp_piece {
  tp_exprs variables;
  const tp_expr *guard, *term;
  bool is_part; /* Of a reduction's term that is itself a sum of scalars. */
} tp_piece;

/* Whether `values` of its variables belong to the piece. */
const tp_expr *tp_piece_contains(tp_core *core, const tp_piece *piece,
                                 const tp_expr *const *values);
/* `expr` at those values. It means that only where the piece contains them. */
const tp_expr *tp_at_values(tp_core *core, const tp_expr *expr, const tp_piece *piece,
                            const tp_expr *const *values);
/* A zero for each variable. */
const tp_expr *const *tp_origin_of(tp_core *core, const tp_piece *piece);
/* Whether a proposed index is always defined, and has no free variable but `allowed`. */
bool tp_is_index_in(const tp_expr *index, const tp_exprs *allowed);

/* A requirement's condition at each point of its scope, innermost variable first. */
tp_piece tp_piece_of_requirement(tp_core *core, const tp_requirement *requirement);
/* Conditions on indices alone that follow from the function being defined. */
tp_exprs tp_required_of_sizes(const tp_function *function);

#endif
