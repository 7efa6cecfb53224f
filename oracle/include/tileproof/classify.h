/* What a loop nest is: the answer of upstream's matchers, beside a strict one.
 * docs/classify.md states both rules for each claim. tileproof/map_proof.h asks Z3. */
#ifndef TILEPROOF_CLASSIFY_H
#define TILEPROOF_CLASSIFY_H

#include <tileproof/nest.h>

TP_BEGIN_DECLS

typedef enum tp_claim {
  TP_ROW_MAJOR_MATMUL = 0, /* The seven predicates, which are about maps and not bodies. */
  TP_COLUMN_MAJOR_MATMUL = 1,
  TP_ROW_MAJOR_BATCH_MATMUL = 2,
  TP_VECMAT = 3,
  TP_MATVEC = 4,
  TP_BATCH_VECMAT = 5,
  TP_BATCH_MATVEC = 6,
  TP_CONTRACTION_DIMS = 7, /* inferContractionDims */
  TP_CONTRACTION_BODY = 8, /* isContractionBody */
  TP_CONTRACTION_OP = 9,   /* isaContractionOpInterface */
  TP_CONVOLUTION_DIMS = 10,
  TP_ATTENTION_DIMS = 11, /* Of four maps, Q, K, V and the output, with no body. */
  TP_MM4D = 12,           /* The four linalgx forms, which need operand types. */
  TP_VNNI_MM2D = 13,
  TP_VNNI_MM4D = 14,
  TP_VNNI_BRMM3D = 15,
  TP_MMT4D = 16,
  TP_BATCH_MMT4D = 17,
  TP_VNNI_CONTRACT = 18, /* A [..., k, v] with B [..., k, n, v]; needs operand types. */
  TP_ANY_MATMUL = 19,    /* linalgx's isMatmulOp */
} tp_claim;

#define TP_PREDICATE_COUNT 7

/* "row_major_matmul" and so on. NULL past the last claim. */
TP_API const char *tp_claim_name(tp_claim claim);

typedef enum tp_view {
  TP_UPSTREAM = 0, /* What upstream's code answers, degenerate cases included. */
  TP_STRICT = 1,   /* Yes only where the nest is that thing. Uses no solver, so may miss a yes. */
} tp_view;

typedef enum tp_loop_class {
  TP_CONTRACTION_BATCH = 0,
  TP_CONTRACTION_M = 1,
  TP_CONTRACTION_N = 2,
  TP_CONTRACTION_K = 3,
  TP_CONVOLUTION_BATCH = 4,
  TP_CONVOLUTION_OUTPUT_IMAGE = 5,
  TP_CONVOLUTION_OUTPUT_CHANNEL = 6,
  TP_CONVOLUTION_FILTER_LOOP = 7,
  TP_CONVOLUTION_INPUT_CHANNEL = 8,
  TP_CONVOLUTION_DEPTH = 9,
  TP_ATTENTION_BATCH = 10,
  TP_ATTENTION_M = 11,
  TP_ATTENTION_K1 = 12,
  TP_ATTENTION_K2 = 13,
  TP_ATTENTION_N = 14,
} tp_loop_class;

/* Which of attention's loops are batch loops, by the operands that they index. */
typedef enum tp_batch_rule {
  TP_BATCH_RULE_CURRENT = 0, /* Q and V, or K and O. */
  TP_BATCH_RULE_2024_11 = 1, /* K and O, with Q or V. */
  TP_BATCH_RULE_2024_05 = 2, /* Q, K and V. */
} tp_batch_rule;

typedef struct tp_classification tp_classification;

/* Answers every claim. The result does not refer to `nest`. */
TP_API TP_MUST_USE tp_status tp_classify(tp_context *ctx, const tp_nest *nest, tp_batch_rule rule,
                                         tp_classification **out_classification);
TP_API void tp_classification_destroy(tp_classification *classification);

TP_API bool tp_classification_holds(const tp_classification *classification, tp_claim claim,
                                    tp_view view);
/* Why the two views part, or what is wrong with attention's maps. NULL if there is nothing to
 * say. Lives as long as the classification. */
TP_API const char *tp_classification_note(const tp_classification *classification, tp_claim claim);
/* Bit i is set if loop i is in the class. 0 where the class's claim does not hold in that view. */
TP_API uint64_t tp_classification_loops(const tp_classification *classification,
                                        tp_loop_class loop_class, tp_view view);
/* The stride of a convolution's output image loop, or the dilation of its filter loop.
 * TP_DYNAMIC for a symbol, and 0 for any other loop. */
TP_API int64_t tp_classification_step(const tp_classification *classification, size_t loop,
                                      tp_view view);
/* Attention's scores: from the whole domain, whose rank is this map's dim count, to (batch, m,
 * k2). Owned by the classification. NULL unless upstream has attention dims. */
TP_API const tp_map *tp_classification_s_map(const tp_classification *classification);

TP_END_DECLS

#endif
