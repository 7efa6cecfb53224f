/* The parts of tp_contraction_family. */
#ifndef TP_SWEEP_FAMILIES_MATMUL_CONTRACTION_H
#define TP_SWEEP_FAMILIES_MATMUL_CONTRACTION_H

#include "sweep/family.h"

/* Whether the batches are summed. */
bool tp_reduces_batches(const tp_terms *terms);

/* Replaces a fill that the types or options rule out, and the options that the fill rules out. */
void tp_contraction_conform_fill(const tp_terms *terms, tp_recipe *recipe);
void tp_contraction_fill(tp_rig *rig);
/* Sums of whole numbers up to this magnitude are exact in the accumulator and finite in C. */
double tp_exact_sum_limit(const tp_contract *contract);

uint64_t tp_contraction_explain(tp_rig *rig);
const char *tp_contraction_explanation(unsigned bit);

#endif
