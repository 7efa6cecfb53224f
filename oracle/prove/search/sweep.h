/* Sweeping, as hardware equivalence checkers do: walk `after` in order, and prove each tensor equal
 * to its counterpart in `before`. Each lemma looks back only to the lemmas before it, so the cost
 * grows with the number of ops and not with the depth. */
#ifndef TP_PROVE_SEARCH_SWEEP_H
#define TP_PROVE_SEARCH_SWEEP_H

#include "prove/search/lemma.h"

typedef struct tp_sweep_state tp_sweep_state;

/* Gives a lemma to each vertex that it can, and fills in the prover's cut points. Some may be open.
 */
tp_sweep_state *tp_sweep_lemmas(tp_pairing *pairing);

/* Whether a vertex without a lemma has a counterpart that is much like it. */
bool tp_has_credible_suspect(const tp_sweep_state *state);

/* For when the results do not follow from the lemmas: opens the first lemma that failed on the way
 * to them, and sweeps on from there. False if there is none. */
bool tp_open_first_suspect(tp_sweep_state *state);

/* Tells the prover its cut points, how many ops they cover, and where the first open one is. False
 * if one is open. */
bool tp_report_lemmas(tp_sweep_state *state);

#endif
