/* What the ops of arith, math and index share: each maps a function of scalars over scalars,
 * vectors or tensors. */
#ifndef TP_MLIR_LOWER_ELEMENTWISE_H
#define TP_MLIR_LOWER_ELEMENTWISE_H

#include "mlir/lower/lowering.h"
#include "mlir/syntax/parser.h"

/* Sets of element types. */
enum { TP_FLOATS = 1, TP_FIXED_INTEGERS = 2, TP_INDICES = 4, TP_INTEGERS = 6, TP_NUMBERS = 7 };

static inline unsigned tp_class_of(tp_dtype dtype) {
  return tp_is_float(dtype) ? TP_FLOATS : dtype == TP_INDEX ? TP_INDICES : TP_FIXED_INTEGERS;
}

/* One element of result number `result`. It may record requirements. */
typedef const tp_expr *tp_compute(tp_lowering *l, const tp_operation *op,
                                  const tp_expr *const *operands, size_t result);

/* The `data` of a row whose `lower` is tp_lower_elementwise(). */
typedef struct tp_elementwise {
  tp_compute *compute;
  unsigned takes;          /* The element types of the first operand. */
  bool has_mixed_operands; /* Otherwise all have one type. */
  unsigned extra_results;
  bool commutes_with_wrapping; /* So index operands need not be wrapped first. */
} tp_elementwise;

void tp_lower_elementwise(tp_lowering *l, const tp_operation *op);
/* The core op that is the row's `code`. */
tp_compute tp_compute_code;
/* `value` where `is_defined` holds, and poison elsewhere. */
const tp_expr *tp_poison_unless(tp_core *core, const tp_expr *is_defined, const tp_expr *value);
/* Whether `overflow<...>` lists `flag`. */
bool tp_has_overflow_flag(tp_context *ctx, const tp_operation *op, const char *flag);

/* `exact`, `overflow<...>` and `fastmath<...>`, then attr-dict. */
void tp_parse_flags(tp_parser *p, tp_operation *op);
/* `operands flags : type`, where all operands have that type. */
const tp_type *tp_parse_operands_of_one_type(tp_parser *p, tp_operation *op);
/* The same, with a result of that type; or of i1 in that shape. */
void tp_parse_elementwise(tp_parser *p, tp_operation *op);
void tp_parse_predicate(tp_parser *p, tp_operation *op);
/* `operand flags : type to type` */
void tp_parse_conversion(tp_parser *p, tp_operation *op);

/* From dialects/arith, for the index dialect and for reductions. */

extern const tp_elementwise tp_integer_op, tp_ring_op, tp_float_op, tp_integer_division,
    tp_unsigned_ceil_division, tp_shift, tp_index_cast, tp_bitcast, tp_integer_comparison;
/* Reads a word such as `slt` into the attribute `predicate`. */
void tp_parse_integer_predicate(tp_parser *p, tp_operation *op);
/* What `op` computes if it is exactly one core op, with no poison but that of its fastmath flags;
 * otherwise TP_OP_COUNT. */
tp_op tp_plain_op_of(tp_context *ctx, const tp_operation *op);
/* The integer minimum or maximum that `select` takes of its arms; otherwise TP_OP_COUNT. */
tp_op tp_extremum_of(tp_context *ctx, const tp_operation *select);

#endif
