/* Judging the operands after a call. */
#ifndef TP_SWEEP_OBSERVE_H
#define TP_SWEEP_OBSERVE_H

#include "sweep/rig.h"

#include <tileproof/sweep.h>

/* Holds no pointer, so that it can cross from a child process. */
typedef struct tp_observation {
  tp_finding finding;
  char evidence[400];
  char map[1400];
  bool is_in_prelude; /* A crash or a hang in a call before the case's own. */

  /* Of wrong values. */
  tp_part output;
  uint64_t explanations; /* See tp_family. */
  bool are_stale;        /* They all still hold what the call should have overwritten. */
  bool add_old_output;   /* They are all too large by that. */
  bool are_not_finite;   /* They are all NaN or infinite, where numbers are expected. */
  bool are_marginal;     /* They are all floats just outside their bounds. */
  double worst_error;    /* Relative. */
  int most_bits;         /* The most significant bits that any output has. */
} tp_observation;

/* Reads the outputs into rig->actual, and puts back what they held before the call. */
void tp_observe(tp_rig *rig, tp_observation *out_seen);
void tp_record_finding(tp_observation *out_seen, tp_finding finding, const char *format, ...)
    TP_PRINTF(3, 4);

/* These read rig->actual. */
bool tp_is_wrong(const tp_rig *rig, tp_part output, size_t position);
bool tp_is_untouched(const tp_rig *rig, tp_part output, size_t position);

/* `value` in `type`, to nearest or towards zero. */
double tp_round_as_kernel(tp_dtype type, double value, bool truncates);

#endif
