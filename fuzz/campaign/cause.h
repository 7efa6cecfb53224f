/* Grouping findings. A cause is the set of traits that are left in a case once it is shrunk. */
#ifndef TP_CAMPAIGN_CAUSE_H
#define TP_CAMPAIGN_CAUSE_H

#include "generator/generator.h"
#include "harness/outcome.h"

/* Words with spaces between them: the kind of failure, the schedule's steps, the tensor ops, and
 * what is special about their types, maps and bodies. */
const char *tp_traits_of(tp_arena *arena, gen_case subject, tp_verdict kind);
/* The same, with only the last step of the schedule. */
const char *tp_cause_of(tp_arena *arena, gen_case shrunk, tp_verdict kind);

/* Whether a case with `traits` has all those of `cause`, and so may well shrink to it. */
bool tp_cause_explains(const char *cause, const char *traits);

#endif
