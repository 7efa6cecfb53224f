/* Matching the terms of two reductions one to one.
 *
 * Both sides are flattened into pieces. Each accepted proposal strikes out terms of `before`
 * together with terms of `after` that refine them. The goal holds once only identities are left. */
#ifndef TP_PROVE_RULES_MATCHING_H
#define TP_PROVE_RULES_MATCHING_H

#include "prove/rules/conditions.h"

#include <tileproof/verify.h>

typedef TP_LIST(tp_piece) tp_pieces;
typedef struct tp_matching tp_matching;

/* With `uses_algebra`, products are distributed over sums and constant factors multiplied. NULL
 * unless `op` can reduce values of this type, in few enough pieces. */
tp_matching *tp_matching_begin(tp_rules *rules, tp_goal goal, tp_op op, bool uses_algebra);

size_t tp_matching_count(const tp_matching *matching, tp_side side);
/* Its guard covers the terms that are left, and is false if none is. */
const tp_piece *tp_matching_left(const tp_matching *matching, tp_side side, size_t piece);
/* The piece as it was at first. */
const tp_piece *tp_matching_whole(const tp_matching *matching, tp_side side, size_t piece);

/* `there` gives each variable of piece `new` of `after` in those of piece `old` of `before`, and
 * `back` the other way. */
bool tp_matching_pair(tp_matching *matching, size_t old, size_t new, const tp_expr *const *there,
                      const tp_expr *const *back);
/* `values` gives each variable of piece `other`, of the other side, in those of `piece`. */
bool tp_matching_cover(tp_matching *matching, tp_side side, size_t piece, size_t other,
                       const tp_expr *const *values);

const tp_theorem *tp_rule_matching(tp_matching *matching);

#endif
