/* What the proofs about maps share: symbols, domains, and finding small points. */
#ifndef TP_MAPS_PROOFS_MAP_PROVER_H
#define TP_MAPS_PROOFS_MAP_PROVER_H

#include "maps/classify/nest.h"
#include "smt/solver.h"

#include <tileproof/map_proof.h>

struct tp_map_proof {
  tp_arena storage;
  tp_map_answer answer;
  const char *text;
  struct {
    const int64_t *values;
    size_t count;
  } evidence[TP_MAP_RENUMBERING + 1];
};

typedef struct tp_map_prover {
  tp_arena *arena;
  tp_core *core;
  tp_solver solver;
  tp_map_options options;
  tp_map_proof *proof; /* Undecided until it is concluded. */
  tp_exprs symbols;
  const tp_expr *assumed;
  size_t unknown_count;
} tp_map_prover;

/* Runs `prove` with a core and a solver. */
TP_MUST_USE tp_status tp_run_map_proof(tp_context *ctx, const tp_map_options *options,
                                       void (*prove)(tp_map_prover *prover, const void *question),
                                       const void *question, tp_map_proof **out_proof);
void tp_conclude(tp_map_prover *prover, tp_map_answer answer, const char *text);
void tp_set_evidence(tp_map_prover *prover, tp_map_evidence kind, const int64_t *values,
                     size_t count);
/* "[1, 0]" */
const char *tp_point_text(tp_map_prover *prover, const int64_t *values, size_t count);
/* Records the symbols' values as evidence, and gives ", with symbols [4]" or "". */
const char *tp_cite_symbols(tp_map_prover *prover, const int64_t *values);

/* New unknown integers. */
tp_exprs tp_map_unknowns(tp_map_prover *prover, size_t count);
const tp_expr *tp_same_points(tp_core *core, tp_exprs a, tp_exprs b);

/* Quotients as unknowns of their own, with the fact that defines them. */
typedef struct tp_quotients {
  tp_exprs unknowns;
  const tp_expr *fact;
} tp_quotients;

/* The results at `dims`. Assumes that the divisors are positive. `quotients` may be NULL. */
tp_exprs tp_map_image(tp_map_prover *prover, const tp_affine_map *map, tp_exprs dims,
                      tp_quotients *quotients);
/* That the point lies in `box`, a map of sizes or NULL. Assumes that no size is negative. */
const tp_expr *tp_point_within(tp_map_prover *prover, tp_exprs point, const tp_map *box);

/* Raises unless the assumptions so far can hold. False if Z3 cannot tell. */
TP_MUST_USE bool tp_check_assumptions(tp_map_prover *prover);

/* `formula` holds, and `excluded`, unless it is NULL, is false whatever the unknowns `hidden` are.
 */
typedef struct tp_point_wish {
  const tp_expr *formula, *excluded;
  tp_exprs hidden;
} tp_point_wish;

/* Looks for small values of `unknowns` and of the symbols that satisfy the assumptions and `wish`.
 */
tp_answer tp_find_point(tp_map_prover *prover, tp_point_wish wish, tp_exprs unknowns,
                        int64_t *out_values, int64_t *out_symbols);

TP_MUST_USE bool tp_evaluate_map(const tp_affine_map *map, const int64_t *dims,
                                 const int64_t *symbols, int64_t *out_results);

/* Concludes whether the nests are equal, under the prover's options. */
void tp_decide_equality(tp_map_prover *prover, const tp_nest *a, const tp_nest *b);

#endif
