/* Looking for a counterexample. Each function stops once tester->finding has a fault. */
#ifndef TP_REFUTE_SEARCH_H
#define TP_REFUTE_SEARCH_H

#include "refute/sizes.h"

/* A few cheap trials, and at least one whatever it costs. Raises TP_INVALID_INPUT if `before` is
 * never defined. */
void tp_search_briefly(const tp_sizes *sizes);
/* Trials at the sizes and elements where a proof got stuck. */
void tp_follow_leads(const tp_sizes *sizes);
/* Many more sizes and kinds of input. */
void tp_search_widely(const tp_sizes *sizes);

/* Makes the sizes of the finding small and its inputs sparse. The finding stays valid even if this
 * raises. */
void tp_shrink_finding(const tp_sizes *sizes);

/* Gives all inputs one pattern, or each its own if `is_mixed`. Chosen elements stay. */
typedef struct tp_input_style {
  tp_pattern pattern;
  unsigned sparsity;
  bool is_mixed;
} tp_input_style;
void tp_apply_style(const tp_tester *tester, tp_input *inputs, tp_input_style recipe,
                    uint64_t variation);

#endif
