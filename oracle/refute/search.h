/* Looking for a counterexample. Each function stops once tester->finding has a fault, and counts
 * its work in steps, so that what it finds depends on the seed alone. */
#ifndef TP_REFUTE_SEARCH_H
#define TP_REFUTE_SEARCH_H

#include "refute/sizes.h"

/* A few cheap trials, the user's samples first. Raises TP_INVALID_INPUT if `before` is never
 * defined. */
void tp_search_briefly(tp_sizes *sizes);
/* Whether those ran out of steps, in functions with so many layers that more would not help. */
bool tp_is_plainly_deep(const tp_tester *tester);
/* Whether one element of each result can be compared at a fair cost. If not, the functions are
 * deep, and only tp_replay_whole() has a chance. */
bool tp_are_elements_affordable(tp_sizes *sizes);
/* Trials at the sizes and elements where a proof got stuck. */
void tp_follow_leads(const tp_sizes *sizes);
/* Many more sizes and kinds of input. */
void tp_search_widely(tp_sizes *sizes);
/* Long trials on ordinary inputs, until one has reached enough of each result. */
void tp_search_thoroughly(tp_sizes *sizes);

/* Floats on which laws of real numbers fail, and integers at their limits, for about `steps`. False
 * if elements were too dear for a fair number of trials. */
bool tp_search_hostile_values(const tp_sizes *sizes, int64_t steps);
/* Two large terms, and equal ones of falling magnitudes, of which one sum may overflow while a
 * scaled one does not. False if no element could be judged. */
bool tp_search_overflowing_sums(const tp_sizes *sizes);
/* Index arguments that are negative, or at which 64 bits or fewer wrap. */
void tp_search_hostile_indices(const tp_sizes *sizes, int64_t steps);
/* Sizes that fill a narrow accumulator, or that 32 bits do not hold. */
void tp_search_long_dimensions(const tp_sizes *sizes);

/* Makes the sizes of the finding small and its inputs sparse. The finding stays valid even if this
 * raises. */
void tp_shrink_finding(const tp_sizes *sizes);

/* How to generate inputs: all by one pattern, each by its own, or as the function would meet them
 * in use. */
typedef struct tp_input_style {
  tp_pattern pattern;
  unsigned sparsity;
  bool is_mixed;
  double natural_gain; /* If not 0, for tp_make_natural(). */
} tp_input_style;

/* Chosen elements stay. */
void tp_apply_style(const tp_tester *tester, tp_input *inputs, tp_input_style style,
                    uint64_t variation);
/* Puts each of the user's samples in place of its input. */
void tp_use_samples(const tp_tester *tester, tp_input *inputs);

#endif
