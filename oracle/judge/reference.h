/* Calls that the user has put together. */
#ifndef TP_JUDGE_REFERENCE_H
#define TP_JUDGE_REFERENCE_H

#include "judge/rig.h"

/* Checks the call and makes its grids, but loads no values. Raises TP_INVALID_INPUT. */
tp_problem tp_problem_of(tp_arena *arena, const tp_kernel_call *call);

#endif
