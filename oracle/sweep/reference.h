/* Calls that the user has put together. */
#ifndef TP_SWEEP_REFERENCE_H
#define TP_SWEEP_REFERENCE_H

#include "sweep/rig.h"

/* Checks the call and makes its grids, but loads no values. Raises TP_INVALID_INPUT. */
tp_problem tp_problem_of(tp_arena *arena, const tp_kernel_call *call);

#endif
