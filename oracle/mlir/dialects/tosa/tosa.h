/* What the files of the TOSA dialect share. An op means what the TOSA specification says, but that
 * sums wrap, as in MLIR's lowering. Where the specification calls a result unpredictable, that is a
 * precondition in `before`. MLIR 19 has as attributes much that later releases have as operands. */
#ifndef TP_MLIR_DIALECTS_TOSA_TOSA_H
#define TP_MLIR_DIALECTS_TOSA_TOSA_H

#include "mlir/lower/lowering.h"
#include "mlir/syntax/parser.h"

/* `operands attributes : (types) -> type` */
void tp_parse_tosa(tp_parser *p, tp_operation *op);

#define TOSA_OP(name, lower, least_operands, ...)                                                  \
  {                                                                                                \
    "tosa." name, tp_parse_tosa, lower, .operands = (least_operands), .is_variadic = true,         \
                                        __VA_ARGS__                                                \
  }

/* A tensor operand of this rank. */
const tp_tensor *tp_tosa_operand(tp_lowering *l, const tp_operation *op, size_t position,
                                 size_t rank);
/* The `count` indices of the attribute `name`, or without one those that an operand holds. */
const tp_expr **tp_tosa_indices(tp_lowering *l, const tp_operation *op, const char *name,
                                size_t position, size_t count);
/* The attribute `axis`, which is below `rank`. */
size_t tp_tosa_axis(tp_lowering *l, const tp_operation *op, size_t rank);
/* Whether the attribute is there, and is true or is the word `value`. */
bool tp_tosa_says(tp_lowering *l, const tp_operation *op, const char *name, const char *value);
/* The one element of an operand, as `type`. If the op has no such operand, the integer attribute
 * `name`, or that field of `quantization_info`, or else zero. */
const tp_expr *tp_tosa_zero_point(tp_lowering *l, const tp_operation *op, size_t position,
                                  const char *name, tp_dtype type, bool is_unsigned);

/* Between two float types or two integer types, extending by the sign. */
const tp_expr *tp_tosa_convert(tp_lowering *l, const tp_operation *op, tp_dtype to,
                               const tp_expr *value);
/* An integer narrowed to `to`, or else the nearest one that `to` holds. */
const tp_expr *tp_tosa_saturate(tp_core *core, tp_dtype to, bool is_unsigned, const tp_expr *value);
/* value * multiplier / 2^shift, rounded, as an i32. All three are integers. */
const tp_expr *tp_tosa_scale(tp_lowering *l, const tp_operation *op, const tp_expr *value,
                             const tp_expr *multiplier, const tp_expr *shift, bool rounds_twice);
/* The maximum or the minimum that `nan_mode` asks for. */
tp_op tp_tosa_extremum(tp_lowering *l, const tp_operation *op, tp_op plain, tp_dtype type);

#endif
