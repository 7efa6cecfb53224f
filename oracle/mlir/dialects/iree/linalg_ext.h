/* What the ops of iree_linalg_ext share. Each means the loops that IREE lowers it to, on tensors or
 * on memrefs. */
#ifndef TP_MLIR_DIALECTS_IREE_LINALG_EXT_H
#define TP_MLIR_DIALECTS_IREE_LINALG_EXT_H

#include "core/loop.h"
#include "mlir/dialects/iree/iree.h"

/* attr-dict, then each `name`, `name = value` or `name(value)` that the row lists. */
void tp_parse_ext_properties(tp_parser *p, tp_operation *op);
/* `ins(...)? outs(...)`. Gives the number of inputs. */
size_t tp_parse_ext_operands(tp_parser *p, tp_operation *op);
/* A region if one comes, and `-> types` if that does. */
void tp_parse_ext_ending(tp_parser *p, tp_operation *op);
/* Those three in turn. */
void tp_parse_ext_parts(tp_parser *p, tp_operation *op);

/* The `yield_count` scalars that the op's region gives for `count` scalars. */
const tp_expr **tp_apply_ext_region(tp_lowering *l, const tp_operation *op,
                                    const tp_expr *const *arguments, size_t count,
                                    size_t yield_count);
/* The values of the `count` destinations, which are the operands from `first`. */
void tp_set_destinations(tp_lowering *l, const tp_operation *op, size_t first,
                         const tp_tensor *const *values, size_t count);
/* An integer or an index as another such type. */
const tp_expr *tp_as_integer(tp_lowering *l, const tp_operation *op, tp_dtype type,
                             const tp_expr *value);

#define EXT_OP(name, parse, lower, least_operands, ...)                                            \
  {                                                                                                \
    "iree_linalg_ext." name, parse, lower, .operands = (least_operands), .is_variadic = true,      \
                                           .memory = TP_WRITES_BUFFERS, __VA_ARGS__                \
  }

#endif
