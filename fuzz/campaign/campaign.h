/* A fuzzing campaign: its settings, and the work on one batch of functions. */
#ifndef TP_CAMPAIGN_CAMPAIGN_H
#define TP_CAMPAIGN_CAMPAIGN_H

#include "campaign/target.h"
#include "harness/pool.h"

typedef struct campaign {
  target compiler; /* Its deadline is the campaign's. */
  gen_dialect dialect;
  uint64_t seed;
  shard part;
  bool keeps_unproved;
  const char *folder;
  const char *key;     /* Of the command: the same for every seed and shard. */
  const char *staging; /* Where a finding is written before it is moved into `folder`. */
  const char *version;
} campaign;

typedef struct campaign_finding {
  const char *folder, *cause, *pass;
  tp_verdict verdict;
} campaign_finding;

typedef TP_LIST(campaign_finding) campaign_findings;

/* Those in the campaign's folder that were made with its command. */
campaign_findings tp_campaign_read_findings(tp_arena *arena, const campaign *settings);

json_t *tp_finding_json(const campaign_finding *finding);

/* Checks the shard's functions from `first` on, and saves what it finds. It may spend
 * `spare_seconds` on shrinking failures that look like known ones. Gives an object with "done",
 * which is below `count` if the time ran out, "counts" by outcome, "spare_seconds" spent, the
 * new "findings" as tp_finding_json() gives them, and "reasons" for what was not compared. */
json_t *tp_campaign_run_batch(tp_arena *arena, const campaign *settings, uint64_t first,
                              size_t count, double spare_seconds);

#endif
