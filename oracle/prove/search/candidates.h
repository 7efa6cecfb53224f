/* Which vertices of `before` may be the counterpart of one of `after`, likeliest first. */
#ifndef TP_PROVE_SEARCH_CANDIDATES_H
#define TP_PROVE_SEARCH_CANDIDATES_H

#include "prove/search/lemma.h"

enum { TP_MAX_CANDIDATES = 2, TP_SHORT_DISTANCE = 4 };

typedef struct tp_candidates {
  tp_vertex *vertices[TP_MAX_CANDIDATES];
  double distances[TP_MAX_CANDIDATES]; /* About 1 for each op that differs. */
  size_t count;
} tp_candidates;

/* Those of `olds` that are of its type, and nearest to it in size. */
tp_candidates tp_closest_in_size(const tp_vertex *new, const tp_vertices *olds);

/* Those, but for the ones `tried`, that do about the same work on about the same earlier tensors.
 */
tp_candidates tp_lookalikes(tp_pairing *pairing, tp_vertex *new, const tp_candidates *tried);

#endif
