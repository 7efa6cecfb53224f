/* Core expressions as Z3 terms: index is Int, i1 is Bool, other integers are bit vectors, and
 * floats are Real. What has no exact counterpart is uninterpreted: reductions, undefined values,
 * conversions between formats, and arithmetic on floats that may not be finite. */
#ifndef TP_SMT_ENCODE_H
#define TP_SMT_ENCODE_H

#include "prove/search/prover.h"

Z3_ast tp_encode(tp_prover *prover, const tp_expr *expr);
/* `formula`, with the bounds of its variables and sizes, as the solver's next query. */
Z3_ast tp_encode_query(tp_prover *prover, const tp_expr *formula);

/* NULL where the op has no exact encoding. */
Z3_ast tp_encode_op(tp_prover *prover, const tp_expr *expr, const Z3_ast *args);
Z3_sort tp_sort_of(Z3_context z3, tp_dtype type);

#endif
