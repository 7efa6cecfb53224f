/* A finding on disk: a pair folder with about.txt, and a report that is ready to file. */
#ifndef TP_CAMPAIGN_FINDING_H
#define TP_CAMPAIGN_FINDING_H

#include "campaign/shrink.h"
#include "harness/pair.h"

/* The first pass that the compiler's dumps show to be at fault, or NULL. Call it while the files of
 * the case's own run are still in the scratch folder. */
const char *finding_blame(tp_arena *arena, const target *compiler, const failing_case *failing);

/* `pass` may be NULL. */
pair_record finding_record(tp_arena *arena, const target *compiler, const failing_case *failing,
                           const char *pass);

#endif
