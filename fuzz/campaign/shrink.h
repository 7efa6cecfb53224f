/* Reducing a case against a real compiler. */
#ifndef TP_CAMPAIGN_SHRINK_H
#define TP_CAMPAIGN_SHRINK_H

#include "campaign/target.h"

/* A case, and how it fails when it is compiled alone. */
typedef struct failing_case {
  gen_case subject;
  lone_result result;
} failing_case;

/* Whether two outcomes are the same kind of failure. */
bool tp_fails_alike(const outcome *a, const outcome *b);

/* Both give the smallest case found by the compiler's deadline, which may be the one given. */

failing_case tp_shrink_generated(tp_arena *arena, const target *compiler,
                                 const failing_case *failing, gen_plan *plan,
                                 const gen_dialect *dialect);
/* on_smaller(), unless it is NULL, receives each improvement. */
failing_case tp_shrink_text(tp_arena *arena, const target *compiler, const failing_case *failing,
                            void (*on_smaller)(void *user, const failing_case *smaller),
                            void *user);

#endif
