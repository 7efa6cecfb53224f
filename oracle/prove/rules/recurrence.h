/* What the rules about one loop share. Only this folder may include it. */
#ifndef TP_PROVE_RULES_RECURRENCE_H
#define TP_PROVE_RULES_RECURRENCE_H

#include "prove/rules/expanding.h"
#include "prove/rules/summary.h"

/* Wherever `facts` holds, an iteration turns `old` into `update`. It starts as `initial`. */
struct tp_recurrence {
  tp_step grounds; /* Of all the expressions here. */
  tp_expansion *expansion;
  tp_core *core;
  const tp_tensor *carried;
  tp_summary *summaries; /* Of all that the loop carries. */
  const tp_expr *facts, *old, *initial, *iterations;
  const tp_expr *raw_update; /* With reads of the loop's other tensors. */
  const tp_expr *update;     /* With their summaries, where they have one. */
  const tp_expr *touches;
  bool has_inner_state; /* The update reads an inner loop, which may read what this one carries. */
  tp_table holds_old;
};

/* A step that rests on the recurrence. */
tp_step tp_begin_summary(tp_recurrence *r, tp_rule rule);
/* Records that the element is `value` after r->iterations. */
bool tp_conclude_summary(tp_recurrence *r, tp_step *step, const tp_expr *value);

bool tp_holds_old(tp_recurrence *r, const tp_expr *expr);
/* Whether it may depend on what the loop carries, other than through r->old. */
bool tp_reads_other_state(tp_recurrence *r, const tp_expr *expr);
/* With the summaries found so far in place of reads. */
const tp_expr *tp_with_summaries(tp_recurrence *r, tp_step *step, const tp_expr *expr);
/* `op` over the iterations that have run, of `term`. */
const tp_expr *tp_over_iterations(tp_recurrence *r, tp_step *step, tp_op op, const tp_expr *term);

#endif
