/* Recognizing a body that folds a term into an init with an op that can reduce. */
#ifndef TP_MLIR_LOWER_ACCUMULATION_H
#define TP_MLIR_LOWER_ACCUMULATION_H

#include "mlir/lower/lowering.h"

/* How the values of one body are used. */
typedef struct tp_body_uses {
  const tp_region *body;
  tp_table users;
} tp_body_uses;

/* One entry for each use, in the order of the text. */
typedef TP_LIST(const tp_operation *) tp_users;
/* Of a value of the function whose text is being lowered. */
tp_users tp_users_in_func(tp_lowering *l, const tp_ssa *value);

tp_body_uses tp_uses_in(tp_arena *arena, const tp_region *body);
bool tp_is_used(const tp_body_uses *uses, const tp_ssa *value);

/* One step from the accumulator towards the yield. It contributes `operand`, negated if so marked,
 * times `factor` if that is not NULL. */
typedef struct tp_accumulation_step {
  const tp_ssa *operand, *factor;
  bool is_negated;
} tp_accumulation_step;

typedef struct tp_accumulation {
  tp_op op;
  TP_LIST(tp_accumulation_step) steps;
  unsigned promises; /* The `nnan` and `ninf` of its steps. */
} tp_accumulation;

/* True if the body yields at `position` the `accumulator` combined with other values by one op, and
 * nothing else sees the accumulator or any partial result. */
bool tp_find_accumulation(const tp_body_uses *uses, const tp_ssa *accumulator, size_t position,
                          tp_accumulation *out_accumulation);

/* What one iteration contributes, once the body has been lowered. */
const tp_expr *tp_accumulated_term(tp_lowering *l, const tp_accumulation *accumulation);

#endif
