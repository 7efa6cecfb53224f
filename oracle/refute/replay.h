/* Evaluating both functions whole, and comparing every element against the noise of `before`. */
#ifndef TP_REFUTE_REPLAY_H
#define TP_REFUTE_REPLAY_H

#include "refute/locate.h"
#include "refute/sizes.h"

/* What a report needs from a whole replay. */
typedef struct tp_whole_evidence {
  const char *violation;               /* For undefined behaviour. */
  const char *values[2];               /* At the site: a number, a shape or "undefined". */
  uint64_t wrong_count, element_count; /* Of the result at fault. */
  double gap, noise;                   /* At the site; both 0 unless it holds two finite floats. */
} tp_whole_evidence;

/* Tries the user's samples, or else inputs like those of real use. Each execution may take `steps`.
 * Where it sets tester->finding, it also gives the traces that show where the fault starts. */
void tp_replay_whole(const tp_sizes *sizes, int64_t steps, tp_trace out_traces[2]);

/* For a finding that came from elsewhere: traces on ordinary inputs of its sizes. They stay empty
 * unless the results differ on those too. */
void tp_trace_finding(const tp_sizes *sizes, int64_t steps, tp_trace out_traces[2]);

#endif
