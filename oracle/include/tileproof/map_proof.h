/* Questions about affine maps and classifications, decided by Z3. In tileproof::prove.
 *
 * Indices are unbounded integers. Symbol i is the same in every map of a question, and takes each
 * value that leaves all sizes at least 0 and all divisors at least 1. If there is no such value,
 * the question is TP_INVALID_INPUT. Arguments are borrowed, and NULL options mean the defaults. */
#ifndef TILEPROOF_MAP_PROOF_H
#define TILEPROOF_MAP_PROOF_H

#include <tileproof/classify.h>

TP_BEGIN_DECLS

typedef struct tp_map_proof tp_map_proof;

/* Start from TP_MAP_OPTIONS_INIT. Later releases add fields at the end only. */
typedef struct tp_map_options {
  size_t size; /* sizeof(tp_map_options) */
  /* The size of each dim, as a map with no dims: `()[n] -> (n, 16)`. If NULL, each dim takes
   * every value from 0 up. */
  const tp_map *domain;
  double timeout_seconds;
  bool may_renumber; /* Equality may permute the second side's dims. */
} tp_map_options;

#define TP_MAP_OPTIONS_INIT                                                                        \
  { sizeof(tp_map_options), NULL, 10.0, false }

TP_API TP_MUST_USE tp_status tp_prove_maps_equal(tp_context *ctx, const tp_map *a, const tp_map *b,
                                                 const tp_map_options *options,
                                                 tp_map_proof **out_proof);
/* Compares iterator types and each pair of maps, under one renumbering. */
TP_API TP_MUST_USE tp_status tp_prove_nests_equal(tp_context *ctx, const tp_nest *a,
                                                  const tp_nest *b, const tp_map_options *options,
                                                  tp_map_proof **out_proof);
TP_API TP_MUST_USE tp_status tp_prove_injective(tp_context *ctx, const tp_map *map,
                                                const tp_map_options *options,
                                                tp_map_proof **out_proof);
/* Whether the map reaches every point of `range`, which is given as a domain is. */
TP_API TP_MUST_USE tp_status tp_prove_onto(tp_context *ctx, const tp_map *map, const tp_map *range,
                                           const tp_map_options *options, tp_map_proof **out_proof);
/* Whether the claim is so in the strict sense, however the maps are spelled. A body that upstream
 * matches is compared with a matmul's by tp_verify(); one that it does not is undecided. Of the
 * options, only the timeout counts. */
TP_API TP_MUST_USE tp_status tp_prove_claim(tp_context *ctx,
                                            const tp_classification *classification, tp_claim claim,
                                            const tp_map_options *options,
                                            tp_map_proof **out_proof);
TP_API void tp_map_proof_destroy(tp_map_proof *proof);

typedef enum tp_map_answer {
  TP_MAP_NO = 0,
  TP_MAP_YES = 1,       /* Rests on `unsat` from Z3. */
  TP_MAP_UNDECIDED = 2, /* Time ran out, or Z3 gave up. */
} tp_map_answer;

TP_API tp_map_answer tp_map_proof_answer(const tp_map_proof *proof);
/* The answer in words, with its point. Lives as long as the proof, as the points do. */
TP_API const char *tp_map_proof_text(const tp_map_proof *proof);

typedef enum tp_map_evidence {
  /* Where the two sides differ, in the first one's dims; the origin if they differ in shape or in
   * iterator types. Or one of two points with the same image. Checked by evaluation. */
  TP_MAP_POINT = 0,
  TP_MAP_OTHER_POINT = 1, /* The other of those two. */
  TP_MAP_MISSED = 2,      /* A point of the range that nothing reaches. */
  TP_MAP_SYMBOLS = 3,     /* The symbols' values for any of the above. */
  /* The second side's dim for each of the first's: the renumbering that works, or the last one
   * tried, which the point refutes. */
  TP_MAP_RENUMBERING = 4,
} tp_map_evidence;

/* NULL, with a count of 0, where the answer has none of that kind. */
TP_API const int64_t *tp_map_proof_evidence(const tp_map_proof *proof, tp_map_evidence kind,
                                            size_t *out_count);

TP_END_DECLS

#endif
