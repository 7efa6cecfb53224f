/* What IREE's ops share (iree_ops.c), and how its entry points become plain functions. */
#ifndef TP_MLIR_DIALECTS_IREE_IREE_H
#define TP_MLIR_DIALECTS_IREE_IREE_H

#include "mlir/lower/lowering.h"
#include "mlir/syntax/parser.h"

/* The `{%size, ...}` after `type`, one for each `?`. Appends them to the operands. */
void tp_parse_stated_sizes(tp_parser *p, tp_operation *op, const tp_type *type);
/* `type{sizes}`, of operand 0 or of a new result. */
void tp_parse_sized_source(tp_parser *p, tp_operation *op);
void tp_parse_sized_result(tp_parser *p, tp_operation *op);

/* `tensor` with the shape that `type` and the operands from *next_operand state, which is required
 * to be its own. If `may_trim`, the first dimension that is not 1 may be stated as shorter. */
const tp_tensor *tp_with_stated_sizes(tp_lowering *l, const tp_operation *op,
                                      const tp_tensor *tensor, const tp_type *type,
                                      size_t *next_operand, bool may_trim);

/* Run on each function once it is parsed (hal_ops.c). Gives every !hal.buffer_view that enters or
 * leaves it the type of the tensor that it holds, and drops its !hal.fence arguments. */
void tp_unwrap_buffer_views(tp_arena *arena, tp_func *func, const tp_attrs *attrs);

#endif
