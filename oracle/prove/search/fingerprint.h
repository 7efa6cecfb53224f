/* A guess at which tensors hold the same values, in whatever layout, at a cost that does not depend
 * on their size.
 *
 * Each tensor gets one number modulo a prime: its formula, with every index left out. Arguments get
 * random numbers, a sum over a range counts as one term, and padding is ignored. That arithmetic is
 * exact in every order, so fusing, tiling, packing and regrouping leave the number as it is. */
#ifndef TP_PROVE_SEARCH_FINGERPRINT_H
#define TP_PROVE_SEARCH_FINGERPRINT_H

#include "core/tensor.h"

/* Start from {.core = core}. */
typedef struct tp_fingerprints {
  tp_core *core;
  tp_table known;
} tp_fingerprints;

uint64_t tp_fingerprint(tp_fingerprints *prints, const tp_tensor *tensor);
/* From now on, `to` has that of `from`. */
void tp_copy_fingerprint(tp_fingerprints *prints, const tp_tensor *to, const tp_tensor *from);
/* Drops that of `tensor`, which is found again when it is asked for. */
void tp_forget_fingerprint(tp_fingerprints *prints, const tp_tensor *tensor);

#endif
