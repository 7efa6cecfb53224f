/* Ops without a model, in generic form. If both sides run the same ones in the same order on equal
 * operands, they get equal results, whatever the ops do. So each result is one more input of both
 * functions, and each operand one more result. That can give a proof, but no refutation. */
#ifndef TP_MLIR_LOWER_OPAQUE_H
#define TP_MLIR_LOWER_OPAQUE_H

#include "mlir/lower/lowering.h"

typedef struct tp_opaque_operand {
  const tp_tensor *value;
  tp_loc loc;
} tp_opaque_operand;

/* Those that one function has run. */
typedef struct tp_opaque_calls {
  TP_LIST(const tp_operation *) ops;
  TP_LIST(const char *) descriptions;
  TP_LIST(tp_opaque_operand) operands;
  tp_table handles; /* From a result whose type has no model to a name for it. */
} tp_opaque_calls;

/* Raises TP_UNSUPPORTED unless `after` has run all that `before` did. */
void tp_finish_opaque_calls(tp_lowering *before, tp_lowering *after);

#endif
