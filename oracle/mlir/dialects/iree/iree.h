/* What IREE's ops share, and how its entry points become plain functions. */
#ifndef TP_MLIR_DIALECTS_IREE_IREE_H
#define TP_MLIR_DIALECTS_IREE_IREE_H

#include "base/text.h"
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

/* Run on each function once it is parsed (hal.c). Gives every !hal.buffer_view that enters or
 * leaves it the type of the tensor that it holds, and drops its !hal.fence and !stream.binding
 * arguments. */
void tp_unwrap_buffer_views(tp_arena *arena, tp_func *func, const tp_attrs *attrs);

/* Run likewise (push_constants.c). Finds each index that is joined from two push constants. */
void tp_find_wide_constants(const tp_func *func);
/* Run likewise (ukernels.c). Gives the calls of IREE's microkernels their meaning. */
void tp_find_kernel_calls(const tp_func *func);

/* `count(...) -> types {...}` if it follows, which only sizes the grid. Appends an empty region. */
void tp_skip_workgroup_count(tp_parser *p, tp_operation *op);
/* The text of that region, in either syntax; or nowhere. */
tp_loc tp_count_text_of(const tp_operation *op);
/* For a dispatch whose body is lowered once, whatever the region `count` says. */
void tp_run_once(tp_lowering *l, const tp_operation *op, tp_loc count);
/* What the code that launches a dispatch ensures. `after` may have learnt more of that than
 * `before` states, so there it is only a limit of the comparison. */
void tp_require_of_callers(tp_lowering *l, const tp_expr *condition, const char *violation);

#endif
