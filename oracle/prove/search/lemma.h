/* Proving one lemma: choosing where to cut, and guessing the map between the two layouts. */
#ifndef TP_PROVE_SEARCH_LEMMA_H
#define TP_PROVE_SEARCH_LEMMA_H

#include "prove/search/cone.h"
#include "prove/search/prover.h"

/* Both functions, while their vertices are being paired. */
typedef struct tp_pairing {
  tp_prover *prover;
  tp_graph before, after;
  tp_cone_walker walker;
} tp_pairing;

/* The cone of a vertex of either graph, back to the lemmas so far. */
tp_cone tp_open_cone(tp_pairing *pairing, tp_vertex *apex);

typedef struct tp_lemma_attempt {
  const tp_lemma *lemma; /* NULL if it failed. */
  /* The likeliest map, and both elements under it; NULL if the attempt did not get that far. */
  const tp_expr *const *map, *before_formula, *after_formula;
  const char *obstacle;
} tp_lemma_attempt;

typedef struct tp_lemma_effort {
  unsigned retreats;   /* How many times the cut may move back by one vertex after a failure. */
  bool allows_padding; /* The lemma may leave out some elements of `after`. */
  int64_t steps;       /* For each position of the cut. */
} tp_lemma_effort;

tp_lemma_attempt tp_attempt_lemma(tp_pairing *pairing, tp_vertex *old, tp_vertex *new,
                                  tp_lemma_effort effort);

/* Makes the prover expand back to all lemmas so far. */
void tp_cut_at_all_lemmas(tp_pairing *pairing);

#endif
