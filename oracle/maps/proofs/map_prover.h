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

typedef TP_LIST(Z3_ast) tp_z3_list;

typedef struct tp_map_prover {
  tp_arena *arena;
  tp_solver solver;
  tp_map_options options;
  tp_map_proof *proof; /* Undecided until it is concluded. */
  tp_z3_list symbols, assumptions;
} tp_map_prover;

/* Runs `prove` with an open solver. */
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

Z3_ast tp_z3_integer(tp_map_prover *prover, int64_t value);
Z3_ast tp_z3_all(tp_map_prover *prover, tp_z3_list facts);
Z3_ast tp_z3_same(tp_map_prover *prover, tp_z3_list a, tp_z3_list b);
tp_z3_list tp_z3_variables(tp_map_prover *prover, size_t count);

/* Quotients as variables of their own, with the facts that define them. */
typedef struct tp_z3_quotients {
  tp_z3_list variables, facts;
} tp_z3_quotients;

/* The results at `dims`. Assumes that the divisors are positive. `quotients` may be NULL. */
tp_z3_list tp_z3_map(tp_map_prover *prover, const tp_affine_map *map, tp_z3_list dims,
                     tp_z3_quotients *quotients);
/* That the point lies in `box`, a map of sizes or NULL. Assumes that no size is negative. */
Z3_ast tp_z3_within(tp_map_prover *prover, tp_z3_list point, const tp_map *box);

/* Raises unless the assumptions so far can hold. False if Z3 cannot tell. */
TP_MUST_USE bool tp_check_assumptions(tp_map_prover *prover);

/* Looks for small values of `variables` and of the symbols that satisfy the assumptions and
 * `formula`. */
tp_answer tp_find_point(tp_map_prover *prover, Z3_ast formula, tp_z3_list variables,
                        int64_t *out_values, int64_t *out_symbols);

TP_MUST_USE bool tp_evaluate_map(const tp_affine_map *map, const int64_t *dims,
                                 const int64_t *symbols, int64_t *out_results);

/* Concludes whether the nests are equal, under the prover's options. */
void tp_decide_equality(tp_map_prover *prover, const tp_nest *a, const tp_nest *b);

#endif
