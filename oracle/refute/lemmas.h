/* Hostile inputs for single layers of a deep function, whose results are out of a trial's reach. */
#ifndef TP_REFUTE_LEMMAS_H
#define TP_REFUTE_LEMMAS_H

#include "refute/sizes.h"

/* A lemma that fails on some numbers, which the layers before it may never produce. */
typedef struct tp_weak_lemma {
  tp_loc loc; /* In `after`. */
  bool has_exponentials;
  const char *values[2]; /* What each side gives on those numbers. */
} tp_weak_lemma;

typedef TP_LIST(tp_weak_lemma) tp_weak_lemmas;

/* Searches one lemma of each form among those that used a law of real numbers. */
void tp_search_lemmas(const tp_sizes *sizes, tp_weak_lemmas *out_weak);

#endif
