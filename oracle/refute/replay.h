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

/* Tries masks, large data and NaNs, and looks only for where one side alone gives a number. */
void tp_replay_hostile(const tp_sizes *sizes, int64_t steps);

/* Where the finding starts, or NULL. It looks in f64 on ordinary inputs, for which `traces` may
 * be given; a fault that does not show there is traced in the functions' own types. */
const tp_parting *tp_locate_finding(const tp_sizes *sizes, int64_t steps, tp_trace traces[2]);

#endif
