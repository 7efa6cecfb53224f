/* What the classifiers share. Each claim has one function that gives its finding. */
#ifndef TP_MAPS_CLASSIFY_CLASSIFICATION_H
#define TP_MAPS_CLASSIFY_CLASSIFICATION_H

#include "maps/classify/nest.h"

#include <tileproof/classify.h>

enum {
  TP_CLAIM_COUNT = TP_ANY_MATMUL + 1,
  TP_LOOP_CLASS_COUNT = TP_ATTENTION_N + 1,
  TP_VIEW_COUNT = TP_STRICT + 1
};

/* A nest, with its maps as upstream sees them and as the strict rules do. */
typedef struct tp_subject {
  const tp_nest *nest;
  const tp_affine_map *const *folded, *const *simplified;
} tp_subject;

typedef struct tp_claim_result {
  bool upstream;
  bool maps_hold;  /* The strict rule, leaving the body aside. */
  bool needs_body; /* Whether the strict rule also wants a matmul's body. */
  const char *note;
} tp_claim_result;

/* Indexed by tp_loop_class. */
typedef struct tp_loop_classes {
  tp_dim_set loops[TP_LOOP_CLASS_COUNT];
  int64_t steps[TP_MAP_MAX_DIMS];
} tp_loop_classes;

struct tp_classification {
  tp_arena storage;
  const tp_nest *nest;
  tp_batch_rule batch_rule;
  bool has_matmul_body;
  tp_claim_result findings[TP_CLAIM_COUNT];
  tp_loop_classes classes[TP_VIEW_COUNT];
  const tp_map *s_map;
};

tp_subject tp_subject_of(tp_arena *arena, const tp_nest *nest);
/* As tp_classify(), but refers to `nest`. */
tp_classification *tp_classification_new(tp_arena *arena, const tp_nest *nest, tp_batch_rule rule);

/* NULL unless the claim's maps are one pattern. */
tp_pattern tp_claim_pattern(tp_claim claim);
tp_claim_result tp_find_pattern(tp_arena *arena, const tp_subject *subject, tp_pattern pattern);

/* The dims that are one whole result of `map`, and in no other. */
tp_dim_set tp_clean_dims(const tp_affine_map *map);
/* Upstream's map form of inferContractionDims. */
TP_MUST_USE bool tp_infer_contraction(const tp_affine_map *const maps[TP_ABC],
                                      tp_loop_classes *out_classes);

tp_claim_result tp_find_contraction(tp_arena *arena, const tp_subject *subject,
                                    tp_loop_classes classes[TP_VIEW_COUNT]);
tp_claim_result tp_find_convolution(tp_arena *arena, const tp_subject *subject,
                                    tp_loop_classes classes[TP_VIEW_COUNT]);
tp_claim_result tp_find_attention(tp_arena *arena, const tp_subject *subject, tp_batch_rule rule,
                                  tp_loop_classes classes[TP_VIEW_COUNT]);
/* Needs the contraction's finding and classes. */
tp_claim_result tp_find_vnni_contract(tp_arena *arena, const tp_subject *subject,
                                      const tp_classification *so_far);

#endif
