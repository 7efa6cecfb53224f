/* The layer at fault, as a pair of functions of its own. */
#ifndef TP_VERIFY_CUT_H
#define TP_VERIFY_CUT_H

#include "verify/report.h"

/* Sets the report's layer texts from the conclusion's parting, unless the layer needs something
 * that cannot be an argument. Call it under tp_protect_deep(). */
void tp_cut_layer(const tp_conclusion *c);

#endif
