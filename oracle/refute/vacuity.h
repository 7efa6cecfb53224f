/* Anything may replace a function that never defines an element, so a proof would say nothing. */
#ifndef TP_REFUTE_VACUITY_H
#define TP_REFUTE_VACUITY_H

#include "refute/sizes.h"

/* For when trials met no element that `before` defines. Raises TP_INVALID_INPUT if it has none. */
void tp_refuse_vacuity(const tp_sizes *sizes);
/* Says why `before` is never defined, which the caller has found. The status is TP_UNSUPPORTED if
 * an op without a full model may be the cause. */
_Noreturn void tp_refuse_never_defined(const tp_sizes *sizes);

#endif
