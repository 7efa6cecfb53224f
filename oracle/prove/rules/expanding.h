/* What the rules about loops, tensors and functions share. Only this folder may include it. */
#ifndef TP_PROVE_RULES_EXPANDING_H
#define TP_PROVE_RULES_EXPANDING_H

#include "core/loop.h"
#include "prove/rules/expansion.h"
#include "prove/rules/kernel.h"

struct tp_expansion {
  tp_rules *rules;
  tp_expansion_plan plan;
  tp_table done[2], loops, stand_ins; /* The first by `is_exact`. */
  bool is_exact; /* What is being expanded feeds a step, and takes no law that rounds. */
  TP_LIST(struct tp_induction *) inductions; /* Those that are open. */
};

struct tp_lemma {
  tp_correspondence statement;
  const tp_theorem *theorem;
  /* What the input that stands for `before` must be allowed to hold. */
  bool may_be_poison, may_be_infinite;
};

/* As tp_expanded(). What that rests on becomes a premise of `step`. */
const tp_expr *tp_expand_in(tp_step *step, tp_expansion *expansion, const tp_expr *expr);
/* The expanded body of a carried tensor, in its own parameters. What its loop carries stays a read.
 */
const tp_expr *tp_update_in(tp_step *step, tp_expansion *expansion, const tp_tensor *carried);

/* What replaces a read of a tensor that the plan cuts at, or of an argument; else NULL. */
const tp_expr *tp_cut_read(tp_step *step, tp_expansion *expansion, const tp_expr *read);

/* `value` is the element after `iterations`, a variable that stands in for the counter among the
 * tensor's parameters. It is NULL if no closed form was found. */
typedef struct tp_summary {
  const tp_expr *iterations, *value;
  const tp_theorem *theorem;
} tp_summary;

/* One summary for each carried tensor. */
const tp_summary *tp_summarize(tp_expansion *expansion, const tp_loop *loop);
/* The value of a read of the summarized tensor, or NULL. */
const tp_expr *tp_apply_summary(tp_step *step, const tp_summary *summary, const tp_expr *read);

#endif
