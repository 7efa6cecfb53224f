/* Constants that a compiler has folded or packed are compared element by element. */
#ifndef TP_PROVE_RULES_ENUMERATE_H
#define TP_PROVE_RULES_ENUMERATE_H

#include "prove/search/prover.h"

/* As tp_refines(), by evaluating both at every index. False unless both are made of constants
 * and tables of them, over few enough indices. */
bool tp_agree_everywhere(tp_prover *prover, const tp_expr *facts, const tp_expr *before,
                         const tp_expr *after);

#endif
