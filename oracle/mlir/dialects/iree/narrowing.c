/* util.numeric.optional_narrow, which promises that a narrower type holds each element. */
#include "mlir/dialects/iree/iree.h"

#include <math.h>
#include <stdlib.h>

/* `%value : type as type`, and the bounds as `<name = value, ...>` or as attributes. */
static void parse_narrowing(tp_parser *p, tp_operation *op) {
  const tp_ssa *value = tp_parse_operand(p, op);
  tp_expect(p, ":");
  tp_add_result(p, op, tp_parse_type_of(p, value));
  tp_expect(p, "as");
  tp_set_attr(p, op, "semantic_type", tp_parse_attr(p));
  if (tp_accept(p, "<")) {
    tp_parse_named_attrs(p, op);
    tp_expect(p, ">");
  }
  tp_parse_attr_dict(p, op);
}

static double bound(tp_lowering *l, const tp_operation *op, const char *name, double otherwise) {
  if (!tp_has_attr(op, name)) return otherwise;
  const tp_attr *stated = tp_get_attr(l->ctx, op, name, TP_ATTR_INTEGER);
  const int64_t number = stated->number.integer;
  if (!stated->type || !stated->type->is_unsigned) return (double)number;
  return (double)tp_zero_extend((uint64_t)number, tp_dtype_bits(stated->type->dtype));
}

/* `si8`, `ui8`, or `ui0`, which holds only zero. */
static const tp_expr *is_integer_of(tp_lowering *l, const tp_operation *op, const char *spelling,
                                    const tp_expr *element) {
  enum { MAX_BITS = 32 }; /* So that f64 holds both limits. */
  tp_core *core = l->core;
  const bool has_sign = (*spelling == 's' || *spelling == 'u') && spelling[1] == 'i';
  const long bits = has_sign ? strtol(spelling + 2, NULL, 10) : -1;
  if (bits < 0 || bits > MAX_BITS || !tp_is_float(element->type))
    tp_op_unsupported(l->ctx, op, "it is not supported from %s to %s", tp_dtype_name(element->type),
                      spelling);
  const double least = *spelling == 's' && bits ? -ldexp(1, (int)bits - 1) : 0;
  const double most = least + ldexp(1, (int)bits) - 1;
  const tp_expr *value = tp_convert(core, TP_OP_CAST, TP_F64, element);
  const tp_expr *low = tp_real(core, TP_F64, fmax(least, bound(l, op, "min_value", least)));
  const tp_expr *high = tp_real(core, TP_F64, fmin(most, bound(l, op, "max_value", most)));
  return tp_and(core, tp_eq(core, tp_unary(core, TP_OP_TRUNC, value), value),
                tp_and(core, tp_le(core, low, value), tp_le(core, value, high)));
}

static void lower_narrowing(tp_lowering *l, const tp_operation *op) {
  const tp_tensor *value = tp_operand(l, op, 0);
  const tp_type *narrow = tp_get_attr(l->ctx, op, "semantic_type", TP_ATTR_TYPE)->type;
  const tp_expr **at = tp_indices(l->core, value->rank, value->shape);
  const tp_expr *element = tp_read(l->core, value, at);
  tp_enter_ranges(l, value->rank, at, value->shape);
  tp_require(l->function, is_integer_of(l, op, narrow->spelling, element),
             "{} is not one of the integers that it is said to be", element);
  tp_leave_ranges(l, value->rank);
  tp_set_result(l, op, 0, value);
}

const tp_op_def tp_narrowing_ops[] = {
    {"util.numeric.optional_narrow", parse_narrowing, lower_narrowing, .operands = 1,
     .properties = "semantic_type min_value max_value"},
    {0},
};
