/* Reading a finished proof. */
#ifndef TP_PROVE_SEARCH_DERIVATIONS_H
#define TP_PROVE_SEARCH_DERIVATIONS_H

#include "prove/rules/theorem.h"

/* Is told of each step once, with its own location or else the nearest above it. Returns whether to
 * go on to its premises. */
typedef bool tp_step_visitor(void *user, const tp_derivation *step, tp_loc loc);
void tp_visit_steps(tp_core *core, const tp_theorem *theorem, tp_step_visitor *visit, void *user);

/* The laws of a theorem, but for those that only the lemmas that it uses need. */
unsigned tp_laws_short_of_lemmas(tp_core *core, const tp_theorem *theorem);

#endif
