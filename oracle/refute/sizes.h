/* Choosing dynamic sizes and index arguments for which `before` is defined. */
#ifndef TP_REFUTE_SIZES_H
#define TP_REFUTE_SIZES_H

#include "refute/trial.h"

/* Sizes and scalar index arguments. Those that `before` requires to be equal form a group. */
typedef struct tp_sizes {
  tp_tester *tester;
  tp_exprs members;
  size_t *groups; /* Of each member. */
  size_t group_count;
  int64_t *fixed;                 /* For each group, the size that the user gave, or TP_DYNAMIC. */
  TP_LIST(const int64_t *) valid; /* Values for the groups at which a trial was completed. */
} tp_sizes;

tp_sizes tp_find_sizes(tp_tester *tester);

/* Inputs of zeros, within the user's ranges, with a value for each group that the user left open.
 * NULL if one would be too large. */
tp_input *tp_inputs_of_sizes(const tp_sizes *sizes, const int64_t *values);
void tp_sizes_of_inputs(const tp_sizes *sizes, const tp_input *inputs, int64_t *out_values);

/* Whether a group is an index argument, and no size. */
bool tp_is_index_group(const tp_sizes *sizes, size_t group);

/* Once `values` have broken a requirement of `before`: moves them to nearby ones that meet all, and
 * gives inputs of those sizes. NULL if sizes are not the cause, or none were found. Raises
 * TP_INVALID_INPUT if `before` is never defined. */
tp_input *tp_adjusted_inputs(const tp_sizes *sizes, int64_t *values);
/* Leaves the solver with a model of `formula` in which the sizes, set in `out_values`, are small.
 */
TP_MUST_USE bool tp_smallest_sizes(const tp_sizes *sizes, const tp_expr *formula,
                                   int64_t *out_values);

/* Small inputs for which `formula` holds, or NULL. */
tp_input *tp_inputs_where(const tp_sizes *sizes, const tp_expr *formula);

/* Whether Z3 shows that a requirement on indices holds throughout its scope for these inputs. */
bool tp_holds_at_sizes(tp_tester *tester, const tp_input *inputs,
                       const tp_requirement *requirement);

#endif
