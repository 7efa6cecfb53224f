/* Any structured linalg op, seen as the linalg.generic that it generalizes to. */
#ifndef TP_MLIR_DIALECTS_LINALG_STRUCTURED_H
#define TP_MLIR_DIALECTS_LINALG_STRUCTURED_H

#include "mlir/syntax/ir.h"

typedef struct tp_structured {
  const tp_operation *op; /* Its operands are the inputs, then the inits. */
  size_t input_count, init_count, loop_count;
  const tp_affine_map *const *maps; /* One for each operand, with a result for each dimension. */
  const bool *is_reduction;         /* The iterator type of each loop. */
  /* Has one argument for each operand, and ends in linalg.yield. A named op gets a body of arith
   * and math ops. NULL where such an op's element types are not modelled. */
  const tp_region *body;
} tp_structured;

bool tp_is_structured(const tp_operation *op);

/* For an op that is structured, on tensors or memrefs. Raises a located TP_INVALID_INPUT or
 * TP_UNSUPPORTED. */
const tp_structured *tp_structured_of(tp_arena *arena, const tp_operation *op);

#endif
