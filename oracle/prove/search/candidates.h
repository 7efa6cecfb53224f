/* Which vertices of `before` may be the counterpart of one of `after`, likeliest first. */
#ifndef TP_PROVE_SEARCH_CANDIDATES_H
#define TP_PROVE_SEARCH_CANDIDATES_H

#include "prove/search/lemma.h"

/* The few of `olds` that are of its type, and nearest to it in size. */
tp_vertices tp_closest_in_size(tp_pairing *pairing, const tp_vertex *new, const tp_vertices *olds);

/* The few, but for those `tried`, that do about the same work on about the same earlier tensors. */
tp_vertices tp_lookalikes(tp_pairing *pairing, tp_vertex *new, const tp_vertices *tried);

#endif
