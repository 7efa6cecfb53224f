/* Most formulas that can hold do so at almost any point, which is far cheaper to try than to ask
 * Z3. No proof rests on this: it can only find that a formula holds. */
#ifndef TP_SMT_SAMPLE_H
#define TP_SMT_SAMPLE_H

#include "smt/solver.h"

bool tp_holds_at_a_sample(tp_solver *solver, const tp_expr *formula);

#endif
