/* The references: plain loops over dense row-major doubles. */
#ifndef TP_SWEEP_NAIVE_H
#define TP_SWEEP_NAIVE_H

#include "sweep/rig.h"

/* Every contraction. If C has one batch and A has several, they are summed. */
void tp_naive_contraction(tp_arena *arena, const tp_problem *problem, double *out_values);

/* For each element of the packed operand, its position in the plain one, or -1 for padding. */
const int64_t *tp_naive_pack_sources(tp_arena *arena, const tp_kernel_call *call);
void tp_naive_packing(tp_arena *arena, const tp_problem *problem, double *out_values);

/* Whether a causal, boolean or infinite additive mask hides a key from a query. */
bool tp_is_hidden(const tp_problem *problem, size_t batch, size_t query, size_t key);
/* One query against the first `key_count` keys. Hidden keys get a score of minus infinity. */
void tp_naive_attention_row(const tp_problem *problem, size_t batch, size_t query, size_t key_count,
                            double *out_scores, double *out_values);
void tp_naive_attention(tp_arena *arena, const tp_problem *problem, double *out_values);

#endif
