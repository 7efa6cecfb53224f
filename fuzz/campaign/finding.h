/* A finding on disk: a pair folder with about.txt, and a report that is ready to file. */
#ifndef TP_CAMPAIGN_FINDING_H
#define TP_CAMPAIGN_FINDING_H

#include "campaign/shrink.h"
#include "harness/pair.h"

pair_record tp_finding_record(tp_arena *arena, const target *compiler, const failing_case *failing);
/* The same, after compiling the case again to find the pass at fault. */
pair_record tp_blamed_record(tp_arena *arena, const target *compiler, const failing_case *failing);

#endif
