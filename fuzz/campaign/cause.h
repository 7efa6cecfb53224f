/* Grouping findings. A cause is the set of traits that are left in a case once it is shrunk. */
#ifndef TP_CAMPAIGN_CAUSE_H
#define TP_CAMPAIGN_CAUSE_H

#include "cli/harness/outcome.h"
#include "generator/generator.h"

/* Words with spaces between them: the kind of failure, the schedule's steps, the tensor ops, and
 * what is special about their types, maps and bodies. */
const char *cause_of(tp_arena *arena, gen_case subject, const outcome *failure);

/* Whether a case with `traits` has all those of `cause`, and so may well shrink to it. */
bool cause_explains(const char *cause, const char *traits);

#endif
