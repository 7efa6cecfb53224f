/* What the core's ops mean, in SMT-LIB, written from core/op.h and apart from the prover's encoder:
 * floats are IEEE floats here, and each value may be uninitialised or poison. */
#ifndef TP_TESTS_CORE_MEANING_H
#define TP_TESTS_CORE_MEANING_H

#include "core/expr.h"

/* Each gives commands that answer `unsat` if the claim is true. What lies over `depth` operands
 * deep is any value within its bounds. Equal claims about different expressions have one text. */

/* That `made` equals `written`. NULL if SMT-LIB has no such op or type. */
const char *query_of_rewrite(tp_arena *arena, const tp_expr *written, const tp_expr *made,
                             size_t depth);
/* That an index lies within its bounds, if its operands do. */
const char *query_of_bounds(tp_arena *arena, const tp_expr *index);

#endif
