/* The place where two functions part, as the user reads it. */
#ifndef TP_VERIFY_LAYER_H
#define TP_VERIFY_LAYER_H

#include "verify/report.h"

/* The op of one side that makes its first tensor of the conclusion's parting. */
tp_loc tp_loc_of_parting(const tp_conclusion *c, tp_side side);

/* These append lines about the first tensor that differs, or whose lemma is open, and set the
 * report's first differences. */
void tp_append_parting(tp_text *details, const tp_conclusion *c);
void tp_append_open_lemma(tp_text *details, const tp_conclusion *c);

#endif
